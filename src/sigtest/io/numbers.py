"""Parsing numbers as people write them: decimal commas, percentages, "80.5 ± 1.2" and "n/a".

A number that could be read in two ways is refused, never guessed.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from sigtest.errors import Keyword, ResultsError
from sigtest.io.raw_table import (
    Column,
    RawTable,
    cell_error,
    is_text,
    matches,
    to_arrow,
    with_values,
)
from sigtest.stats.arrays import Bools, Floats

MISSING_WORDS = ["na", "nan", "n/a", "#n/a", "<na>", "none", "null", "?", "-", "--", "–", "—"]
"""The scores that mean a failed run, in upper or lower case. An empty cell means the same."""

NUMBER = re.compile(r"['+−-]*[.,]?\d[\d.,\s]*([eE][+-]?\d+)?%?\s*([±(+$\\].*)?|true|false", re.I)
"""Text that is meant as a number, whether or not it can be parsed."""

_THOUSANDS_MARK = {".": ",", ",": "."}  # for each decimal mark
_DIGIT_GAP = r"[ '\x{2019}\x{a0}\x{202f}]"
_SPREAD = r"\d[\d.,]*([eE][+-]?\d+)?\s*%?"

# Each pattern is replaced in turn, which leaves only digits, marks, signs, exponents and "%".
_REWRITES = [
    (r"−", "-"),
    # MLflow puts a quote before a sign, so that spreadsheets do not take the cell for a formula.
    (r"^'([+-])", r"\1"),
    # 80 ± 2% becomes 80%.
    (r"^([+-]?[\d.,]+)\s*±\s*[\d.,]+\s*%$", r"\1%"),
    # 80.5 ± 1.2 and 80.5 (1.2) become 80.5.
    (
        rf"^([^(]*[\d%])[\s\x{{a0}}]*((±|\+/?-|\$?\\pm\$?)\s*\.?{_SPREAD}|\(±?\s*\.?{_SPREAD}\))$",
        r"\1",
    ),
    # 1 234,5 becomes 1234,5.
    (
        rf"^([+-]?[1-9]\d?\d?){_DIGIT_GAP}(\d\d\d)(?:{_DIGIT_GAP}(\d\d\d))?([.,]\d*)?$",
        r"\1\2\3\4",
    ),
    (r"(?i)^true$", "1"),
    (r"(?i)^false$", "0"),
]


def parse_scores(columns: Sequence[Column], table: RawTable, decimal: str | None) -> Column:
    """Parse some columns of ``table`` as scores, and concatenate them into one column.

    Columns that are already numeric keep their dtype.
    """
    kinds = {column.dtype.kind for column in columns}
    if kinds <= set("fiu") or kinds == {"b"}:
        return pd.concat(columns, ignore_index=True)
    scores = _parse_numbers(columns, decimal, semicolon_separated=table.semicolon_separated)
    for column, values in zip(columns, np.split(scores, len(columns)), strict=True):
        if column.name in table.formula_columns and not np.nan_to_num(values).any():
            raise cell_error(
                column,
                0,
                "is in a column of formulas that were never calculated, so all are stored as 0 or "
                "empty. Open the workbook in a spreadsheet, recalculate it and save it.",
            )
    return pd.Series(scores, copy=False)


def parse_extra_column(column: Column, decimal: str | None, *, semicolon_separated: bool) -> Column:
    """Parse a column that has no role: as integers or floats if it can be, and else as text."""
    if not is_text(column):
        return column
    cells = to_arrow(column)
    if _holds_quantities(cells):
        with suppress(pa.ArrowInvalid):
            pc.cast(cells[:100], pa.int64())  # Arrow is slow to fail on a whole column
            return with_values(column, np.array(pc.cast(cells, pa.int64())))
        with suppress(ResultsError):
            values = _parse_numbers([column], decimal, semicolon_separated=semicolon_separated)
            if not np.isnan(values).all():
                return with_values(column, values)
    return with_values(column, cells.to_pandas())


def _holds_quantities(cells: Any) -> bool:
    """Whether Arrow text holds numbers, and none that may be a label whose spelling matters."""
    sample = cells[:1000].drop_null().to_pylist()
    distinct = set(sample)
    if not all(NUMBER.fullmatch(cell) or cell.lower() in MISSING_WORDS for cell in distinct):
        return False
    if any(cell.lower() in ("true", "false", "none") for cell in distinct):
        return False
    # A number would lose the zeros of 007, and a float the last digits of a long id.
    label_pattern = r"^(0\d+|\d{16,})$"
    # Where 1.1 and 1.10 both occur, or most values repeat, 1.10 and 5% are likely labels too.
    without_end_zeros = {cell.rstrip("0") if "." in cell else cell for cell in distinct}
    if len(without_end_zeros) < len(distinct) or 2 * len(distinct) <= len(sample):
        label_pattern += r"|\.\d*[1-9]0+$|%$|\("
    return not matches(cells, label_pattern).any()


def _parse_numbers(
    columns: Sequence[Column], decimal: str | None, *, semicolon_separated: bool
) -> Floats:
    """Parse columns that share one decimal mark into one array. A failed run is NaN."""
    chunks = [chunk for column in columns for chunk in to_arrow(column).chunks]
    cells = pa.chunked_array(chunks, pa.large_string())
    # Where semicolons separate the cells, 1.234 may mean 1234. Elsewhere it does not.
    point_is_decimal = decimal == "." or (decimal is None and not semicolon_separated)
    if point_is_decimal and (numbers := _cast_to_floats(cells)) is not None:
        return numbers
    cells = pc.if_else(pc.is_in(pc.ascii_lower(cells), pa.array(MISSING_WORDS)), None, cells)
    if point_is_decimal and (numbers := _cast_to_floats(cells)) is not None:
        return numbers
    usual_mark = "," if semicolon_separated else "."
    return _parse_formatted(cells, columns, decimal, usual_mark)


def _cast_to_floats(cells: Any) -> Floats | None:
    """The fast path: the numbers, if every cell is null or a finite number such as -1.5e3."""
    try:
        # Arrow is slow to fail on a whole column, so the first cells go first.
        pc.cast(cells[:100], pa.float64())
        values: Floats = np.array(pc.cast(cells, pa.float64()))
    except pa.ArrowInvalid:
        return None
    return values if np.isfinite(values).sum() == len(values) - cells.null_count else None


def _parse_formatted(
    cells: Any, columns: Sequence[Column], decimal: str | None, usual_mark: str
) -> Floats:
    """The slow path, for numbers with decimal commas, thousands marks, spreads or percent signs.

    ``cells`` is the Arrow text of ``columns``, concatenated. The decimal mark is ``decimal`` if
    that is given, else the one that the numbers show, else ``usual_mark``.
    """

    def refuse_any(wrong: Bools, *problem: str | Keyword, remedies: Any = ()) -> None:
        if wrong.any():
            column, row = divmod(int(wrong.argmax()), len(columns[0]))
            raise cell_error(columns[column], row, *problem, remedies=remedies)

    present = np.asarray(cells.is_valid())
    for pattern, replacement in _REWRITES:
        cells = pc.replace_substring_regex(cells, pattern, replacement)
    percent = matches(cells, r"%$")
    cells = pc.utf8_rtrim(cells, "% \u00a0\u202f")

    # For each decimal mark: the cells that have thousands marks, and all that are valid numbers.
    grouped = {mark: matches(cells, _grouped_pattern(mark)) for mark in ".,"}
    valid = {mark: grouped[mark] | matches(cells, _ungrouped_pattern(mark)) for mark in ".,"}
    refuse_any(
        present & ~valid["."] & ~valid[","],
        "is not a finite number. Correct it, or leave the cell empty for a failed run.",
    )
    mostly_percent = 2 * percent.sum() > present.sum()
    refuse_any(
        present & (percent != mostly_percent),
        "mixes percentages with plain numbers. Write all the scores one way.",
    )

    mark = decimal
    if mark is None:
        # The evidence for a mark is the cells that are valid with it and not with the other.
        evidence = {".": valid["."] & ~valid[","], ",": valid[","] & ~valid["."]}
        mark = max(evidence, key=lambda mark: int(evidence[mark].sum()))
        if not evidence[mark].any():
            mark = usual_mark
        # A lone 1,234 counts as thousands only beside a number such as 1,234.5.
        if not (grouped[mark] & evidence[mark]).any():
            refuse_any(
                grouped[mark],
                "could be read two ways. Say which is the decimal mark with ",
                Keyword("decimal", "."),
                " or ",
                Keyword("decimal", ","),
                ".",
                remedies=[{"decimal": _THOUSANDS_MARK[mark]}, {"decimal": mark}],
            )
    refuse_any(
        present & ~valid[mark],
        f"does not have the decimal mark {mark!r}. Write all numbers one way.",
    )

    cells = pc.replace_substring(cells, _THOUSANDS_MARK[mark], "")
    cells = pc.replace_substring(cells, mark, ".")
    divisor = np.where(percent, 100, 1)
    if percent.any() and not matches(cells, "[eE]").any():
        # Unlike dividing by 100, this gives 81.1% exactly the float that 0.811 would have.
        cells = pc.replace_substring_regex(cells, "^.+", r"\0e-2")
        divisor = np.ones_like(divisor)
    numbers: Floats = np.asarray(pc.cast(cells, pa.float64())) / divisor
    refuse_any(np.isinf(numbers), "is too large a number. Correct it.")
    return numbers


def _grouped_pattern(decimal: str) -> str:
    """The pattern of a number with thousands marks, such as 1,234.5."""
    return rf"^[+-]?[1-9]\d{{0,2}}([{_THOUSANDS_MARK[decimal]}]\d{{3}})+([{decimal}]\d*)?$"


def _ungrouped_pattern(decimal: str) -> str:
    """The pattern of a number without thousands marks, such as 1234.5 or 1.2e3."""
    return rf"^[+-]?(\d+([{decimal}]\d*)?|[{decimal}]\d+)([eE][+-]?\d+)?$"
