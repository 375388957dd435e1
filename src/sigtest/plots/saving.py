"""A figure as the bytes of a file, with matplotlib's global settings left alone."""

import importlib.util
import io
import sys
import threading
from collections import ChainMap
from functools import cache
from types import SimpleNamespace
from typing import Any

import matplotlib
from matplotlib.figure import Figure

# Publishers refuse matplotlib's usual Type 3 fonts; type 42 is TrueType.
_SETTINGS = {
    "pdf.fonttype": 42,
    "ps.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "sigtest",
    "svg.image_inline": True,
    "svg.id": None,
}
# Without a date, the same plot gives the same bytes.
_METADATA: dict[str, dict[str, Any]] = {
    "pdf": {"CreationDate": None},
    "png": {},
    "svg": dict.fromkeys(("Creator", "Date", "Format", "Type")),
}
SUFFIXES = [f".{kind}" for kind in _METADATA]
_LOADING = threading.Lock()


def render(figure: Figure, kind: str, dpi: float = 300) -> bytes:
    """The whole figure at its own size, as "pdf", "png" or "svg". Text in an SVG stays text."""
    with _LOADING:
        backend = "agg" if kind == "png" else _backend_with_settings(kind)
    file = io.BytesIO()
    figure.savefig(
        file,
        format=kind,
        backend=backend,
        dpi=dpi,
        metadata=_METADATA[kind],
        bbox_inches=figure.bbox_inches.frozen(),
        facecolor="auto",
        edgecolor="auto",
        transparent=False,
    )
    return file.getvalue()


@cache
def _backend_with_settings(kind: str) -> str:
    """A second instance of matplotlib's backend module, which alone sees our settings.

    The backends take no such arguments and read ``mpl.rcParams`` as they write. Changing that,
    however briefly, would change the figures of every other thread.
    """
    usual = importlib.util.find_spec(f"matplotlib.backends.backend_{kind}")
    assert usual
    spec = importlib.util.spec_from_file_location(f"{usual.name}_for_sigtest", usual.origin)
    assert spec
    assert spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    settings = ChainMap[Any, Any](_SETTINGS, matplotlib.rcParams)
    seen = vars(matplotlib) | {"rcParams": settings, "__version__": matplotlib.__version__}
    vars(module)["mpl"] = SimpleNamespace(**seen)
    return f"module://{spec.name}"
