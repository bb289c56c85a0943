"""Find the table in a grid of cells and make a dataset of it. Text and workbooks share this."""

import datetime
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np

from hullfire.arrays import Flags, Floats
from hullfire.data.dataset import Dataset, Variable
from hullfire.data.grid import UNCALCULATED, VALUE, WORD, Grid, column_letters, row_list
from hullfire.data.numerals import COMMA, POINT, TRUTH, cell_text, iso_date
from hullfire.data.table_footer import rows_beside_cases
from hullfire.data.table_header import Header, find_header
from hullfire.data.table_names import column_names
from hullfire.data.table_profile import value_columns, with_answers
from hullfire.data.text_column import TextColumn, usual_marks
from hullfire.errors import HullfireError
from hullfire.options.reading import ReadOptions
from hullfire.wording import counted, listed, mention

# As numbers, these would lose their leading zeros or their last digits.
_CODE = re.compile(r"^ *(0\d+|\d{16,}) *$", re.MULTILINE)
_DATES = (datetime.date, datetime.time, datetime.timedelta)


@dataclass(frozen=True)
class Table:
    cases: Grid
    names: list[str]
    labels: list[str]
    header_row: int | None
    notes: list[str]


def find_table(grid: Grid, options: ReadOptions, place: str) -> Table:
    """`place` names the file or sheet. A given range is read to its end, totals or not."""
    grid = (grid.within(options.range) if options.range else grid).trimmed()
    if not grid.cells.size:
        if options.range:
            raise HullfireError(
                f"{place} is empty in {options.range}. Check {mention('range')}.", "range"
            )
        raise HullfireError(f"{place} is empty. Check that the data were saved in it.")
    grid = with_answers(grid)
    numeric = value_columns(grid)
    header = find_header(grid, numeric, options.header_row)
    notes = []
    if top := header.top:
        notes.append(f"Skipped {row_list(grid.rows[:top])} above the table{_showing(grid, 0)}.")

    inside = grid.filled[top:].any(axis=0)
    aside = _side_columns(grid, header, inside) & (not options.range)
    if aside.any():
        letters = listed(map(column_letters, grid.columns[aside]), most=6)
        notes.append(f"Skipped the cells beside the table, in column {letters}.")
    inside &= ~aside
    if not inside.all():
        grid, numeric = grid.take(columns=inside), numeric[inside]
    names, labels, name_notes = column_names(grid, header)
    notes += name_notes

    body = grid.take(slice(header.first_case, None))
    kept = body.filled.any(axis=1)
    if header.names is not None:
        repeated = _repeated_header(body, grid, header)
        if repeated.any():
            notes.append(f"Skipped {row_list(body.rows[repeated])}, where the header is repeated.")
        kept &= ~repeated
    seen = body.rows[body.filled.any(axis=1)]
    body = body if kept.all() else body.take(kept)
    if not options.range:
        other = rows_beside_cases(body, numeric, names)
        if other.any():
            notes.append(
                f"Skipped {row_list(body.rows[other])}{_showing(body, int(other.argmax()))} as "
                f"summaries or notes. To read other rows, give {mention('range')}."
            )
            body = body.take(~other)
        _require_one_table(body, numeric, place)
    if not len(body.rows):
        raise HullfireError(
            f"{place} has no rows of data below the names {listed(names, most=4)}. Check that the "
            "data were saved in it."
        )
    _require_split_cells(body, names, place)
    empty = np.setdiff1d(np.arange(body.rows[0], body.rows[-1]), seen, assume_unique=True)
    if len(empty):
        notes.append(f"Skipped {counted(len(empty), 'empty row')} ({row_list(empty)}).")
    header_row = None if header.names is None else int(grid.rows[header.names])
    return Table(body, names, labels, header_row, notes)


def _showing(grid: Grid, row: int) -> str:
    text = " ".join(cell_text(grid.leading[row]).split())
    shown = text if len(text) <= 30 else text[:29] + "…"
    return f" ({shown!r})" if isinstance(grid.leading[row], str) else ""


