"""Tables that store their types: Parquet, JSON and frames."""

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
from sigtest.io.raw_table import Column, Sheet, canonical

_BATCH = 50_000  # records at a time: as Python objects they take many times their text's size


def frame_sheet(frame: pd.DataFrame) -> Sheet:
    """A frame with its index as its first columns, but for a level that repeats a column."""
    if frame.columns.nlevels > 2:
        raise ResultsError("The table has more than two levels of columns. Select or join some.")
    index: list[Any] = [
        pd.Series(frame.index.get_level_values(at))
        for at, name in enumerate(frame.index.names)
        if name is None or name not in frame.columns
    ]
    cells = pd.concat([*index, frame.reset_index(drop=True)], axis=1, ignore_index=True)
    labels = ["" if level.name is None else level.name for level in index]
    names = [*labels, *frame.columns.get_level_values(-1)]
    cells.columns = pd.Index(names, dtype=object, tupleize_cols=False)
    cells.index = pd.RangeIndex(1, len(cells) + 1, name="row")
    above = [""] * len(index) + frame.columns.get_level_values(0).tolist()
    return Sheet(cells, above if frame.columns.nlevels > 1 else (), frame.columns.names, labels)


def read_parquet(data: bytes) -> Sheet:
    file = pq.ParquetFile(pa.BufferReader(data))
    check_shape(file.metadata.num_rows, file.metadata.num_columns)
    return frame_sheet(file.read().to_pandas())


def read_json(data: bytes) -> Sheet:
    """An array of records, an object of columns, or JSON Lines."""
    if re.match(rb"\s*\{.*\}\s*\n\s*\{", data):
        return read_json_lines(data)
    check_size(data.count(b"{") + data.count(b'":'), MOST_FILE_CELLS, "objects and keys")
    document = _parsed(data, 1)
    if isinstance(document, dict) and all(isinstance(v, dict | list) for v in document.values()):
        return frame_sheet(_typed(pd.DataFrame(document, dtype=object)))
    records = document if isinstance(document, list) else [document]
    if not all(isinstance(record, dict) for record in records):
        raise ResultsError("The JSON must be an array of objects, one for each row of results.")
    return Sheet(_frame(records, pd.RangeIndex(1, len(records) + 1, name="row")))


def read_json_lines(data: bytes) -> Sheet:
    numbered = _numbered_records(data)
    frames = [pd.DataFrame()]
    while batch := dict(islice(numbered, _BATCH)):
        frames.append(_frame(list(batch.values()), pd.Index(list(batch), name="line")))
        check_shape(sum(map(len, frames)), len({name for frame in frames for name in frame}))
    return Sheet(pd.concat(frames[1:] or frames))


def _numbered_records(data: bytes) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(io.BytesIO(data), 1):
        if line.strip():
            record = _parsed(line.rstrip(), number)
            if not isinstance(record, dict):
                raise ResultsError(f"Line {number} is not a JSON object, as each line must be.")
            yield number, record


def _parsed(text: bytes, first_line: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise ResultsError(f"Line {line} is not a whole JSON object ({error.msg}).") from None


def _frame(records: list[dict[str, Any]], index: "pd.Index[int]") -> pd.DataFrame:
    if any(map(_holds_measures, records[0].values() if records else ())):
        records = list(map(_flattened, records))
    keys = dict.fromkeys(key for record in records for key in record)
    check_shape(len(records), len(keys))
    columns = {canonical(key): [record.get(key) for record in records] for key in keys}
    return _typed(pd.DataFrame(columns, index=index, dtype=object))


def _holds_measures(cell: object) -> bool:
    return isinstance(cell, dict) and all(isinstance(v, int | float | None) for v in cell.values())


def _flattened(record: dict[str, Any]) -> dict[str, Any]:
    """An object of numbers, as in {"metrics": {"acc": 1}}, gives columns such as metrics.acc."""
    flat: dict[str, Any] = {}
    for key, cell in record.items():
        flat |= {f"{key}.{k}": v for k, v in cell.items()} if _holds_measures(cell) else {key: cell}
    return flat


def _typed(objects: pd.DataFrame) -> pd.DataFrame:
    columns = {name: _column(cells) for name, cells in objects.items()}
    return pd.DataFrame(columns, index=objects.index)


def _column(cells: Column) -> Column:
    """With the type that pandas would give it. JSON can spell what is not Unicode."""
    values = [
        canonical(cell) if isinstance(cell, str) and not cell.isascii() else cell
        for cell in cells.tolist()
    ]
    return pd.Series(values, cells.index)
