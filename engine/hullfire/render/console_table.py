"""A table as lines of plain text."""

import dataclasses
import itertools
from collections.abc import Callable, Sequence

from rich.cells import cell_len

from hullfire.core.labelled_report import isolated
from hullfire.core.numbers import column_cells
from hullfire.core.report import Column, Table
from hullfire.render.lines import wrap
from hullfire.render.wide_tables import runs, split

# In columns of the terminal. A variable's short name fits the first width, and in less than the
# second most words would be cut.
_WIDEST_TEXT, _NARROWEST_TEXT = 56, 16
# A header such as "% of variance" stays whole if there is room, and else only one like "Adj. R²".
_UNBROKEN_HEADER, _SHORT_HEADER = 14, 7
# A longer heading, or word in a header, is broken so that it does not widen a column of numbers.
_WIDEST_SPANNER = 30
_GAP = "  "


def parts(table: Table, shown: int, width: int, clean: Callable[[str], str]) -> list[list[str]]:
    """The lines of the first `shown` rows, in several parts if the table cannot fit `width`."""
    texts = {}
    for column in table.columns:
        own = column_cells(table, column, slice(shown))
        header, spanner = (clean(isolated(text)) for text in (column.header, column.spanner))
        cleaned = Column(column.key, header, column.style, spanner)
        texts[cleaned] = [clean(isolated(text)) for text in own]
    table = dataclasses.replace(table, columns=tuple(texts))

    # Give up whole headers first, then whole labels, and only then the table's being one piece.
    for unbroken, least in ((_UNBROKEN_HEADER, _WIDEST_TEXT), (_SHORT_HEADER, _NARROWEST_TEXT)):
        widths = _widths(texts, unbroken)
        _squeeze(table.columns, widths, width, least)
        if _span(table.columns, widths) <= width:
            return [_lines(table.columns, texts, widths)]
    widths = _widths(texts, _UNBROKEN_HEADER)
    # The columns that name the rows stand in every part, so they get less than half of it.
    _squeeze(table.columns[: table.row_headers], widths, width * 2 // 5, _NARROWEST_TEXT // 2)
    spaced = {column: own + len(_GAP) for column, own in widths.items()}
    found = split(table, spaced, width + len(_GAP))
    for columns in found:
        _squeeze(columns, widths, width, _NARROWEST_TEXT // 2)
    return [_lines(columns, texts, widths) for columns in found]


def _widths(texts: dict[Column, list[str]], unbroken_header: int) -> dict[Column, int]:
    widths = {}
    for column, own in texts.items():
        words = (min(cell_len(word), _WIDEST_SPANNER) for word in column.header.split())
        header = max([1, min(cell_len(column.header), unbroken_header), *words])
        widths[column] = min(max([header, *map(cell_len, own)]), _WIDEST_TEXT)
    for run in runs(list(texts)):
        lacking = min(cell_len(run[0].spanner), _WIDEST_SPANNER) - _span(run, widths)
        for column in itertools.islice(itertools.cycle(run), max(lacking, 0)):
            widths[column] += 1
    return widths


def _squeeze(columns: Sequence[Column], widths: dict[Column, int], room: int, least: int) -> None:
    """Narrow the widest columns of text until the columns fit, or those are down to `least`."""
    wrappable = [column for column in columns if column.style == "text"]
    while wrappable and _span(columns, widths) > room:
        widest = max(wrappable, key=widths.__getitem__)
        if widths[widest] <= least:
            break
        widths[widest] -= 1


def _span(columns: Sequence[Column], widths: dict[Column, int]) -> int:
    return sum(widths[column] for column in columns) + len(_GAP) * (len(columns) - 1)


def _lines(
    columns: Sequence[Column], texts: dict[Column, list[str]], widths: dict[Column, int]
) -> list[str]:
    def cell(column: Column, text: str, hanging: int) -> list[str]:
        return [padded(column, line) for line in wrap(text, widths[column], hanging) or [""]]

    def padded(column: Column, text: str) -> str:
        space = " " * (widths[column] - cell_len(text))
        return text + space if column.style == "text" else space + text

    def headers(run: list[Column]) -> list[str]:
        room = _span(run, widths)
        own = _side_by_side([cell(column, column.header, 0) for column in run], at_bottom=True)
        return [*(_ruled(line, room) for line in wrap(run[0].spanner, room)), *own]

    rule = "-" * _span(columns, widths)
    lines = [rule, *_side_by_side([headers(run) for run in runs(columns)], at_bottom=True), rule]
    for row in zip(*(texts[column] for column in columns), strict=True):
        lines += _side_by_side([cell(*pair, 2) for pair in zip(columns, row, strict=True)])
    return [line.rstrip() for line in (*lines, rule)]


def _ruled(text: str, width: int) -> str:
    """Centre a heading over its columns, with dashes that show how far it reaches."""
    spare = width - cell_len(text)
    if spare >= 4:
        return f"{'-' * (spare // 2 - 1)} {text} {'-' * (spare - spare // 2 - 1)}"
    return " " * (spare // 2) + text + " " * (spare - spare // 2)


def _side_by_side(blocks: list[list[str]], *, at_bottom: bool = False) -> list[str]:
    """Join blocks whose lines are padded to the block's width."""
    height = max(map(len, blocks))

    def heightened(block: list[str]) -> list[str]:
        blank = [" " * cell_len(block[0])] * (height - len(block))
        return blank + block if at_bottom else block + blank

    return [_GAP.join(line) for line in zip(*map(heightened, blocks), strict=True)]
