"""Scores from text: failed runs, decimal marks and percentages. Nothing is guessed in silence."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from sigtest.io.sheet import Sheet
from sigtest.stats.arrays import Bools, Floats

FAILED = ["", "NA", "na", "NaN", "nan", "NAN", "?", "-", "#N/A"]

_MARK = {".": r"\.", ",": ","}
_GAP = r"[ '\x{2019}\x{a0}\x{202f}]"
_SPACED = rf"^([+-]?[1-9]\d?\d?){_GAP}(\d\d\d)(?:{_GAP}(\d\d\d))?([.,]\d*)?$"  # 1 234,5
_OTHER = {".": ",", ",": "."}


def _number(mark: str, *, grouped: bool) -> str:
    point, comma = _MARK[mark], _MARK[_OTHER[mark]]
    if grouped:
        return rf"^[+-]?[1-9]\d{{0,2}}({comma}\d{{3}})+({point}\d*)?$"
    return rf"^[+-]?(\d+({point}\d*)?|{point}\d+)([eE][+-]?\d+)?$"


def _matches(cells: Any, pattern: str) -> Bools:
    return np.asarray(pc.match_substring_regex(cells, pattern).fill_null(False))


def _plain(cells: Any) -> Floats | None:
    """The numbers, if every cell is null or a finite number as programs write them."""
    try:
        # Arrow is slow to fail on a whole column, so the first cells go first.
        pc.cast(cells[:100], pa.float64())
        values: Floats = pc.cast(cells, pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        return None
    return (
        values if np.count_nonzero(np.isfinite(values)) == len(values) - cells.null_count else None
    )


def as_text(column: Any) -> Any:
    """Any column as Arrow text."""
    if not isinstance(column, pd.Series):
        return column
    cells = column.astype(object).where(column.notna(), "")
    return pa.array([str(cell).strip() for cell in cells], pa.string())


def read_numbers(sheet: Sheet, positions: list[int], decimal: str | None) -> Floats:
    """Columns that share one way of writing numbers, end to end. A failed run is NaN."""
    columns = [as_text(sheet.columns[i]) for i in positions]
    cells = pa.chunked_array(
        [part for c in columns for part in getattr(c, "chunks", [c])], pa.string()
    )
    # Where semicolons separate cells, 1.234 may be over a thousand. Elsewhere it is not.
    pointed = decimal == "." or (decimal is None and sheet.separator != ";")
    if pointed and (plain := _plain(cells)) is not None:
        return plain
    failed = pc.is_in(cells, pa.array(FAILED))
    cells, given = pc.if_else(failed, None, cells), ~np.asarray(failed)
    if pointed and (plain := _plain(cells)) is not None:
        return plain

    def refuse(wrong: Bools, problem: str) -> None:
        if wrong.any():
            column, row = divmod(int(wrong.argmax()), len(sheet.lines))
            raise sheet.refusal(row, positions[column], problem)

    percent = _matches(cells, r"%$")
    cells = pc.replace_substring(pc.utf8_rtrim(cells, "% \u00a0\u202f"), "−", "-")
    cells = pc.replace_substring_regex(cells, _SPACED, r"\1\2\3\4")
    bare = {mark: _matches(cells, _number(mark, grouped=False)) for mark in _MARK}
    grouped = {mark: _matches(cells, _number(mark, grouped=True)) for mark in _MARK}
    fits = {mark: bare[mark] | grouped[mark] for mark in _MARK}
    words = given & ~fits["."] & ~fits[","]
    refuse(
        words & _matches(cells, r"\d.*(±|\+/?-|\\pm|\().*\d"),
        "holds a spread as well as a score. Keep only the score, or better, give each fold a row.",
    )
    refuse(words, "is not a finite number. Correct it, or leave the cell empty for a failed run.")
    if percent.any():
        refuse(
            given & (percent != (2 * percent.sum() > given.sum())),
            "mixes percentages with plain numbers. Write all the scores one way.",
        )

    either = 'Say which is the decimal mark with decimal="." or decimal=",".'
    mark = decimal
    if mark is None:
        only = {mark: fits[mark] & ~fits[_OTHER[mark]] for mark in _MARK}
        mark = max(_MARK, key=lambda mark: int(only[mark].sum()))
        if not only[mark].any():
            mark = "," if sheet.separator == ";" else "."
        # A lone 1,234 counts as thousands only beside a number such as 1,234.5.
        if not (grouped[mark] & only[mark]).any():
            refuse(grouped[mark], f"could be read two ways. {either}")
    refuse(
        given & ~fits[mark], f"does not have the decimal mark {mark!r}. Write all numbers one way."
    )
    cells = pc.replace_substring(pc.replace_substring(cells, _OTHER[mark], ""), mark, ".")
    if percent.any() and not _matches(cells, "[eE]").any():
        # Moving the point in the text, unlike dividing, gives exactly the fraction's own double.
        cells, percent = pc.binary_join_element_wise(cells, "e-2", ""), np.zeros_like(percent)
    numbers: Floats = pc.cast(cells, pa.float64()).to_numpy() / np.where(percent, 100, 1)
    refuse(np.isinf(numbers), "is too large a number. Correct it.")
    return numbers
