"""Turning a figure into the bytes of a PDF, PNG or SVG file."""

import io
import threading
from typing import Any

import matplotlib
from matplotlib.figure import Figure

# matplotlib reads these from its global settings only: ``savefig`` has no keywords for them.
_SETTINGS: dict[Any, Any] = {
    "pdf.fonttype": 42,  # TrueType, since publishers refuse the usual Type 3 fonts
    "ps.fonttype": 42,
    "savefig.bbox": "standard",  # "tight" would change the width that was asked for
    "svg.fonttype": "none",  # text stays text
    "svg.hashsalt": "sigtest",  # the elements' ids are random otherwise
    "svg.image_inline": True,
}
if "svg.id" in matplotlib.rcParams:  # from matplotlib 3.10
    _SETTINGS["svg.id"] = None

# Without a date, the same plot gives the same bytes.
_METADATA: dict[str, dict[str, Any]] = {
    "pdf": {"CreationDate": None},
    "png": {},
    "svg": dict.fromkeys(("Creator", "Date", "Format", "Type")),
}
SUFFIXES = [f".{file_format}" for file_format in _METADATA]

# ``rc_context`` puts back the settings that it found. If two saves overlapped, the second would
# find ours, and would leave them in place of the user's.
_SETTINGS_LOCK = threading.Lock()


def render(figure: Figure, file_format: str, dpi: float = 300) -> bytes:
    """Return the whole figure, at its own size, as a "pdf", "png" or "svg" file."""
    file = io.BytesIO()
    with _SETTINGS_LOCK, matplotlib.rc_context(_SETTINGS):
        figure.savefig(
            file,
            format=file_format,
            backend="agg" if file_format == "png" else file_format,
            dpi=dpi,
            metadata=_METADATA[file_format],
            facecolor="auto",
            edgecolor="auto",
            transparent=False,
        )
    return file.getvalue()
