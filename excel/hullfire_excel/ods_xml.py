"""The same facts as `sheet_xml` finds, for an OpenDocument spreadsheet."""

import re
import zipfile
from xml.etree import ElementTree

from hullfire.data.grid import require_room
from hullfire_excel.sheet_xml import Facts, Position, chunks

CONTENT = "content.xml"

_FORMULA_WITHOUT_RESULT = re.compile(rb"<table:table-cell(?![^<>]*value-type)[^<>]*:formula=")
_REPEATS = re.compile(rb"""-repeated=["'](\d{2,12})""")
_LONG_RUN = 10_000
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


def inspect_ods(archive: zipfile.ZipFile) -> dict[str, Facts]:
    """By sheet. This must come first, since calamine unfolds every sheet as it opens the file."""
    repeats, suspect = 0, False
    with archive.open(CONTENT) as file:
        for chunk in chunks(file):
            repeats += sum(map(int, _REPEATS.findall(chunk)))
            suspect = suspect or b"table:visibility=" in chunk
            suspect |= b":formula=" in chunk and bool(_FORMULA_WITHOUT_RESULT.search(chunk))
    return _parse(archive) if suspect or repeats > _LONG_RUN else {}


def _parse(archive: zipfile.ZipFile) -> dict[str, Facts]:
    facts = {}
    formulas: list[Position] = []
    row, n_columns, n_cells, hides = 0, 0, 0, False
    with archive.open(CONTENT) as file:
        for _, element in ElementTree.iterparse(file):
            if element.tag == _TABLE + "table":
                facts[element.get(_TABLE + "name", "")] = Facts(formulas, hides)
                formulas, row, n_columns, hides = [], 0, 0, False
            elif element.tag == _TABLE + "table-row":
                width, uncalculated = _cells(element)
                formulas += [(row, column) for column in uncalculated]
                row += int(element.get(_TABLE + "number-rows-repeated", 1))
                if width:
                    hides |= element.get(_TABLE + "visibility", "visible") != "visible"
                    n_columns, n_cells = max(n_columns, width), n_cells + width
                    require_room(row, n_columns, "a sheet")
                    require_room(n_cells, 1, "the workbook")
                element.clear()
    return facts


def _cells(row: ElementTree.Element) -> tuple[int, list[int]]:
    """How far the row's contents reach, and the columns of its formulas without a result."""
    column, width, uncalculated = 0, 0, []
    for cell in row:
        # LibreOffice marks an empty result by an empty paragraph.
        stored = cell.get(_VALUE_TYPE) or len(cell)
        formula = cell.get(_TABLE + "formula")
        if formula and not stored:
            uncalculated.append(column)
        column += int(cell.get(_TABLE + "number-columns-repeated", 1))
        if stored or formula:
            width = column
    return width, uncalculated
