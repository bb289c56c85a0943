"""Find the rows that head a table, and name its columns."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

import numpy as np

from hullfire.arrays import Flags, Integers
from hullfire.data.grid import BLANK, VALUE, WORD, Grid, row_list
from hullfire.data.numerals import cell_text, numeral
from hullfire.errors import HullfireError
from hullfire.wording import listed, mention

_TOP_ROWS = 120
_COMMENT = re.compile(r"#+ ?\w.*|.*:", re.DOTALL)
_QUALTRICS_IDS = re.compile(r"""\{\s*["']ImportId""")
# SurveyMonkey puts these below a question that has no items.
_PLACEHOLDERS = ("Response", "Open-Ended Response")


@dataclass(frozen=True)
class Header:
    """Positions of rows in the grid."""

    names: int | None
    groups: int | None = None
    """A row above the names whose cells span several columns."""
    extra: tuple[int, ...] = ()
    """Rows below the names: question texts, units, a survey platform's codes."""
    first_case: int = 0


def value_columns(grid: Grid) -> Flags:
    """The columns that hold mostly numbers or dates, from their first such cell down."""
    n_rows = len(grid.rows)
    spread = np.linspace(0, n_rows - 1, min(n_rows, _TOP_ROWS)).astype(np.intp)
    kinds = grid.kinds(np.union1d(np.arange(min(n_rows, 20)), spread))
    values = kinds == VALUE
    later_words = (kinds == WORD) & np.logical_or.accumulate(values)
    # Titles and header rows cannot explain more words than this.
    worded = (kinds == WORD).sum(axis=0) > values.sum(axis=0) + 10
    flags: Flags = (values.sum(axis=0) > later_words.sum(axis=0)) & ~worded
    return flags


def find_header(grid: Grid, numeric: Flags, given: int | None) -> Header:
    """`numeric` flags the value columns; `given` is the user's row number, 0 for no header."""
    if given == 0:
        return Header(None)
    if given is not None:
        found = np.flatnonzero(grid.rows == given)
        if not len(found):
            raise HullfireError(
                f"{mention('header_row', given)} names an empty row: the cells lie in "
                f"{grid.address(0, -1)}. Give the row that holds the variable names.",
                "header_row",
            )
        return _with_extra_rows(grid, numeric, int(found[0]))

    kinds = grid.kinds(np.arange(min(len(grid.rows), _TOP_ROWS)))
    sizes = (kinds != BLANK).sum(axis=1)
    values, words = ((kinds[:, numeric] == kind).sum(axis=1) for kind in (VALUE, WORD))
    width = int(np.sort(sizes)[len(sizes) * 3 // 4])
    # Two cells are not enough: "Respondents, 120" may stand above the table.
    cases = (values > 0) & (words == 0) & (sizes >= min(width, 3)) & (2 * sizes >= width)
    if not cases.any():
        return _with_extra_rows(grid, numeric, int(np.argmax(sizes >= max(width - 1, 2))))
    first_case = int(cases.argmax())
    above = [row for row in range(first_case) if words[row] > values[row]]
    wide = [row for row in above if 2 * sizes[row] > min(width, 2 * numeric.sum())]
    if wide or any(sizes[row] > 1 and 2 * sizes[row] >= width for row in above):
        return _with_extra_rows(grid, numeric, _best_names(grid, kinds, above))

    first = int(np.argmax(cases | ((values > 0) & (sizes >= width))))
    if _numbered_names(grid, first, bool(words[first]) or kinds[first, 0] == BLANK):
        return _with_extra_rows(grid, numeric, first)
    if words[first]:
        raise HullfireError(
            f"Row {grid.rows[first]} mixes text and numbers, so it could hold names or a case. Use "
            f"{mention('header_row', int(grid.rows[first]))} if it holds the variable names; else "
            "correct its text.",
            "header_row",
        )
    return Header(None, first_case=int(np.argmax((values > 0) & (words == 0))))


def _best_names(grid: Grid, kinds: Integers, candidates: list[int]) -> int:
    """The first row that no later one improves on."""
    filled = kinds != BLANK

    def improves(later: int, row: int) -> bool:
        if (filled[later] & ~filled[row])[1:].any():
            return True
        apart = grid.rows[later] - grid.rows[row] > later - row
        comment = _COMMENT.fullmatch(cell_text(grid.leading[row])) or kinds[row].min() == BLANK
        titled = filled[row].sum() == 1 or (filled[row].sum() <= 2 and (apart or comment))
        return bool(titled and filled[later].sum() >= filled[row].sum())

    return next(
        row
        for position, row in enumerate(candidates)
        if not any(improves(later, row) for later in candidates[position + 1 :])
    )


def _numbered_names(grid: Grid, row: int, hinted: bool) -> bool:
    """Whether the row's numbers count up as years, items or replicates do."""
    found = [n.value() for n in map(numeral, map(cell_text, grid.cells[row])) if n]
    steps = np.diff(found)
    if len(found) < 2 or any(number % 1 for number in found) or (steps <= 0).any():
        return False
    if hinted and (steps == 1).all():
        return True
    years = found[0] >= 1900 and found[-1] <= 2100
    # A first case may answer 1, 2, 3 by chance, but not below a name and not this often.
    return years or bool((steps == 1).all() and found[0] <= 1 and len(found) >= 8)


def _with_extra_rows(grid: Grid, numeric: Flags, names: int) -> Header:
    below = np.arange(names + 1, min(names + 5, len(grid.rows)))
    kinds = grid.kinds(below)
    n_extra = 0
    for row, kind in zip(below, kinds, strict=True):
        dashes = all(cell_text(cell).strip("-–—=:") == "" for cell in grid.cells[row])
        worded = (kind[numeric] == WORD).any() and not (kind == VALUE).any()
        if _QUALTRICS_IDS.match(cell_text(grid.leading[row])):
            n_extra = row - names
        elif (dashes or worded) and n_extra == row - names - 1 and row < len(grid.rows) - 1:
            n_extra += 1
    spanning = names > 0 and grid.rows[names - 1] == grid.rows[names] - 1
    spanning = spanning and grid.filled[names - 1, 1:].any()
    extra = tuple(below[:n_extra].tolist())
    return Header(names, names - 1 if spanning else None, extra, names + 1 + int(n_extra))


def column_names(grid: Grid, header: Header) -> tuple[list[str], list[str], list[str]]:
    """A unique name and a label for each column, and notes on them."""
    defaults = [f"column{position + 1}" for position in grid.columns]
    blank = [""] * len(defaults)
    if header.names is None:
        note = (
            f"There is no header row, so the columns are called {listed(defaults, most=4)}. If row "
            f"{grid.rows[header.first_case]} does hold the names, say so with "
            f"{mention('header_row')}."
        )
        return defaults, blank, [note]

    def texts(row: int) -> list[str]:
        return [unicodedata.normalize("NFC", cell_text(cell)) for cell in grid.cells[row]]

    names, labels, notes = texts(header.names), blank, []
    if header.groups is not None:
        names = _with_groups(names, texts(header.groups))
    if header.extra:
        labels = [
            "" if not text.strip("-–—=:") or _QUALTRICS_IDS.match(text) else text
            for text in texts(header.extra[0])
        ]
        rows = row_list(grid.rows[list(header.extra)])
        use = ", and took the variable labels from there" if any(labels) else ""
        notes.append(f"Read {rows} as part of the header, not as cases{use}.")
    # R and pandas write their row names below an empty corner.
    corner = grid.cells[header.first_case :, 0]
    if not names[0] and "row" not in names and _are_row_names(corner.tolist()):
        names[0] = "row"
    unique = unique_names([name or default for name, default in zip(names, defaults, strict=True)])
    renamed = [
        f"{new} (a second {old!r})" if old else f"{new} (no header)"
        for old, new in zip(names, unique, strict=True)
        if old != new
    ]
    if renamed:
        notes.append(f"Gave names to {listed(renamed, most=6)}.")
    return unique, labels, notes


def _are_row_names(cells: list[object]) -> bool:
    whole = all(
        number.value() % 1 == 0 for number in map(numeral, map(cell_text, cells[:50])) if number
    )
    return whole and len(set(cells)) == len(cells)


def _with_groups(names: list[str], groups: list[str]) -> list[str]:
    """Complete the names that are blank or repeated from the row above."""
    times = Counter(names)
    completed, group = [], ""
    for name, above in zip(names, groups, strict=True):
        group = above or group
        if not name or name in _PLACEHOLDERS:
            completed.append(above or name)
        else:
            completed.append(f"{group} {name}".strip() if times[name] > 1 else name)
    return completed


def unique_names(names: list[str]) -> list[str]:
    """A repeated name gets _2, _3 and so on."""
    taken = set(names)
    times: Counter[str] = Counter()
    unique = []
    for name in names:
        times[name] += 1
        new = name
        while times[name] > 1 and new in taken:
            new = f"{name}_{times[name]}"
            times[name] += new in taken
        taken.add(new)
        unique.append(new)
    return unique
