"""A table of the report on a sheet of its own."""

import itertools
from typing import Any

import numpy as np
from rich.cells import cell_len

from hullfire.arrays import Array, Columns
from hullfire.reports.model import Column, Style, Table
from hullfire.reports.numbers import cells, decimals
from hullfire_excel.book import HEADER, HEADING, MOST_COLUMNS, MOST_ROWS, WRAPPED, Book, Sheet

_APA_FORMATS = {"proportion": "#.000", "p": '[<0.001]"< .001";#.000'}
_SCIENTIFIC = "0.0E+00"
_STYLES_BY_DTYPE: dict[str, Style] = {"b": "flag", "i": "count", "u": "count", "f": "number"}
_WIDEST_COLUMN = 60
_WIDEST_TITLE = 100
_WIDEST_PORTRAIT = 95
# Beside the body there are a title, two rows of headers and a note.
_MOST_BODY_ROWS = MOST_ROWS - 4


def as_stored(name: str, title: str, data: Columns, note: str = "") -> Table:
    """A table of the findings, under the column names that scripts know it by."""
    columns = tuple(
        Column(key, key, _STYLES_BY_DTYPE.get(values.dtype.kind, "text"))
        for key, values in data.items()
    )
    return Table(name, title, columns, data, note, lookup=True)


def write_table(book: Book, name: str, table: Table, title: str) -> int:
    """Returns the row at which the body starts."""
    columns, note = table.columns[:MOST_COLUMNS], table.note
    n_rows = min(table.n_rows, _MOST_BODY_ROWS)
    if n_rows < table.n_rows or len(columns) < len(table.columns):
        loss = (
            f"The sheet {name} holds the first {n_rows:,} rows and {len(columns):,} columns of "
            "its table, which is too large for Excel. A .json file holds it all."
        )
        book.losses.append(loss)
        title = f"{title} (cut short)"
        note = f"{note} {loss}".strip()
    values = [table.values(column)[:n_rows] for column in columns]
    widths = list(map(_width, columns, values))
    last = len(columns) - 1
    # The title and the note need room, also above and below a narrow table.
    spare = max(min(len(title) + 8, _WIDEST_TITLE), 60 * bool(note)) - sum(widths)
    widths[0] += min(max(spare, 0), 20) * (columns[0].style == "text")
    with book.sheet(name) as sheet:
        sheet.hide_gridlines(1 if table.lookup else 2)
        if sum(widths) > _WIDEST_PORTRAIT:
            sheet.set_landscape()
        for position, width in enumerate(widths):
            sheet.set_column(position, position, width)
        sheet.put(0, 0, title, book.format(HEADING))
        top = _headers(book, sheet, columns, widths, filtered=table.lookup)
        stub = table.row_headers if sum(widths[: table.row_headers]) < _WIDEST_COLUMN else 0
        sheet.freeze_panes(top, stub * (sum(widths) > _WIDEST_PORTRAIT))
        sheet.repeat_rows(0, top - 1)
        if table.lookup and n_rows:
            sheet.autofilter(top - 1, 0, top + n_rows - 1, last)
        contents = [_content(v, column.style) for v, column in zip(values, columns, strict=True)]
        formats = [_formats(book, v, c.style) for v, c in zip(values, columns, strict=True)]
        wrapping = [
            (v, w - 2) for v, w in zip(contents, widths, strict=True) if w >= _WIDEST_COLUMN
        ]
        for row in range(n_rows if wrapping else 0):
            sheet.make_room(top + row, *((texts[row], width) for texts, width in wrapping))
        sheet.put_columns(top, contents, formats)
        # A filter would take a note directly below the table for one of its rows.
        below = min(top + n_rows + table.lookup, MOST_ROWS - 1)
        if note:
            sheet.make_room(below, (f"Note. {note}", sum(widths)))
            sheet.put_across(below, 0, last, f"Note. {note}", book.format(WRAPPED, top=1))
        elif not table.lookup:
            sheet.put_row(below, [None] * len(columns), book.format(top=1))
    return top


def _headers(
    book: Book, sheet: Sheet, columns: tuple[Column, ...], widths: list[float], *, filtered: bool
) -> int:
    spanned = any(column.spanner for column in columns)
    if spanned:
        first = 0
        for spanner, members in itertools.groupby(columns, lambda column: column.spanner):
            size = len(list(members))
            format = book.format(HEADER, top=1, bottom=int(bool(spanner)), align="center")
            for start in [first] if spanner else range(first, first + size):
                sheet.put_across(1, start, start + (size - 1) * bool(spanner), spanner, format)
            first += size
    rooms = (width - 2 - 2 * filtered for width in widths)
    sheet.make_room(1 + spanned, *zip((c.header for c in columns), rooms, strict=True))
    for position, column in enumerate(columns):
        side = "left" if column.style == "text" else "right"
        # On the right, the indent keeps a header clear of its filter button.
        indent = 1 if side == "left" else 2 * filtered
        format = book.format(HEADER, top=int(not spanned), bottom=1, align=side, indent=indent)
        sheet.put(1 + spanned, position, column.header, format)
    return 2 + spanned


def _content(values: Array, style: Style) -> Array:
    if style == "text":
        return np.array([_text(value) for value in values.tolist()], object)
    return np.array(cells(values, style), object) if style == "flag" else values


def _text(value: object) -> str:
    if isinstance(value, list | tuple):
        return " + ".join(value)
    return "" if value is None else str(value)


def _formats(book: Book, values: Array, style: Style) -> Any:
    if style == "text":
        return book.format(WRAPPED, indent=1, align="left")
    if style == "flag":
        return book.format(align="right", valign="top")
    places = decimals(values, style)
    code = _APA_FORMATS.get(style) or f"#,##0.{'0' * places}".rstrip(".")
    usual = book.format(num_format=code, valign="top")
    if style != "number":
        return usual
    sizes = np.abs(values)
    extreme = (sizes >= 1e15) | ((sizes > 0) & (sizes < 10.0**-places))
    return np.where(extreme, book.format(num_format=_SCIENTIFIC, valign="top"), usual)


def _width(column: Column, values: Array) -> float:
    if column.style in ("text", "flag"):
        texts = [max(_content(values, column.style).tolist(), key=len, default="") + " "]
    else:
        # A number that is too wide for its column shows as ####, so the extremes decide.
        finite = values[np.isfinite(values)]
        ends = finite[[finite.argmin(), finite.argmax()]] if len(finite) else finite
        usual = finite[np.abs(finite) < 1e15]
        ends = np.append(ends, [usual.min(initial=0), usual.max(initial=0)])
        texts = cells(ends, column.style, decimals(values, column.style))
    words = [*column.header.split(), column.header[:12], column.spanner[:10], "-0.0E+00"]
    return min(
        max(max(map(cell_len, texts), default=0) + 2, max(map(cell_len, words)) + 4), _WIDEST_COLUMN
    )
