"""Make a variable of each column of a table: numbers, dates or text."""

import datetime
import functools
import re
from collections.abc import Callable, Collection

import numpy as np

from hullfire.core.arrays import Array, Floats
from hullfire.core.errors import HullfireError
from hullfire.core.options.reading import ReadOptions
from hullfire.core.wording import counted
from hullfire.data.ambiguity import AmbiguousDataError
from hullfire.data.dataset import Dataset, DeferredVariable, Variable
from hullfire.data.grid import UNCALCULATED, column_letters
from hullfire.data.numerals import DECIMAL_MARKS, TRUTH, cell_text, is_missing, iso_date
from hullfire.data.table import FoundTable
from hullfire.data.text_column import TextColumn, usual_marks

# As numbers, these would lose their leading zeros or their last digits.
_CODE = re.compile(r"\n *(0\d+|\d{16,}) *\n")
_DATES = (datetime.date, datetime.time, datetime.timedelta)


def as_dataset(
    table: FoundTable, options: ReadOptions, *, hint: Collection[str] = (), typed: bool = False
) -> Dataset:
    """`hint` holds the decimal mark that the file's form suggests. `typed` says that the file
    can store numbers as such, so that text in their place is worth a note."""
    given = DECIMAL_MARKS.get(options.decimal)

    @functools.cache
    def marks() -> Collection[str]:
        return given or {*usual_marks(table.columns), *hint}

    variables = tuple(_variable(table, at, marks, typed) for at in range(len(table.columns)))
    notes = tuple(table.notes)
    return Dataset(variables, row_numbers=table.rows, notes=notes, skipped_rows=table.skipped)


def _variable(
    table: FoundTable, position: int, marks: Callable[[], Collection[str]], typed: bool
) -> Variable:
    column, label = table.columns[position], table.header.labels[position]
    name, cells = column.name, column.cells
    if cells.dtype != object:
        numbers, notes = column.numbers(marks, int)
        return Variable(name, numbers, "number", label, notes=tuple(notes))
    types = set(map(type, cells)) if typed else {str}
    fault = None
    if object in types:
        rows = table.rows[cells == UNCALCULATED]
        fault = HullfireError(
            f"{name} has {counted(len(rows), 'formula')} with no stored result, from cell "
            f"{column_letters(table.header.columns[position])}{rows[0]}. Open the workbook in a "
            "spreadsheet program, recalculate it and save it."
        )
    elif not (column.is_worded or column.n_words) and (column.n_numbers or not cells.any()):
        try:
            numbers, notes = column.numbers(marks, lambda at: int(table.rows[at]))
        except HullfireError as error:
            fault = error
        else:
            texts = [c for c in cells if type(c) is str and c] if typed and str in types else []
            if column.marks or not _CODE.search("\n".join(["", *(texts if typed else cells), ""])):
                return _number_variable(column, numbers, label, notes, texts)
    if not fault and _are_dates(cells):
        return Variable(name, _dates(column), "date", label)
    described = Variable(name, cells, "text", label)
    if fault:
        cures = fault.cures if isinstance(fault, AmbiguousDataError) else ()
        described = Variable(name, cells, "text", label, fault=fault.text, cures=cures)
    # Identifiers and open answers are seldom analysed, so text is tidied only on demand.
    tidied = functools.partial(_texts, cells, only_text=types == {str})
    return DeferredVariable.like(described, len(cells), tidied)


def _texts(cells: Array, *, only_text: bool) -> tuple[Array, tuple[str, ...]]:
    """The values of a text variable, which has no notes."""
    if not only_text:
        return np.array(list(map(_text_cell, cells.tolist())), object), ()
    values = np.fromiter(map(str.strip, cells.tolist()), object, len(cells))
    values[values == ""] = None
    return values, ()


def _number_variable(
    column: TextColumn, numbers: Floats, label: str, notes: list[str], texts: list[str]
) -> Variable:
    """`texts` are the cells that a workbook stores as text."""
    labels = {}
    if cell_text(column.cells[np.argmax(~np.isnan(numbers))]).lower() in TRUTH:
        spellings = {cell_text(cell) for cell in column.distinct}
        labels = {TRUTH[text.lower()]: text for text in sorted(spellings) if text.lower() in TRUTH}
    elif texts and (count := TextColumn("", np.array(texts, object)).n_numbers):
        notes = [f"{column.name}: converted {counted(count, 'number')} stored as text.", *notes]
    return Variable(column.name, numbers, "number", label, labels, tuple(notes))


def _text_cell(cell: object) -> str | float | None:
    if isinstance(cell, int | float):
        return float(cell)
    return None if cell is UNCALCULATED else cell_text(cell) or None


def _as_date(cell: object) -> object:
    return (iso_date(cell.strip()) or cell.strip()) if isinstance(cell, str) else cell


def _are_dates(cells: Array) -> bool:
    """Whether most of a sample of the cells that hold anything are dates."""
    spread = cells[:: len(cells) // 50 + 1]
    filled = spread[spread != ""] if spread.any() else cells[cells != ""]
    sample = [cell for cell in filled[:: len(filled) // 200 + 1] if not is_missing(cell_text(cell))]
    return 2 * sum(isinstance(_as_date(cell), _DATES) for cell in sample) > len(sample)


def _dates(column: TextColumn) -> Array:
    """A broken date stays as it is."""
    dates = [
        None if type(d) is str and is_missing(d) else d for d in map(_as_date, column.distinct)
    ]
    return np.array(dates, object)[column.codes]
