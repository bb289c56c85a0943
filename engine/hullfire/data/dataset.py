"""Data as every reader and front end hands it to an analysis."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np

from hullfire.core.arrays import Array, Integers
from hullfire.core.errors import HullfireError
from hullfire.core.names import find_name, find_names, folded
from hullfire.core.options.reading import ReadOptions
from hullfire.core.wording import mention
from hullfire.data.ambiguity import Cure

SAVED_PREFIX = "hf_"
"""Begins the name of every variable that hullfire adds to a data file."""

Measure = Literal["nominal", "ordinal", "scale", "unknown"]


@dataclass(frozen=True, eq=False)
class Variable:
    """One column.

    By `kind`, `values` holds:

    - number: floats, with NaN for system- and user-missing values;
    - category: float codes in the order of the levels, which `value_labels` names;
    - text: objects, each a str, a float or None. They may be numbers stored as text;
    - date: anything. Dates are never analysed.
    """

    name: str
    values: Array
    kind: Literal["number", "category", "text", "date"] = "number"
    label: str = ""
    value_labels: Mapping[float, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    """What the reader converted. Reported only if the variable is used."""
    fault: str | None = None
    """Why the values cannot be trusted. An error only if the variable is used."""
    measure: Measure = "unknown"
    """The level of measurement that the source declares. An ordered factor is ordinal."""
    cures: tuple[Cure, ...] = ()
    """The ways of reading the file that would mend its `fault`."""

    @property
    def n_rows(self) -> int:
        return len(self.values)


_Contents = Callable[[], tuple[Array, tuple[str, ...]]]


class DeferredVariable(Variable):
    """A variable whose values and notes are fetched when they are first used."""

    @classmethod
    def like(cls, described: Variable, n_rows: int, fetch: _Contents) -> "DeferredVariable":
        variable = cls(**vars(described))
        del vars(variable)["values"], vars(variable)["notes"]
        vars(variable).update(_fetch=fetch, n_rows=n_rows)
        return variable

    @cached_property
    def _contents(self) -> tuple[Array, tuple[str, ...]]:
        fetch: _Contents = vars(self)["_fetch"]
        return fetch()

    @cached_property
    def values(self) -> Array:
        return self._contents[0]

    @cached_property
    def notes(self) -> tuple[str, ...]:
        return self._contents[1]

    @cached_property
    def n_rows(self) -> int:
        return len(self.values)


@dataclass(frozen=True)
class SkippedRow:
    """A row of a file that holds something, but no case."""

    number: int
    reason: str
    """Such as "a formula over its column"."""
    text: str = ""
    """Its first cell in quotes, by which a user knows it."""


@dataclass(frozen=True, eq=False)
class Dataset:
    """Variables of equal length, and where they came from."""

    variables: tuple[Variable, ...]
    source: Path | None = None
    sheet: str | None = None
    row_numbers: Integers | None = None
    """Each row's number as the user sees it in the file. Default: counted from 1."""
    index: object = None
    """The index of the pandas frame that held the data."""
    notes: tuple[str, ...] = ()
    """What the reader skipped or assumed. Always reported."""
    weight: str | None = None
    """The variable under WEIGHT BY."""
    filter: str | None = None
    """The variable under FILTER BY. Rows where it is zero or missing are not analysed."""
    split: tuple[str, ...] = ()
    """The variables under SPLIT FILE."""
    original: object = None
    """Whatever the reader keeps so that the writer of its format can copy the file whole."""
    skipped_rows: tuple[SkippedRow, ...] = ()
    """The rows below the names that the reader passed over."""
    read_options: ReadOptions | None = None
    """How `source` was read, if hullfire read it."""
    loader: Callable[[Iterable[str]], None] | None = None
    """Reads several deferred variables in one pass."""

    def __post_init__(self) -> None:
        if not self.variables:
            raise HullfireError("The data hold no variables. Check the file or the table.")
        if len(self._by_name) < len(self.variables):
            twice = next(v.name for v in self.variables if self._by_name[v.name] is not v)
            raise HullfireError(f"Two variables are named {twice!r}. Rename one of them.")
        first = self.variables[0]
        for variable in self.variables:
            if variable.n_rows != first.n_rows:
                raise HullfireError(
                    f"{variable.name} has {variable.n_rows:,} values but {first.name} has "
                    f"{first.n_rows:,}. Give one value for each row."
                )

    @cached_property
    def _by_name(self) -> dict[str, Variable]:
        return {variable.name: variable for variable in self.variables}

    @cached_property
    def names(self) -> Sequence[str]:
        return list(self._by_name)

    @cached_property
    def by_folded_name(self) -> Mapping[str, Variable]:
        return {folded(variable.name): variable for variable in self.variables}

    @property
    def n_rows(self) -> int:
        return self.variables[0].n_rows

    def load(self, names: Iterable[str] | None = None) -> None:
        """Read these variables, or all, in one pass, if the file is read on demand.

        It only saves time: a variable that was not loaded is read when its values are asked for.
        """
        if self.loader:
            self.loader(self.names if names is None else names)

    def variable(self, typed: str, option: str | None = None) -> Variable:
        """The variable that a user means by `typed`, given in `option`."""
        if typed in self._by_name:
            return self._by_name[typed]
        with self._minding_encoding(option):
            return self._by_name[find_name(typed, self._by_name, "variable", option)]

    def names_meant(self, typed: str, option: str | None = None) -> list[str]:
        """The names that a user means by one name, by "q1 TO q20" or by "Q5_*"."""
        if typed in self._by_name:
            return [typed]
        with self._minding_encoding(option):
            return find_names(typed, self.names, "variable", option)

    @contextlib.contextmanager
    def _minding_encoding(self, option: str | None) -> Iterator[None]:
        """A name that was not found may be there, in letters of the wrong encoding."""
        try:
            yield
        except HullfireError as error:
            raise HullfireError(f"{error.text} {self.encoding_doubt}".strip(), option) from None

    @property
    def encoding_doubt(self) -> str:
        """The note that the encoding was assumed, if it was."""
        return next((note for note in self.notes if mention("encoding") in note), "")

    @property
    def numbered_rows(self) -> Integers:
        """Every row's number as the user sees it."""
        return np.arange(1, self.n_rows + 1) if self.row_numbers is None else self.row_numbers

    def row_number(self, position: int) -> int:
        return position + 1 if self.row_numbers is None else int(self.row_numbers[position])
