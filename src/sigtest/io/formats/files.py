"""From a path to its cells, by the reader for its kind of file."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from codecs import BOM_UTF8, BOM_UTF16_LE
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO, Any
from xml.etree.ElementTree import ParseError

import numpy as np
import pandas as pd

from sigtest.errors import Keyword, ResultsError
from sigtest.io.formats.delimited import as_utf8, read_arff, read_delimited
from sigtest.io.formats.records import read_json, read_json_lines, read_parquet
from sigtest.io.limits import MOST_BYTES, check_size
from sigtest.io.raw_table import Sheet
from sigtest.io.request import Request
from sigtest.phrases import counted

_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_DAMAGED = (
    *(ValueError, OSError, EOFError, KeyError, RuntimeError),
    *(lzma.LZMAError, zipfile.BadZipFile, zlib.error, ParseError),
)


def _unzip(packed: IO[bytes]) -> IO[bytes]:
    archive = zipfile.ZipFile(packed)
    names = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
    if len(names) != 1:
        raise ResultsError(
            f"The archive holds {counted(len(names), 'file')}. Unpack the one to read."
        )
    return archive.open(names[0])


UNPACK: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open, ".zip": _unzip}


def read_sheet(file: Path, name: str, request: Request) -> Sheet:
    """``name`` is what messages call the file."""
    if file.is_dir():
        raise ResultsError(
            f"{file} is a folder. Name the files in it, as {file / '*.csv'} does in a shell and "
            "Path.glob in Python. If each holds one algorithm, add ",
            Keyword("algorithm", "file"),
            ".",
        )
    with file.open("rb") as stream, about(name):
        try:
            sheet = _sheet(file, _content(stream), request)
        except ResultsError:
            raise
        except MemoryError:
            raise ResultsError("There is not enough memory to read it. Keep less of it.") from None
        except _DAMAGED as error:
            raise ResultsError(
                f"The file is damaged, or is not what its suffix says ({error})."
            ) from None
        if not len(sheet.cells):
            raise ResultsError("There is a header but no rows of results.")
    lines = sheet.cells.index
    levels: Any = [[name], lines]
    codes: Any = [np.zeros(len(lines), np.int8), np.arange(len(lines))]
    index = pd.MultiIndex(levels, codes, names=["file", lines.name], verify_integrity=False)
    return replace(sheet, cells=sheet.cells.set_axis(index))


@contextmanager
def about(name: str) -> Iterator[None]:
    """Start a refusal with the file's name."""
    try:
        yield
    except ResultsError as error:
        if name and not str(error).startswith(f"{name}: "):
            error.args = (f"{name}: ", *error.args)
        raise


def _content(stream: IO[bytes]) -> bytes:
    data = stream.read(MOST_BYTES + 1)
    check_size(len(data), MOST_BYTES, "bytes")
    return data


def _sheet(file: Path, data: bytes, request: Request) -> Sheet:
    suffix = file.suffix.lower()
    if suffix in UNPACK:
        with UNPACK[suffix](io.BytesIO(data)) as unpacked:
            data, suffix = _content(unpacked), Path(file.stem).suffix.lower()
    if data in (b"", BOM_UTF8, BOM_UTF16_LE):
        raise ResultsError("The file is empty.")
    if suffix in _WORKBOOKS:
        from sigtest.io.formats.workbook import read_workbook

        return read_workbook(data, suffix, request)
    if request.sheet is not None:
        raise ResultsError(Keyword("sheet"), " is for workbooks, and this is not one.")
    if suffix in (".parquet", ".pq"):
        return read_parquet(data)
    data = as_utf8(data)
    if suffix in (".jsonl", ".ndjson"):
        return read_json_lines(data)
    if suffix == ".json":
        return read_json(data)
    return read_arff(data) if suffix == ".arff" else read_delimited(data, request)
