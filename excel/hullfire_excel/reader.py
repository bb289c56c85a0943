"""Read a table from a workbook."""

from pathlib import Path

import numpy as np
from python_calamine import CalamineWorkbook

from hullfire.data.dataset import Dataset, Variable
from hullfire.names import find_name
from hullfire.options.reading import ReadOptions


def read(path: Path, options: ReadOptions) -> Dataset:
    with CalamineWorkbook.from_path(path) as book:
        name = find_name(options.sheet or book.sheet_names[0], book.sheet_names, "sheet", "sheet")
        rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(empty_as_none=True)
    variables = []
    for header, *cells in zip(*rows, strict=True):
        if any(isinstance(cell, str) for cell in cells):
            variables.append(Variable(str(header), np.array(cells, object), "text"))
        else:
            variables.append(Variable(str(header), np.array(cells, float)))
    return Dataset(tuple(variables), path, name, np.arange(2, len(rows) + 1))
