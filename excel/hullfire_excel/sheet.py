"""A sheet being written, and Excel's limits."""

import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from rich.cells import cell_len
from xlsxwriter.worksheet import Worksheet

from hullfire.core.arrays import Array
from hullfire.render.letters import without_isolates

MOST_ROWS = 1_048_576
MOST_COLUMNS = 16_384
LONGEST_TEXT = 32_767
LARGEST_NUMBER = 9.99999999999999e307
LARGEST_IN_FULL = 1e15
"""Excel keeps and shows 15 digits of a whole number."""
# As Python objects, a long table's cells take several times the memory of its arrays.
_CELLS_AT_A_TIME = 100_000
_LINE_HEIGHT, _TALLEST_ROW = 15, 409
"""In points."""
# A column's width counts digits, which are wider than the average letter of running text.
_LETTERS_PER_DIGIT = 1.07
_FORMULA_STARTS = ("=", "+", "-", "@")

Format = Any


def height_for(*cells: tuple[object, float]) -> float:
    """The height in points of a row with wrapped texts of these widths."""
    lines = max(
        sum(
            max(math.ceil(cell_len(line) / (width * _LETTERS_PER_DIGIT - 2)), 1)
            for line in str(text).split("\n")
        )
        for text, width in cells
    )
    return min(_LINE_HEIGHT * lines + 3, _TALLEST_ROW)


class _Exact(float):
    """A number that is formatted with all its digits.

    XlsxWriter asks for 16, which would change about four in ten doubles, and a rerun's results.
    """

    __slots__ = ()

    def __format__(self, _: str) -> str:
        return float.__repr__(self).removesuffix(".0")


class Sheet(Worksheet):  # type: ignore[misc]
    """Rows must be written from the top down: in a large book, each goes to disk in turn."""

    has_cut_text = False
    is_input = False
    """A run reads it, so its text must stay exactly as it is."""
    with_apostrophe: Callable[[Format], Format]
    """The format that keeps =1+1 text even when the user edits its cell."""

    def put(self, row: int, column: int, value: object, format: Format = None) -> None:
        """Write a number, or text that stays text whatever it looks like."""
        if isinstance(value, int | float) and math.isfinite(value):
            self.write_number(row, column, _Exact(value), format)
        elif isinstance(value, str) and value:
            self.write_string(row, column, *self._as_text(value, format))
        else:
            self.write_blank(row, column, None, format)

    def put_row(self, row: int, values: Iterable[object], format: Format = None) -> None:
        for column, value in enumerate(values):
            self.put(row, column, value, format)

    def put_across(self, row: int, first: int, last: int, text: str, format: Format) -> None:
        if last > first:
            self.merge_range(row, first, row, last, "", format)
        self.put(row, first, text, format)

    def make_room(self, row: int, *cells: tuple[object, float]) -> None:
        """Fit a row to wrapped texts of these widths, which not every spreadsheet does itself."""
        self.set_row(row, height_for(*cells))

    def put_columns(
        self,
        top: int,
        columns: Sequence[Array],
        formats: Sequence[Any],
        heights: Sequence[float] = (),
    ) -> None:
        """Write whole rows. Each column has one format, or an array with a format per cell."""
        n_rows, step = len(columns[0]), max(_CELLS_AT_A_TIME // len(columns), 1)
        for row, height in enumerate(heights, top):
            self.set_row(row, height)
        for start in range(0, n_rows, step):
            part = slice(start, start + step)
            cells = [
                zip(*self._writers_and_values(values[part]), _each(format, part), strict=False)
                for values, format in zip(columns, formats, strict=True)
            ]
            for row, line in enumerate(zip(*cells, strict=True), top + start):
                for column, (write, value, format) in enumerate(line):
                    if write:
                        write(row, column, value, format)

    def _writers_and_values(self, values: Array) -> tuple[Iterable[Any], Iterable[object]]:
        """What `put` decides for each cell, decided for a column at once. Gaps have no writer."""
        cells = values.tolist()
        if values.dtype.kind not in "fiu":
            write = self.put
            return [None if cell == "" else write for cell in cells], cells
        finite, write = np.isfinite(values), self.write_number
        writers = [write if is_number else None for is_number in finite.tolist()]
        numbers = values[finite]
        # Whole numbers are exact as XlsxWriter formats them, which is quicker.
        if ((numbers % 1 == 0) & (np.abs(numbers) < LARGEST_IN_FULL)).all():
            return writers, cells
        return writers, map(_Exact, cells)

    def _as_text(self, text: str, format: Format) -> tuple[str, Format]:
        if not self.is_input:
            text = without_isolates(text)
        if not text.isascii() or len(text) > LONGEST_TEXT:
            # Excel counts UTF-16 units, and XML cannot hold half a surrogate pair.
            units = text.encode("utf-16-le", "replace")
            self.has_cut_text |= len(units) > 2 * LONGEST_TEXT
            text = units[: 2 * LONGEST_TEXT].decode("utf-16-le", "ignore")
        return text, self.with_apostrophe(format) if text.startswith(_FORMULA_STARTS) else format


def _each(format: Any, part: slice) -> Iterable[Format]:
    return format[part] if isinstance(format, np.ndarray) else itertools.repeat(format)
