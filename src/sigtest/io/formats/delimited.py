"""CSV, TSV and ARFF: finding the table within the text, for Arrow to parse."""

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
    HEADER_WITHIN,
    Rows,
    is_weka,
    likeliest_header,
    long_header,
)
from sigtest.io.limits import MOST_BYTES, check_shape
from sigtest.io.raw_table import Sheet, matches, text_sheet
from sigtest.io.request import Request
from sigtest.stats.arrays import Ints

_ENCODINGS = ["utf-8", "windows-1252", "latin-1"]  # after any that a byte-order mark names
_SEPARATORS = "\t;|,"  # commas last: they may be decimal marks
_ATTRIBUTE = re.compile(r"""^\s*@attribute\s+(['"]?)(.+?)\1\s""", re.I | re.M)


class _Dialect(NamedTuple):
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


_WEKA = _Dialect(",", "'", "\\")


def as_utf8(data: bytes) -> bytes:
    if not data.isascii():
        from bs4.dammit import UnicodeDammit  # slow to load, and most files are ASCII

        data = (UnicodeDammit(data, user_encodings=_ENCODINGS).unicode_markup or "").encode()
    if b"\0" in data:
        raise ResultsError(
            "This is not a text file in UTF-8, UTF-16 or cp1252. If it is a workbook, Parquet or "
            "compressed, give it the matching suffix."
        )
    return data


@contextmanager
def _cells_of_any_length() -> Iterator[None]:
    limit = csv.field_size_limit(MOST_BYTES)
    try:
        yield
    finally:
        csv.field_size_limit(limit)


@_cells_of_any_length()
def read_delimited(data: bytes, request: Request) -> Sheet:
    head = list(islice(_lines(data), HEADER_WITHIN))
    separator, number = _layout(head, request)
    reader = _Dialect(separator).reader(head)
    *titles, header = islice(reader, number + 1)
    above = titles[-1] if titles else []
    body = data[len("".join(head[: reader.line_num]).encode()) :]
    dialect = _WEKA if is_weka(header) else _Dialect(separator)
    sample = [row for row in dialect.reader(head[reader.line_num :]) if len(row) > 1]
    if _has_row_names(header, sample, body):
        header = ["", *header]
    sheet = _table(body, header, above, dialect, reader.line_num + 1)
    return replace(sheet, semicolons=separator == ";")


@_cells_of_any_length()
def read_arff(data: bytes) -> Sheet:
    if not (mark := re.search(rb"^\s*@data[ \t]*\r?\n?", data, re.I | re.M)):
        raise ResultsError("There is no @data line, so this is not an ARFF file.")
    head = data[: mark.end()].decode()
    header = [name for _, name in _ATTRIBUTE.findall(head)]
    body = re.sub(rb"(?m)^%.*", b"", data[mark.end() :])
    return _table(body, header, [], _WEKA, head.count("\n") + 1)


