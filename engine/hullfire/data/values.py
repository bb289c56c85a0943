"""Read a variable as numbers or as categories, at the moment that an analysis uses it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from hullfire.arrays import Floats
from hullfire.data.dataset import Dataset, Variable
from hullfire.errors import HullfireError
from hullfire.names import folded
from hullfire.options.declare import ANY_VARIABLE
from hullfire.wording import counted, mention

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_MISSING = {"", ".", "na", "n/a", "nan"}


@dataclass(frozen=True)
class Values:
    """Numbers, or the codes 0, 1, 2 ... of `levels`. NaN is missing."""

    numbers: Floats
    levels: tuple[str, ...] | None = None
    notes: tuple[str, ...] = ()


class ValueReader:
    """Applies the user's missing-value codes and answer order to a dataset's variables."""

    def __init__(
        self,
        dataset: Dataset,
        missing_codes: Sequence[float] = (),
        answer_order: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        self.dataset = dataset
        self._missing_codes = missing_codes
        self._orders = {
            name if name == ANY_VARIABLE else dataset.variable(name, "answer_order").name: order
            for name, order in (answer_order or {}).items()
        }

    def is_text(self, variable: Variable) -> bool:
        """Whether it holds words, as opposed to numbers with perhaps some stray text."""
        if variable.kind != "text" or self._order(variable):
            return False
        cells = [cell for cell in map(_parse, variable.values) if cell is not None]
        return 2 * sum(isinstance(cell, str) for cell in cells) > len(cells)

    def is_categorical(self, variable: Variable) -> bool:
        """Whether it is a factor that the user has not asked to score."""
        return variable.kind == "category" and not self._order(variable)

    def is_empty(self, variable: Variable) -> bool:
        if variable.fault or variable.kind == "date":
            return False
        if variable.kind == "text":
            return all(_parse(cell) is None for cell in variable.values)
        return bool(np.isnan(variable.values).all())

    def numbers(self, variable: Variable, cure: str = "") -> Values:
        """Its values as numbers. `cure` is a further sentence for the error about text."""
        self._require_usable(variable)
        if variable.kind == "number":
            return self._without_codes(variable, variable.values)
        order = {folded(answer): score for score, answer in enumerate(self._order(variable), 1)}
        numbers = np.full(len(variable.values), np.nan)
        for row, cell in enumerate(self._cells(variable)):
            if isinstance(cell, str) and folded(cell) not in order:
                raise HullfireError(
                    f"{variable.name} holds text ({cell!r} in row {self.dataset.row_number(row)}). "
                    f"Correct it, or score the answers with {mention('answer_order')}. {cure}"
                )
            if cell is not None:
                numbers[row] = order[folded(cell)] if isinstance(cell, str) else cell
        return self._without_codes(variable, numbers)

    def categories(self, variable: Variable) -> Values:
        """Its values as categories: by code where it has codes, else in alphabetical order."""
        self._require_usable(variable)
        if variable.kind == "text":
            cells = [None if c in self._missing_codes else c for c in self._cells(variable)]
            found = sorted({c for c in cells if c is not None}, key=lambda c: (type(c) is str, c))
            code = {cell: float(position) for position, cell in enumerate(found)}
            numbers = np.array([np.nan if cell is None else code[cell] for cell in cells])
            levels = tuple(cell if isinstance(cell, str) else f"{cell:.15g}" for cell in found)
            return Values(numbers, levels, variable.notes)
        values = self._without_codes(variable, variable.values)
        present = ~np.isnan(values.numbers)
        codes, positions = np.unique(values.numbers[present], return_inverse=True)
        numbers = np.full(len(present), np.nan)
        numbers[present] = positions
        levels = tuple(variable.value_labels.get(c) or f"{c:.15g}" for c in codes.tolist())
        return Values(numbers, levels, values.notes)

    def _order(self, variable: Variable) -> Sequence[str]:
        if variable.name in self._orders:
            return self._orders[variable.name]
        order = self._orders.get(ANY_VARIABLE, ())
        answers = set(map(folded, order))
        fits = order and any(folded(str(cell)) in answers for cell in self._cells(variable))
        return order if fits else ()

    def _cells(self, variable: Variable) -> list[str | float | None]:
        if variable.kind == "category":
            return [variable.value_labels.get(code) for code in variable.values.tolist()]
        return [_parse(cell) for cell in variable.values]

    def _require_usable(self, variable: Variable) -> None:
        if variable.fault:
            raise HullfireError(variable.fault)
        if variable.kind == "date":
            raise HullfireError(
                f"{variable.name} holds dates or times. Compute a number from it, or leave it out."
            )

    def _without_codes(self, variable: Variable, numbers: Floats) -> Values:
        if not self._missing_codes or variable.kind == "category":
            return Values(numbers, notes=variable.notes)
        coded = np.isin(numbers, self._missing_codes)
        note = f"{variable.name}: {counted(coded.sum(), 'missing-value code')} set to missing."
        notes = (*variable.notes, note) if coded.any() else variable.notes
        return Values(np.where(coded, np.nan, numbers), notes=notes)


def _parse(cell: str | float | None) -> str | float | None:
    if not isinstance(cell, str):
        return cell
    text = cell.strip()
    if text.casefold() in _MISSING:
        return None
    return float(text) if _NUMBER.fullmatch(text) else text
