"""A table of the report on a sheet of its own."""

import dataclasses
import itertools
import math
from typing import Any

import numpy as np
from rich.cells import cell_len
from xlsxwriter.utility import xl_rowcol_to_cell

from hullfire.core.arrays import Array, Columns
from hullfire.core.numbers import MOST_DECIMALS, cell_decimals, cells, column_decimals
from hullfire.core.report import Column, Style, Table
from hullfire.render.wide_tables import runs, split
from hullfire_excel.book import HEADER, HEADING, QUIET, WRAPPED, Book
from hullfire_excel.sheet import LARGEST_IN_FULL, MOST_COLUMNS, MOST_ROWS, Sheet, height_for

_P_FORMAT = '[<0.001]"< .001";#.000'
_SCIENTIFIC = "0.0E+00"
_STYLES_BY_DTYPE: dict[str, Style] = {"b": "flag", "i": "count", "u": "count", "f": "number"}
# Widths, in digits. Columns get a common width where the page has room, which looks calmer.
_COMMON_WIDTH = 11
_WIDEST_COLUMN = 60
_WIDEST_TITLE = 100
_NOTE_WIDTH = 60
_FILTER_BUTTON = 3
_MOST_ADDED_FOR_TITLE = 20
# What a page holds at full size, within narrow margins in landscape.
_WIDEST_PORTRAIT, _WIDEST_LANDSCAPE, _NARROW_MARGIN_INCHES = 95, 130, 0.4
# A wide table's text shrinks from 11 points to 9 at the least; the rest takes further pages.
_SMALLEST_PRINT = 0.82
_SELECTED = {"bold": True, "bg_color": "#E8F3E8"}
# Beside the body there are a title, its section, two rows of headers, a gap and a note.
_MOST_BODY_ROWS = MOST_ROWS - 6


def as_stored(name: str, title: str, data: Columns, note: str = "") -> Table:
    """A table of the findings, under the column names that scripts know it by."""
    columns = tuple(
        Column(key, key, _STYLES_BY_DTYPE.get(values.dtype.kind, "text"))
        for key, values in data.items()
    )
    return Table(name, title, columns, data, note, lookup=True)


def write_table(book: Book, name: str, table: Table, section: str = "") -> int:
    """`section` is the report's heading above the table. Returns the body's first row."""
    columns, title, note = table.columns[:MOST_COLUMNS], table.title, table.note
    n_rows = min(table.n_rows, _MOST_BODY_ROWS)
    if n_rows < table.n_rows or len(columns) < len(table.columns):
        loss = (
            f"The sheet {name} holds the first {n_rows:,} rows and {len(columns):,} columns of "
            "its table, which is too large for Excel. A .json file holds it all."
        )
        book.losses.append(loss)
        title = f"{title} (cut short)"
        note = f"{note} {loss}".strip()
    contents = [_content(table.values(column)[:n_rows], column.style) for column in columns]
    formats = [_formats(book, table, column) for column in columns]
    last = len(columns) - 1
    # The title and the note need room, also above and below a narrow table.
    needed = min(max(len(title) + 8, len(section)), _WIDEST_TITLE)
    if note:
        needed = max(needed, _NOTE_WIDTH)
    widths = _widths(table, columns, contents, needed)
    with book.sheet(name) as sheet:
        sheet.hide_gridlines(1 if table.lookup else 2)
        for position, width in enumerate(widths):
            sheet.set_column(position, position, width)
        sheet.put(0, 0, title, book.format(HEADING))
        sheet.put(1, 0, section, book.format(QUIET))
        top = _headers(book, sheet, 2 if section else 1, columns, widths, filtered=table.lookup)
        n_first = _set_up_pages(sheet, dataclasses.replace(table, columns=columns), widths, top)
        if table.lookup and n_rows:
            sheet.autofilter(top - 1, 0, top + n_rows - 1, last)
        for position, column in enumerate(columns):
            if (column.key, column.style) == ("selected", "flag") and n_rows:
                flag = xl_rowcol_to_cell(top, position, col_abs=True)
                rule = {"type": "formula", "criteria": f'={flag}="yes"'}
                rule["format"] = book.format(_SELECTED)
                sheet.conditional_format(top, 0, top + n_rows - 1, last, rule)
        sheet.put_columns(top, contents, formats, _heights(contents, widths))
        # A filter would take a note directly below the table for one of its rows.
        below = top + n_rows + (1 if table.lookup else 0)
        if note or not table.lookup:
            sheet.put_row(below, [None] * len(columns), book.format(top=1))
        if note:
            sheet.make_room(below, (f"Note. {note}", sum(widths[:n_first])))
            sheet.put_across(below, 0, n_first - 1, f"Note. {note}", book.format(WRAPPED, top=1))
    return top


