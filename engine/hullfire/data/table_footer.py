"""Find the rows of a table that are not cases: totals, means and notes."""

import enum
import re
from collections.abc import Collection
from typing import NoReturn

import numpy as np

from hullfire.arrays import Flags
from hullfire.data.grid import BLANK, UNCALCULATED, VALUE, WORD, Grid, cell_kind
from hullfire.data.numerals import cell_text
from hullfire.data.table_sums import Hint, Sums
from hullfire.errors import HullfireError
from hullfire.names import folded
from hullfire.wording import mention

_LAST_ROWS = 300
_MOST_UNKNOWN_STATISTICS = 8
_MOST_SUBTOTALS = 200
_TOTAL = (
    r"subtotal|sub-total|totals?|sums?|means?|averages?|avg|summe|gesamt|insgesamt|mittelwert|durchschnitt"
    r"|totaal|som|gemiddelde|totale|somme|moyenne|suma|promedio|média|итого|合計|合计|平均"
)
# These may equally be a name, a state or an answer: Max, SD, N.
_STATISTIC = (
    r"m|n|sd|s\.d|se|sem|std|st(d|andard)?\.? ?(dev(iation)?|error)|var(iance)?|median|media|mode"
    r"|min(imum)?|max(imum)?|range|count|valid n|all|overall|skew(ness)?|kurtosis"
)
_QUALIFIED = r"(?:(?:grand|overall|column|group|sample) )?(?:{})[.:]?(?: ?\(.*\))?:?"
_TOTAL_LABEL = re.compile(_QUALIFIED.format(_TOTAL) + r"|.+ (sub)?total|(sub)?total .+")
_ANY_TOTAL = re.compile(_TOTAL)
_STATISTIC_LABEL = re.compile(_QUALIFIED.format(_STATISTIC) + r"|(mean|average|sum) .+")
_NOTE = re.compile(
    r"(notes?|sources?|end)\b.*|[*#†©`(].*|.*:.*|\S+( \S+){3,}|.*\d+ (rows|records).*"
)


class _Row(enum.Enum):
    CASE = enum.auto()
    EITHER = enum.auto()
    """Part of a footer if one begins above it."""
    DOUBTFUL = enum.auto()
    """Likewise, and else an error."""
    NOTE = enum.auto()
    """No case, unless cases follow it."""
    SUMMARY = enum.auto()


def rows_beside_cases(body: Grid, numeric: Flags, names: Collection[str]) -> Flags:
    """Flag the rows below the header that are summaries or notes."""
    keys = set(map(folded, names))
    if not len(body.rows) or not numeric.any():
        return np.zeros(len(body.rows), bool)
    return _Body(body, numeric, keys).other_rows()


