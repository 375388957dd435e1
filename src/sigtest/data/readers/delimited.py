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

from sigtest.data.errors import ResultsError
from sigtest.data.readers.sheet import (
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
    sample = 1000 if data.isascii() else len(data)
    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=sample)["encoding"]
    if encoding is None or (encoding.lower() != "utf-16" and b"\0" in data):
        raise ResultsError(
            "This is not a text file in UTF-8, UTF-16 or cp1252. If it is a workbook, Parquet or "
            "compressed, give it the matching suffix."
        )
    return data if data.isascii() else data.decode(encoding).encode()


def read_delimited(data: bytes, named: Mapping[str, Hashable], *, wide: bool) -> Sheet:
    data = as_utf8(data)
    head = list(islice(io.TextIOWrapper(io.BytesIO(data), "utf-8", newline=""), HEADER_WITHIN))
    separator, rows, number = _layout(head, named, wide=wide)
    header, start = rows[number], len("".join(head[: number + 1]).encode())
    body = memoryview(data)[start:]
    if not re.search(rb"\S", body):
        return text_sheet(header, [pa.array([], pa.string())] * len(header), np.zeros(0, np.int64))

    quoting = {"quote_char": "'", "escape_char": "\\"} if is_weka(header) else {"quote_char": '"'}
    quoted = quoting["quote_char"].encode() in data
    columns, extra = _parse(body, len(header), separator, quoting, quoted=quoted)
    lines = np.arange(len(columns[0])) + number + 2
    if quoted:
        breaks = np.sum([np.asarray(pc.count_substring(c, "\n")) for c in columns], axis=0)
        lines += np.cumsum(breaks) - breaks
        if breaks[-1] and not data.rstrip().endswith(quoting["quote_char"].encode()):
            last = next(c[-1].as_py() for c in reversed(columns) if c[-1].as_py())
            if "\n" in last:
                raise ResultsError(f"Line {lines[-1]} opens a quote that never closes. Close it.")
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


def _layout(
    head: list[str], named: Mapping[str, Hashable], *, wide: bool
) -> tuple[str, list[list[str]], int]:
    """The separator, the first lines split by it, and which of them is the header."""
    stated = re.fullmatch(r'"?sep=(.)"?[,;\t]*[\r\n]*', head[0], re.IGNORECASE) if head else None
    lines = [""] * bool(stated) + head[bool(stated) :]
    splits = {}
    text = "".join(lines)
    for separator in stated[1] if stated else [s for s in _SEPARATORS if s in text] or ",":
        rows = [next(csv.reader([s], delimiter=separator, skipinitialspace=True)) for s in lines]
        if not wide and (number := long_header(rows, named)) is not None:
            return separator, rows, number
        splits[separator] = rows
    # No row names the columns, so the table is wide, or an error must say what the header holds.
    filled = sum(bool(line.strip()) for line in lines)
    fitting = [s for s, rows in splits.items() if 2 * sum(len(row) > 1 for row in rows) > filled]
    separator = fitting[0] if fitting else list(splits)[-1]
    if (number := likeliest_header(splits[separator], named)) is None:
        raise ResultsError("The file is empty.")
    return separator, splits[separator], number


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
            arrow_csv.ReadOptions(column_names=names, use_threads=threads, block_size=2**21),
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
    extra = [
        n for n, row in zip(uneven, rows, strict=True) if len(row) > width and "".join(row).strip()
    ]
    padded = {
        name: [row[i] if i < len(row) else "" for row in rows] for i, name in enumerate(names)
    }
    even = np.delete(np.arange(len(table) + len(rows)), list(uneven))
    order = np.argsort(np.concatenate([even, list(uneven)]))
    return pa.concat_tables([table, pa.table(padded)]).take(order).columns, extra
