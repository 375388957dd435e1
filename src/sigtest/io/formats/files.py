"""Opening a file, decompressing and decoding it, and choosing its reader by its suffix."""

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
from sigtest.io.formats.delimited import read_arff, read_delimited
from sigtest.io.formats.records import read_json, read_json_lines, read_parquet
from sigtest.io.limits import MOST_BYTES, check_size
from sigtest.io.raw_table import RawTable
from sigtest.io.request import Request
from sigtest.phrases import counted

_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_ENCODINGS = ["utf-8", "windows-1252", "latin-1"]  # tried after any that a byte-order mark names
_DAMAGED_FILE_ERRORS = (
    ValueError,
    OSError,
    EOFError,
    KeyError,
    RuntimeError,
    lzma.LZMAError,
    zipfile.BadZipFile,
    zlib.error,
    ParseError,
)


def _open_zip(stream: IO[bytes]) -> IO[bytes]:
    """Open the only file in a zip archive."""
    archive = zipfile.ZipFile(stream)
    names = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
    if len(names) != 1:
        raise ResultsError(
            f"The archive holds {counted(len(names), 'file')}. Unpack the one to read."
        )
    return archive.open(names[0])


DECOMPRESSORS: dict[str, Any] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zip": _open_zip,
}


def read_file(file: Path, name: str, request: Request) -> RawTable:
    """Read a file of any format. ``name`` is what messages and the table's index call it."""
    if file.is_dir():
        raise ResultsError(
            f"{file} is a folder. Name the files in it, as {file / '*.csv'} does in a shell and "
            "Path.glob in Python. If each holds one algorithm, add ",
            Keyword("algorithm", "file"),
            ".",
        )
    with file.open("rb") as stream, errors_prefixed_with(name):
        try:
            table = _parse_by_suffix(file, _read_within_limit(stream), request)
        except ResultsError:
            raise
        except MemoryError:
            raise ResultsError("There is not enough memory to read it. Keep less of it.") from None
        except _DAMAGED_FILE_ERRORS as error:
            raise ResultsError(
                f"The file is damaged, or is not what its suffix says ({error})."
            ) from None
        if not len(table.cells):
            raise ResultsError("There is a header but no rows of results.")
    # The line numbers are unique, so giving the codes saves pandas from factorizing them.
    lines = table.cells.index
    levels: Any = [[name], lines]
    codes: Any = [np.zeros(len(lines), np.int8), np.arange(len(lines))]
    index = pd.MultiIndex(levels, codes, names=["file", lines.name], verify_integrity=False)
    return replace(table, cells=table.cells.set_axis(index))


@contextmanager
def errors_prefixed_with(name: str) -> Iterator[None]:
    """Start the message of any ``ResultsError`` in the block with a file's name."""
    try:
        yield
    except ResultsError as error:
        if name and not str(error).startswith(f"{name}: "):
            error.args = (f"{name}: ", *error.args)
        raise


def _read_within_limit(stream: IO[bytes]) -> bytes:
    data = stream.read(MOST_BYTES + 1)
    check_size(len(data), MOST_BYTES, "bytes")
    return data


def _parse_by_suffix(file: Path, data: bytes, request: Request) -> RawTable:
    suffix = file.suffix.lower()
    if suffix in DECOMPRESSORS:
        with DECOMPRESSORS[suffix](io.BytesIO(data)) as stream:
            data = _read_within_limit(stream)
        suffix = Path(file.stem).suffix.lower()
    if data in (b"", BOM_UTF8, BOM_UTF16_LE):
        raise ResultsError("The file is empty.")
    if suffix in _WORKBOOK_SUFFIXES:
        from sigtest.io.formats.workbook import read_workbook  # loads calamine only when needed

        return read_workbook(data, suffix, request)
    if request.sheet is not None:
        raise ResultsError(Keyword("sheet"), " is for workbooks, and this is not one.")
    if suffix in (".parquet", ".pq"):
        return read_parquet(data)
    data = _to_utf8(data, request.encoding)
    if suffix in (".jsonl", ".ndjson"):
        return read_json_lines(data)
    if suffix == ".json":
        return read_json(data)
    if suffix == ".arff":
        return read_arff(data)
    return read_delimited(data, request)


def _to_utf8(data: bytes, encoding: str | None) -> bytes:
    """Re-encode text as UTF-8, and refuse a binary file."""
    if encoding is not None:
        try:
            data = data.decode(encoding).encode().removeprefix(BOM_UTF8)
        except (LookupError, UnicodeError) as error:
            raise ResultsError(Keyword("encoding", encoding), f" does not fit ({error}).") from None
    elif not data.isascii():
        from bs4.dammit import UnicodeDammit  # slow to load, and most files are ASCII

        data = (UnicodeDammit(data, user_encodings=_ENCODINGS).unicode_markup or "").encode()
    if b"\0" in data:
        raise ResultsError(
            "This is not a text file in UTF-8, UTF-16 or cp1252. If it is a workbook, Parquet or "
            "compressed, give it the matching suffix. If it is text, name its ",
            Keyword("encoding"),
            ".",
        )
    return data
