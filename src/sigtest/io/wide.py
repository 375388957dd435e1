"""Wide tables, as papers print them: a row for each dataset and a column for each algorithm."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from sigtest.data.columns import KEYS, LABELS, ROLES, plain
from sigtest.data.measures import metric_after_renaming
from sigtest.errors import ResultsError
from sigtest.io.cells import read_labels, read_scores
from sigtest.io.numbers import as_text, read_numbers
from sigtest.io.sheet import Sheet
from sigtest.io.totals import IS_TOTAL, first_total
from sigtest.io.wide_columns import wide_columns
from sigtest.phrases import shown
from sigtest.stats.arrays import Bools


def from_wide(frame: pd.DataFrame, *, score: str | None = None) -> pd.DataFrame:
    """Turn a table with a column for each algorithm into long results.

    Parameters
    ----------
    frame : DataFrame
        The datasets are its index, or its first column if that is text. Index levels and columns
        called dataset, repeat, fold or metric keep that role: if the rows are folds, pass
        ``frame.rename_axis("fold")``.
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
    names: list[Any] = ["" if level.name is None else level.name for level in levels]
    if unknown := [name for name in names[1:] if plain(name) not in ROLES]:
        raise ResultsError(
            f"The index level {shown(unknown[0])} has no role. Name it repeat, fold or metric."
        )
    columns = [pd.Series(level) for level in levels]
    columns += [frame.iloc[:, i].reset_index(drop=True) for i in range(frame.shape[1])]
    sheet = Sheet([*names, *frame.columns], columns, np.arange(len(frame)) + 1, noun="Row")
    return read_wide(sheet, {"score": score}, None, indexed=True)


def read_wide(
    sheet: Sheet, named: Mapping[str, Hashable], decimal: str | None, *, indexed: bool = False
) -> pd.DataFrame:
    """``indexed``: the first column is a frame's index, and so is never scores."""
    labelling = {role: name for role, name in named.items() if role != "score"}
    roles, positions = wide_columns(sheet, labelling, indexed=indexed)
    keys = {
        role: read_labels(sheet, at, role) if role in LABELS else read_scores(sheet, at, decimal)
        for role, at in roles.items()
    }
    columns = [sheet.columns[at] for at in positions]
    if all(isinstance(column, pd.Series) and column.dtype.kind in "fiub" for column in columns):
        scores = pd.concat(columns, ignore_index=True)
    else:
        scores = pd.Series(read_numbers(sheet, positions, decimal))
    scored = scores.notna().to_numpy().reshape(len(columns), -1).any(axis=0)
    for role in roles.keys() & LABELS:
        _check_labels(sheet, roles[role], keys[role], scored, role)

    # A line whose cells are all blank, such as a footnote, says nothing of any algorithm.
    kept = scored.copy()
    for row in np.flatnonzero(~scored):
        kept[row] = indexed or any(as_text(c[row : row + 1])[0].as_py() for c in columns)
    rows = np.tile(np.arange(len(kept)), len(columns))
    names = pd.Index([sheet.names[at] for at in positions], tupleize_cols=False)
    long: dict[str, Any] = {role: labels.array.take(rows) for role, labels in keys.items()}
    long["dataset" if "algorithm" in roles else "algorithm"] = names.repeat(len(kept))
    long["score"] = scores.array
    if (measure := named.get("score")) is not None:
        metrics = pd.Series(long["metric"]) if "metric" in long else None
        long["metric"] = metric_after_renaming(str(measure), metrics)
    frame = pd.DataFrame({role: long[role] for role in ROLES if role in long})
    return frame.iloc[np.flatnonzero(kept[rows])].reset_index(drop=True)


def _check_labels(
    sheet: Sheet, at: int, labels: "pd.Series[Any]", scored: Bools, role: str
) -> None:
    if (empty := labels.isna().to_numpy() & scored).any():
        raise sheet.refusal(int(empty.argmax()), at, "is empty on a row with scores. Fill it in.")
    last = np.flatnonzero(scored)[2:][-1:]
    if role in ("algorithm", *KEYS) and first_total(labels.iloc[last].tolist()):
        raise sheet.refusal(int(last[0]), at, IS_TOTAL)
