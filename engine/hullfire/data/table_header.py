"""Find the rows that head a table, and the columns that belong to it."""

import itertools
import re
from dataclasses import dataclass
from typing import NoReturn

import numpy as np

from hullfire.core.arrays import Array, Flags, Integers
from hullfire.core.errors import HullfireError
from hullfire.core.options.reading import ReadOptions
from hullfire.core.wording import listed, mention
from hullfire.data.ambiguity import AmbiguousDataError, Cure
from hullfire.data.grid import BLANK, VALUE, WORD, Grid, column_letters, row_list
from hullfire.data.numerals import cell_text, quoted
from hullfire.data.table_names import PLACEHOLDERS, QUALTRICS_IDS, RULE, HeaderRows, column_names
from hullfire.data.table_profile import sample_size, usual_width, value_columns, with_answers
from hullfire.data.table_signs import Labels, contrast, in_order
from hullfire.data.text_column import TextColumn

_COMMENT = re.compile(r"#+ ?\w.*|.*:", re.DOTALL)
_HEADS_CASES = re.compile(
    r"id|names?|naam|nom|(subject|participant|respondent|student|case|person)([ _]?id)?", re.I
)
# Statistics above the names, and Qualtrics's rows below them, are fewer than this.
_MOST_ROWS_OF_NUMBERS_ABOVE, _MOST_EXTRA_ROWS = 6, 4
# A case's numbers are in order once in 20,000 times if it has this many.
_ORDERED_BY_DESIGN = 8


@dataclass(frozen=True)
class Header:
    names: list[str]
    labels: list[str]
    row: int | None
    """The number of the row that holds the names."""
    top: int
    """The number of the table's first row."""
    columns: Integers
    """Each column's position in the file."""
    cells: Array
    """Its rows as they stand in the file."""
    notes: list[str]

    def address(self, last: int, first: int | None = None) -> str:
        """The range of the table's columns, down to the row numbered `last`."""
        left, right = (column_letters(self.columns[at]) for at in (0, -1))
        return f"{left}{first or self.top}:{right}{last}"


def find_header(grid: Grid, options: ReadOptions) -> tuple[Header, Grid]:
    """The header of a trimmed grid, and the cells below it."""
    grid = with_answers(grid)
    rows = _header_rows(grid, value_columns(grid), options.header_row)
    notes = []
    if rows.top:
        above = row_list(grid.rows[: rows.top])
        notes.append(f"Skipped {above} above the table ({quoted(grid.leading[0])}).")
    inside = np.asarray(grid.filled[rows.top :].any(axis=0))
    if not options.range and (aside := _side_columns(grid, rows, inside)).any():
        letters = listed(map(column_letters, grid.columns[aside]), most=6)
        notes.append(f"Skipped the cells beside the table, in column {letters}.")
        inside &= ~aside
    if not inside.all():
        grid = grid.take(columns=inside)
    names, labels, name_notes = column_names(grid, rows)
    row = None if rows.names is None else int(grid.rows[rows.names])
    cells = grid.cells[rows.top : rows.first_case]
    top = int(grid.rows[rows.top])
    body = grid.take(slice(rows.first_case, None))
    if not body.sizes.all():
        body = body.take(body.sizes > 0)
    return Header(names, labels, row, top, grid.columns, cells, notes + name_notes), body


