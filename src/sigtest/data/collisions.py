"""Refusals of rows that share a key, and of one name typed in two ways."""

from itertools import combinations
from unicodedata import normalize

import numpy as np
import pandas as pd

from sigtest.data.labels import Labels, combine
from sigtest.data.results import Results, column_at
from sigtest.errors import ResultsError
from sigtest.phrases import counted, listing, shown
from sigtest.stats.arrays import Floats, Ints, batches


class UnsplitError(ResultsError):
    """Keys repeat, but another column tells the rows apart, so ``by`` may yet mend it."""


def duplicate_keys(
    results: Results, keys: list[int], cells: Ints, rows: Ints | slice
) -> ResultsError:
    shared = pd.Index(cells).duplicated(keep=False)
    rows, cells = np.arange(len(results.scores))[rows][shared], cells[shared]
    example = ", ".join(
        f"{str(results.names[i]).strip()}={shown(results.frame.iloc[rows[0], i])}" for i in keys
    )
    message = f"{counted(len(rows), 'row')} share their key with another row, such as {example}."
    telling = _telling_columns(results, rows, cells)
    if not telling:
        return ResultsError(
            f"{message} They are at index {listing(results.frame.index[rows[cells == cells[0]]])}. "
            "Scores are never averaged in silence: drop the extra rows, or number the repeats in "
            "a 'repeat' column."
        )
    name = results.names[telling[0]]
    role = "fold" if "repeat" in results.roles else "repeat"
    as_key = "" if role in results.roles else f'If that marks {role}s, use {role}="{name}". '
    return UnsplitError(
        f"{message} They differ in {shown(name)}. {as_key}To analyse its values apart, use "
        f'by="{name}".'
    )


def _telling_columns(results: Results, rows: Ints, cells: Ints) -> list[int]:
    """The unused columns that tell most of these rows apart, those with fewest values first."""
    found, repeated = [], pd.Index(cells).duplicated().sum()
    for position in range(len(results.names)):
        if position not in results.roles.values():
            codes, values = pd.factorize(
                column_at(results.frame, results.names, position).iloc[rows].astype(str)
            )
            left = pd.DataFrame({"cell": cells, "code": codes}).duplicated().sum()
            if left < repeated:
                found.append((left, len(values), position))
    return [position for _, _, position in sorted(found)]


def refuse_lookalikes(results: Results, labels: dict[int, Labels], scores: Floats) -> None:
    """Refuse labels that look alike and never meet on the same key: each fills the other's gaps."""
    for position, column in labels.items():
        if not column.lookalikes:
            continue
        others = [(c.codes, c.size) for i, c in labels.items() if i != position]
        rest, _ = combine(others, len(column.codes))
        keys = {}
        for code, rows in batches(column.codes):
            # A failed run is a gap too, unless the label has nothing else.
            scored = rows[~np.isnan(scores[rows])]
            keys[code] = rest[scored if len(scored) else rows]
        for alike in column.lookalikes:
            for a, b in combinations([code for code in alike if code in keys], 2):
                if not np.isin(keys[a], keys[b]).any():
                    first, second = map(shown, column.of(np.array([a, b])))
                    if normalize("NFC", first) == normalize("NFC", second):
                        first, second = (ascii(text)[1:-1] for text in (first, second))
                    raise ResultsError(
                        f"{first} and {second} in the column "
                        f"{shown(results.names[position])} fill each other's gaps, so they look "
                        "like one name typed two ways. Spell them alike, or give them clearly "
                        "different names."
                    )
