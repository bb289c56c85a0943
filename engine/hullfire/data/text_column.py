"""Turn a column that holds text into numbers, and say what was converted."""

import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property
from typing import Any, NamedTuple, NoReturn

import numpy as np

from hullfire.core.arrays import Array, Flags, Floats, Integers
from hullfire.core.errors import HullfireError
from hullfire.core.wording import counted, listed, mention
from hullfire.data.ambiguity import AmbiguousDataError, Cure
from hullfire.data.grid import UNCALCULATED
from hullfire.data.numerals import COMMA, POINT, Numeral, cell_text, is_missing, numeral

_USUAL_GAPS = frozenset(("", " ", ".", "NA", "N/A", "NaN", "nan", "#N/A", "#NULL!", None))
_WITHOUT_DIGITS = str.maketrans("", "", "0123456789eE+- \n")
_SAMPLE = 50
_ROUND_THOUSANDS = re.compile(r"\d\.\d\d0")


class _Plain(NamedTuple):
    numbers: Floats
    mark: str
    gaps: Mapping[Any, int]


class TextColumn:
    """Cells that are each a str, a number or None. Each distinct cell is read once."""

    def __init__(self, name: str, cells: Array) -> None:
        self.name = name
        self.cells = cells

    @classmethod
    def parsed(cls, name: str, numbers: Floats, mark: str, gap: str) -> "TextColumn":
        """A column that was parsed already, in which NaN stands for the text `gap`."""
        n_gaps = int(np.count_nonzero(np.isnan(numbers))) if numbers.dtype.kind == "f" else 0
        # Whole numbers show no mark, although gaps make floats of them.
        if mark == COMMA and not any(map(_has_fractions, (numbers[:_SAMPLE], numbers))):
            mark = ""
        column = cls(name, numbers.astype(float, copy=False))
        vars(column)["_plain"] = _Plain(column.cells, mark, {gap: n_gaps} if n_gaps else {})
        return column

    def take(self, rows: Integers) -> "TextColumn":
        if self._plain and self.cells.dtype != object:
            gap = next(iter(self._plain.gaps), "")
            return self.parsed(self.name, self.cells[rows], self._plain.mark, gap)
        return TextColumn(self.name, self.cells[rows])

    @staticmethod
    def is_word(cell: object) -> bool:
        return isinstance(_reading(cell), str)

    def is_filled(self, position: int) -> bool:
        if self._plain and self.cells.dtype != object:
            return not np.isnan(self.cells[position]) or any(self._plain.gaps)
        return bool(cell_text(self.cells[position]))

    @property
    def is_plain(self) -> bool:
        """Whether it holds only bare numbers, with a proven decimal mark, and the usual gaps."""
        return self._plain is not None

    @property
    def plain_gaps(self) -> list[Any]:
        return list(self._plain.gaps) if self._plain else []

    @cached_property
    def distinct(self) -> list[Any]:
        return list(dict.fromkeys(self.cells.tolist()))

    @cached_property
    def codes(self) -> Integers:
        """Each cell's position in `distinct`."""
        if len(self.distinct) == len(self.cells):
            return np.arange(len(self.cells))
        position = {cell: code for code, cell in enumerate(self.distinct)}
        return np.fromiter(map(position.__getitem__, self.cells.tolist()), np.intp, len(self.cells))

    @cached_property
    def counts(self) -> Integers:
        return np.bincount(self.codes, minlength=len(self.distinct))

    @cached_property
    def readings(self) -> list[Numeral | str | None]:
        """For each distinct cell: its number, its word, or None if it is missing."""
        return [_reading(cell) for cell in self.distinct]

    @property
    def are_missing(self) -> Flags:
        """For each distinct cell, whether it is empty or spells a gap."""
        return self._are(type(None))

    def counts_of(self, flagged: Flags) -> dict[Any, int]:
        """How often each of the flagged distinct cells occurs."""
        return {self.distinct[at]: int(self.counts[at]) for at in np.flatnonzero(flagged).tolist()}

    @cached_property
    def n_words(self) -> int:
        return 0 if self._plain else int(self.counts[self._are(str)].sum())

    @cached_property
    def n_numbers(self) -> int:
        if self._plain:
            return len(self.cells) - sum(self._plain.gaps.values())
        return int(self.counts[self._are(Numeral)].sum())

    @cached_property
    def holds_numbers(self) -> bool:
        return not self.is_worded and self.n_numbers > 0

    @cached_property
    def are_words(self) -> Flags:
        """For each row, whether it holds a word."""
        return self._are(str)[self.codes] if self.n_words else np.zeros(len(self.cells), bool)

    @cached_property
    def words(self) -> list[str]:
        """For each distinct cell: its text, or "" if it is blank or a number among numbers."""
        if self.holds_numbers:
            return [reading if isinstance(reading, str) else "" for reading in self.readings]
        if set(map(type, self.distinct)) == {str}:
            return list(map(str.strip, self.distinct))
        return list(map(cell_text, self.distinct))

    @cached_property
    def is_worded(self) -> bool:
        """Whether words outnumber numbers. A sample settles it for a long column of labels."""
        if len(self.cells) > 10 * _SAMPLE and self.cells.dtype == object:
            sample = TextColumn(self.name, self.cells[:: len(self.cells) // _SAMPLE])
            if sample.n_words > 0.9 * len(sample.cells):
                return True
        return self.n_words > self.n_numbers

    @cached_property
    def marks(self) -> set[str]:
        """The decimal marks that some cell proves, in a column of numbers."""
        if self.is_worded:
            return set()
        if self._plain:
            return set(self._plain.mark)
        return {n.proves for n in self.readings if isinstance(n, Numeral) and n.proves}

    def first(self, flagged: Flags | list[bool]) -> tuple[int, str]:
        """The position and text of the first cell whose distinct value is flagged."""
        position = int(np.argmax(np.asarray(flagged, bool)[self.codes]))
        return position, cell_text(self.cells[position])

    def first_word(self) -> tuple[int, str]:
        return self.first(self._are(str))

    def numbers(
        self, usual_marks: Callable[[], Collection[str]], row_number: Callable[[int], int]
    ) -> tuple[Floats, list[str]]:
        """The numbers of a column without words, and notes on what was converted.

        `usual_marks` gives the decimal marks of the other columns, for numbers such as 1,250.
        """
        if self._plain:
            notes = [self._comma_note()] if self._plain.mark == COMMA else []
            return self._plain.numbers, notes + self.missing_notes(self._plain.gaps)
        numerals = [n if isinstance(n, Numeral) else None for n in self.readings]
        doubtful = [bool(n and n.doubtful) for n in numerals]
        mark, notes = POINT, []
        if any(doubtful):
            position, text = self.first(doubtful)
            example = next(n for n in numerals if n and n.doubtful)
            mark = self._settle(doubtful, self.marks or usual_marks()) or _refuse_doubt(
                f"{self.name} holds {text!r} in row {row_number(position)}", example
            )
            value = example.value(mark)
            if mark == COMMA or COMMA in text:
                notes.append(f"{self.name}: {text!r} was read as {cell_text(value)}, and so on.")
        elif COMMA in self.marks:
            notes.append(self._comma_note())
        numbers = np.array([n.value(mark) if n else np.nan for n in numerals], float)
        notes += self._unit_notes(numerals, numbers, row_number)
        return numbers[self.codes], notes + self.missing_notes(self.counts_of(self.are_missing))

    def rough_numbers(self) -> Floats:
        """NaN for words, and the likelier reading of a doubtful number."""
        if self._plain:
            return self._plain.numbers
        mark = COMMA if COMMA in self.marks else POINT
        numbers = [n.value(mark) if isinstance(n, Numeral) else np.nan for n in self.readings]
        return np.array(numbers, float)[self.codes]

    def missing_notes(self, gaps: Mapping[Any, int]) -> list[str]:
        """`gaps` counts the cells that were read as missing."""
        spelled = {cell: count for cell, count in gaps.items() if count and cell_text(cell)}
        if not spelled:
            return []
        spellings = listed(sorted({repr(cell_text(cell)) for cell in spelled}), "or", most=6)
        cells = counted(sum(spelled.values()), "cell")
        return [f"{self.name}: {cells} with {spellings} counted as missing."]

    def _comma_note(self) -> str:
        return f"{self.name}: text with decimal commas was read as numbers."

    def _are(self, kind: type) -> Flags:
        return np.array([isinstance(reading, kind) for reading in self.readings], bool)

    def _settle(self, doubtful: list[bool], marks: Collection[str]) -> str | None:
        if len(marks) == 1:
            return next(iter(marks))
        texts = [cell for cell, doubt in zip(self.distinct, doubtful, strict=True) if doubt]
        # No program writes 950 beside 1.250 unless the point separates thousands.
        grouped = any(map(_ROUND_THOUSANDS.search, texts)) and any(
            len(text) == 3 and text.isdigit() for text in map(cell_text, self.distinct)
        )
        commas = COMMA in self.marks or any(COMMA in text for text in texts)
        return None if grouped or commas else POINT

    def _unit_notes(
        self, numerals: list[Numeral | None], numbers: Floats, row_number: Callable[[int], int]
    ) -> list[str]:
        units = {n.unit for n in numerals if n} - {""}
        if not units:
            return []
        unit = min(units)
        # Beside 45%, a bare 0.5 is a share, but a bare 50 is not.
        unlike = [
            bool(n and n.unit != unit and (n.unit or (unit == "%" and abs(number) > 1)))
            for n, number in zip(numerals, numbers, strict=True)
        ]
        if any(unlike):
            position, text = self.first(unlike)
            _, example = self.first([bool(n and n.unit == unit) for n in numerals])
            raise HullfireError(
                f"{self.name} mixes units: {text!r} in row {row_number(position)} beside "
                f"{example!r}. Write all its values in one unit."
            )
        if unit == "%":
            return [f"{self.name}: percentages were read as shares, so 50% is 0.5."]
        return [f"{self.name}: amounts were read without their {unit.upper()}."]

    @cached_property
    def _plain(self) -> _Plain | None:
        """The usual column, which `float` can read whole, many times faster than `readings`."""
        if any(map(self.is_word, self.cells[:2])):
            return None
        cells, gaps = self.cells.tolist(), np.zeros(len(self.cells), bool)
        if not _USUAL_GAPS.isdisjoint(cells):
            gaps = np.fromiter(map(_USUAL_GAPS.__contains__, cells), bool, len(cells))
            cells = self.cells[~gaps].tolist()
        mark = ""
        try:
            if not set(map(type, cells)) <= {float, int}:
                joined = "\n".join(cells)
                others = joined.translate(_WITHOUT_DIGITS)
                mark = others[:1]
                if mark and (
                    mark not in (POINT, COMMA)
                    or others.strip(mark)
                    or not _prove(cells[:1000], mark)
                ):
                    return None
                if mark == COMMA:
                    cells = joined.replace(COMMA, POINT).split("\n")
            numbers = np.full(len(gaps), np.nan)
            numbers[~gaps] = np.fromiter(map(float, cells), float, len(cells))
        except (TypeError, ValueError):
            return None
        return _Plain(numbers, mark, Counter(self.cells[gaps].tolist()))


def usual_marks(columns: Iterable[TextColumn]) -> set[str]:
    return {mark for column in columns for mark in column.marks}


def _has_fractions(numbers: Floats) -> bool:
    return bool((np.floor(numbers) < numbers).any())


def _prove(cells: list[str], mark: str) -> bool:
    numerals = (numeral(cell) for cell in cells if mark in cell)
    return any(number and number.proves == mark for number in numerals)


def _reading(cell: object) -> Numeral | str | None:
    if isinstance(cell, int | float):
        return None if math.isnan(cell) else Numeral(float(cell), float(cell))
    text = cell_text(cell)
    return None if cell is UNCALCULATED or is_missing(text) else numeral(text) or text


def _refuse_doubt(place: str, number: Numeral) -> NoReturn:
    raise AmbiguousDataError(
        f"{place}, which is {cell_text(number.comma)} with a decimal comma but "
        f"{cell_text(number.point)} with a decimal point. Store the values as numbers, or say "
        f"which it is with {mention('decimal', 'comma')} or {mention('decimal', 'point')}.",
        "decimal",
        [
            Cure(f"It is {cell_text(number.comma)}", {"decimal": "comma"}),
            Cure(f"It is {cell_text(number.point)}", {"decimal": "point"}),
        ],
    )
