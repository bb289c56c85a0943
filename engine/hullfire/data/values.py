"""Read a variable as numbers or as categories, at the moment that an analysis uses it."""

import contextlib
import copy
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NoReturn

import numpy as np

from hullfire.core.arrays import Flags, Floats
from hullfire.core.errors import HullfireError
from hullfire.core.numerals import typed_number
from hullfire.core.options.declare import ANY_VARIABLE, codes_by_name, is_unnamed
from hullfire.core.options.values import AnswerOptions, RowOptions
from hullfire.core.wording import counted, listed, mention
from hullfire.data.ambiguity import AmbiguousDataError, Cure
from hullfire.data.dataset import Dataset, Variable
from hullfire.data.far_codes import far_codes
from hullfire.data.non_answers import answer_key, is_non_answer, non_answers
from hullfire.data.numerals import Numeral, cell_text, quoted
from hullfire.data.text_column import TextColumn, usual_marks

Code = float | str
# Two values give the same regression as numbers and as categories.
_FEWEST_CATEGORIES = 3


@dataclass(frozen=True)
class Values:
    """Numbers, or the codes 0, 1, 2 ... of `levels`. NaN is missing."""

    numbers: Floats
    levels: tuple[str, ...] | None = None
    notes: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()
    """Sentences that belong in the conclusion. Several variables may give the same one."""


