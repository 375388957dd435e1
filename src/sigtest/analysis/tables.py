"""The scores themselves as tables: pivoted, counted, and summarised for each dataset."""

from typing import Any

import numpy as np
import pandas as pd

from sigtest.analysis.catalogue import misfit
from sigtest.analysis.study import Study
from sigtest.data.alignment import MOST_CELLS, Aligned
from sigtest.data.units import means_over
from sigtest.errors import ResultsError
from sigtest.stats.arrays import Ints, places_in


def check_cells(rows: int, columns: int) -> None:
    if rows * columns > MOST_CELLS:
        raise ResultsError(
            f"That table would have {rows:,} × {columns:,} cells, over the limit of "
            f"{MOST_CELLS:,}. Ask for one part at a time."
        )


def row_index(study: Study, part: Ints, **inner: "pd.Index[Any]") -> "pd.Index[Any]":
    """An index of the parts' labels, then the inner ones."""
    levels = study.part_labels(part, taken=inner) | inner
    if len(levels) > 1:
        return pd.MultiIndex.from_arrays(list(levels.values()), names=list(levels))
    [(name, labels)] = levels.items()
    return labels.rename(name)


def by_algorithm(aligned: Aligned, table: Any, part: Ints) -> Any:
    """A ``slots × columns`` table, with columns in these parts, as ``columns × algorithms``."""
    check_cells(len(part), len(aligned.algorithms))
    cells = np.full((len(part), len(aligned.algorithms)), np.nan)
    entrants = aligned.entrants[part]
    column, slot = np.repeat(np.arange(len(part)), entrants), places_in(entrants)
    algorithm = aligned.entry_algorithm[aligned.first_entry[part[column]] + slot]
    cells[column, algorithm] = table[slot, column]
    return cells


def pivot(study: Study, level: str) -> pd.DataFrame:
    aligned, roles = study.aligned, study.source.results.roles
    if level == "dataset":
        columns, keys = aligned.block_start, ["dataset"]
        table, _, _ = means_over(aligned, columns, aligned.scored)
    elif level == "fold":
        columns, keys = np.arange(len(aligned.column_part)), list(aligned.column_keys)
        table = aligned.scores
    else:
        raise misfit("level", level, "is unknown", ("dataset", "fold"))
    splitting = {position for _, position in study.splits}
    inner = {
        key: aligned.labels_at(key, columns) for key in keys if roles.get(key) not in splitting
    }
    part = aligned.column_part[columns]
    index = row_index(study, part, **inner)
    return pd.DataFrame(
        by_algorithm(aligned, table, part), index, aligned.algorithms.rename("algorithm")
    )


def coverage(study: Study) -> pd.DataFrame:
    aligned = study.aligned
    entries = aligned.entry_slot, aligned.entry_part
    present, listed = aligned.tally(aligned.scored)[entries], aligned.tally(aligned.listed)[entries]
    columns = {
        "algorithm": aligned.algorithms.take(aligned.entry_algorithm),
        "present": present,
        "failed": listed - present,
        "absent": aligned.part_width[aligned.entry_part] - listed,
    }
    return study.frame(aligned.entry_part, columns)