class _Body:
    def __init__(self, grid: Grid, numeric: Flags, names: set[str]) -> None:
        self.grid, self.numeric, self.names = grid, numeric, names
        self.sums = Sums(grid, numeric)
        gaps = np.append(False, np.diff(grid.rows) > 1)
        # An empty row sets nothing apart in a file that is full of them.
        self.apart = gaps & (gaps.sum() <= max(3 - 2 * (len(gaps) < 12), len(gaps) // 8))
        self.label_in_numbers = numeric[grid.filled.argmax(axis=1)]
        # The means, deviations and N of a correlation matrix belong to it.
        named_rows = [cell for cell in grid.leading[:6] if folded(cell_text(cell)) in names]
        self.is_matrix = "rowtype_" in names or len(set(named_rows)) > 1

    def other_rows(self) -> Flags:
        """A footer starts with a row that cannot be a case, and holds no row that must be."""
        n_rows = len(self.grid.rows)
        end, doubted, n_unknown = n_rows, None, 0
        # Rows that look like cases may be statistics that are not checked, below one that is.
        cases: list[int] = []
        for row in range(n_rows - 1, max(n_rows - _LAST_ROWS, 0), -1):
            verdict = self._judge(row)
            if verdict is _Row.CASE:
                cases.append(row)
                n_unknown += 1
                if n_unknown > _MOST_UNKNOWN_STATISTICS:
                    break
            elif verdict is _Row.SUMMARY or (verdict is _Row.NOTE and not cases):
                if cases and not self.apart[row] and not all(map(self._is_displaced, cases)):
                    self._doubt(cases[-1], f"follows the summary in row {self.grid.rows[row]}")
                end, doubted, cases = row, None, []
            elif verdict is _Row.DOUBTFUL and not cases:
                doubted = row
        other = np.arange(n_rows) >= end
        other[self._subtotals(end)] = True
        if doubted is not None and not other[doubted]:
            self._doubt(doubted, "is labelled unlike the cases, but does not sum them up")
        return other

    def _doubt(self, row: int, reason: str) -> NoReturn:
        raise HullfireError(
            f"Row {self.grid.rows[row]} ({cell_text(self.grid.leading[row])!r}) {reason}, so it "
            "could be a summary or a case. Say which rows to read, header included, with "
            f"{mention('range')}.",
            "range",
        )

    def _is_displaced(self, row: int) -> bool:
        """Whether it starts with a word in a column of numbers."""
        return bool(self.label_in_numbers[row]) and cell_kind(self.grid.leading[row]) == WORD

    def _label(self, row: int) -> str:
        cell = self.grid.leading[row]
        return folded(cell[:200]) if isinstance(cell, str) else ""

    def _judge(self, row: int) -> _Row:
        grid = self.grid
        kinds = grid.kinds(np.array([row]))[0]
        stored = np.array([cell is not UNCALCULATED for cell in grid.cells[row]])
        n_values = ((kinds == VALUE) & self.numeric & stored).sum()
        n_filled = (kinds != BLANK).sum()
        label = self._label(row) if kinds[grid.filled[row].argmax()] == WORD else ""
        displaced, apart = bool(self.label_in_numbers[row]), bool(self.apart[row])
        if self.is_matrix:
            return _Row.NOTE if n_filled == 1 and label not in self.names else _Row.CASE
        if _TOTAL_LABEL.fullmatch(label) or _STATISTIC_LABEL.fullmatch(label):
            above = grid.cells[:row, grid.filled[row].argmax()]
            if not displaced and (above == grid.leading[row]).any():
                summary = self.sums.hold(row, slice(row), None) or row in self._subtotals(row + 1)
                return _Row.SUMMARY if summary else _Row.CASE
            hint: Hint = "total" if _TOTAL_LABEL.fullmatch(label) else "name"
            certain = displaced or apart or not n_values or self._sums_up_cases(row, hint)
            if hint == "total":
                return _Row.SUMMARY if certain else _Row.DOUBTFUL
            return _Row.NOTE if certain else _Row.EITHER
        if label and not n_values:
            short = n_filled <= 2 and n_filled < len(kinds)
            noted = displaced or _NOTE.fullmatch(label)
            return _Row.NOTE if apart or (short and noted) else _Row.EITHER
        if label and n_filled == 2 and (displaced or len(kinds) > 3):
            return _Row.NOTE if apart else _Row.EITHER
        unnamed = not grid.filled[row, 0] and grid.filled[: row // 2, 0].all()
        if self._sums_up_cases(
            row, "layout" if apart or unnamed or (label and displaced) else None
        ):
            return _Row.SUMMARY
        if apart and n_filled == 1 and len(kinds) > 2:
            return _Row.NOTE
        if label and displaced and apart:
            return _Row.SUMMARY
        if label and displaced and self.sums.numbers_cases(int(grid.filled[row].argmax()), row):
            return _Row.DOUBTFUL
        return _Row.CASE

    def _sums_up_cases(self, row: int, hint: Hint) -> bool:
        """The cases may end a few rows higher, above other statistics."""
        ends = range(row, max(row - (6 if hint else 3), row // 2), -1)
        return any(self.sums.hold(row, slice(end), hint) for end in ends)

    def _subtotals(self, end: int) -> list[int]:
        """Rows inside the table that are labelled as totals and do sum up other rows."""
        if self.is_matrix:
            return []
        leading = self.grid.leading[:end].tolist()
        texts = "\n".join({cell for cell in leading if type(cell) is str and len(cell) < 60})
        if not _ANY_TOTAL.search(texts.lower()):
            return []
        labels = {
            text for text in texts.split("\n") if _TOTAL_LABEL.fullmatch(text.strip().lower())
        }
        if not labels:
            return []
        labelled = np.fromiter(map(labels.__contains__, leading), bool, end)
        rows = np.flatnonzero(labelled).tolist()
        if len(rows) > _MOST_SUBTOTALS:
            return []
        others = np.flatnonzero(~labelled)
        # "Average" is also an answer, so here the numbers alone must be convincing.
        return [
            row
            for previous, row in zip([-1, *rows], rows, strict=False)
            if any(self.sums.hold(row, part, None) for part in (slice(previous + 1, row), others))
        ]