class ValueReader:
    """Applies what the options say about values to a dataset's variables.

    For `new_cases`, the options may name variables that the dataset lacks.
    """

    def __init__(
        self, dataset: Dataset, options: RowOptions | None = None, *, new_cases: bool = False
    ) -> None:
        if not isinstance(options, AnswerOptions):
            options = AnswerOptions(missing_codes=options.missing_codes if options else ())
        self.dataset, self.options, self._new_cases = dataset, options, new_cases
        self.rows = np.ones(dataset.n_rows, bool)
        """The rows in use. Text that cannot be read is no fault elsewhere."""
        self._columns: dict[Variable, TextColumn] = {}
        self._missing = self._codes_by_variable(options.missing_codes, "missing_codes")
        self._valid = self._codes_by_variable(options.valid_codes, "valid_codes")
        self._scales: list[Sequence[str]] = []
        self._orders: dict[str, Sequence[str]] = {}
        for typed, order in (options.answer_order or {}).items():
            if len(set(map(answer_key, order))) < len(order):
                raise HullfireError(
                    f"{mention('answer_order')} gives an answer twice in {'|'.join(order)}. "
                    "Give each once.",
                    "answer_order",
                )
            if is_unnamed(typed):
                self._scales.append(order)
            else:
                self._orders |= dict.fromkeys(self._names(typed, "answer_order"), order)

    def within(self, rows: Flags) -> "ValueReader":
        """The reader for an analysis that uses only these rows."""
        reader = copy.copy(self)
        reader.rows = rows
        return reader

    def is_text(self, variable: Variable) -> bool:
        """Whether it holds words, as opposed to numbers with perhaps some stray text."""
        if variable.kind != "text" or self._order(variable):
            return False
        return self._answered(variable)[0].is_worded

    def is_categorical(self, variable: Variable) -> bool:
        """Whether it is a factor that the user has not asked to score."""
        return variable.kind == "category" and not self._order(variable)

    def is_nominal(self, variable: Variable) -> bool:
        """Whether its numbers only stand for categories: marked nominal, and all labelled."""
        if (variable.kind, variable.measure) != ("number", "nominal") or not variable.value_labels:
            return False
        numbers = self._without_codes(variable, variable.values).numbers
        codes = set(np.unique(numbers[~np.isnan(numbers)]).tolist())
        labelled = len(codes) >= _FEWEST_CATEGORIES and codes <= variable.value_labels.keys()
        return labelled and not self._order(variable)

    def is_empty(self, variable: Variable) -> bool:
        if variable.fault or variable.kind == "date":
            return False
        if variable.kind == "text":
            column = self._column(variable)
            return not (column.is_worded or column.n_words + column.n_numbers)
        return bool(np.isnan(variable.values).all())

    def doubtful_codes(self, name: str, values: Values) -> list[float]:
        """Those of a variable's numbers that look like missing-value codes, and are not valid."""
        # New cases may be any selection, so the gaps between their values say nothing.
        codes = [] if self._new_cases else far_codes(values.numbers[self.rows])
        return [code for code in codes if not self._is_valid(self.dataset.variable(name), code)]

    def numbers(self, variable: Variable, cure: str = "") -> Values:
        """Its values as numbers. `cure` is a further sentence for the error about text."""
        _require_usable(variable, variable.kind != "date")
        if order := self._order(variable) or self.scored_levels(variable):
            return self._scores(variable, order)
        if variable.kind == "number":
            return self._without_codes(variable, variable.values)
        column, notes = self._answered(variable)
        if column.n_words:
            column = TextColumn(variable.name, np.where(self.rows, column.cells, np.array(None)))
        if column.n_words:
            self._refuse_text(variable, column, cure)
        numbers, converted = column.numbers(self._usual_marks, self.dataset.row_number)
        if column.n_numbers and not converted:
            converted = [f"{variable.name}: text was read as numbers."]
        return self._without_codes(replace(variable, value_labels={}), numbers, notes + converted)

    def scored_levels(self, variable: Variable) -> list[str]:
        """The levels of a factor that count as 1, 2, 3 ... Unordered numbers keep their values."""
        if not self.is_categorical(variable):
            return []
        if variable.measure != "ordinal" and not self._answered(variable)[0].n_words:
            return []
        missing, omitted = _own(self._missing, variable), self._non_answers(variable)
        return [
            label
            for code, label in sorted(variable.value_labels.items())
            if code not in omitted and _key(label) not in missing
        ]

    def categories(self, variable: Variable, *, as_written: bool = False) -> Values:
        """Its values as categories: by code or given order, else in alphabetical order.

        `as_written` passes over the order of answers, and keeps non-answers and missing codes.
        """
        _require_usable(variable, variable.kind != "date" or variable.values.dtype == object)
        labels = variable.value_labels
        if not as_written and (order := self._order(variable)):
            values = self._scores(variable, order)
            labels = {float(score): answer for score, answer in enumerate(order, 1)}
        elif variable.kind in ("text", "date"):
            return self._worded_categories(variable, as_written)
        elif as_written:
            values = Values(variable.values)
        else:
            values = self._without_codes(variable, variable.values)
        present = ~np.isnan(values.numbers)
        codes, positions = np.unique(values.numbers[present], return_inverse=True)
        numbers = np.full(len(present), np.nan)
        numbers[present] = positions
        levels = [labels.get(code) or cell_text(code) for code in codes.tolist()]
        if len(set(levels)) < len(levels):
            levels = [f"{cell_text(c)} {labels.get(c, '')}".strip() for c in codes.tolist()]
        return replace(values, numbers=numbers, levels=tuple(levels))

    def coded_as_missing(self, variable: Variable) -> Flags:
        """The rows in which it holds one of the user's missing-value codes."""
        column = self._column(variable)
        coded: Flags = _coded(column, self._missing_as_shown(variable))[column.codes]
        return coded

    def cure(self, label: str, option: str, codes: Iterable[Code]) -> Cure:
        """Add codes to `missing_codes` or `valid_codes`."""
        return Cure(label, {option: [*self.options.values()[option], *codes]})

    def _is_valid(self, variable: Variable, code: float) -> bool:
        """Whether the user vouches for this value, by its number or its label."""
        label = variable.value_labels.get(code)
        return not _own(self._valid, variable).isdisjoint({code, answer_key(label)})

    def _names(self, typed: str, option: str) -> list[str]:
        if not self._new_cases:
            return self.dataset.names_meant(typed, option)
        with contextlib.suppress(HullfireError):
            return self.dataset.names_meant(typed, option)
        return []

    def _codes_by_variable(self, codes: Iterable[Code], option: str) -> dict[str, set[Code]]:
        found: dict[str, set[Code]] = {}
        for typed, code in codes_by_name(codes):
            for name in [typed] if typed == ANY_VARIABLE else self._names(typed, option):
                found.setdefault(name, set()).add(_key(code))
        return found

    def _missing_as_shown(self, variable: Variable) -> set[Code]:
        """Its missing-value codes, and the labels that `_column` shows for them."""
        codes = _own(self._missing, variable)
        if variable.kind != "number":
            return codes
        return codes | {_key(text) for code, text in variable.value_labels.items() if code in codes}

    def _column(self, variable: Variable) -> TextColumn:
        """Its cells as the user sees them: labels in place of codes."""
        if variable not in self._columns:
            cells = variable.values
            if variable.kind in ("number", "category"):
                codes, positions = np.unique(cells, return_inverse=True)
                labels = variable.value_labels
                shown = [None if np.isnan(c) else labels.get(c, c) for c in codes.tolist()]
                cells = np.array(shown, object)[positions]
            self._columns[variable] = TextColumn(variable.name, cells)
        return self._columns[variable]

    def _answered(self, variable: Variable) -> tuple[TextColumn, list[str]]:
        """Its cells without the words that stand for a missing value, and a note on those."""
        column = self._column(variable)
        words = {code for code in _own(self._missing, variable) if isinstance(code, str)}
        if not words or column.is_plain:
            return column, []
        coded = np.array([answer_key(cell) in words for cell in column.distinct], bool)
        cells = np.where(coded[column.codes], np.array(None), column.cells)
        return TextColumn(variable.name, cells), column.missing_notes(column.counts_of(coded))

    def _usual_marks(self) -> set[str]:
        return usual_marks(self._column(v) for v in self.dataset.variables if v.kind == "text")

    def _order(self, variable: Variable) -> Sequence[str]:
        """The order given for it, or else the unnamed one that holds most of its answers."""
        if variable.name in self._orders:
            return self._orders[variable.name]
        if not self._scales or variable.kind not in ("text", "category"):
            return ()
        readings = self._answered(variable)[0].readings
        words = {answer_key(reading) for reading in readings if isinstance(reading, str)}
        best = max(self._scales, key=lambda scale: len(words & set(map(answer_key, scale))))
        known = words & set(map(answer_key, best))
        # One shared answer, such as "Neutral", does not make it the same scale.
        unknown = [word for word in words - known if not (known and is_non_answer(word))]
        return best if len(known) > len(unknown) else ()

    def _non_answers(self, variable: Variable) -> dict[float, str]:
        found = non_answers(variable.value_labels)
        return {code: label for code, label in found.items() if not self._is_valid(variable, code)}

    def _scores(self, variable: Variable, order: Sequence[str]) -> Values:
        column = self._column(variable)
        score_of = {answer_key(answer): score for score, answer in enumerate(order, 1)}
        scores = np.array([score_of.get(answer_key(c), np.nan) for c in column.distinct], float)
        gaps = _coded(column, self._missing_as_shown(variable))
        # An answer such as "-" counts if the order lists it.
        gaps |= column.are_missing & np.isnan(scores)
        unknown = np.isnan(scores) & ~gaps
        labelled = set(self._non_answers(variable).values())
        declined = unknown.copy()
        for at in np.flatnonzero(unknown).tolist():
            text = cell_text(column.distinct[at])
            declined[at] = text in labelled or is_non_answer(text)
        wrong = (unknown & ~declined)[column.codes] & self.rows
        if wrong.any():
            position = int(wrong.argmax())
            self._refuse_word(
                variable,
                position,
                f"{variable.name} holds {quoted(column.cells[position])} in row "
                f"{self.dataset.row_number(position)}, which {mention('answer_order')} does not "
                f"list. Add it to the order, or to {mention('missing_codes')} if it is no answer.",
                "answer_order",
            )
        scored = listed((f"{answer} = {score}" for score, answer in enumerate(order, 1)), most=15)
        notes = (*variable.notes, f"{variable.name}: scored as {scored}.")
        notes += tuple(column.missing_notes(column.counts_of(gaps | declined)))
        met = dict.fromkeys(column.cells[declined[column.codes] & self.rows].tolist())
        numbers = np.where(gaps, np.nan, scores)[column.codes]
        return Values(numbers, notes=notes, remarks=tuple(map(_non_answer_remark, met)))

    def _refuse_text(self, variable: Variable, column: TextColumn, cure: str) -> NoReturn:
        position, word = column.first_word()
        if column.is_worded:
            words = sorted({cell for cell in column.readings if isinstance(cell, str)})
            cure = (
                f"Use numeric codes, or score its answers ({listed(map(quoted, words), most=8)}) "
                f"from lowest to highest with {mention('answer_order')}. {cure}"
            )
        else:
            cure = (
                "Correct or empty that cell. If the text stands for a missing value, give it in "
                f"{mention('missing_codes')}; if it is an answer, give all answers with "
                f"{mention('answer_order')}. {cure}"
            )
        if not word.isascii():
            cure = f"{cure.strip()} {self.dataset.encoding_doubt}"
        row = self.dataset.row_number(position)
        text = f"{variable.name} holds text ({quoted(word)} in row {row}). {cure}".strip()
        if column.is_worded:
            raise HullfireError(text)
        self._refuse_word(variable, position, text)

    def _refuse_word(
        self, variable: Variable, position: int, text: str, option: str | None = None
    ) -> NoReturn:
        word = cell_text(self._column(variable).cells[position])
        code = f"{ANY_VARIABLE}={word}|"
        cure = self.cure(f"Count {quoted(word)} as missing", "missing_codes", [code])
        raise AmbiguousDataError(text, option, [cure])

    def _worded_categories(self, variable: Variable, as_written: bool) -> Values:
        column = self._column(variable)
        gaps = column.are_missing
        if not as_written:
            gaps |= _coded(column, _own(self._missing, variable))
        texts = [unicodedata.normalize("NFC", cell_text(cell)) for cell in column.distinct]
        spellings: dict[tuple[float, str], list[int]] = {}
        for at in np.flatnonzero(~gaps).tolist():
            reading = column.readings[at]
            place = reading.value() if isinstance(reading, Numeral) else np.inf
            spellings.setdefault((place, _category_key(texts[at])), []).append(at)
        codes = np.full(len(texts), np.nan)
        levels, merged = [], []
        for code, key in enumerate(sorted(spellings, key=lambda k: (k[0], k[1].casefold(), k[1]))):
            members = sorted(spellings[key], key=lambda at: (-column.counts[at], texts[at]))
            codes[members] = code
            levels.append(level := texts[members[0]])
            merged += [f"{texts[at]!r} as {level!r}" for at in members if texts[at] != level]
        notes = [*variable.notes, *column.missing_notes(column.counts_of(gaps))]
        if merged:
            notes.append(f"{variable.name}: counted {listed(dict.fromkeys(merged), most=5)}.")
        return Values(codes[column.codes], tuple(levels), tuple(notes))

    def _without_codes(
        self, variable: Variable, numbers: Floats, converted: Sequence[str] = ()
    ) -> Values:
        """Make the user's codes missing, and the numbers that are labelled as non-answers."""
        notes, remarks = [*variable.notes, *converted], []
        missing, labels = _own(self._missing, variable), variable.value_labels
        codes = [code for code, label in labels.items() if missing and _key(label) in missing]
        # A factor's codes are no values of the user's, and its levels were made on purpose.
        is_factor = variable.kind == "category" and bool(labels)
        if not is_factor:
            codes += [code for code in missing if not isinstance(code, str)]
        if codes and (coded := np.isin(numbers, codes)).any():
            numbers = np.where(coded, np.nan, numbers)
            count = counted(coded.sum(), "missing-value code")
            notes.append(f"{variable.name}: {count} set to missing.")
        omitted = self._non_answers(variable) if labels and not is_factor else {}
        for code, label in omitted.items():
            declined = numbers == code
            numbers = np.where(declined, np.nan, numbers)
            if n_declined := (declined & self.rows).sum():
                remarks.append(_non_answer_remark(label))
                notes.append(
                    f"{variable.name}: {cell_text(code)} is labelled {quoted(label)}, and was "
                    f"counted as missing in {counted(n_declined, 'case')}. To analyse it, give it "
                    f"in {mention('valid_codes')}."
                )
        return Values(numbers, notes=tuple(notes), remarks=tuple(remarks))


