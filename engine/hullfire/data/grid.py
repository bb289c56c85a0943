"""The cells of a sheet or a text file, before anyone knows where the table lies."""

import dataclasses
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from hullfire.core import limits
from hullfire.core.arrays import Array, Flags, Integers
from hullfire.core.errors import HullfireError
from hullfire.core.wording import listed, mention
from hullfire.data.numerals import is_missing, looks_like_date, numeral

UNCALCULATED = object()
"""The cell of a formula that has no stored result."""

BLANK, MISSING, VALUE, WORD = range(4)
"""What a cell holds. Dates are values."""

# Stars mark significant correlations.
_USUAL_NUMBER = re.compile(r"-?(\d+([.,]\d+)?|[.,]\d+)\**", re.ASCII)
_RANGE = re.compile(r"([A-Z]{0,3})([1-9]\d{0,8})?:([A-Z]{0,3})([1-9]\d{0,8})?", re.ASCII)


@dataclass(frozen=True)
class Grid:
    cells: Array
    """Rows by columns of str, numbers, dates and UNCALCULATED. An empty cell is ""."""
    rows: Integers
    """The number that the user sees beside each row."""
    columns: Integers
    """Each column's position in the file, from 0."""
    answers: frozenset[str] = frozenset()
    """Words that count as values."""
    formula_rows: frozenset[int] = frozenset()
    """The numbers of the rows that hold formulas over their own columns, and no typed number."""

    @cached_property
    def filled(self) -> Flags:
        flags: Flags = self.cells != ""
        return flags

    @cached_property
    def sizes(self) -> Integers:
        """The number of filled cells in each row."""
        sizes: Integers = self.filled.sum(axis=1)
        return sizes

    @cached_property
    def leading(self) -> Array:
        """The first filled cell of each row."""
        if self.filled[:, 0].all():
            return self.cells[:, 0]
        cells: Array = self.cells[np.arange(len(self.rows)), self.filled.argmax(axis=1)]
        return cells

    def take(
        self, rows: Array | slice = slice(None), columns: Array | slice = slice(None)
    ) -> "Grid":
        part = dataclasses.replace(
            self,
            cells=self.cells[rows][:, columns],
            rows=self.rows[rows],
            columns=self.columns[columns],
        )
        # Comparing every cell again would cost as much as reading it did.
        vars(part)["filled"] = self.filled[rows][:, columns]
        return part

    def trimmed(self) -> "Grid":
        """Without empty rows and columns. Spaces do not fill a row."""
        if not self.cells.size:
            return self.take(slice(0), slice(0))
        rows, columns = self.sizes > 0, self.filled.sum(axis=0) > 0
        if spaces := {c for c in set(self.leading.tolist()) if type(c) is str and c.isspace()}:
            for row in [at for at, cell in enumerate(self.leading) if cell in spaces]:
                rows[row] = any(cell_kind(cell) != BLANK for cell in self.cells[row])
        return self if rows.all() and columns.all() else self.take(rows, columns)

    def within(self, address: str) -> "Grid":
        """The cells of a range such as B4:H125, B:H or 4:125."""
        found = _RANGE.fullmatch(re.sub(r"[$\s]", "", address).upper())
        if not found or not all((found[1] or found[2], found[3] or found[4])):
            raise HullfireError(
                f"{mention('range')} must be like B4:H125, B:H or 4:125, not {address!r}.", "range"
            )
        left, right = sorted(
            (column_position(found[1] or "A"), column_position(found[3] or "ZZZZ"))
        )
        top, bottom = sorted((int(found[2] or 1), int(found[4] or 10**9)))
        return self.take(
            (top <= self.rows) & (self.rows <= bottom),
            (left <= self.columns) & (self.columns <= right),
        )

    @cached_property
    def _known_kinds(self) -> dict[int, Integers]:
        """By row. The search for the header looks at the same rows several times."""
        return {}

    def kinds(self, rows: Integers) -> Integers:
        known, answers = self._known_kinds, self.answers
        for row in set(rows.tolist()) - known.keys():
            kinds = [VALUE if c in answers else cell_kind(c) for c in self.cells[row].tolist()]
            known[row] = np.array(kinds, np.intp)
        return np.array([known[row] for row in rows], np.intp).reshape(len(rows), len(self.columns))


@lru_cache(maxsize=1 << 13)
def cell_kind(cell: object) -> int:
    if not isinstance(cell, str) or _USUAL_NUMBER.fullmatch(cell):
        return VALUE
    if not cell.strip():
        return BLANK
    if is_missing(cell):
        return MISSING
    return VALUE if numeral(cell) or looks_like_date(cell) else WORD


def require_room(n_rows: int, n_columns: int, name: str) -> None:
    cure = "Delete stray cells far from the table, or save only the rows and columns that you need."
    limits.require_at_most(limits.CELLS, n_rows * n_columns, f"cells in {name}", cure)


def column_position(letters: str) -> int:
    position = 0
    for letter in letters:
        position = 26 * position + ord(letter) - ord("A") + 1
    return position - 1


def column_letters(position: int) -> str:
    higher, last = divmod(int(position), 26)
    return (column_letters(higher - 1) if higher else "") + chr(ord("A") + last)


def _runs(rows: Iterable[int], joint: str) -> list[str]:
    numbers = np.fromiter(rows, np.intp)
    runs = np.split(numbers, np.flatnonzero(np.diff(numbers) != 1) + 1) if len(numbers) else []
    return [f"{run[0]}{joint}{run[-1]}" if len(run) > 1 else f"{run[0]}" for run in runs]


def row_list(rows: Iterable[int]) -> str:
    """Write "row 4" or "rows 1 to 3 and 9"."""
    runs = _runs(rows, " to ")
    shown = listed(runs) if len(runs) <= 6 else f"{', '.join(runs[:5])} and others"
    return f"row {shown}" if shown.isdigit() else f"rows {shown}"


def row_spans(rows: Iterable[int]) -> str:
    """Write "1-3,9", as the option `skip_rows` takes it."""
    return ",".join(_runs(rows, "-"))
