"""What calamine does not tell of an .xlsx: how large a sheet is, and where its formulas are."""

import io
import re
import zipfile
from xml.etree import ElementTree

from sigtest.errors import ResultsError
from sigtest.io.limits import MOST_BYTES, MOST_SHEET_CELLS, check_size
from sigtest.phrases import shown

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\b[^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>\s*(<(?:\w+:)?f\b)?')


def formula_columns(data: bytes, sheets: list[str]) -> dict[str, set[int]]:
    """The columns with formulas on each sheet. One that is too large to load is refused."""
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return {}
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_size(sum(part.file_size for part in archive.filelist), MOST_BYTES, "bytes unpacked")
        parts = _parts(archive) if "xl/workbook.xml" in archive.namelist() else {}
        return {name: _scan(name, archive.read(parts[name])) for name in sheets if name in parts}


def _parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """Each sheet's place in the archive."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    return {
        sheet.attrib["name"]: "xl/" + re.sub(r"^/?xl/", "", targets[link])
        for sheet in sheets
        for key, link in sheet.items()
        if key.endswith("}id")
    }


def _scan(name: str, xml: bytes) -> set[int]:
    letters, computed, row = set(), set(), b"0"
    for cell in _FILLED_CELL.finditer(xml):
        column, row, formula = cell.groups()
        letters.add(column)
        if formula:
            computed.add(column)
    last = max(letters, key=_position, default=b"A")
    if int(row) * (_position(last) + 1) > MOST_SHEET_CELLS:
        raise ResultsError(
            f"The sheet {shown(name)} reaches row {int(row):,} and column {last.decode()}, and so "
            f"spans more than the limit of {MOST_SHEET_CELLS:,} cells. Delete any stray cell there."
        )
    return set(map(_position, computed))


def _position(letters: bytes) -> int:
    """A is 0, and AA is 26."""
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number - 1