def _non_answer_remark(label: str) -> str:
    return f"The answer “{label.strip()}” was counted as missing."


def _key(code: Code) -> Code:
    """A number, also where it is spelled as text, or else a word as it is compared."""
    if not isinstance(code, str):
        return code
    number = typed_number(code)
    return answer_key(code) if number is None else number


def _own(codes: Mapping[str, set[Code]], variable: Variable) -> set[Code]:
    return codes.get(ANY_VARIABLE, set()) | codes.get(variable.name, set())


def _coded(column: TextColumn, codes: set[Code]) -> Flags:
    """For each distinct cell, whether it is one of the codes."""
    if not codes:
        return np.zeros(len(column.distinct), bool)
    keys = (
        reading.value() if isinstance(reading, Numeral) else answer_key(reading)
        for reading in column.readings
    )
    return np.array([key in codes for key in keys], bool)


def _require_usable(variable: Variable, readable: bool) -> None:
    if variable.fault:
        raise AmbiguousDataError(variable.fault, cures=variable.cures)
    if not readable:
        raise HullfireError(
            f"{variable.name} holds dates or times. Compute a number from it, or leave it out."
        )


def _category_key(text: str) -> str:
    """Case is a slip of typing in a word, but not in an identifier (x7Q) or a genotype (Aa)."""
    key = answer_key(text)
    if any(map(str.isdigit, key)) or (len(key) == 2 and key[0] == key[1]):
        return " ".join(text.split())
    return key
