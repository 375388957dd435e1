"""Writing a file whole or not at all."""

import errno
import os
import shutil
import stat
import uuid
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from sigtest.errors import ResultsError

FORMATS = {
    ".xlsx": "workbook",
    ".html": "html",
    ".tex": "latex",
    ".md": "markdown",
    ".bib": "bibtex",
}
"""Each suffix's module in ``writers``, which has ``write(document) -> bytes``."""


def check_destination(path: Path, suffixes: Collection[str] = FORMATS) -> None:
    if path.suffix.lower() not in suffixes:
        raise ResultsError(
            f"Cannot tell the format of {path.name!r}. End it with one of: {', '.join(suffixes)}."
        )
    if not path.parent.is_dir():
        raise FileNotFoundError(
            errno.ENOENT, "There is no such folder. Create it first", str(path.parent)
        )
    try:
        mode = path.stat().st_mode  # a loop of links raises here
    except FileNotFoundError:
        return
    if not stat.S_ISREG(mode):
        kind, code = ("a folder", errno.EISDIR) if stat.S_ISDIR(mode) else ("no file", errno.EINVAL)
        raise OSError(code, f"This is {kind}. Name a file", str(path))
    # A swap needs only the folder's permission, and root has every file's.
    if not (mode & 0o222 and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "This file is read-only. Name another", str(path))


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
        # The user knows the file by their own path, and not by the draft's.
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None
    finally:
        with suppress(OSError):
            draft.unlink()
