"""Several files as one table, with columns that say which file each row is from."""

import os
import re
from collections import Counter
from collections.abc import Hashable, Sequence
from pathlib import Path

import pandas as pd

from sigtest.columns.names import plain
from sigtest.errors import ResultsError
from sigtest.io.formats.files import UNPACK
from sigtest.io.limits import check_shape
from sigtest.io.raw_table import TEXT, as_text, canonical

PATH_COLUMNS = ("file", "folder", "file_name")

# lm-evaluation-harness ends a file's name with the time of its run.
_TIME = re.compile(r"_\d{4}-\d\d-\d\dT[\d:.-]+$")


def path_labels(files: Sequence[Path]) -> dict[str, list[str]]:
    """``file``, and where both the folders and the names differ, each of those too."""
    whole = [Path(os.path.abspath(file)) for file in files]  # noqa: PTH100 (links keep their names)
    if twice := [file for file, count in Counter(whole).items() if count > 1]:
        raise ResultsError(f"{twice[0]} is named twice. Name each file once.")
    stems = [file.with_name(_TIME.sub("", stem(file))) for file in whole]
    labels = {"file": _differing(stems if len(set(stems)) == len(stems) else whole)}
    folders, names = [file.parent for file in whole], [Path(file.name) for file in stems]
    if len(set(folders)) > 1 and len(set(names)) > 1:
        labels |= {"folder": _differing(folders), "file_name": _differing(names)}
    return labels


def stem(file: Path) -> str:
    return Path(file.stem).stem if file.suffix.lower() in UNPACK else file.stem


def _differing(paths: Sequence[Path]) -> list[str]:
    """Each path without the folders and words that all start or end with."""
    if len(paths) == 1:
        return [canonical(paths[0].name)]
    words = [re.findall(r"[/_ ]*[^/_ ]+|[/_ ]+", canonical(path.as_posix())) for path in paths]
    for end in (0, -1):
        while min(map(len, words)) > 1 and len({path[end] for path in words}) == 1:
            for path in words:
                path.pop(end)
    return ["".join(path).lstrip("/_ ") or "".join(path) for path in words]


def with_labels(cells: pd.DataFrame, labels: dict[str, str]) -> pd.DataFrame:
    """A column that the file has of its own stays as it is."""
    own = set(map(plain, cells.columns))
    added = {
        name: pd.Series([label], dtype=TEXT).array.repeat(len(cells))
        for name, label in labels.items()
        if name not in own
    }
    return cells.assign(**added)


def joined(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Columns whose names differ only in case and spacing are one column."""
    if len(tables) == 1:
        return tables[0]
    spelling: dict[Hashable, Hashable] = {}
    keyed = []
    for table in tables:
        seen: Counter[str] = Counter()
        keys = []
        for name in table.columns:
            seen[plain(name)] += 1
            keys.append(f"{seen[plain(name)]} {plain(name)}")
            spelling.setdefault(keys[-1], name)
        keyed.append(table.set_axis(keys, axis=1))
    check_shape(sum(map(len, tables)), len(spelling))
    for key in spelling:
        # The fold 1 of a file with types must meet the fold "1" of a file without.
        holders = [table for table in keyed if key in table]
        if len({table[key].dtype.kind in "fiub" for table in holders}) > 1:
            for table in holders:
                table[key] = as_text(table[key]).array
    cells = pd.concat(keyed).rename(columns=spelling)
    return cells.rename_axis(tables[0].index.names)
