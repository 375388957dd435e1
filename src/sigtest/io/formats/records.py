"""Reading Parquet and JSON, the formats that store their values' types."""

import io
import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from sigtest.errors import ResultsError
from sigtest.io.limits import MOST_FILE_CELLS, check_shape, check_size
from sigtest.io.raw_table import Column, RawTable, clean_text, table_from_frame

# As Python objects, records take many times the memory of their text, so they are read in batches.
_RECORDS_PER_BATCH = 50_000


def read_parquet(data: bytes) -> RawTable:
    file = pq.ParquetFile(pa.BufferReader(data))
    check_shape(file.metadata.num_rows, file.metadata.num_columns)
    return table_from_frame(file.read().to_pandas())


def read_json(data: bytes) -> RawTable:
    """Read a .json file, which may hold an array of records, an object of columns or JSON Lines."""
    if re.match(rb"\s*\{.*\}\s*\n\s*\{", data):
        return read_json_lines(data)
    check_size(data.count(b"{") + data.count(b'":'), MOST_FILE_CELLS, "objects and keys")
    document = _parse_json(data, first_line=1)
    if isinstance(document, dict) and all(isinstance(v, dict | list) for v in document.values()):
        return table_from_frame(_infer_dtypes(pd.DataFrame(document, dtype=object)))
    records = document if isinstance(document, list) else [document]
    if not all(isinstance(record, dict) for record in records):
        raise ResultsError("The JSON must be an array of objects, one for each row of results.")
    return RawTable(_records_to_frame(records, pd.RangeIndex(1, len(records) + 1, name="row")))


def read_json_lines(data: bytes) -> RawTable:
    """Read JSON Lines, which has one object on each line."""
    numbered = _numbered_records(data)
    frames = []
    while batch := dict(islice(numbered, _RECORDS_PER_BATCH)):
        frames.append(_records_to_frame(list(batch.values()), pd.Index(list(batch), name="line")))
        check_shape(sum(map(len, frames)), len({name for frame in frames for name in frame}))
    return RawTable(pd.concat(frames) if frames else pd.DataFrame())


def _numbered_records(data: bytes) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield the number and the object of each line that is not empty."""
    for number, line in enumerate(io.BytesIO(data), 1):
        if line.strip():
            record = _parse_json(line.rstrip(), first_line=number)
            if not isinstance(record, dict):
                raise ResultsError(f"Line {number} is not a JSON object, as each line must be.")
            yield number, record


def _parse_json(text: bytes, first_line: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise ResultsError(f"Line {line} is not a whole JSON object ({error.msg}).") from None


def _records_to_frame(records: list[dict[str, Any]], index: "pd.Index[int]") -> pd.DataFrame:
    """Make a frame with a column for each key. The first record decides whether to flatten."""
    if records and any(map(_is_object_of_numbers, records[0].values())):
        records = list(map(_flatten_numbers, records))
    keys = dict.fromkeys(key for record in records for key in record)
    check_shape(len(records), len(keys))
    columns = {clean_text(key): [record.get(key) for record in records] for key in keys}
    return _infer_dtypes(pd.DataFrame(columns, index=index, dtype=object))


def _is_object_of_numbers(cell: object) -> bool:
    return isinstance(cell, dict) and all(isinstance(v, int | float | None) for v in cell.values())


def _flatten_numbers(record: dict[str, Any]) -> dict[str, Any]:
    """Turn ``{"metrics": {"acc": 1}}`` into ``{"metrics.acc": 1}``.

    Unlike ``pd.json_normalize``, this keeps the keys in order, and leaves whole any object that
    holds more than numbers, such as the ``doc`` of an lm-evaluation-harness sample.
    """
    flat: dict[str, Any] = {}
    for key, cell in record.items():
        if _is_object_of_numbers(cell):
            flat |= {f"{key}.{name}": number for name, number in cell.items()}
        else:
            flat[key] = cell
    return flat


def _infer_dtypes(objects: pd.DataFrame) -> pd.DataFrame:
    """Give each column of Python objects the dtype that pandas would choose for its values."""
    columns = {name: _infer_dtype(column) for name, column in objects.items()}
    return pd.DataFrame(columns, index=objects.index)


def _infer_dtype(column: Column) -> Column:
    # JSON's escapes can spell text that is not valid Unicode, which pandas' strings cannot hold.
    values = [
        clean_text(cell) if isinstance(cell, str) and not cell.isascii() else cell
        for cell in column.tolist()
    ]
    return pd.Series(values, column.index)
