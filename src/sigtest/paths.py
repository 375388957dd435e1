"""The file that a user's path means."""

import os
from pathlib import Path


def expanded(path: str | os.PathLike[str]) -> Path:
    """With ``~`` spelled out, so that reading, saving and the check between them see one file."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 (pathlib raises on an unknown user)
