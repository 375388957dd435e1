"""Stacking several files into one table, with columns that say which file each row is from."""

import os
import re
from collections import Counter
from collections.abc import Hashable, Sequence
from pathlib import Path

import pandas as pd

from sigtest.columns.names import plain, spelling
from sigtest.errors import ResultsError
from sigtest.io.formats.files import DECOMPRESSORS
from sigtest.io.limits import check_shape
from sigtest.io.raw_table import TEXT, as_text, clean_text

# lm-evaluation-harness ends a file's name with the time of its run.
_TIMESTAMP = re.compile(r"_\d{4}-\d\d-\d\dT[\d:.-]+$")


def path_labels(files: Sequence[Path]) -> dict[str, list[str]]:
    """The columns that tell the files apart, each with one label for each file.

    ``file`` holds the part of the paths that differs. Where both the folders and the names differ,
    ``folder`` and ``file_name`` hold each by itself.
    """
    paths = [Path(os.path.abspath(file)) for file in files]  # noqa: PTH100 (links keep their names)
    if repeated := [path for path, count in Counter(paths).items() if count > 1]:
        raise ResultsError(f"{repeated[0]} is named twice. Name each file once.")
    stems = [path.with_name(_TIMESTAMP.sub("", file_stem(path))) for path in paths]
    stems_are_unique = len(set(stems)) == len(stems)
    labels = {"file": _differing_parts(stems if stems_are_unique else paths)}
    folders = [path.parent for path in paths]
    names = [Path(stem.name) for stem in stems]
    if len(set(folders)) > 1 and len(set(names)) > 1:
        labels["folder"] = _differing_parts(folders)
        labels["file_name"] = _differing_parts(names)
    return labels


def file_stem(file: Path) -> str:
    """A file's name without its suffix, or without both suffixes of ``runs.csv.gz``."""
    return Path(file.stem).stem if file.suffix.lower() in DECOMPRESSORS else file.stem


def _differing_parts(paths: Sequence[Path]) -> list[str]:
    """Each path without the folders and words that all the paths start or end with."""
    if len(paths) == 1:
        return [clean_text(paths[0].name)]
    split = [re.findall(r"[/_ ]*[^/_ ]+|[/_ ]+", clean_text(path.as_posix())) for path in paths]
    for end in (0, -1):
        while min(map(len, split)) > 1 and len({words[end] for words in split}) == 1:
            for words in split:
                words.pop(end)
    return ["".join(words).lstrip("/_ ") or "".join(words) for words in split]


def add_path_columns(cells: pd.DataFrame, labels: dict[str, str]) -> pd.DataFrame:
    """Add a constant column for each label, unless the file has a column of that name already."""
    existing = set(map(plain, cells.columns))
    added = {
        name: pd.Series([label], dtype=TEXT).array.repeat(len(cells))
        for name, label in labels.items()
        if name not in existing
    }
    return cells.assign(**added)


def concatenate(frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Stack frames, matching the columns whose names differ only in case or punctuation."""
    if len(frames) == 1:
        return frames[0]
    first_spelling: dict[Hashable, Hashable] = {}
    renamed = []
    for frame in frames:
        # A name may repeat within a file, so each column's key also counts its occurrences.
        seen: Counter[str] = Counter()
        keys = []
        for name in frame.columns:
            seen[spelling(name)] += 1
            keys.append(f"{seen[spelling(name)]} {spelling(name)}")
            first_spelling.setdefault(keys[-1], name)
        renamed.append(frame.set_axis(keys, axis=1))
    check_shape(sum(map(len, frames)), len(first_spelling))
    for key in first_spelling:
        # Fold 1 in a Parquet file must match fold "1" in a CSV, so mixed columns become text.
        with_column = [frame for frame in renamed if key in frame]
        if len({frame[key].dtype.kind in "fiub" for frame in with_column}) > 1:
            for frame in with_column:
                frame[key] = as_text(frame[key]).array
    cells = pd.concat(renamed).rename(columns=first_spelling)
    return cells.rename_axis(frames[0].index.names)
