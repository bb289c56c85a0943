"""Tables as the HTML templates need them: cut to a page's width, and packed when long."""

import base64
import itertools
import json
import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from hullfire.core.arrays import Integers
from hullfire.core.numbers import column_cells
from hullfire.core.report import Column, Table
from hullfire.core.wording import counted
from hullfire.render.svg import Plot
from hullfire.render.wide_tables import split

# A list of about a page is shown whole, and a paged one prints about six pages.
_UNPAGED_ROWS = 60
_PRINTED_ROWS = 300
# In letters: what a portrait page holds, and the padding between two cells.
_PAGE_WIDTH, _COLUMN_GAP = 116, 2
# Longer text wraps, so that it leaves most of the page to the numbers.
_WIDEST_TEXT = 22
# Shorter text, such as a variable's name, stays on one line.
_UNBROKEN_TEXT = 16
# A wider table would squeeze its figure, so it goes below.
_MOST_COLUMNS_BESIDE = 8


@dataclass(frozen=True)
class TablePart:
    """A table, or as many of its columns as fit on a page."""

    table: Table
    columns: tuple[Column, ...]
    rows: list[tuple[str, ...]]
    """The rows that are there without scripts."""
    note: str
    continued: bool = False
    packed: str = ""
    """All rows, for the script to page through: JSON, deflated, in base64."""
    has_hull: bool = False

    @property
    def fits_beside_figure(self) -> bool:
        return len(self.columns) <= _MOST_COLUMNS_BESIDE

    @property
    def wrapping(self) -> list[str]:
        """For each column, where its cells break: "", between "words", or "anywhere"."""
        found = []
        headers = [column.header for column in self.columns]
        for header, *own in zip(headers, *self.rows, strict=True):
            if max(map(len, " ".join([header, *own]).split()), default=0) > _WIDEST_TEXT:
                found.append("anywhere")
            elif max(map(len, own), default=0) > _UNBROKEN_TEXT:
                found.append("words")
            else:
                found.append("")
        return found

    @property
    def sides(self) -> list[str]:
        sides = {"text": "left", "flag": "center"}
        return [sides.get(column.style, "right") for column in self.columns]

    @property
    def spanners(self) -> list[tuple[str, int]]:
        """Each heading over columns and how many it spans; nothing if there is none."""
        runs = itertools.groupby(column.spanner for column in self.columns)
        spans = [(spanner, len(list(run))) for spanner, run in runs]
        return spans if any(spanner for spanner, _ in spans) else []


def parts(table: Table, most_rows: int | None) -> list[TablePart]:
    """The table in parts that fit a page. Without `most_rows`, there is no script to page it."""
    long = table.lookup and table.n_rows > _UNPAGED_ROWS
    count = min(table.n_rows, most_rows or _UNPAGED_ROWS) if long else table.n_rows
    texts = _texts(table, np.arange(count))
    panels = _panels(table, texts)
    note = _note(table, count, "the first ")
    found = []
    for position, columns in enumerate(panels):
        own = [texts[column] for column in columns]
        packed = _pack({"cells": own}) if long and most_rows else ""
        last_note = note if position == len(panels) - 1 else ""
        found.append(TablePart(table, columns, _rows(own, packed), last_note, position > 0, packed))
    return found


def linked(table: Table, plot: Plot, most_rows: int) -> TablePart:
    """The table beside its figure, with each row's place in it."""
    layer_of, x, y = (np.full(table.n_rows, -1) for _ in range(3))
    kept = np.full(table.n_rows, table.n_rows <= most_rows)
    for position, marks in enumerate(plot.scene.marks):
        layer = marks.layer
        if layer.rows is not None:
            finite = np.isfinite(layer.x) & np.isfinite(layer.y)
            rows = layer.rows[finite]
            layer_of[rows] = position
            x[rows], y[rows] = plot.frame.spots(layer.x[finite], layer.y[finite])
            kept[layer.rows[marks.shown]] = True
    rows = np.flatnonzero(kept)
    texts = list(_texts(table, rows).values())
    content: dict[str, Any] = {"cells": texts}
    content |= {"layer": layer_of[rows].tolist(), "x": x[rows].tolist(), "y": y[rows].tolist()}
    if "on_hull" in table.data:
        on_hull = table.data["on_hull"] | table.data.get("selected", False)
        content["hull"] = np.flatnonzero(on_hull[rows]).tolist()
    note = _note(table, len(rows), "those drawn in the figure: ")
    packed = _pack(content)
    return TablePart(
        table, table.columns, _rows(texts, packed), note, False, packed, "hull" in content
    )


def _texts(table: Table, rows: Integers) -> dict[Column, list[str]]:
    return {column: column_cells(table, column, rows) for column in table.columns}


def _rows(texts: list[list[str]], packed: str) -> list[tuple[str, ...]]:
    rows = zip(*texts, strict=True)
    return list(itertools.islice(rows, _PRINTED_ROWS if packed else None))


def _note(table: Table, count: int, which: str) -> str:
    if count == table.n_rows:
        return table.note
    return (
        f"{table.note} Of {counted(table.n_rows, 'row')}, this table has {which}{count:,}. "
        "A .json file holds them all."
    ).strip()


def _panels(table: Table, texts: dict[Column, list[str]]) -> list[tuple[Column, ...]]:
    def width(column: Column) -> int:
        longest = max(map(len, [*column.header.split(), *texts[column][:_PRINTED_ROWS], ""]))
        return min(longest, _WIDEST_TEXT) + _COLUMN_GAP

    return split(table, {column: width(column) for column in table.columns}, _PAGE_WIDTH)


def _pack(content: dict[str, Any]) -> str:
    text = json.dumps(content, separators=(",", ":"))
    # A low level of compression, since the higher ones take far longer for little gain.
    return base64.b64encode(zlib.compress(text.encode("ascii"), 3)).decode("ascii")
