"""Reading CSV, TSV, R's ``write.table`` and ARFF.

Python's ``csv`` module splits the first lines, to find the separator and the header. Arrow, which
is much faster, then parses the rows below the header, with every cell as text.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from sigtest.errors import ResultsError
from sigtest.io.formats.header_row import (
    HEADER_SEARCH_ROWS,
    Rows,
    find_header_by_names,
    find_header_by_width,
)
from sigtest.io.formats.weka import is_weka
from sigtest.io.limits import MOST_BYTES, check_shape
from sigtest.io.raw_table import RawTable, matches, table_from_text
from sigtest.io.request import Request
from sigtest.stats.arrays import Ints

_SEPARATORS = "\t;|,"  # the earlier wins a tie, and commas are last as they may be decimal marks
_EXCEL_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*[\r\n]*', re.I)
_ARFF_ATTRIBUTE = re.compile(r"""^\s*@attribute\s+(['"]?)(.+?)\1\s""", re.I | re.M)


class _Dialect(NamedTuple):
    """How a file separates and quotes its cells."""

    separator: str
    quote: str = '"'
    escape: str | None = None

    def reader(self, lines: Any, *, strict: bool = False) -> Any:
        return csv.reader(
            lines,
            delimiter=self.separator,
            quotechar=self.quote,
            escapechar=self.escape,
            skipinitialspace=True,
            strict=strict,
        )


_WEKA_DIALECT = _Dialect(",", "'", "\\")


@contextmanager
def _allow_long_cells() -> Iterator[None]:
    """Lift the ``csv`` module's limit on a cell's length, which a logged text can exceed."""
    limit = csv.field_size_limit(MOST_BYTES)
    try:
        yield
    finally:
        csv.field_size_limit(limit)


@_allow_long_cells()
def read_delimited(data: bytes, request: Request) -> RawTable:
    """Read UTF-8 text whose separator is unknown, and whose header may lie below some titles."""
    head = list(islice(_lines(data), HEADER_SEARCH_ROWS))
    separator, header_row = _find_separator_and_header(head, request)
    reader = _Dialect(separator).reader(head)
    *titles, header = islice(reader, header_row + 1)
    row_above = titles[-1] if titles else []
    lines_read = reader.line_num  # more than the rows read, if a quoted cell holds a line break
    body = data[len("".join(head[:lines_read]).encode()) :]
    dialect = _WEKA_DIALECT if is_weka(header) else _Dialect(separator)
    first_rows = [row for row in dialect.reader(head[lines_read:]) if len(row) > 1]
    if _has_row_names(header, first_rows, body):
        header = ["", *header]
    table = _read_body(body, header, row_above, dialect, first_line=lines_read + 1)
    return replace(table, semicolon_separated=separator == ";")


@_allow_long_cells()
def read_arff(data: bytes) -> RawTable:
    """Read ARFF, in which ``@attribute`` lines name the columns and CSV follows ``@data``."""
    if not (data_line := re.search(rb"^\s*@data[ \t]*\r?\n?", data, re.I | re.M)):
        raise ResultsError("There is no @data line, so this is not an ARFF file.")
    head = data[: data_line.end()].decode()
    header = [name for _, name in _ARFF_ATTRIBUTE.findall(head)]
    body = re.sub(rb"(?m)^%.*", b"", data[data_line.end() :])  # % starts a comment
    return _read_body(body, header, [], _WEKA_DIALECT, first_line=head.count("\n") + 1)


def _lines(data: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")


def _find_separator_and_header(head: list[str], request: Request) -> tuple[str, int]:
    """The separator, and the position of the header among the rows of ``head``.

    The separator is one under which some row names the columns of a long table. Failing that, it
    is the one that splits the rows most consistently. A dialect sniffer does not know the names,
    and so can be misled by cells such as "64,32,16" below a title, or by long quoted prompts.
    """
    stated = _EXCEL_SEPARATOR_LINE.fullmatch(head[0]) if head else None
    lines = ["", *head[1:]] if stated else head
    separators = stated[1] if stated else _SEPARATORS + " "
    rows = {separator: list(_Dialect(separator).reader(lines)) for separator in separators}
    consistency = {separator: _consistency(rows[separator]) for separator in separators}
    # Spaces occur in any text, so they separate the cells only where nothing else does.
    if not stated and max(consistency[separator] for separator in _SEPARATORS) >= 0.5:
        del consistency[" "]
    ranked = sorted(consistency, key=lambda separator: -consistency[separator])
    for separator in ranked:
        if (header_row := find_header_by_names(rows[separator], request)) is not None:
            return separator, header_row
    if (header_row := find_header_by_width(rows[ranked[0]], request)) is None:
        raise ResultsError("The file is empty.")
    return ranked[0], header_row


def _consistency(rows: Rows) -> float:
    """The share of the non-empty rows that have the commonest number of cells, other than one."""
    widths = [len(row) for row in rows if "".join(row).strip()]
    counts = Counter(width for width in widths if width > 1)
    return max(counts.values(), default=0) / max(len(widths), 1)


def _has_row_names(header: Sequence[str], rows: Rows, body: bytes) -> bool:
    """Whether each row starts with a unique name that has no heading, as R's write.table has it."""
    rows = rows[:-1] or rows  # the last row of the sample may be cut short
    one_longer = {len(row) for row in rows} == {len(header) + 1}
    if not one_longer or len({row[0] for row in rows}) < len(rows):
        return False
    # If every row ends in an empty cell, that may be only a trailing separator. R's row numbers
    # can still be told by their quotes.
    return any(row[-1].strip() for row in rows) or bool(re.match(rb'"\d+"', body))


def _read_body(
    body: bytes, header: list[str], row_above: list[str], dialect: _Dialect, first_line: int
) -> RawTable:
    """Read the text below the header. ``first_line`` is the number of its first line."""
    if not re.search(rb"\S", body):
        return table_from_text([], [], [], np.zeros(0, np.int64), "line")
    line_ending = b"\n" if b"\n" in body else b"\r"
    n_lines = body.count(line_ending) + (not body.endswith(line_ending))
    check_shape(n_lines, len(header))
    columns, long_rows = _parse_columns(body, len(header), dialect)
    line_offsets: Ints = np.arange(n_lines)
    if len(columns[0]) != n_lines:
        line_offsets = _first_line_of_each_row(body, dialect, first_line)

    # A spreadsheet pads the header with empty cells when it saves a row that is too long. So a
    # cell beyond the last heading is a fault too, unless a second header row gives it a heading.
    width = max(at for at, name in enumerate(header) if name.strip()) + 1
    if dialect.separator == "," and width < len(header):
        second_header = not any(matches(column[:1], r"^\s*-?[\d.]+\s*$")[0] for column in columns)
        if not (second_header and columns[width][0].as_py()):
            long_rows += np.flatnonzero(matches(columns[width], r"\S"))[:1].tolist()
    if long_rows:
        line = first_line + line_offsets[min(long_rows)]
        raise ResultsError(
            f"Line {line} has more cells than the header's {width}. "
            f"If a name or number holds {dialect.separator!r}, put it in quotes; else give the "
            "extra column a name."
        )
    # Arrow keeps quotes that follow a space as text. The one-byte search goes first, being faster.
    if b'"' in body and b' "' in body:
        columns = [pc.replace_substring_regex(c, r'^\s+"(.*)"\s*$', r"\1") for c in columns]
    return table_from_text(header, row_above, columns, first_line + line_offsets, "line")


def _first_line_of_each_row(body: bytes, dialect: _Dialect, first_line: int) -> Ints:
    """The line on which each row starts, from 0, in text whose quoted cells hold line breaks."""
    reader = dialect.reader(_lines(body), strict=True)
    starts = [0]
    try:
        starts.extend(reader.line_num for _ in reader)
    except csv.Error:
        raise ResultsError(
            f"Line {first_line + starts[-1]} opens a quote that is not closed at the end of a "
            "cell. Close it, or double a quote that is part of the text."
        ) from None
    return np.array(starts[:-1])


def _parse_columns(body: bytes, width: int, dialect: _Dialect) -> tuple[list[Any], list[int]]:
    """Return ``width`` Arrow columns of text, and the positions of the rows that are too long."""
    ragged: dict[int, str] = {}  # the text of each row that has another width, by position

    def set_aside(row: Any) -> str:
        ragged[row.number - 1] = row.text
        return "skip"

    names = [str(at) for at in range(width)]
    table = arrow_csv.read_csv(
        pa.BufferReader(body),
        # Arrow numbers the rows only on one thread, and no row may be longer than a block.
        arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=len(body) + 1),
        arrow_csv.ParseOptions(
            delimiter=dialect.separator,
            quote_char=dialect.quote,
            escape_char=dialect.escape or False,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        arrow_csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False
        ),
    )
    if not ragged:
        return table.columns, []
    # People leave out a row's trailing empty cells, or add some. Such rows are padded or cut to
    # the header's width, and put back in their places.
    long_rows: list[int] = []
    cells: list[str] = []
    for position, row in zip(ragged, dialect.reader(ragged.values()), strict=True):
        if _is_too_long(row, width, dialect.separator):
            long_rows.append(position)
        cells += (row + [""] * width)[:width]
    padded = pa.table([cells[at::width] for at in range(width)], schema=table.schema)
    regular = np.delete(np.arange(len(table) + len(ragged)), list(ragged))
    order = np.argsort(np.concatenate([regular, list(ragged)]))
    return pa.concat_tables([table, padded]).take(order).columns, long_rows


def _is_too_long(row: list[str], width: int, separator: str) -> bool:
    """Whether a row has more than ``width`` cells, not counting harmless empty ones at its end."""
    if len(row) <= width or not "".join(row).strip():
        return False
    if "".join(row[width:]).strip():
        return True
    # An unquoted 0,81 may have pushed an empty last cell out, unless the row has decimal points.
    has_decimal_point = any(re.fullmatch(r"\s*[+-]?\d*\.\d+\s*", cell) for cell in row)
    return separator == "," and not has_decimal_point
