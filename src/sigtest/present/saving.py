"""Writing a file whole or not at all."""

import errno
import os
import shutil
import uuid
from pathlib import Path

from sigtest.errors import ResultsError

FORMATS = {".xlsx": "workbook", ".html": "html", ".tex": "latex", ".md": "markdown"}
"""Each suffix's module in ``writers``, which has ``write(document) -> bytes``."""


def check_destination(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise ResultsError(
            f"Cannot tell the format of {path.name!r}. End it with one of: {', '.join(FORMATS)}."
        )
    if not path.parent.is_dir():
        raise FileNotFoundError(
            errno.ENOENT, "There is no such folder. Create it first", str(path.parent)
        )
    if path.is_dir():
        raise IsADirectoryError(errno.EISDIR, "This is a folder. Name a file", str(path))


def write_whole(path: Path, data: bytes) -> None:
    """Write beside the file and then swap, so that a failure or an interrupt loses nothing."""
    target = path.resolve()
    draft = target.with_name(f".sigtest-{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        if error.errno:
            error.filename, error.filename2 = str(path), None
        raise
    finally:
        draft.unlink(missing_ok=True)
