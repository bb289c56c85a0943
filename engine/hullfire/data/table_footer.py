"""Find the rows of a table that are not cases: totals, means, notes and repeated headers."""

import re
from collections.abc import Callable, Collection

import numpy as np

from hullfire.arrays import Flags, Floats, Integers
from hullfire.data.grid import BLANK, UNCALCULATED, VALUE, WORD, Grid
from hullfire.data.numerals import cell_text, numeral
from hullfire.data.text_column import TextColumn
from hullfire.errors import HullfireError
from hullfire.names import folded
from hullfire.wording import mention

_LAST_ROWS = 40
_MOST_SUBTOTALS = 200
_CHECKED_COLUMNS = 6
_TOTAL = (
    r"(sub-? ?)?totals?|sums?|means?|averages?|avg|summe|gesamt|insgesamt|mittelwert|durchschnitt"
    r"|totaal|som|gemiddelde|totale|somme|moyenne|suma|promedio|média|итого|合計|合计|平均"
)
# These may equally be a name, a state or an answer: Max, SD, N.
_STATISTIC = (
    r"m|n|sd|s\.d|se|sem|std|st(d|andard)?\.? ?(dev(iation)?|error)|var(iance)?|median|media|mode"
    r"|min(imum)?|max(imum)?|range|count|valid n|all|overall|skew(ness)?|kurtosis"
)
_QUALIFIED = r"(?:(?:grand|overall|column|group|sample) )?(?:{})[.:]?(?: ?\(.*\))?:?"
_TOTAL_LABEL = re.compile(_QUALIFIED.format(_TOTAL) + r"|.+ (sub)?total|(sub)?total .+")
_STATISTIC_LABEL = re.compile(_QUALIFIED.format(_STATISTIC))
_NOTE = re.compile(
    r"(notes?|sources?|end)\b.*|[*#†©`(].*|.*:.*|\S+( \S+){3,}|.*\d+ (rows|records).*"
)
_STATISTICS: tuple[Callable[[Floats], float], ...] = (
    np.sum,
    np.mean,
    lambda numbers: numbers.std(ddof=1),
    np.std,
)


def rows_beside_cases(body: Grid, numeric: Flags, names: Collection[str]) -> Flags:
    """Flag the rows below the header that are summaries or notes."""
    keys = set(map(folded, names))
    if "rowtype_" in keys or not len(body.rows) or not numeric.any():
        return np.zeros(len(body.rows), bool)
    return _Body(body, numeric, keys).other_rows()