def _side_columns(grid: Grid, rows: HeaderRows, used: Flags) -> Flags:
    """Sparse columns, such as a legend, which an empty column separates from the table."""
    aside = np.zeros(len(used), bool)
    positions = np.flatnonzero(used)
    blocks = np.split(positions, np.flatnonzero(np.diff(grid.columns[positions]) > 1) + 1)
    if rows.names is None or len(blocks) == 1:
        return aside
    body = grid.filled[rows.first_case :]
    for block in blocks:
        own = np.flatnonzero(body[:, block].any(axis=1))
        named = grid.filled[rows.names, block].any()
        aside[block] = 2 * len(own) < len(body) and (not named or (own < len(body) // 4).all())
    return np.zeros_like(aside) if aside[used].all() else aside


def _header_rows(grid: Grid, numeric: Flags, given: int | None) -> HeaderRows:
    """`numeric` flags the value columns; `given` is the user's row number, 0 for no header."""
    if given == 0:
        return HeaderRows(None)
    if given is not None:
        if given not in grid.rows:
            raise HullfireError(
                f"{mention('header_row', given)} names an empty row: the cells lie in rows "
                f"{grid.rows[0]} to {grid.rows[-1]}. Give the row that holds the variable names.",
                "header_row",
            )
        return _around_names(grid, numeric, int(grid.rows.searchsorted(given)), given=True)

    width = usual_width(grid)
    # However many titles there are, the search goes on to the first full rows.
    last = int(np.argmax(2 * grid.sizes > width)) + sample_size(grid)
    kinds = grid.kinds(np.arange(min(len(grid.rows), last, 10 * sample_size(grid))))
    sizes = (kinds != BLANK).sum(axis=1)
    values, words = ((kinds[:, numeric] == kind).sum(axis=1) for kind in (VALUE, WORD))
    # Two cells are not enough: "Respondents, 120" may stand above the table.
    cases = (values > 0) & (words == 0) & (sizes >= min(width, 3)) & (2 * sizes >= width)
    if not cases.any():
        return _around_names(grid, numeric, int(np.argmax(sizes >= max(width - 1, 2))))

    wide = (2 * sizes > min(width, 2 * numeric.sum())) | ((sizes > 1) & (2 * sizes >= width))
    heading = (words > values) | ((sizes > 1) & ~(kinds == VALUE).any(axis=1) & (words == 0))
    heading &= (kinds == WORD).any(axis=1)
    heading[cases.argmax() :] = False
    if (heading & wide).any():
        # A row without words in the value columns may be a case that lacks its numbers.
        if (heading & wide & (words > 0)).any():
            heading &= words > 0
        names = _best_names(grid, kinds, np.flatnonzero(heading).tolist())
        return _around_names(grid, numeric, names)
    # Means or column numbers may stand above the names.
    full = (values == 0) & (words >= max(numeric.sum() - 1, 2))
    later = np.flatnonzero(full & (np.cumsum(cases) <= _MOST_ROWS_OF_NUMBERS_ABOVE))
    if len(later) and cases[later[0] :].any():
        return _around_names(grid, numeric, int(later[0]))
    first = int(np.argmax(cases | ((values > 0) & (sizes >= width))))
    if _numbers_are_names(grid.take(slice(first, first + sample_size(grid))), numeric):
        return _around_names(grid, numeric, first)
    # A lone number above an empty row is a title.
    lone = (sizes == 1) & (np.diff(grid.rows, append=0)[: len(sizes)] > 1) & (width > 2)
    return HeaderRows(None, first_case=int(np.argmax((values > 0) & (words == 0) & ~lone)))


def _best_names(grid: Grid, kinds: Integers, candidates: list[int]) -> int:
    """The first row that no later one improves on."""
    filled = kinds != BLANK

    def improves(later: int, row: int) -> bool:
        if (filled[later] & ~filled[row])[1:].any():
            return True
        if filled[later].sum() < filled[row].sum():
            return False
        if grid.rows[later] - grid.rows[row] > later - row:
            return True
        comment = _COMMENT.fullmatch(cell_text(grid.leading[row])) or kinds[row].min() == BLANK
        titled = filled[row].sum() == 1 or (filled[row].sum() <= 2 and comment)
        # The names of groups are repeated above their columns.
        return bool(titled) or 3 * len(set(grid.cells[row])) <= 2 * len(set(grid.cells[later]))

    return next(
        row
        for position, row in enumerate(candidates)
        if not any(improves(later, row) for later in candidates[position + 1 :])
    )


@np.errstate(all="ignore")
def _numbers_are_names(grid: Grid, numeric: Flags) -> bool:
    """Whether the numbers in the first row name their columns, as years, items or doses do."""
    columns = [TextColumn("", cells) for cells in grid.cells.T]
    numeric_columns = list(itertools.compress(columns, numeric))
    numbers = [column.rough_numbers() for column in numeric_columns]
    first, *below = np.column_stack(numbers)
    names = first[np.isfinite(first)]
    years = len(names) > 1 and bool(np.isin(names, range(1900, 2101)).all())
    ordered = in_order(first) and not any(map(in_order, below[:1]))
    unlike = contrast(numbers, 0, np.arange(len(grid.rows)) > 0)
    worded = any(column.are_words[0] for column in numeric_columns)
    labelled = worded or Labels(columns).odd[0] or not grid.filled[0, 0]
    distinct = len(set(names)) == len(names)
    if distinct and years and (worded or unlike.outside):
        return True
    if ordered and len(names) >= 3 and (labelled or len(names) >= _ORDERED_BY_DESIGN):
        return True
    corner, *others = map(cell_text, grid.cells[:2, 0])
    if _HEADS_CASES.fullmatch(corner) and corner not in others:
        return True
    n_signs = sum(map(bool, (labelled, unlike.outside, unlike.rounder, columns[0].are_words[0])))
    if worded or (
        distinct and len(names) >= 3 and n_signs > 1 and (unlike.beyond or unlike.unlike)
    ):
        _ask_about_names(int(grid.rows[0]), worded=worded)
    return False


def _ask_about_names(row: int, *, worded: bool) -> NoReturn:
    doubt = "mixes text and numbers" if worded else "holds numbers unlike those below"
    raise AmbiguousDataError(
        f"Row {row} {doubt}, so it could hold names or a case. Use {mention('header_row', row)} if "
        f"it holds the variable names, and {mention('header_row', 0)} if it is a case.",
        "header_row",
        [
            Cure(f"Row {row} holds the names", {"header_row": row}),
            Cure(f"Row {row} is a case", {"header_row": 0}),
        ],
    )


def _continues_header(grid: Grid, numeric: Flags, names: int, row: int, kinds: Integers) -> bool:
    """Whether a row below the names holds question texts, units or the items of a question."""
    texts = [text for text in map(cell_text, grid.cells[row]) if text]
    if len(texts) > 1 and all(map(RULE.fullmatch, texts)):
        return True
    if set(texts) <= set(PLACEHOLDERS) or set(PLACEHOLDERS) & set(grid.cells[row, numeric]):
        return True
    words = set(grid.cells[row, numeric & (kinds == WORD)])
    if items := list(map(cell_text, grid.cells[row, kinds == VALUE])):
        spanned = kinds[0] == BLANK and not grid.filled[names, kinds == VALUE][1:].any()
        counts_up = len(items) > 1 and items == [str(at + 1) for at in range(len(items))]
        return counts_up and bool(spanned or len(words) > 1)
    if len(words) != 1:
        return bool(words)
    # One word beside a name is a case without scores, and one word alone is a heading.
    return bool(kinds[0] == BLANK or (numeric[0] and len(texts) > 1))


def _around_names(grid: Grid, numeric: Flags, names: int, *, given: bool = False) -> HeaderRows:
    below = np.arange(names + 1, min(names + 1 + _MOST_EXTRA_ROWS, len(grid.rows)))
    n_extra = 0
    for row, kinds in zip(below.tolist(), grid.kinds(below), strict=True):
        is_next = row == names + 1 + n_extra and row < len(grid.rows) - 1
        if QUALTRICS_IDS.match(cell_text(grid.leading[row])):
            n_extra = row - names
        elif is_next and _continues_header(grid, numeric, names, row, kinds):
            n_extra += 1
    # SurveyMonkey leaves the cells above a question's later items empty.
    if n_extra and not given and (grid.filled[names + 1] & ~grid.filled[names])[1:].any():
        return _around_names(grid, numeric, names + 1)
    extra = tuple(below[:n_extra].tolist())
    return HeaderRows(names, _row_of_groups(grid, names), extra, names + 1 + n_extra, given)


def _row_of_groups(grid: Grid, names: int) -> int | None:
    """The row right above the names, if it can complete those that are blank or repeated."""
    above, distinct = names - 1, set(map(cell_text, grid.cells[names])) - {"", *PLACEHOLDERS}
    if len(distinct) == len(grid.columns) or above < 0 or grid.rows[above] != grid.rows[names] - 1:
        return None
    all_values = (grid.kinds(np.array([above])) == VALUE).all()
    return above if grid.filled[above, 1:].any() and not all_values else None
