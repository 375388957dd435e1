"""Scores from text: failed runs, decimal marks and percentages. Nothing is guessed in silence."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sigtest.errors import Keyword
from sigtest.io.raw_table import Column, arrow, matches, refusal
from sigtest.stats.arrays import Bools, Floats

FAILED = ["na", "nan", "n/a", "#n/a", "<na>", "none", "null", "?", "-", "--", "–", "—"]
"""In any case, as is an empty cell."""

NUMBER = re.compile(r"['+−-]*[.,]?\d[\d.,\s]*([eE][+-]?\d+)?%?\s*([±(+$\\].*)?|true|false", re.I)
"""Text that is meant as a number, whether or not it can be read."""

_MARK = {".": r"\.", ",": ","}
_OTHER = {".": ",", ",": "."}
_GAP = r"[ '\x{2019}\x{a0}\x{202f}]"
_DIGITS = r"\d[\d.,]*([eE][+-]?\d+)?\s*%?"
_REWRITES = [
    (r"−", "-"),
    (r"^'([+-])", r"\1"),  # MLflow guards a negative number from spreadsheets
    (r"^([+-]?[\d.,]+)\s*±\s*[\d.,]+\s*%$", r"\1%"),
    (
        rf"^([^(]*[\d%])[\s\x{{a0}}]*((±|\+/?-|\$?\\pm\$?)\s*\.?{_DIGITS}|\(±?\s*\.?{_DIGITS}\))$",
        r"\1",
    ),
    (rf"^([+-]?[1-9]\d?\d?){_GAP}(\d\d\d)(?:{_GAP}(\d\d\d))?([.,]\d*)?$", r"\1\2\3\4"),  # 1 234,5
    (r"(?i)^true$", "1"),
    (r"(?i)^false$", "0"),
]


def _number(mark: str, *, grouped: bool) -> str:
    point, comma = _MARK[mark], _MARK[_OTHER[mark]]
    if grouped:
        return rf"^[+-]?[1-9]\d{{0,2}}({comma}\d{{3}})+({point}\d*)?$"
    return rf"^[+-]?(\d+({point}\d*)?|{point}\d+)([eE][+-]?\d+)?$"


def _plain(cells: Any) -> Floats | None:
    """The numbers, if every cell is null or a finite number as programs write them."""
    try:
        # Arrow is slow to fail on a whole column, so the first cells go first.
        pc.cast(cells[:100], pa.float64())
        values: Floats = np.array(pc.cast(cells, pa.float64()))
    except pa.ArrowInvalid:
        return None
    return values if np.isfinite(values).sum() == len(values) - cells.null_count else None


def read_numbers(columns: Sequence[Column], decimal: str | None, *, semicolons: bool) -> Floats:
    """Columns that share one way of writing numbers, end to end. A failed run is NaN."""
    cells = pa.chunked_array([part for c in columns for part in arrow(c).chunks], pa.large_string())
    # Where semicolons separate cells, 1.234 may be over a thousand. Elsewhere it is not.
    pointed = decimal == "." or (decimal is None and not semicolons)
    if pointed and (plain := _plain(cells)) is not None:
        return plain
    cells = pc.if_else(pc.is_in(pc.ascii_lower(cells), pa.array(FAILED)), None, cells)
    if pointed and (plain := _plain(cells)) is not None:
        return plain

    def refuse(wrong: Bools, *problem: str | Keyword, remedies: Any = ()) -> None:
        if wrong.any():
            column, row = divmod(int(wrong.argmax()), len(columns[0]))
            raise refusal(columns[column], row, *problem, remedies=remedies)

    given = np.asarray(cells.is_valid())
    for pattern, replacement in _REWRITES:
        cells = pc.replace_substring_regex(cells, pattern, replacement)
    percent = matches(cells, r"%$")
    cells = pc.utf8_rtrim(cells, "% \u00a0\u202f")
    bare = {mark: matches(cells, _number(mark, grouped=False)) for mark in _MARK}
    grouped = {mark: matches(cells, _number(mark, grouped=True)) for mark in _MARK}
    fits = {mark: bare[mark] | grouped[mark] for mark in _MARK}
    refuse(
        given & ~fits["."] & ~fits[","],
        "is not a finite number. Correct it, or leave the cell empty for a failed run.",
    )
    refuse(
        given & (percent != (2 * percent.sum() > given.sum())),
        "mixes percentages with plain numbers. Write all the scores one way.",
    )

    mark = decimal
    if mark is None:
        only = {mark: fits[mark] & ~fits[_OTHER[mark]] for mark in _MARK}
        mark = max(_MARK, key=lambda mark: int(only[mark].sum()))
        if not only[mark].any():
            mark = "," if semicolons else "."
        # A lone 1,234 counts as thousands only beside a number such as 1,234.5.
        if not (grouped[mark] & only[mark]).any():
            refuse(
                grouped[mark],
                "could be read two ways. Say which is the decimal mark with ",
                *(Keyword("decimal", "."), " or ", Keyword("decimal", ","), "."),
                remedies=[{"decimal": _OTHER[mark]}, {"decimal": mark}],
            )
    refuse(
        given & ~fits[mark], f"does not have the decimal mark {mark!r}. Write all numbers one way."
    )
    cells = pc.replace_substring(pc.replace_substring(cells, _OTHER[mark], ""), mark, ".")
    if percent.any() and not matches(cells, "[eE]").any():
        # Moving the point in the text, unlike dividing, gives exactly the fraction's own double.
        cells, percent = pc.replace_substring_regex(cells, "^.+", r"\0e-2"), np.zeros_like(percent)
    numbers: Floats = np.asarray(pc.cast(cells, pa.float64())) / np.where(percent, 100, 1)
    refuse(np.isinf(numbers), "is too large a number. Correct it.")
    return numbers
