"""The files that a user's paths mean."""

import glob
import os
from collections.abc import Iterable
from pathlib import Path


def expanded(path: str | os.PathLike[str]) -> Path:
    """With ``~`` spelled out, so that reading, saving and the check between them see one file."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 (pathlib raises on an unknown user)


def matching_files(paths: Iterable[str | os.PathLike[str]]) -> list[Path]:
    """The files, with any pattern such as ``runs/*.csv`` expanded, which Windows' shells do not."""
    files: list[Path] = []
    for path in map(expanded, paths):
        matches = [] if os.path.lexists(path) else sorted(glob.glob(str(path), recursive=True))  # noqa: PTH207
        files += map(Path, matches) if matches else [path]
    return files
