"""Multiply imputed data, in which each person has a row in every imputed copy."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NoReturn

import numpy as np

from hullfire.core.arrays import Flags, Floats, Integers
from hullfire.core.errors import HullfireError
from hullfire.core.names import folded
from hullfire.core.options.design import IMPUTATION_VARIABLES, PERSON_VARIABLE
from hullfire.core.wording import mention
from hullfire.data.dataset import Dataset
from hullfire.data.values import ValueReader, Values

# Variables computed after imputing may differ from the original's, but not this many values.
_MOST_ALTERED = 0.3


@dataclass(frozen=True)
class Stack:
    """Input positions, with a column per person in the order of `own`."""

    own: Integers
    """The row that stands for each person: the original one, or else that of the first copy."""
    copies: Integers
    """A row per imputation."""

    def rows_of(self, own_rows: Integers) -> Integers:
        """The copies of the persons for whom these rows stand."""
        return self.copies[:, np.searchsorted(self.own, own_rows)]

    def without_imputed(self, values: Values) -> Values:
        """Only what was observed: NaN wherever a person's rows are not all alike."""
        numbers = np.full(len(values.numbers), np.nan)
        alike = (values.numbers[self.copies] == values.numbers[self.own]).all(axis=0)
        numbers[self.own[alike]] = values.numbers[self.own[alike]]
        return dataclasses.replace(values, numbers=numbers)

    def lacking(self, numbers: Floats) -> Flags:
        """At each person's own row: whether a gap remains in a copy."""
        lacking = np.zeros(len(numbers), bool)
        lacking[self.own] = np.isnan(numbers[self.copies]).any(axis=0)
        return lacking

    def require_same_persons(self, name: str, values: Mapping[str, Values]) -> None:
        original, copy = (
            np.array([own.numbers[rows] for own in values.values()])
            for rows in (self.own, self.copies[-1])
        )
        seen = ~np.isnan(original)
        if (
            self.own[0] != self.copies[0, 0]
            and (original != copy)[seen].sum() > _MOST_ALTERED * seen.sum()
        ):
            _refuse(name, "the copies do not hold the same persons in the same order")


def imputation_variable(dataset: Dataset, named: str | None) -> str | None:
    if named:
        return dataset.variable(named, "imputation").name
    usual = set(map(folded, IMPUTATION_VARIABLES))
    return next((own.name for key, own in dataset.by_folded_name.items() if key in usual), None)


def person_variable(dataset: Dataset) -> str | None:
    return PERSON_VARIABLE if PERSON_VARIABLE in dataset.names else None


def find_stack(dataset: Dataset, name: str, passed: Flags) -> tuple[Stack | None, Flags]:
    """The stack, if the filter leaves several copies, and the rows that then pass as cases.

    A person passes who does so in every copy.
    """
    # Missing-value codes are meant for answers, and 0 or 9 may be among them.
    reader = ValueReader(dataset)
    numbers = _copy_numbers(reader, name)
    imputed = np.unique(numbers[passed & (numbers != 0)])
    if len(imputed) == 0:
        return None, passed
    if len(imputed) == 1:
        return None, passed & (numbers != 0)
    person = person_variable(dataset)
    labels = np.zeros(dataset.n_rows)
    if person:
        labels = reader.categories(dataset.variable(person)).numbers
    layers = [np.flatnonzero(numbers == number) for number in (0, *imputed)]
    layers = [rows[np.argsort(labels[rows], kind="stable")] for rows in layers if len(rows)]
    if len({len(rows) for rows in layers}) > 1:
        _refuse(name, "the copies differ in their number of rows")
    if any((labels[rows] != labels[layers[0]]).any() for rows in layers):
        _refuse(name, f"the copies differ in their values of {person}")
    order = np.argsort(layers[0])
    stack = Stack(layers[0][order], np.array(layers[-len(imputed) :])[:, order])
    persons = np.zeros(dataset.n_rows, bool)
    persons[stack.own] = passed[stack.copies].all(axis=0)
    return stack, persons


def _copy_numbers(reader: ValueReader, name: str) -> Floats:
    variable = reader.dataset.variable(name)
    numbers: Floats = variable.values
    if variable.kind != "number":
        values = reader.categories(variable)
        levels = values.levels or ()
        original = [folded(level) in ("0", "original data") for level in levels]
        numbers = np.where(np.isin(values.numbers, np.flatnonzero(original)), 0, values.numbers + 1)
    if np.isnan(numbers).any():
        row = reader.dataset.row_number(int(np.argmax(np.isnan(numbers))))
        _refuse(name, f"it is missing in row {row}")
    return numbers


def _refuse(name: str, problem: str) -> NoReturn:
    raise HullfireError(
        f"{name} numbers imputed copies of the data, but {problem}. Give the stacked file as the "
        f"imputation wrote it, and select cases with {mention('where')}.",
        "imputation",
    )
