"""Read a table from a workbook: .xlsx, .xlsm, .xls or .ods."""

import contextlib
import dataclasses
import itertools
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from python_calamine import (
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from hullfire.core.arrays import Array
from hullfire.core.errors import HullfireError
from hullfire.core.names import find_name
from hullfire.core.options.reading import ReadOptions
from hullfire.core.wording import listed, mention
from hullfire.data.ambiguity import AmbiguousDataError, Cure
from hullfire.data.dataset import Dataset
from hullfire.data.file_checks import OLD_EXCEL, ZIP, refuse_other_options, require_format
from hullfire.data.grid import UNCALCULATED, VALUE, Grid, require_room
from hullfire.data.preview import Preview, first_rows
from hullfire.data.table import find_table
from hullfire.data.table_profile import sample_size, value_columns, with_answers
from hullfire.data.table_variables import as_dataset
from hullfire_excel.layout import OPTIONS
from hullfire_excel.ods_xml import CONTENT, inspect_ods, sparse_ods
from hullfire_excel.sheet_xml import Facts, inspect_sheet, require_unpackable
from hullfire_excel.sparse_sheet import FilledRows, StoredSheet, sparse_xls, xlsx_rows


def read(path: Path, options: ReadOptions) -> Dataset:
    refuse_other_options(path, options, "sheet", "header_row", "range", "skip_rows", "decimal")
    sheets, grids, facts = _load(path, options.sheet)
    best = _likeliest(grids)
    if len(best) > 1:
        raise AmbiguousDataError(
            f"{path.name} has several sheets that may hold the data: "
            f"{listed(map(repr, best), most=30)}. Choose one with {mention('sheet')}.",
            "sheet",
            [Cure(name, {"sheet": name}) for name in best],
        )
    sheet, notes = best[0], []
    if len(grids) > 1:
        others = listed(repr(name) for name in grids if name != sheet)
        notes.append(f"Read the sheet {sheet!r}, since there is no table of numbers in {others}.")
    hidden = [repr(other.name) for other in sheets if other.state == "hidden"]
    if hidden and options.sheet is None and repr(sheet) not in hidden:
        notes.append(f"Did not read the hidden sheet {listed(hidden, 'or')}.")
    if facts[sheet].hides_rows:
        notes.append(
            "Rows that are hidden or filtered out in the sheet were read like the others. To "
            f"leave cases out, use {mention('where')}."
        )
    table = find_table(grids[sheet], options, f"The sheet {sheet!r} of {path.name}")
    dataset = as_dataset(table, options, typed=True)
    return dataclasses.replace(dataset, source=path, sheet=sheet, notes=(*notes, *dataset.notes))


def preview(path: Path, options: ReadOptions) -> Preview:
    sheets, grids, _ = _load(path, options.sheet)
    names = tuple(sheet.name for sheet in sheets if sheet.state in ("visible", "hidden"))
    return Preview(names, first_rows(grids[_likeliest(grids)[0]]))


def _load(
    path: Path, wanted: str | None
) -> tuple[list[StoredSheet], dict[str, Grid], dict[str, Facts]]:
    """All sheets; and the cells and facts of those that may hold the data."""
    zipped = require_format(path, ZIP, OLD_EXCEL) == ZIP
    with _damage_as_error(path), contextlib.ExitStack() as stack:
        archive = stack.enter_context(zipfile.ZipFile(path)) if zipped else None
        facts: dict[str, Facts] = {}
        sheets = [] if archive else sparse_xls(path)
        if archive:
            require_unpackable(archive, path.name)
            facts = inspect_ods(archive) if CONTENT in archive.namelist() else {}
            if any(own.is_sparse for own in facts.values()):
                sheets = sparse_ods(archive)
        if not sheets:
            # Given a path, calamine would trust its extension.
            file = stack.enter_context(path.open("rb"))
            sheets = _sheets(stack.enter_context(CalamineWorkbook.from_filelike(file)))
        grids = {}
        for sheet in _candidates(sheets, wanted, path.name):
            name, rows = sheet.name, sheet.rows
            if name not in facts:
                facts[name] = inspect_sheet(archive, name) if archive else Facts()
                if facts[name].is_sparse:
                    rows = partial(xlsx_rows, path, name)
            grids[name] = _grid(rows(), facts[name], name)
    return sheets, grids, facts


@contextlib.contextmanager
def _damage_as_error(path: Path) -> Iterator[None]:
    """A damaged workbook can make zipfile, expat or calamine raise nearly anything."""
    try:
        yield
    except (HullfireError, KeyboardInterrupt, SystemExit, MemoryError, PermissionError):
        raise
    except PasswordError as error:
        raise HullfireError(f"{path.name} has a password. Save a copy without one.") from error
    except BaseException as error:  # A panic in calamine is no Exception.
        raise HullfireError(
            f"{path.name} is damaged, has a password or is no workbook ({error}). Open it in a "
            "spreadsheet program and save it again."
        ) from error


def _sheets(book: CalamineWorkbook) -> list[StoredSheet]:
    def rows(name: str) -> FilledRows:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if not sheet.end:
            return {}
        height, width = (position + 1 for position in sheet.end)
        require_room(height, width, f"the sheet {name!r}")
        stored: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
        return {
            at: row if len(row) == width else [""] * (width - len(row)) + row
            for at, row in enumerate(stored)
            if row.count("") < len(row)
        }

    sheets = []
    for sheet in book.sheets_metadata:
        state: Any = "internal"
        if sheet.typ != SheetTypeEnum.WorkSheet:
            state = "chart"
        elif sheet.visible == SheetVisibleEnum.Visible:
            state = "visible"
        elif sheet.visible == SheetVisibleEnum.Hidden:
            state = "hidden"
        sheets.append(StoredSheet(sheet.name, state, partial(rows, sheet.name)))
    return sheets


def _candidates(sheets: list[StoredSheet], wanted: str | None, file: str) -> list[StoredSheet]:
    """The sheets that may hold the data."""
    tables = {sheet.name: sheet for sheet in sheets if sheet.state != "chart"}
    if not tables:
        raise HullfireError(f"{file} has no sheet with cells. Check that it is the right file.")
    if wanted is not None:
        name = find_name(wanted, [sheet.name for sheet in sheets], "sheet", "sheet")
        if name not in tables:
            raise HullfireError(
                f"The sheet {name!r} is a chart, not a table. Choose from {listed(tables, 'or')}.",
                "sheet",
            )
        return [tables[name]]
    visible = [sheet for sheet in sheets if sheet.state == "visible"]
    return [own for own in visible if own.name != OPTIONS] or visible or [*tables.values()]


def _grid(rows: FilledRows, facts: Facts, name: str) -> Grid:
    formulas = np.array(facts.uncalculated, np.intp).reshape(-1, 2)
    positions = np.union1d(np.fromiter(rows, np.intp), formulas[:, 0])
    lengths = np.zeros(len(positions), np.intp)
    lengths[positions.searchsorted(list(rows))] = list(map(len, rows.values()))
    width = max(lengths.max(initial=0), formulas[:, 1].max(initial=-1) + 1)
    require_room(len(positions), width, f"the sheet {name!r}")
    flat: Array = np.fromiter(itertools.chain.from_iterable(rows.values()), np.object_)
    if {bool, CellError} & set(map(type, flat)):
        for at in [at for at, cell in enumerate(flat) if type(cell) in (bool, CellError)]:
            flat[at] = _as_shown(flat[at])
    if len(flat) == len(positions) * width:
        cells = flat.reshape(len(positions), width)
    else:
        cells = np.full((len(positions), width), "", object)
        cells[np.arange(width) < lengths[:, None]] = flat
    cells[positions.searchsorted(formulas[:, 0]), formulas[:, 1]] = UNCALCULATED
    # Where most rows are computed from those above, they are the data.
    summaries = facts.summary_rows if 2 * len(facts.summary_rows) < len(positions) else ()
    return Grid(cells, positions + 1, np.arange(width), formula_rows=frozenset(summaries))


def _as_shown(cell: bool | CellError) -> str:
    return cell.value if isinstance(cell, CellError) else str(cell).upper()


def _likeliest(grids: dict[str, Grid]) -> list[str]:
    """The sheets that look most like data."""
    if len(grids) == 1:
        return list(grids)
    ranks = {name: _likeness_to_data(grid.trimmed()) for name, grid in grids.items()}
    best = [name for name, rank in ranks.items() if rank == max(ranks.values())]
    return best if max(ranks.values()) else best[:1]


def _likeness_to_data(grid: Grid) -> int:
    """0 if empty, 1 for a cover or notes, 2 for a table."""
    if not grid.cells.size:
        return 0
    grid = with_answers(grid)
    rows = np.argsort(-grid.sizes, kind="stable")[: sample_size(grid)]
    values = (grid.kinds(rows) == VALUE)[:, value_columns(grid)]
    return 2 if (values.sum(axis=1) >= 2).sum() >= 3 else 1