def _lines(data: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")


def _layout(head: list[str], request: Request) -> tuple[str, int]:
    """The separator, and the number of the header's row."""
    stated = re.fullmatch(r'"?sep=(.)"?[,;\t]*[\r\n]*', head[0], re.I) if head else None
    lines = ["", *head[1:]] if stated else head
    separators = stated[1] if stated else _SEPARATORS + " "
    splits = {separator: list(_Dialect(separator).reader(lines)) for separator in separators}
    evenness = {separator: _evenness(rows) for separator, rows in splits.items()}
    # Spaces stand in any text, so they separate cells only where nothing else does.
    if not stated and max(evenness[separator] for separator in _SEPARATORS) >= 0.5:
        del evenness[" "]
    ranked = sorted(evenness, key=lambda separator: -evenness[separator])
    for separator in ranked:
        if (number := long_header(splits[separator], request)) is not None:
            return separator, number
    if (number := likeliest_header(splits[ranked[0]], request)) is None:
        raise ResultsError("The file is empty.")
    return ranked[0], number


def _evenness(rows: Rows) -> float:
    """The share of rows that are split into the commonest number of cells."""
    widths = [len(row) for row in rows if "".join(row).strip()]
    return max(Counter(w for w in widths if w > 1).values(), default=0) / max(len(widths), 1)


def _has_row_names(header: Sequence[str], rows: Rows, body: bytes) -> bool:
    """R's write.table gives each row a name, and the header no cell for it."""
    rows = rows[:-1] or rows  # the last may be cut short
    one_longer = {len(row) for row in rows} == {len(header) + 1}
    if not one_longer or len({row[0] for row in rows}) < len(rows):
        return False
    # Rows that all end in an empty cell may only have a closing separator. R quotes its names.
    return any(row[-1].strip() for row in rows) or bool(re.match(rb'"\d+"', body))


def _table(
    body: bytes, header: list[str], above: list[str], dialect: _Dialect, first_line: int
) -> Sheet:
    if not re.search(rb"\S", body):
        return text_sheet([], [], [], np.zeros(0, np.int64), "line")
    ending = b"\n" if b"\n" in body else b"\r"
    line_count = body.count(ending) + (not body.endswith(ending))
    check_shape(line_count, len(header))
    columns, spilled = _parse(body, len(header), dialect)
    lines: Ints = np.arange(line_count)
    if len(columns[0]) != line_count:
        lines = _record_starts(body, dialect, first_line)

    # A spreadsheet pads the header when it saves a row that has too many cells.
    named = max(at for at, name in enumerate(header) if name.strip()) + 1
    if dialect.separator == "," and named < len(header):
        second_header = not any(matches(column[:1], r"^\s*-?[\d.]+\s*$")[0] for column in columns)
        if not (second_header and columns[named][0].as_py()):
            spilled += np.flatnonzero(matches(columns[named], r"\S"))[:1].tolist()
    if spilled:
        raise ResultsError(
            f"Line {first_line + lines[min(spilled)]} has more cells than the header's {named}. "
            f"If a name or number holds {dialect.separator!r}, put it in quotes; else give the "
            "extra column a name."
        )
    if b'"' in body and b' "' in body:
        # To Arrow, a quote that follows a space is text.
        columns = [pc.replace_substring_regex(c, r'^\s+"(.*)"\s*$', r"\1") for c in columns]
    return text_sheet(header, above, columns, first_line + lines, "line")


def _record_starts(body: bytes, dialect: _Dialect, first_line: int) -> Ints:
    """The line on which each record starts, from 0, where quoted cells hold line breaks."""
    reader, starts = dialect.reader(_lines(body), strict=True), [0]
    try:
        starts.extend(reader.line_num for _ in reader)
    except csv.Error:
        raise ResultsError(
            f"Line {first_line + starts[-1]} opens a quote that is not closed at the end of a "
            "cell. Close it, or double a quote that is part of the text."
        ) from None
    return np.array(starts[:-1])


def _parse(body: bytes, width: int, dialect: _Dialect) -> tuple[list[Any], list[int]]:
    """Text columns with a row for each record, and the rows that have too many cells."""
    uneven: dict[int, str] = {}

    def set_aside(row: Any) -> str:
        uneven[row.number - 1] = row.text
        return "skip"

    names = [str(at) for at in range(width)]
    table = arrow_csv.read_csv(
        pa.BufferReader(body),
        # Rows are numbered only on one thread, and no record may be longer than a block.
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
    if not uneven:
        return table.columns, []
    # People leave out a row's closing empty cells, or add some, so such rows are put back.
    spilled: list[int] = []
    cells: list[str] = []
    for number, row in zip(uneven, dialect.reader(uneven.values()), strict=True):
        if _spills(row, width, dialect.separator):
            spilled.append(number)
        cells += (row + [""] * width)[:width]
    padded = pa.table([cells[at::width] for at in range(width)], schema=table.schema)
    even = np.delete(np.arange(len(table) + len(uneven)), list(uneven))
    order = np.argsort(np.concatenate([even, list(uneven)]))
    return pa.concat_tables([table, padded]).take(order).columns, spilled


def _spills(row: list[str], width: int, separator: str) -> bool:
    """Whether a row has too many cells. Empty ones count if a decimal comma may have made them."""
    if len(row) <= width or not "".join(row).strip():
        return False
    pointed = separator != "," or any(re.fullmatch(r"\s*[+-]?\d*\.\d+\s*", cell) for cell in row)
    return bool("".join(row[width:]).strip()) or not pointed
