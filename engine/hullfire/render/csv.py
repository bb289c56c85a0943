"""An analysis's main table as CSV."""

import csv
from pathlib import Path
from typing import Any

from hullfire.arrays import Array
from hullfire.errors import HullfireError
from hullfire.render.json import plain_values
from hullfire.reports.model import Outcome

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write(outcome: Outcome, path: Path) -> None:
    columns = outcome.findings.tables[outcome.analysis.main_table]
    if outcome.analysis.main_table == "cases" and not len(columns["row"]):
        raise HullfireError(
            "A .csv output holds the cases, and a correlation matrix has none. Write .xlsx or "
            ".json instead."
        )
    # Excel reads a CSV as UTF-8 only if it starts with the byte-order mark.
    cells = [_cells(values) for values in columns.values()]
    texts = (c for v, c in zip(columns.values(), cells, strict=True) if v.dtype == object)
    is_ascii = all(str(cell).isascii() for column in texts for cell in set(column))
    with path.open("w", newline="", encoding="utf-8" if is_ascii else "utf-8-sig") as file:
        writer = csv.writer(file)
        writer.writerow(columns)
        writer.writerows(zip(*cells, strict=True))


def _cells(values: Array) -> list[Any]:
    cells = plain_values(values)
    return list(map(_inert, cells)) if values.dtype == object else cells


def _inert(cell: object) -> object:
    """Keep a spreadsheet from running text as a formula."""
    if isinstance(cell, list | tuple):
        cell = " + ".join(cell)
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