def _set_up_pages(sheet: Sheet, table: Table, widths: list[float], top: int) -> int:
    """The rows above `top`, and the names of a wide table's rows, stay in view and are repeated.

    Returns the number of columns on the first page.
    """
    sheet.repeat_rows(0, top - 1)
    if sum(widths) <= _WIDEST_PORTRAIT:
        sheet.freeze_panes(top, 0)
        return len(widths)
    stub = table.row_headers if sum(widths[: table.row_headers]) <= _WIDEST_COLUMN else 0
    sheet.freeze_panes(top, stub)
    sheet.set_landscape()
    sheet.set_margins(left=_NARROW_MARGIN_INCHES, right=_NARROW_MARGIN_INCHES)
    if stub:
        sheet.repeat_columns(0, stub - 1)
    # Spreadsheets pad each column by up to a digit.
    width_of = {own: math.ceil(width) + 1 for own, width in zip(table.columns, widths, strict=True)}
    room = int(_WIDEST_LANDSCAPE / _SMALLEST_PRINT)
    pages = split(dataclasses.replace(table, row_headers=stub), width_of, room)
    if len(pages) > 1:
        # Excel ignores page breaks in a sheet that is to fit a number of pages.
        widest = max(sum(width_of[column] for column in page) for page in pages)
        sheet.set_print_scale(min(100 * _WIDEST_LANDSCAPE // widest, 100))
        sheet.set_v_pagebreaks([table.columns.index(page[stub]) for page in pages[1:]])
    return len(pages[0])


def _headers(
    book: Book,
    sheet: Sheet,
    row: int,
    columns: tuple[Column, ...],
    widths: list[float],
    *,
    filtered: bool,
) -> int:
    """Returns the row below them."""
    spanned = any(column.spanner for column in columns)
    if spanned:
        positions = itertools.count()
        spans = [(run[0].spanner, [next(positions) for _ in run]) for run in runs(columns)]
        sheet.make_room(row, *((text, sum(widths[at] for at in run)) for text, run in spans))
        for text, run in spans:
            format = book.format(HEADER, top=1, bottom=1 if text else 0, align="center")
            sheet.put_across(row, run[0], run[-1], text, format)
        row += 1
    button = _FILTER_BUTTON if filtered else 0
    rooms = (width - 1 - button for width in widths)
    sheet.make_room(row, *zip((column.header for column in columns), rooms, strict=True))
    for position, column in enumerate(columns):
        side = "left" if column.style == "text" else "right"
        # On the right, the indent keeps a header clear of its filter button.
        indent = 2 if filtered else 0
        if side == "left":
            indent = 1
        format = book.format(HEADER, top=0 if spanned else 1, bottom=1, align=side, indent=indent)
        sheet.put(row, position, column.header, format)
    return row + 1


def _heights(contents: list[Array], widths: list[float]) -> list[float]:
    """Of the rows, if any column is too narrow for its texts."""
    wrapping = [v for v, width in zip(contents, widths, strict=True) if width >= _WIDEST_COLUMN]
    rows = zip(*wrapping, strict=True)
    return [height_for(*((text, _WIDEST_COLUMN - 2) for text in row)) for row in rows]


def _content(values: Array, style: Style) -> Array:
    return np.array(cells(values, style), object) if style in ("text", "flag") else values


def _formats(book: Book, table: Table, column: Column) -> Any:
    """The format of a column, or of each of its cells."""
    style = column.style
    if style == "text":
        return book.format(WRAPPED, indent=1, align="left")
    if style == "flag":
        return book.format(align="right", valign="top")
    if style == "p":
        return book.format(num_format=_P_FORMAT, valign="top")
    places = cell_decimals(table, column)
    extreme = places > MOST_DECIMALS
    if style == "number":
        sizes = np.abs(table.values(column))
        extreme |= sizes >= LARGEST_IN_FULL
        if not (column.limit or column.unit):
            extreme |= (sizes > 0) & (sizes < 10.0**-places)
    formats = np.full(len(places), book.format(num_format=_SCIENTIFIC, valign="top"))
    whole_part = "#" if style == "proportion" else "#,##0"
    for count in np.unique(places[~extreme]).tolist():
        code = f"{whole_part}.{'0' * count}".rstrip(".")
        formats[~extreme & (places == count)] = book.format(num_format=code, valign="top")
    return formats


def _widths(
    table: Table, columns: tuple[Column, ...], contents: list[Array], least_total: float
) -> list[float]:
    widths = [_width(table, own, values) for own, values in zip(columns, contents, strict=True)]
    start = 0
    for run in runs(columns):
        longest = max(map(cell_len, run[0].spanner.split()), default=0)
        lacking = min(longest, _WIDEST_COLUMN) + 3 - sum(widths[start : start + len(run)])
        widths[start] += max(lacking, 0)
        start += len(run)
    even = [max(width, _COMMON_WIDTH) for width in widths]
    if sum(even) <= _WIDEST_PORTRAIT:
        widths = even
    if columns[0].style == "text":
        widths[0] += min(max(least_total - sum(widths), 0), _MOST_ADDED_FOR_TITLE)
    return widths


def _width(table: Table, column: Column, values: Array) -> float:
    if column.style in ("text", "flag"):
        texts = [max(values.tolist(), key=len, default="") + " "]
    else:
        # A number that is too wide for its column shows as ####, so the extremes decide.
        finite = values[np.isfinite(values)]
        ends = finite[[finite.argmin(), finite.argmax()]] if len(finite) else finite
        usual = finite[np.abs(finite) < LARGEST_IN_FULL]
        ends = np.append(ends, [usual.min(initial=0), usual.max(initial=0)])
        texts = cells(ends, column.style, column_decimals(table, column))
    words = [*column.header.split(), column.header[:12]]
    header = max(map(cell_len, words)) + 3 + (_FILTER_BUTTON if table.lookup else 0)
    return min(max(max(map(cell_len, texts), default=0) + 2, header), _WIDEST_COLUMN)