def _side_columns(grid: Grid, header: Header, used: Flags) -> Flags:
    """Sparse columns, such as a legend, which an empty column separates from the table."""
    aside = np.zeros(len(used), bool)
    positions = np.flatnonzero(used)
    blocks = np.split(positions, np.flatnonzero(np.diff(grid.columns[positions]) > 1) + 1)
    if header.names is None or len(blocks) == 1:
        return aside
    body = grid.filled[header.first_case :]
    for block in blocks:
        rows = np.flatnonzero(body[:, block].any(axis=1))
        named = grid.filled[header.names, block].any()
        aside[block] = 2 * len(rows) < len(body) and (not named or (rows < len(body) // 4).all())
    if aside[used].all():
        aside[:] = False
    return aside


def _repeated_header(body: Grid, grid: Grid, header: Header) -> Flags:
    """Joining files leaves their headers between the cases."""
    repeated = np.zeros(len(body.rows), bool)
    if header.names is None or not (grid.kinds(np.array([header.names])) == WORD).any():
        return repeated
    for row in (header.names, *header.extra):
        alike = np.flatnonzero(body.leading == grid.leading[row])
        repeated[alike] |= (body.cells[alike] == grid.cells[row]).all(axis=1)
    return repeated


def _require_one_table(body: Grid, numeric: Flags, place: str) -> None:
    after_gap = np.flatnonzero(np.diff(body.rows) > 1)[:100] + 1
    for row in after_gap:
        # A title may come before the second header.
        kinds = body.kinds(np.arange(row, min(row + 2, len(body.rows))))[:, numeric]
        worded = ((kinds == WORD).sum(axis=1) > 1) & ~(kinds == VALUE).any(axis=1)
        if worded.any() and not (kinds[0] == VALUE).any():
            raise HullfireError(
                f"{place} seems to hold a second table, from row {body.rows[row]}. Give the cells "
                f"of one table, header included, with {mention('range')}.",
                "range",
            )


def _require_split_cells(body: Grid, names: list[str], place: str) -> None:
    joint = re.search(r"[,;\t]", names[0]) if len(names) == 1 else None
    if joint and all(joint[0] in cell_text(cell) for cell in body.leading[:20]):
        raise HullfireError(
            f"{place} has all its values in one column, joined by {joint[0]!r}. Analyse the text "
            "file that they came from, or split them with Excel's Text to Columns."
        )


def as_dataset(
    table: Table, options: ReadOptions, *, hint: Collection[str] = (), typed: bool = False
) -> Dataset:
    """`hint` holds the decimal mark that the file's form suggests. `typed` says that the file
    can store numbers as such, so that text in their place is worth a note."""
    grid = table.cases
    columns = [
        TextColumn(name, np.ascontiguousarray(grid.cells[:, at]))
        for at, name in enumerate(table.names)
    ]
    given = {"point": {POINT}, "comma": {COMMA}}.get(options.decimal)

    def marks() -> Collection[str]:
        return given or {*usual_marks(columns), *hint}

    variables = tuple(
        _variable(column, label, marks, grid, at, typed)
        for at, (column, label) in enumerate(zip(columns, table.labels, strict=True))
    )
    return Dataset(variables, row_numbers=grid.rows, notes=tuple(table.notes))


def _variable(
    column: TextColumn,
    label: str,
    marks: Callable[[], Collection[str]],
    grid: Grid,
    position: int,
    typed: bool,
) -> Variable:
    name, cells = column.name, column.cells
    types = set(map(type, cells)) if typed else {str}
    fault = None
    if object in types:
        rows = grid.rows[cells == UNCALCULATED]
        fault = (
            f"{name} has {counted(len(rows), 'formula')} with no stored result, from cell "
            f"{column_letters(grid.columns[position])}{rows[0]}. Open the workbook in a "
            "spreadsheet program, recalculate it and save it."
        )
    elif not column.n_words and (column.n_numbers or not grid.filled[:, position].any()):
        try:
            numbers, notes = column.numbers(marks, lambda at: int(grid.rows[at]))
        except HullfireError as error:
            fault = error.text
        else:
            texts = [c for c in cells if type(c) is str and c] if typed and str in types else []
            if column.marks or not _CODE.search("\n".join(texts if typed else cells)):
                return _number_variable(column, numbers, label, notes, texts)
    shown = [cell if isinstance(cell, _DATES) else _text_cell(cell) for cell in column.distinct]
    dates = _dates(column, shown)
    if dates is not None and not fault:
        return Variable(name, np.array(dates, object)[column.codes], "date", label)
    shown = [str(cell) if isinstance(cell, _DATES) else cell for cell in shown]
    return Variable(name, np.array(shown, object)[column.codes], "text", label, fault=fault)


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


def _dates(column: TextColumn, shown: list[object]) -> list[object] | None:
    """The distinct cells as dates, if most cells are. A broken one stays as it is."""
    dates = [(iso_date(cell) or cell) if isinstance(cell, str) else cell for cell in shown]
    n_dates = column.counts[[isinstance(cell, _DATES) for cell in dates]].sum()
    if 2 * n_dates <= column.n_words + column.n_numbers:
        return None
    return [
        None if read is None else cell for cell, read in zip(dates, column.readings, strict=True)
    ]
