"""``read_results``: from a path to the reader for its kind of file."""

import bz2
import csv
import gzip
import io
import json
import lzma
import os
import zipfile
import zlib
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import pandas as pd

from sigtest.data.columns import Columns, check_role_names
from sigtest.errors import ResultsError
from sigtest.io.cells import read_other, read_scores
from sigtest.io.delimited import as_utf8, read_delimited
from sigtest.io.long import read_long
from sigtest.io.paths import expanded
from sigtest.io.searches import search_table
from sigtest.io.sheet import Sheet, is_search, is_weka
from sigtest.io.weka import read_weka
from sigtest.io.wide import read_wide
from sigtest.phrases import counted

_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def _unzip(data: bytes) -> bytes:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
        if len(names) != 1:
            raise ResultsError(
                f"The archive holds {counted(len(names), 'file')}. Unpack the one to read."
            )
        return archive.read(names[0])


_UNPACK: dict[str, Callable[[bytes], bytes]] = {
    ".gz": gzip.decompress,
    ".bz2": bz2.decompress,
    ".xz": lzma.decompress,
    ".zip": _unzip,
}
_DAMAGED = (
    ValueError,
    OSError,
    EOFError,
    csv.Error,
    lzma.LZMAError,
    zipfile.BadZipFile,
    zlib.error,
)


def read_results(
    path: str | os.PathLike[str],
    *,
    sheet: str | int | None = None,
    wide: bool = False,
    decimal: str | None = None,
    **columns: Unpack[Columns],
) -> pd.DataFrame:
    """Read a results file into a long frame with the standard column names.

    Other columns are kept. A score column with another name leaves that name as the metric.

    Parameters
    ----------
    path : str or path
        CSV or TSV (also .gz, .bz2, .xz or .zip), a workbook, Parquet or JSON Lines. The Weka
        Experimenter's CSV and scikit-learn's ``cv_results_`` are known by their columns.
    sheet : str or int, optional
        A workbook's sheet, by name or from 0. Needed only where several hold results.
    wide : bool
        The table has a column for each algorithm. ``score`` then names what it measures.
    decimal : "." or ",", optional
        Needed only where numbers could be read two ways.
    algorithm, dataset, repeat, fold, score, metric, n_train, n_test : column name, optional
        The columns that have other names. None ignores a column.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("runs.csv").write_text("Model;Fold;RMSE\\nrf;1;0,31\\nrf;2;0,35\\n")
    >>> read_results("runs.csv", algorithm="model", score="rmse")
      algorithm  fold  score metric
    0        rf     1   0.31   RMSE
    1        rf     2   0.35   RMSE
    """
    named: dict[str, Any] = dict(columns)
    check_role_names(named)
    if decimal not in (None, ".", ","):
        raise ResultsError(f'decimal= must be "." or ",", not {decimal!r}.')
    with _opened(path, sheet, named, wide=wide) as cells:
        if wide:
            return read_wide(cells, named, decimal)
        if is_weka(cells.names):
            return read_weka(cells, named, decimal)
        if is_search(cells.names) and not named:
            return _search(cells, decimal, None)
        return read_long(cells, named, decimal)


def read_search(path: str | os.PathLike[str], cv: Any) -> pd.DataFrame:
    with _opened(path, None, {}, wide=False) as cells:
        return _search(cells, None, cv)


def _search(sheet: Sheet, decimal: str | None, cv: Any) -> pd.DataFrame:
    columns = {
        name: (read_scores if str(name).startswith("split") else read_other)(sheet, at, decimal)
        for at, name in enumerate(sheet.names)
    }
    return search_table(columns, cv)


@contextmanager
def _opened(
    path: str | os.PathLike[str],
    sheet: str | int | None,
    named: Mapping[str, Hashable],
    *,
    wide: bool,
) -> Iterator[Sheet]:
    """The file's cells. A refusal while they are in use is prefixed with its name."""
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"Expected the path of a file, not a {type(path).__name__}.")
    file = expanded(path)
    if file.is_dir():
        raise ResultsError(f"{file} is a folder. Name a results file in it.")
    try:
        cells = _sheet(file, file.read_bytes(), sheet, named, wide=wide)
        if not len(cells.lines):
            raise ResultsError("There is a header but no rows of results.")
        yield cells
    except ResultsError as error:
        raise ResultsError(f"{file.name}: {error}") from None


def _sheet(
    file: Path, data: bytes, sheet: str | int | None, named: Mapping[str, Hashable], *, wide: bool
) -> Sheet:
    suffix = file.suffix.lower()
    try:
        if suffix in _UNPACK:
            data, suffix = _UNPACK[suffix](data), Path(file.stem).suffix.lower()
        if not data:
            raise ResultsError("The file is empty.")
        if suffix in _WORKBOOKS:
            from sigtest.io.workbook import read_workbook

            return read_workbook(data, sheet, named, wide=wide, merges=suffix != ".ods")
        if sheet is not None:
            raise ResultsError("sheet= is for workbooks, and this is not one. Leave it out.")
        if suffix in (".parquet", ".pq"):
            return _typed(pd.read_parquet(io.BytesIO(data)))
        if suffix in (".jsonl", ".ndjson", ".json"):
            return _json_lines(as_utf8(data))
        return read_delimited(data, named, wide=wide)
    except ResultsError:
        raise
    except _DAMAGED as error:
        raise ResultsError(
            f"The file is damaged, or is not what its suffix says ({error})."
        ) from None


def _typed(frame: pd.DataFrame) -> Sheet:
    nameless = frame.index.names == [None]
    frame = frame.reset_index(
        drop=nameless and frame.index.dtype.kind in "iu", names="" if nameless else None
    )
    columns = [frame.iloc[:, i] for i in range(frame.shape[1])]
    return Sheet(frame.columns.tolist(), columns, np.arange(len(frame)) + 1, noun="Row")


def _json_lines(data: bytes) -> Sheet:
    records = {}
    for number, line in enumerate(data.splitlines(), 1):
        if line.strip():
            with suppress(json.JSONDecodeError):
                records[number] = json.loads(line)
            if not isinstance(records.get(number), dict):
                raise ResultsError(
                    f"Line {number} is not a whole JSON object, as each line of JSON Lines must be."
                )
    sheet = _typed(pd.DataFrame(list(records.values())))
    return replace(sheet, lines=np.array(list(records)), noun="Line")
