"""Decide which rows below a table's names are no cases.

A row is skipped only on proof: a formula over its columns, no number at all, or sums that match in
a row that does not look like its neighbours. A row that is out of kind but unproven is put to the
user. Every other row is a case.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from hullfire.core.arrays import Flags, Integers
from hullfire.core.names import folded
from hullfire.data.numerals import cell_text
from hullfire.data.table_signs import FEW_ROWS, Labels, contrast, striking_rows
from hullfire.data.table_sums import MOMENTS, NO_MATCH, STATISTICS, TOTALS, Match, match
from hullfire.data.text_column import TextColumn

_FORMULAS, _SUMMARY, _NOTE = "formulas over its columns", "a summary of other rows", "a note"
# A match is proof if a case would show it less often than this: where the row merely stands out,
# where one clear sign speaks against it, and where two do.
_CHANCES = (1e-6, 1e-4, 1e-2)
# Where this many rows that merely stand out sum up nothing, the rest will not either.
_MOST_FAILURES = 10


def judge_rows(
    columns: Sequence[TextColumn], after_gap: Flags, formulas: Flags
) -> tuple[dict[int, str], list[int]]:
    """The positions of the rows that are no cases, with the reasons, and of those in doubt."""
    looks = _Looks(columns, after_gap)
    skipped = dict.fromkeys(np.flatnonzero(formulas).tolist(), _FORMULAS)
    skipped |= {row: _NOTE for row in looks.notes() if not formulas[row]}
    remaining = looks.n_numbers > 0
    remaining[list(skipped)] = False
    # The means, deviations and N of a correlation matrix belong to it.
    if _is_matrix(columns) or not remaining.any():
        return skipped, []
    search = _SummarySearch(looks, remaining, formulas)
    skipped |= dict.fromkeys(np.flatnonzero(search.summaries & ~formulas).tolist(), _SUMMARY)
    return skipped, search.doubtful()


def _is_matrix(columns: Sequence[TextColumn]) -> bool:
    names = {folded(column.name) for column in columns}
    starts = ({folded(cell_text(cell)) for cell in c.cells[:6]} for c in columns if not c.is_plain)
    return "rowtype_" in names or any(len(names & start) > 1 for start in starts)


class _Looks:
    """What each row holds, and where it stands."""

    def __init__(self, columns: Sequence[TextColumn], after_gap: Flags) -> None:
        self._columns, n_rows = columns, len(after_gap)
        numeric = [column for column in columns if column.holds_numbers]
        self.numbers = [column.rough_numbers() for column in numeric]
        self.labels = Labels(columns)
        self.n_numbers = np.full(n_rows, len(numeric), np.int16)
        self.worded = np.zeros(n_rows, bool)
        """It has a word in a column of numbers."""
        for column, numbers in zip(numeric, self.numbers, strict=True):
            if column.n_numbers < n_rows:
                self.n_numbers -= np.isnan(numbers)
                self.worded |= column.are_words
        self.after_gap, self.apart = np.zeros((2, n_rows), bool)
        """It follows an empty row; it is in a small block that empty rows set apart."""
        # An empty row sets nothing apart in a file that is full of them.
        if 0 < after_gap.sum() <= max(n_rows // FEW_ROWS, 1):
            blocks = np.cumsum(after_gap)
            heights = np.bincount(blocks, self.n_numbers >= min(len(numeric), 2))
            self.after_gap = after_gap
            self.apart = ((heights <= FEW_ROWS) & (3 * heights <= heights.max()))[blocks]

    def notes(self) -> Iterator[int]:
        bare = self.n_numbers == 0
        if len(self.numbers) > 2:
            # Such as "Response rate, 0.62" below the table.
            bare |= (self.n_numbers == 1) & self.apart & (self.worded | self.labels.odd)
        placed = self.worded | self.apart | self.after_gap | self.labels.odd
        placed[-FEW_ROWS:] = True
        return filter(self._is_note, np.flatnonzero(placed & bare).tolist())

    def _is_note(self, row: int) -> bool:
        """Whether it holds a cell or two of text, which no case would hold alone."""
        filled = [column for column in self._columns if column.is_filled(row)]
        if not 0 < len(filled) <= min(2, len(self._columns) - 1) or self.labels.ordinary[row]:
            return False
        first, is_leftmost = filled[0], filled[0] is self._columns[0]
        if first.holds_numbers:
            return bool(first.are_words[row] and (is_leftmost or self.apart[row]))
        if not is_leftmost or first.counts[first.codes[row]] > 1:
            return False
        if self.apart[row] or self.after_gap[row]:
            return True
        return len(filled) == 1 and self.labels.is_no_name(row, np.flatnonzero(self.n_numbers))


class _SummarySearch:
    """Moves each of the `remaining` rows that sums up others to `summaries`."""

    def __init__(self, looks: _Looks, remaining: Flags, formulas: Flags) -> None:
        self._looks, self._remaining, self.summaries = looks, remaining, formulas.copy()
        labels, n_rows = looks.labels, len(remaining)
        self._marked = labels.total | labels.short | labels.odd | looks.apart
        """A clear sign speaks against the row."""
        stands_out = labels.rare | looks.worded | striking_rows(looks.numbers, n_rows)
        self._plain = remaining & (labels.ordinary | ~(self._marked | stands_out))
        """Nothing does."""
        self._failures: dict[int, Match] = {}
        """The best match of each row that was tried in vain."""
        # A total of totals may match only once the others are out of the way.
        while self._prove_more():
            self._failures.clear()
        # A few rows below the last summary are set apart by it.
        self._apart = looks.apart.copy()
        below = int(np.flatnonzero(self.summaries).max(initial=0)) + 1
        if below > 1 and n_rows - below < min(4, n_rows / FEW_ROWS):
            self._apart[below:] = True

    def _prove_more(self) -> bool:
        looks, n_before = self._looks, self.summaries.sum()
        total, short = looks.labels.total, looks.labels.short
        for row in np.flatnonzero(self._remaining & ~self._plain).tolist():
            follows = row > 0 and self.summaries[row - 1]
            is_near_end = min(row, len(total) - 1 - row) < FEW_ROWS
            pressing = total[row] or looks.apart[row] or follows or is_near_end
            if len(self._failures) > _MOST_FAILURES and not pressing:
                continue
            in_company = self.summaries[slice(*self._zone(row))].any()
            statistics = MOMENTS if self._marked[row] or in_company else TOTALS
            if follows or total[row] or short[row]:
                statistics = STATISTICS
            found = NO_MATCH
            for block in self._blocks(row):
                if len(block) >= (2 if total[row] else 3) and found > Match(False, _CHANCES[0]):
                    found = min(found, match(looks.numbers, row, block, statistics))
            if not found.partial:
                unlike = contrast(looks.numbers, row, self._plain).unlike
                # Inside an unbroken table, so many rows are tried that an odd label says little.
                marked = self._marked[row] and (pressing or self.summaries.any())
                n_signs = sum(map(bool, (marked, total[row], in_company, unlike)))
                if found.chance < _CHANCES[min(n_signs, 2)] or (follows and self._marked[row]):
                    self._remaining[row], self.summaries[row] = False, True
                    continue
            self._failures[row] = found
        return bool(self.summaries.sum() > n_before)

    def _zone(self, row: int) -> tuple[int, int]:
        """The start and the end of the run of rows around it that are not plainly cases."""
        before, after = self._plain[:row][::-1], self._plain[row + 1 :]
        start = row - int(before.argmax()) if before.any() else 0
        return start, row + 1 + int(after.argmax()) if after.any() else len(self._plain)

    def _blocks(self, row: int) -> Iterator[Integers]:
        """What it might sum up: the rows since a break, those up to the next one, or all."""
        (start, end), plain = self._zone(row), self._plain
        breaks = np.flatnonzero((plain & (np.roll(~plain, 1) | self._looks.after_gap))[:start])
        proven = np.flatnonzero(self.summaries[:start])[-1:] + 1
        spans = [(first, start) for first in (*breaks[:-4:-1], *proven, 0)]
        spans += [(first, row) for first in (*proven, 0)]
        next_break = end + int(np.append(~plain[end:], True).argmax())
        spans += [(end, next_break), (end, len(plain)), (row + 1, len(plain))]
        for first, last in dict.fromkeys(spans):
            yield np.flatnonzero(self._remaining[first:last]) + first
        yield np.flatnonzero(plain)

    def doubtful(self) -> list[int]:
        """The remaining rows that are out of kind."""
        labels, first = self._looks.labels, self._looks.numbers[0]
        rows = np.flatnonzero(self._remaining)
        ends = {*rows[:1].tolist(), *rows[-1:].tolist()}
        # A row of the highest possible scores may stand at either end, and show no other sign.
        highest = np.fmax.reduce(first, where=self._remaining, initial=-np.inf)
        suspects = {row for row in ends if first[row] == highest}
        suspects |= {*self._failures, *np.flatnonzero(self._apart & self._remaining).tolist()}
        doubtful = {row for row in suspects if not labels.ordinary[row] and self._is_doubtful(row)}
        # One Max may give the highest answers, but not everyone who is named like a statistic.
        named = set(np.flatnonzero((labels.total | labels.short) & self._remaining).tolist())
        agree = all(
            self._looks.n_numbers[row] > 2 and not self._failures.get(row, NO_MATCH).partial
            for row in named
        )
        if agree and named & ends and len(named) > 1 and self._plain.sum() > FEW_ROWS:
            doubtful |= named
        return sorted(doubtful)

    def _is_doubtful(self, row: int) -> bool:
        """One sign is enough where the table is broken at this row; elsewhere it takes two."""
        looks, labels, remaining = self._looks, self._looks.labels, self._remaining
        found, (start, end) = self._failures.get(row, NO_MATCH), self._zone(row)
        # In a table without summaries, rows that merely stand out are the tail of the cases.
        others = self._plain.copy() if self.summaries.any() else remaining & ~self._marked
        others[row] = False
        numbers, enough = contrast(looks.numbers, row, others), others.sum() > FEW_ROWS
        total, named = labels.total[row], labels.total[row] or labels.short[row] or labels.odd[row]
        if self._apart[row] or (not self._plain[row] and self.summaries[start:row].any()):
            strange = numbers.beyond or (self._apart[row] and labels.is_lone_word(row))
            alone = end - start <= 2
            return bool(named or (strange and alone) or looks.worded[row] or numbers.unlike)
        # A total at the very end may hold a ratio among its sums.
        is_end = not (remaining[:row].any() and remaining[row + 1 :].any())
        if is_end and found.chance < _CHANCES[1] and (numbers.outside or numbers.finer):
            return True
        summarised = self.summaries.any() and (named or labels.rare[row])
        if summarised and (total or not found.partial or numbers.unlike):
            return True
        if remaining[:start].any() and remaining[end:].any():
            return bool(enough and total and numbers.unlike)
        if labels.outspoken[row]:
            return True
        # An odd label counts only if no case further in has one.
        further_in = (labels.odd & remaining)[FEW_ROWS // 2 : -FEW_ROWS // 2].any()
        odd = labels.odd[row] and not further_in and looks.n_numbers[row] > 1
        return bool(enough) and bool(
            ((total or odd) and numbers.unlike)
            or (total and numbers.central)
            or ((labels.short[row] or numbers.rounder) and numbers.topmost)
        )