class _Body:
    def __init__(self, grid: Grid, numeric: Flags, names: set[str]) -> None:
        self.grid, self.numeric, self.names = grid, numeric, names
        gaps = np.append(False, np.diff(grid.rows) > 1)
        # An empty row sets nothing apart in a file that is full of them.
        self.apart = gaps & (gaps.sum() <= max(1, len(gaps) // 8))
        self.label_in_numbers = numeric[grid.filled.argmax(axis=1)]
        self._read: dict[int, Floats] = {}

    def other_rows(self) -> Flags:
        n_rows = len(self.grid.rows)
        end = n_rows
        # A footer starts with a row that cannot be a case, and holds only rows that need not be.
        doubted = None
        for row in range(n_rows - 1, max(n_rows - _LAST_ROWS, 0), -1):
            verdict = self._is_footer(row)
            if verdict is False:
                break
            if verdict:
                end, doubted = row, None
            elif _TOTAL_LABEL.fullmatch(self._label(row)):
                doubted = row
        other = np.arange(n_rows) >= end
        other[self._subtotals(end)] = True
        if doubted is not None and not other[doubted]:
            raise HullfireError(
                f"Row {self.grid.rows[doubted]} is labelled {self.grid.leading[doubted]!r}, so it "
                "may be a summary, not a case, but its numbers do not sum up the rows above. Say "
                f"which rows to read, header included, with {mention('range')}.",
                "range",
            )
        return other

    def _label(self, row: int) -> str:
        """The row's first text, unless that names a variable, as in a correlation matrix."""
        cell = self.grid.leading[row]
        label = folded(cell[:200]) if isinstance(cell, str) else ""
        return "" if label in self.names else label

    def _is_footer(self, row: int) -> bool | None:
        """None if the row could be a case as well as part of a footer."""
        grid = self.grid
        kinds = grid.kinds(np.array([row]))[0]
        stored = np.array([cell is not UNCALCULATED for cell in grid.cells[row]])
        n_values = ((kinds == VALUE) & self.numeric & stored).sum()
        starts_with_word = kinds[grid.filled[row].argmax()] == WORD
        label = self._label(row) if starts_with_word else ""
        displaced = bool(self.label_in_numbers[row])
        if _TOTAL_LABEL.fullmatch(label) or _STATISTIC_LABEL.fullmatch(label):
            if not displaced and (grid.leading[:row] == grid.leading[row]).any():
                return self._sums_up(row, slice(row), labelled=False) or self._is_subtotal(row)
            below_matrix = folded(cell_text(grid.leading[row - 1])) in self.names
            certain = displaced or self.apart[row] or not n_values or below_matrix
            return bool(certain) or self._sums_up(row, slice(row), labelled=True) or None
        n_filled = (kinds != BLANK).sum()
        if label and not n_values:
            short = n_filled <= 2 and n_filled < len(kinds)
            noted = displaced or _NOTE.fullmatch(label)
            return True if self.apart[row] or (short and noted) else None
        if label and n_filled == 2 and (displaced or len(kinds) > 3):
            return bool(self.apart[row]) or None
        if self._sums_up(row, slice(row), labelled=False):
            return True
        # An unlabelled mean or deviation may follow an unlabelled total.
        return any(self._sums_up(row, slice(row - n), labelled=False) for n in (1, 2)) and None

    def _is_subtotal(self, row: int) -> bool:
        return row in self._subtotals(row + 1)

    def _subtotals(self, end: int) -> list[int]:
        """Rows inside the table that are labelled as totals and do sum up other rows."""
        leading = self.grid.leading[:end]
        words = {cell for cell in leading if type(cell) is str and cell[:1].isalpha()}
        labels = {w for w in words if len(w) < 60 and _TOTAL_LABEL.fullmatch(w.strip().lower())}
        if not labels:
            return []
        labelled = np.fromiter(map(labels.__contains__, leading), bool, end)
        rows = np.flatnonzero(labelled).tolist()
        if len(rows) > _MOST_SUBTOTALS:
            return []
        others = np.flatnonzero(~labelled)
        return [
            row
            for previous, row in zip([-1, *rows], rows, strict=False)
            if self._label(row)
            and any(self._sums_up(row, part, True) for part in (slice(previous + 1, row), others))
        ]

    def _numbers(self, column: int) -> Floats:
        if column not in self._read:
            self._read[column] = TextColumn("", self.grid.cells[:, column]).rough_numbers()
        return self._read[column]

    def _sums_up(self, row: int, part: slice | Integers, labelled: bool) -> bool:
        """Whether the row holds one statistic of the rows in `part`, as far as it shows decimals.

        Without a label it must agree in every column, and by more than chance could.
        """
        columns = np.flatnonzero(self.numeric & self.grid.filled[row])
        columns = [c for c in columns if numeral(cell_text(self.grid.cells[row, c]))]
        agreeing = np.zeros((len(_STATISTICS), 2), int)
        for checked, column in enumerate(columns[:_CHECKED_COLUMNS], 1):
            numbers = self._numbers(column)
            shown, above = numbers[row], numbers[part]
            above = above[np.isfinite(above)]
            if len(above) >= (2 if labelled else 5) and np.abs(above).max() < 1e100:
                decimals = len(f"{shown:.10g}".partition(".")[2])
                error = 0.51 * 10.0**-decimals if labelled or decimals > 1 else 0
                for at, statistic in enumerate(_STATISTICS):
                    if abs(statistic(above) - shown) <= error + 1e-9 * abs(shown):
                        outside = not above.min() <= shown <= above.max()
                        agreeing[at] += 1, outside or (decimals > 1 and (at == 1 or decimals > 3))
            if not labelled and agreeing[:, 0].max() < checked:
                return False
        n_checked = min(len(columns), _CHECKED_COLUMNS)
        if labelled:
            return bool(((2 * agreeing[:, 0] > n_checked) | (agreeing[:, 1] > 0)).any())
        needed = 1 if self.apart[row] or not self.grid.filled[row, 0] and n_checked > 1 else 2
        return bool(((agreeing[:, 0] == n_checked) & (agreeing[:, 1] >= needed)).any())
