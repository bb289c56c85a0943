"""Name and label the columns of a table from its header."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

import numpy as np

from hullfire.core.wording import listed, mention
from hullfire.data.grid import Grid, row_list
from hullfire.data.numerals import cell_text, numeral

PLACEHOLDERS = ("Response", "Open-Ended Response")
"""SurveyMonkey puts these below a question that has no items."""
QUALTRICS_IDS = re.compile(r"""\{\s*["']ImportId""")
RULE = re.compile(r"[-–—=:_ ]+")

_CODE_NAME = re.compile(r"[^\W\d][\w.]*")


@dataclass(frozen=True)
class HeaderRows:
    """Positions of rows in the grid."""

    names: int | None
    groups: int | None = None
    """A row above the names that completes them, as cells that span several columns do."""
    extra: tuple[int, ...] = ()
    """Rows below the names: question texts, units, a survey platform's codes."""
    first_case: int = 0
    given: bool = False

    @property
    def top(self) -> int:
        return next(row for row in (self.groups, self.names, self.first_case) if row is not None)


def column_names(grid: Grid, header: HeaderRows) -> tuple[list[str], list[str], list[str]]:
    """A unique name and a label for each column, and notes on them."""
    defaults = [f"column{position + 1}" for position in grid.columns]
    labels = [""] * len(defaults)
    if header.names is None:
        note = (
            f"There is no header row, so the columns are called {listed(defaults, most=4)}. If row "
            f"{grid.rows[header.first_case]} does hold the names, say so with "
            f"{mention('header_row')}."
        )
        return defaults, labels, [note]

    def texts(row: int) -> list[str]:
        return [unicodedata.normalize("NFC", cell_text(cell)) for cell in grid.cells[row]]

    names, notes = texts(header.names), []
    if header.groups is not None:
        names = _with_groups(names, texts(header.groups))
        notes.append(f"Read row {grid.rows[header.groups]} as part of the header.")
    if header.extra:
        labels = [text if _is_label(text) else "" for text in texts(header.extra[0])]
        use = ", and took the variable labels from there" if any(labels) else ""
        if not header.given and _codes_below_questions(names, labels):
            names, labels = labels, names
            use = ", with the names below their labels"
        rows = row_list(grid.rows[list(header.extra)])
        notes.append(f"Read {rows} as part of the header, not as cases{use}.")
    # R and pandas write their row names below an empty corner.
    if not names[0] and "row" not in names and _are_row_names(grid, header.first_case):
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


def _is_label(text: str) -> bool:
    return not (RULE.fullmatch(text) or QUALTRICS_IDS.match(text) or text in PLACEHOLDERS)


def _codes_below_questions(upper: list[str], lower: list[str]) -> bool:
    """Units are short too, but they stand below short headers, and they repeat."""
    coded = len(set(lower)) == len(lower) and all(map(_CODE_NAME.fullmatch, lower))
    return coded and bool(np.median([len(text.split()) for text in upper]) > 3)


def _are_row_names(grid: Grid, first_case: int) -> bool:
    """Distinct names or whole numbers, as opposed to a variable that has lost its header."""
    cells = grid.cells[first_case:, 0].tolist()
    numbers = [number.value() for number in map(numeral, map(cell_text, cells[:50])) if number]
    return not any(number % 1 for number in numbers) and len(set(cells)) == len(cells)


def _with_groups(names: list[str], groups: list[str]) -> list[str]:
    """Complete the names that are blank or repeated from the row above."""
    times = Counter(names)
    completed, group = [], ""
    for name, above in zip(names, groups, strict=True):
        group = above or group
        if not name or name in PLACEHOLDERS:
            completed.append(above or name)
        else:
            completed.append(f"{group} {name}".strip() if times[name] > 1 else name)
    return completed


def unique_names(names: list[str]) -> list[str]:
    """A repeated name gets _2, _3 and so on."""
    taken = set(names)
    last_number: dict[str, int] = {}
    unique = []
    for name in names:
        new = name
        while name in last_number and new in taken:
            last_number[name] += 1
            new = f"{name}_{last_number[name]}"
        last_number.setdefault(name, 1)
        taken.add(new)
        unique.append(new)
    return unique
