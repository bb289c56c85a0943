"""What an analysis returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np

from hullfire.arrays import Array, Columns
from hullfire.data.dataset import Dataset
from hullfire.options.shared import AnalysisOptions

Settings = TypeVar("Settings", bound=AnalysisOptions, covariant=True)


@dataclass(frozen=True)
class Basis:
    """The data behind an analysis."""

    dataset: Dataset
    variables: tuple[str, ...]
    """Every variable that was used in any role: all that a rerun needs."""
    skipped: Mapping[str, str] = field(default_factory=dict)
    """The variables that a default role passed over, and why."""
    notes: tuple[str, ...] = ()
    """What was converted or assumed."""

    def label(self, name: str) -> str:
        """A variable's label; nothing for another name, or for a label that repeats the name."""
        return self._labels.get(name, "")

    @cached_property
    def _labels(self) -> dict[str, str]:
        return {v.name: v.label for v in self.dataset.variables if v.label != v.name}


@dataclass(frozen=True)
class SavedColumn:
    """A result with one value per input row, which can be added to the user's data."""

    set: str
    """One of the analysis's `saves`."""
    name: str
    """A legal SPSS name that begins with SAVED_PREFIX. Writers make it unique."""
    label: str
    values: Array
    """Floats, NaN for rows that were not used."""
    value_labels: Mapping[float, str] = field(default_factory=dict)
    """Given for nominal variables only."""


@dataclass(frozen=True, kw_only=True)
class Findings(Generic[Settings]):
    """Complete and immutable. Text may hold mentions of options."""

    options: Settings
    """With every role filled in, so that they repeat the analysis on `basis.variables`."""
    basis: Basis
    tables: Mapping[str, Columns]
    """`cases`, where there is one, has a row for each input row, in input order."""
    warnings: tuple[str, ...] = ()
    saved: tuple[SavedColumn, ...] = ()
    replicates: Mapping[str, Array] = field(default_factory=dict)


def table(**columns: Sequence[object] | Array) -> Columns:
    """A table from lists or arrays. Text, None and lists make a column of objects."""
    return {name: _column(values) for name, values in columns.items()}


def _column(values: Sequence[object] | Array) -> Array:
    if isinstance(values, np.ndarray):
        return values.astype(object) if values.dtype.kind == "U" else values
    if values and all(isinstance(value, int | float | np.number | np.bool_) for value in values):
        return np.array(values)
    return np.fromiter(values, object, len(values))


def from_rows(rows: Sequence[Mapping[str, object]]) -> Columns:
    return table(**{name: [row[name] for row in rows] for name in rows[0]})


def take(columns: Columns, rows: Array | slice) -> Columns:
    return {name: values[rows] for name, values in columns.items()}


def stacked(parts: Sequence[Columns]) -> Columns:
    """Tables with the same columns, one below the other. Empty ones may have other columns."""
    filled = [part for part in parts if n_rows(part)] or parts[:1]
    return {name: np.concatenate([part[name] for part in filled]) for name in filled[0]}


def n_rows(columns: Columns) -> int:
    return len(next(iter(columns.values()), ()))
