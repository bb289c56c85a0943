"""An analysis's main table as CSV."""

import csv
import re
from pathlib import Path
from typing import Any

from hullfire.errors import HullfireError
from hullfire.render.json import plain_values
from hullfire.reports.model import Outcome

# Where a formula could begin. In much of Europe, Excel starts a new cell at every semicolon.
_FORMULA = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[ \"]*[=+\-@])(?![+-]\d+(?:\.\d+)?\Z)")


def write(outcome: Outcome, path: Path) -> None:
    columns = outcome.findings.tables[outcome.analysis.main_table]
    if outcome.analysis.main_table == "cases" and not len(columns["row"]):
        raise HullfireError(
            "A .csv output holds the cases, and a correlation matrix has none. Write .xlsx or "
            ".json instead."
        )
    cells = [plain_values(values) for values in columns.values()]
    is_ascii = True
    for position, values in enumerate(columns.values()):
        if values.dtype == object:
            cells[position] = texts = _inert(cells[position])
            is_ascii &= "".join(texts).isascii()
    # Excel reads a CSV as UTF-8 only if it starts with the byte-order mark.
    with path.open("w", newline="", encoding="utf-8" if is_ascii else "utf-8-sig") as file:
        writer = csv.writer(file)
        writer.writerow(columns)
        writer.writerows(zip(*cells, strict=True))


def _inert(cells: list[Any]) -> list[str]:
    """Cells as text that a spreadsheet will not run as a formula."""
    texts = [cell if type(cell) is str else _text(cell) for cell in cells]
    distinct = set(texts)
    # Most columns have no such sign anywhere, which one search of them all shows.
    if not re.search(r"[=+\-@]", "".join(distinct)):
        return texts
    inert = {text: _FORMULA.sub("'", text) for text in distinct}
    return [inert[text] for text in texts]


def _text(cell: object) -> str:
    if isinstance(cell, list | tuple):
        return " + ".join(cell)
    return "" if cell is None else str(cell)
