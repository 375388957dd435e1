"""Wide tables, as papers print them: a row for each dataset and a column for each algorithm."""

import re
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from sigtest.data.columns import KEYS, LABELS, ROLES, find_roles, plain
from sigtest.data.errors import ResultsError, listing, shown
from sigtest.data.readers.cells import IS_TOTAL, TOTALS, read_labels, read_scores
from sigtest.data.readers.numbers import FAILED, as_text, read_numbers
from sigtest.data.readers.sheet import Sheet

_ALGORITHMS = re.compile(r"(algorithm|model|method|learner|classifier)s?")


def from_wide(frame: pd.DataFrame, *, score: str | None = None) -> pd.DataFrame:
    """Turn a table with a column for each algorithm into long results.

    Parameters
    ----------
    frame : DataFrame
        The datasets are its index, or its first column if that is text. Index levels and columns
        called dataset, repeat, fold or metric keep that role.
    score : str, optional
        What the cells measure, such as "rmse". It becomes the metric, and so sets the direction.

    Examples
    --------
    >>> from_wide(pd.DataFrame({"rf": [0.95, 0.97], "svm": [0.96, 0.99]}, index=["iris", "wine"]))
      algorithm dataset  score
    0        rf    iris   0.95
    1        rf    wine   0.97
    2       svm    iris   0.96
    3       svm    wine   0.99
    """
    if not isinstance(frame, pd.DataFrame) or frame.columns.nlevels > 1:
        raise ResultsError("from_wide() takes a DataFrame with one level of columns.")
    levels = [frame.index.get_level_values(i) for i in range(frame.index.nlevels)]
    names = ["" if level.name is None else level.name for level in levels] + frame.columns.tolist()
    columns = [pd.Series(level) for level in levels]
    columns += [frame.iloc[:, i].reset_index(drop=True) for i in range(frame.shape[1])]
    sheet = Sheet(names, columns, np.arange(len(frame)) + 1, noun="Row")
    if len(levels) > 1 and (
        unknown := [n for n in names[1 : len(levels)] if plain(n) not in ROLES]
    ):
        raise ResultsError(
            f"The index level {shown(unknown[0])} has no role. Name it repeat, fold or metric."
        )
    return read_wide(sheet, {"score": score}, None)


def read_wide(sheet: Sheet, named: Mapping[str, Hashable], decimal: str | None) -> pd.DataFrame:
    measure = named.get("score")
    roles, first = _keys(sheet, {role: name for role, name in named.items() if role != "score"})
    across = "dataset" if "algorithm" in roles else "algorithm"
    positions = [at for at in range(first, len(sheet.names)) if at not in roles.values()]
    names = [sheet.names[at] for at in positions]
    _check_header(sheet, names, roles, across)

    keys = {
        role: read_labels(sheet, at, role) if role in LABELS else read_scores(sheet, at, decimal)
        for role, at in roles.items()
    }
    columns = [sheet.columns[at] for at in positions]
    if all(isinstance(column, pd.Series) and column.dtype.kind in "fiub" for column in columns):
        scores = pd.concat(columns, ignore_index=True)
    else:
        scores = pd.Series(read_numbers(sheet, positions, decimal))
    scored = scores.notna().to_numpy().reshape(len(names), -1).any(axis=0)
    for role, labels in keys.items():
        if role in LABELS and (wrong := labels.isna().to_numpy() & scored).any():
            raise sheet.refusal(
                int(wrong.argmax()), roles[role], "is empty on a row with scores. Fill it in."
            )
        if role in KEYS and len(labels) > 1 and TOTALS.fullmatch(str(labels.iloc[-1]).strip()):
            raise sheet.refusal(len(labels) - 1, roles[role], IS_TOTAL)

    rows = np.tile(np.arange(len(scored)), len(names))
    long: dict[str, Any] = {role: labels.array.take(rows) for role, labels in keys.items()}
    long |= {
        across: pd.Index(names, tupleize_cols=False).repeat(len(scored)),
        "score": scores.array,
    }
    if measure is not None:
        long.setdefault("metric", measure)
    frame = pd.DataFrame({role: long[role] for role in ROLES if role in long})
    # A line with no score at all, such as a footnote or a heading, says nothing of any algorithm.
    return frame.iloc[np.flatnonzero(scored[rows])].reset_index(drop=True)


def _keys(sheet: Sheet, named: Mapping[str, Hashable]) -> tuple[dict[str, int], int]:
    """The columns of labels, and where the table starts: after any saved index."""
    roles = find_roles(sheet.names, named)
    if "score" in roles:
        raise ResultsError("This table has a 'score' column, so it is long already, not wide.")
    nameless = len(sheet.names) > 1 and sheet.names[0] == ""
    labelled = _is_text(sheet.columns[0])
    first = int(nameless and not labelled and (1 in roles.values() or _is_text(sheet.columns[1])))
    if first not in roles.values() and "dataset" not in roles and "algorithm" not in roles:
        counted_by_folds = bool(roles.keys() & KEYS) and not _is_text(sheet.columns[first])
        if not counted_by_folds:
            transposed = _ALGORITHMS.fullmatch(plain(sheet.names[first]))
            roles["algorithm" if transposed else "dataset"] = first
    return roles, max(first, int(nameless))


def _is_text(column: Any) -> bool:
    cells = [cell for cell in as_text(column[:200]).to_pylist() if cell not in FAILED]
    return 2 * sum(
        not re.match(r"[+−-]?[.,]?\d[\d.,]*\s*([eE%±(]|$)", cell) for cell in cells
    ) > len(cells)


def _check_header(sheet: Sheet, names: list[Any], roles: Mapping[str, int], across: str) -> None:
    if len(names) < 2 or not len(sheet.lines):
        raise ResultsError(
            f"A wide table needs rows, and a column for each {across}, but it has "
            f"{listing(names) or 'none'}."
        )
    if "" in names or len(set(names)) < len(names):
        raise ResultsError(
            f"Each column of a wide table needs its own name, but they are {listing(names, 12)}."
        )
    if TOTALS.fullmatch(str(names[-1])) or plain(names[-1]) == "rank":
        raise ResultsError(f"The column {shown(names[-1])} {IS_TOTAL}")
    corner = plain(sheet.names[min(roles.values(), default=0)])
    if corner not in ("", *ROLES) and all(
        re.fullmatch(r"\d*[.,]\d+%?", str(name)) for name in names
    ):
        raise ResultsError(
            f"The first row holds scores ({listing(names)}). Add a header that names each {across}."
        )
