"""CSV and TSV: finding the table within the text."""

import csv
import io
import re
from collections.abc import Hashable, Mapping
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sigtest.errors import ResultsError
from sigtest.io.sheet import (
    HEADER_WITHIN,
    Sheet,
    is_weka,
    likeliest_header,
    long_header,
    text_sheet,
)

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
_SEPARATORS = "\t;|,"  # commas last: they may be decimal marks


def as_utf8(data: bytes) -> bytes:
    import chardet

    # A short sample settles a file that is all ASCII.
    plain = data.isascii()
    sample = 1000 if plain else len(data)
    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=sample)["encoding"]
    if encoding is None or (encoding.lower() != "utf-16" and b"\0" in data):
        raise ResultsError(
            "This is not a text file in UTF-8, UTF-16 or cp1252. If it is a workbook, Parquet or "
            "compressed, give it the matching suffix."
        )
    return data if plain else data.decode(encoding).encode()


def read_delimited(data: bytes, named: Mapping[str, Hashable], *, wide: bool) -> Sheet:
    data = as_utf8(data)
    head = list(islice(io.TextIOWrapper(io.BytesIO(data), "utf-8", newline=""), HEADER_WITHIN))
    separator, header, above = _layout(head, named, wide=wide)
    body = memoryview(data)[len("".join(head[:above]).encode()) :]
    if not re.search(rb"\S", body):
        return text_sheet(header, [pa.array([], pa.string())] * len(header), np.zeros(0, np.int64))

    quoting = {"quote_char": "'", "escape_char": "\\"} if is_weka(header) else {"quote_char": '"'}
    quoted = quoting["quote_char"].encode() in data
    columns, extra = _parse(body, len(header), separator, quoting, quoted=quoted)
    lines = np.arange(above + 1, above + 1 + len(columns[0]))
    if quoted:
        ending = "\n" if b"\n" in data else "\r"
        breaks = np.sum([np.asarray(pc.count_substring(c, ending)) for c in columns], axis=0)
        lines += np.cumsum(breaks) - breaks
        for row in np.flatnonzero(breaks).tolist():
            if any(_holds_rows(c[row].as_py(), separator, len(header)) for c in columns):
                raise ResultsError(
                    f"Line {lines[row]} opens a quote that takes in the rows below it. Close it."
                )
        columns = [pc.replace_substring_regex(c, r'^\s+"(.*)"\s*$', r"\1") for c in columns]

    # A spreadsheet pads the header when it saves a row that has too many cells.
    named_cells = max(i for i, name in enumerate(header) if name.strip()) + 1
    if separator == "," and named_cells < len(header):
        spilled = pc.index(pc.match_substring_regex(columns[named_cells], r"\S"), True).as_py()
        extra += [spilled] * (spilled >= 0)
    if extra:
        raise ResultsError(
            f"Line {lines[min(extra)]} has more cells than the header's {named_cells}. If a name "
            f"or number holds {separator!r}, put it in quotes; else give the extra column a name."
        )
    return text_sheet(header, columns, lines, separator)


def _holds_rows(cell: str, separator: str, width: int) -> bool:
    """Whether a cell's later lines are split as the table is, as after a stray quote."""
    return any(line.count(separator) == width - 1 for line in cell.splitlines()[1:])


def _spills(row: list[str], width: int, separator: str) -> bool:
    """Whether a row has too many cells. Empty ones count if a decimal comma may have made them."""
    if len(row) <= width or not "".join(row).strip():
        return False
    pointed = separator != "," or any(re.fullmatch(r"\s*[+-]?\d*\.\d+\s*", cell) for cell in row)
    return bool("".join(row[width:]).strip()) or not pointed


def _layout(
    head: list[str], named: Mapping[str, Hashable], *, wide: bool
) -> tuple[str, list[str], int]:
    """The separator, the header, and the number of lines down to its end."""
    stated = re.fullmatch(r'"?sep=(.)"?[,;\t]*[\r\n]*', head[0], re.IGNORECASE) if head else None
    lines = [""] * bool(stated) + head[bool(stated) :]
    text, splits, ends = "".join(lines), {}, {}
    for separator in stated[1] if stated else [s for s in _SEPARATORS if s in text] or ",":
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        records = [(row, reader.line_num) for row in reader]
        rows = splits[separator] = [row for row, _ in records]
        ends[separator] = [end for _, end in records]
        if not wide and (number := long_header(rows, named)) is not None:
            return separator, rows[number], ends[separator][number]
    # No row names the columns, so the table is wide, or an error must say what the header holds.
    fitting = [
        s
        for s, rows in splits.items()
        if 2 * sum(len(row) > 1 for row in rows) > sum(bool("".join(row).strip()) for row in rows)
    ]
    separator = fitting[0] if fitting else list(splits)[-1]
    if (number := likeliest_header(splits[separator], named)) is None:
        raise ResultsError("The file is empty.")
    return separator, splits[separator][number], ends[separator][number]


def _parse(
    body: memoryview, width: int, separator: str, quoting: dict[str, str], *, quoted: bool
) -> tuple[list[Any], list[int]]:
    """Text columns with a row for each record, and the rows that have too many cells."""
    from pyarrow import csv as arrow_csv

    uneven: dict[int, str] = {}

    def set_aside(row: Any) -> str:
        uneven[row.number - 1] = row.text
        return "skip"

    def read(handler: Any) -> Any:
        # Only on one thread are rows numbered.
        threads = handler is None
        return arrow_csv.read_csv(
            pa.BufferReader(pa.py_buffer(body)),
            arrow_csv.ReadOptions(column_names=names, use_threads=threads, block_size=2**20),
            arrow_csv.ParseOptions(
                delimiter=separator,
                **quoting,
                newlines_in_values=quoted,
                ignore_empty_lines=False,
                invalid_row_handler=handler,
            ),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        )

    names = [str(i) for i in range(width)]
    try:
        table = read(None)
    except pa.ArrowInvalid:
        table = read(set_aside)
    if not uneven:
        return table.columns, []
    # People leave out a row's closing empty cells, so short rows are padded and put back.
    dialect: Any = {"quotechar": quoting["quote_char"], "escapechar": quoting.get("escape_char")}
    rows = [
        next(csv.reader([text], delimiter=separator, skipinitialspace=True, **dialect))
        for text in uneven.values()
    ]
    extra = [n for n, row in zip(uneven, rows, strict=True) if _spills(row, width, separator)]
    padded = {
        name: [row[i] if i < len(row) else "" for row in rows] for i, name in enumerate(names)
    }
    even = np.delete(np.arange(len(table) + len(rows)), list(uneven))
    order = np.argsort(np.concatenate([even, list(uneven)]))
    return pa.concat_tables([table, pa.table(padded)]).take(order).columns, extra
