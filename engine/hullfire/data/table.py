"""Find the table in a grid of cells. Text files and workbooks share this."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NoReturn

import numpy as np

from hullfire.core.arrays import Flags, Integers
from hullfire.core.errors import HullfireError
from hullfire.core.options.reading import ReadOptions
from hullfire.core.wording import counted, listed, mention
from hullfire.data.ambiguity import AmbiguousDataError, Cure
from hullfire.data.dataset import SkippedRow
from hullfire.data.grid import Grid, row_list, row_spans
from hullfire.data.numerals import cell_text, quoted
from hullfire.data.table_header import Header, find_header
from hullfire.data.table_rows import judge_rows
from hullfire.data.text_column import TextColumn

_REPEATED, _ASKED = "the header is repeated", "as asked"


@dataclass(frozen=True)
class FoundTable:
    header: Header
    columns: Sequence[TextColumn]
    rows: Integers
    """The number that the user sees beside each case."""
    skipped: tuple[SkippedRow, ...]
    notes: list[str]


def find_table(grid: Grid, options: ReadOptions, place: str) -> FoundTable:
    """`place` names the file or sheet. A given range is read to its end, totals or not."""
    grid = (grid.within(options.range) if options.range else grid).trimmed()
    asked = np.zeros(len(grid.rows), bool)
    for first, last in options.spans_to_skip():
        if first > grid.rows.max(initial=0) and not options.range:
            raise HullfireError(
                f"{mention('skip_rows')} names row {first}, but {place} ends before it.",
                "skip_rows",
            )
        asked |= (first <= grid.rows) & (grid.rows <= last)
    skipped = [
        SkippedRow(int(grid.rows[at]), _ASKED, quoted(grid.leading[at]))
        for at in np.flatnonzero(asked)
    ]
    rest = grid.take(~asked).trimmed() if skipped else grid
    if not rest.cells.size and options.range:
        text = f"{place} is empty in {options.range}. Check {mention('range')}."
        raise HullfireError(text, "range")
    if not rest.cells.size:
        raise HullfireError(f"{place} is empty. Check that the data were saved in it.")
    header, body = find_header(rest, options)
    columns = [
        TextColumn(name, np.ascontiguousarray(cells))
        for name, cells in zip(header.names, body.cells.T, strict=True)
    ]
    skipped = [row for row in skipped if row.number > (header.row or 0)]
    return with_cases(header, columns, body.rows, options, place, skipped, grid.formula_rows)


# Any number may stand in a cell, and a statistic that overflows simply matches nothing.
@np.errstate(all="ignore")
def with_cases(
    header: Header,
    columns: Sequence[TextColumn],
    rows: Integers,
    options: ReadOptions,
    place: str,
    asked: Sequence[SkippedRow] = (),
    formula_rows: Collection[int] = (),
) -> FoundTable:
    """The table, given all the cells below its header. `asked` are the rows that were taken out."""
    taken_out = np.array([row.number for row in asked], np.intp)
    after_gap = np.diff(rows - taken_out.searchsorted(rows), prepend=rows[:1]) > 1
    after_gap[:1] = False
    reasons = dict.fromkeys(_repeated_headers(header, columns), _REPEATED)
    if len(rows) and not options.range:
        judged = np.delete(np.arange(len(rows)), list(reasons))
        own = [column.take(judged) for column in columns] if reasons else columns
        formulas = np.isin(rows[judged], list(formula_rows))
        _require_one_table(header, own, rows[judged], after_gap[judged], place)
        proven, doubtful = judge_rows(own, after_gap[judged], formulas)
        reasons |= {int(judged[at]): reason for at, reason in proven.items()}
        if doubtful:
            label = _label(own, doubtful[0])
            known = np.union1d(taken_out, rows[list(reasons)])
            _ask(header, rows[judged[doubtful]], label, taken_out, known, int(rows[-1]))
    found = [SkippedRow(int(rows[at]), why, _label(columns, at)) for at, why in reasons.items()]
    skipped = tuple(sorted([*asked, *found], key=lambda row: row.number))
    notes = [*header.notes, *_notes_on(skipped)]
    if after_gap.any():
        present = np.union1d(rows, taken_out)
        empty = np.setdiff1d(np.arange(rows[0], rows[-1]), present, assume_unique=True)
        notes.append(f"Skipped {counted(len(empty), 'empty row')} ({row_list(empty)}).")
    if reasons:
        cases = np.delete(np.arange(len(rows)), list(reasons))
        columns, rows = [column.take(cases) for column in columns], rows[cases]
    if not len(rows):
        raise HullfireError(
            f"{place} has no rows of data below the names {listed(header.names, most=4)}. Check "
            "that the data were saved in it."
        )
    _require_split_cells(columns, place)
    return FoundTable(header, columns, rows, skipped, notes)


def _label(columns: Sequence[TextColumn], row: int) -> str:
    return next((quoted(column.cells[row]) for column in columns if column.is_filled(row)), "")


def _notes_on(skipped: Sequence[SkippedRow]) -> list[str]:
    notes = []
    for reason in dict.fromkeys(row.reason for row in skipped):
        own = [row for row in skipped if row.reason == reason]
        why = f", where {reason}" if reason == _REPEATED else f" ({own[0].text}): {reason}"
        notes.append(f"Skipped {row_list(row.number for row in own)}{why}.")
    return notes


def _ask(
    header: Header, doubtful: Integers, label: str, asked: Integers, known: Integers, last: int
) -> NoReturn:
    """`known` are the rows that were `asked` for or proven to be no cases."""
    to_skip, others = row_spans(np.union1d(asked, doubtful)), row_spans(known)
    cells = header.address(last)
    keep = mention("range", cells)
    if others:
        keep += f" and {mention('skip_rows', others)}"
    text = f"Row {doubtful[0]} ({label}) is unlike the cases, but is no sum or mean of them. "
    if len(doubtful) > 1:
        text += f"The same goes for {row_list(doubtful[1:])}. "
    raise AmbiguousDataError(
        f"{text}To leave out {row_list(doubtful)}, use {mention('skip_rows', to_skip)}. To read "
        f"{'them as cases' if len(doubtful) > 1 else 'it as a case'}, use {keep}.",
        "skip_rows",
        [
            Cure(f"Skip {row_list(doubtful)}", {"skip_rows": [to_skip]}),
            Cure("Read as cases", {"range": cells, "skip_rows": [others] if others else []}),
        ],
    )


def _repeated_headers(header: Header, columns: Sequence[TextColumn]) -> list[int]:
    """Joining files leaves their headers between the cases. The corner may be empty."""
    repeated: list[int] = []
    for cells in header.cells:
        worded = [at for at, cell in enumerate(cells) if TextColumn.is_word(cell)]
        sought = [at for at in worded if at > 0] or worded
        if not sought or any(columns[at].is_plain for at in sought):
            continue
        for row in np.flatnonzero(columns[sought[-1]].cells == cells[sought[-1]]).tolist():
            own = [column.cells[row] for column in columns]
            if list(map(cell_text, own[1:])) == list(map(cell_text, cells[1:])):
                repeated.append(row)
    return repeated


def _require_one_table(
    header: Header, columns: Sequence[TextColumn], rows: Integers, after_gap: Flags, place: str
) -> None:
    numeric = [column for column in columns if column.holds_numbers]
    if not after_gap.any() or sum(column.n_words > 0 for column in numeric) < 2:
        return
    numberless = np.all([np.isnan(column.rough_numbers()) for column in numeric], axis=0)
    heading = numberless & (np.sum([column.are_words for column in numeric], axis=0) > 1)
    # A title may come before the second header. Notes have no numbers below them.
    starts = after_gap & (heading | (numberless & np.append(heading[1:], False)))
    starts[np.flatnonzero(~numberless).max(initial=0) :] = False
    if starts.any():
        at = int(starts.argmax())
        first, second = header.address(rows[at - 1]), header.address(rows[-1], rows[at])
        raise AmbiguousDataError(
            f"{place} seems to hold a second table, from row {rows[at]}. Give the cells of one "
            f"table, header included, as in {mention('range', first)}.",
            "range",
            [Cure(f"Read {cells}", {"range": cells}) for cells in (first, second)],
        )


def _require_split_cells(columns: Sequence[TextColumn], place: str) -> None:
    joint = re.search(r"[,;\t]", columns[0].name) if len(columns) == 1 else None
    if joint and all(joint[0] in cell_text(cell) for cell in columns[0].cells[:20]):
        raise HullfireError(
            f"{place} has all its values in one column, joined by {joint[0]!r}. Analyse the text "
            "file that they came from, or split them with Excel's Text to Columns."
        )
