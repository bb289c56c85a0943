"""The numbers that kernels work on: complete cases in canonical order, with their terms."""

import dataclasses
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from hullfire import limits
from hullfire.analyses.cases import Cases
from hullfire.arrays import Array, Floats, Integers
from hullfire.data.matrix import Matrix, matrix_size
from hullfire.errors import HullfireError
from hullfire.kernels.moments import correlations, mean_and_covariance
from hullfire.kernels.ordering import canonical_order, unit_means, z_scores
from hullfire.kernels.terms import Layout
from hullfire.wording import listed, mention


@dataclass(frozen=True)
class Column:
    """A numeric variable, or the indicator of one `level` against the `reference` level."""

    variable: str
    level: str | None = None
    reference: str | None = None
    reliability: float = 1.0

    @property
    def name(self) -> str:
        return self.variable if self.level is None else f"{self.variable}: {self.level}"


@dataclass(frozen=True)
class Term:
    """One predictor: a numeric variable, a categorical one or a named block."""

    name: str
    columns: tuple[Column, ...]
    control: bool = False


@dataclass(frozen=True)
class Sample:
    """From a correlation matrix there are no rows, only `n`, `means` and `covariance`."""

    terms: tuple[Term, ...]
    criterion: str | None
    values: Floats
    """A row per case: the terms' columns, then the criterion if there is one."""
    rows: Integers
    """Each case's position in the input. Frequency weights repeat a position."""
    weights: Floats | None = None
    """Sampling weights with a mean of 1."""
    units: Integers | None = None
    """Each case's cluster, numbered from 0 in canonical order."""
    outcomes: tuple[str, ...] = ()
    """For logistic regression: the criterion's values that are coded 0 and 1."""
    summary: tuple[int, Floats, Floats] | None = None
    """N, means and covariance, as a matrix gave them."""

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        return tuple(column for term in self.terms for column in term.columns)

    @property
    def names(self) -> list[str]:
        """Of the columns of `values`."""
        return [column.name for column in self.columns] + [self.criterion or ""] * self._has_y

    @property
    def _has_y(self) -> bool:
        return self.criterion is not None

    @property
    def x(self) -> Floats:
        return self.values[:, : len(self.columns)]

    @property
    def y(self) -> Floats:
        return self.values[:, -1]

    @property
    def n(self) -> int:
        return self.summary[0] if self.summary else len(self.values)

    @property
    def n_units(self) -> int:
        return self.n if self.units is None else int(self.units.max()) + 1

    @property
    def effective_n(self) -> float:
        """The number of equally weighted cases that are as precise (Kish, 1965)."""
        return self.n / (1.0 if self.weights is None else float(np.mean(self.weights**2)))

    @cached_property
    def _moments(self) -> tuple[Floats, Floats]:
        return self.summary[1:] if self.summary else mean_and_covariance(self.values, self.weights)

    @property
    def means(self) -> Floats:
        return self._moments[0]

    @property
    def covariance(self) -> Floats:
        return self._moments[1]

    @cached_property
    def correlation(self) -> Floats:
        return correlations(self.covariance)

    @cached_property
    def layout(self) -> Layout:
        categories, start = [], 0
        for (_, reference), own in itertools.groupby(
            (c.variable, c.reference) for c in self.columns
        ):
            stop = start + len(list(own))
            categories += [slice(start, stop)] * (reference is not None)
            start = stop
        return Layout(
            np.cumsum([0, *(len(term.columns) for term in self.terms)]),
            np.array([column.level is not None for column in self.columns], bool),
            np.array([column.reliability for column in self.columns], float),
            tuple(categories),
        )

    def part(self, chosen: Array) -> "Sample":
        """The cases at these positions or flags, in the same order."""
        weights = None if self.weights is None else self.weights[chosen]
        return dataclasses.replace(
            self,
            values=self.values[chosen],
            rows=self.rows[chosen],
            weights=None if weights is None else weights / weights.mean(),
            units=None if self.units is None else _renumbered(self.units[chosen]),
        )

    def with_terms(self, kept: Sequence[bool] | Array) -> "Sample":
        """The same cases with only the flagged terms."""
        columns = np.append(np.repeat(kept, self.layout.sizes), [True] * self._has_y).astype(bool)
        summary = self.summary and (
            self.n,
            self.means[columns],
            self.covariance[np.ix_(columns, columns)],
        )
        terms = tuple(term for term, keep in zip(self.terms, kept, strict=True) if keep)
        values = self.values.compress(columns, axis=1)
        return dataclasses.replace(self, terms=terms, values=values, summary=summary)

    def observed(self) -> "Sample":
        """The same cases without the correction for attenuation."""
        terms = [
            Term(
                t.name,
                tuple(Column(c.variable, c.level, c.reference) for c in t.columns),
                t.control,
            )
            for t in self.terms
        ]
        return dataclasses.replace(self, terms=tuple(terms))

    def as_known_to(self, fitted: "Sample") -> "Sample":
        """For an equation from the `fitted` cases: a category that they lack counts as the average
        of theirs, not as whichever is the reference."""
        values = self.values.copy()
        for own in self.layout.categories:
            numbers = np.arange(1, own.stop - own.start + 1)
            unknown = ~np.isin(values[:, own] @ numbers, fitted.values[:, own] @ numbers)
            values[unknown, own] = fitted.means[own]
        return dataclasses.replace(self, values=values)

    def per_row(self, values: Array, n_rows: int) -> Array:
        """Values of the cases, laid out by input row. Other rows get NaN, or None for text."""
        spread = np.full(n_rows, None if values.dtype == object else np.nan)
        spread[self.rows] = values
        return spread

    def points(self) -> Floats:
        """Where the cases lie for duplex: every numeric column and every categorical variable has
        unit variance, and all categories of a variable are equally far apart."""
        if not self.layout.indicators.any():
            return z_scores(self.x)
        parts = []
        variables = np.array([column.variable for column in self.columns], object)
        for variable in dict.fromkeys(variables):
            part = self.x[:, variables == variable]
            if self.layout.indicators[variables == variable][0]:
                own = [column for column in self.columns if column.variable == variable]
                levels = [str(own[0].reference), *(str(column.level) for column in own)]
                # By name, so that the reference category does not break ties between cases.
                part = np.column_stack([1 - part.sum(axis=1), part])[:, np.argsort(levels)]
                parts.append((part - part.mean(axis=0)) / np.sqrt(part.var(axis=0).sum()))
            else:
                parts.append(z_scores(part))
        return np.hstack(parts)


def build_sample(cases: Cases[Any], rows: Integers | None = None) -> Sample:
    """The sample of all complete cases, or of those at the input positions `rows`."""
    if cases.matrix:
        return _from_matrix(cases, cases.matrix)
    settings = cases.options.values()
    rows = cases.rows if rows is None else rows
    if len(rows) == 0:
        cure = "Leave out a variable with many gaps, or loosen the filter."
        raise HullfireError(
            f"There are no complete cases.{cases.why_so_few()} "
            + (cure if cases.basis.dataset.n_rows else "The data have no rows.")
        )
    weights = cases.values[settings["weight"]].numbers[rows] if settings["weight"] else None
    if weights is not None and settings["weight_type"] == "frequency":
        rows, weights = np.repeat(rows, weights.astype(np.intp)), None

    columns, arrays = {}, {}
    for name in cases.analysed:
        columns[name], arrays[name] = _columns(cases, name, rows)
    terms = _terms(cases, columns)
    variables = dict.fromkeys(column.variable for term in terms for column in term.columns)
    stack = [arrays[name] for name in variables]
    outcomes: tuple[str, ...] = ()
    if cases.criterion is not None:
        y, outcomes = _criterion(cases, cases.criterion, rows)
        stack.append(y)
    sample = Sample(terms, cases.criterion, np.column_stack(stack), rows, weights, None, outcomes)
    cluster = settings.get("cluster")
    return _in_canonical_order(sample, cases.values[cluster].numbers[rows] if cluster else None)


def _in_canonical_order(sample: Sample, clusters: Floats | None) -> Sample:
    points = sample.points()
    keys = [sample.y] if sample.criterion is not None else []
    keys += [key for key in (sample.weights, clusters) if key is not None]
    order = canonical_order(points, keys)
    if clusters is not None:
        units = _renumbered(clusters[order])
        # Clusters are ordered by their contents too, so that their labels do not matter.
        contents = [z_scores(np.column_stack(keys)[order][:, :-1]), np.bincount(units)[units]]
        later = np.round(unit_means(np.column_stack(contents), units), 9)
        centres = np.round(unit_means(points[order], units), 9)
        place = np.argsort(canonical_order(centres, list(later.T)))
        numbered = np.empty(len(order), np.intp)
        numbered[order] = place[units]
        order = order[np.argsort(place[units], kind="stable")]
        sample = dataclasses.replace(sample, units=numbered)
    return sample.part(order)


def _renumbered(labels: Array) -> Integers:
    return np.unique(labels, return_inverse=True)[1]


def _columns(cases: Cases[Any], name: str, rows: Integers) -> tuple[list[Column], Floats]:
    values = cases.values[name]
    numbers = values.numbers[rows]
    reliability = (cases.options.values().get("reliability") or {}).get(name)
    if values.levels is None:
        return [Column(name, reliability=reliability or 1.0)], numbers
    if reliability is not None:
        raise HullfireError(
            f"{name} is categorical, so it cannot have a {mention('reliability')}. Leave it out.",
            "reliability",
        )
    codes = np.unique(numbers).astype(np.intp)
    cure = "Merge some of them, or leave the variable out."
    limits.require_at_most(limits.CATEGORIES, len(codes), f"categories of {name}", cure)
    if len(codes) == 1:
        raise HullfireError(
            f"{name} is constant: every case used is {values.levels[codes[0]]!r}. Leave it out."
        )
    reference = values.levels[codes[0]]
    indicators = (numbers[:, None] == codes[1:]).astype(float)
    return [Column(name, values.levels[code], reference) for code in codes[1:]], indicators


def _criterion(cases: Cases[Any], name: str, rows: Integers) -> tuple[Floats, tuple[str, ...]]:
    values = cases.values[name]
    if values.levels is None:
        return values.numbers[rows], ()
    codes = np.unique(values.numbers[cases.rows])
    levels = tuple(values.levels[int(code)] for code in codes)
    if len(levels) > 2:
        raise HullfireError(
            f"{mention('model', 'logistic')} needs a criterion with two values, but {name} has "
            f"{len(levels):,} ({listed(levels, most=5)}). Recode it, or use "
            f"{mention('model', 'linear')}.",
            "model",
        )
    return (values.numbers[rows] == codes[-1]).astype(float), levels


def _terms(cases: Cases[Any], columns: Mapping[str, list[Column]]) -> tuple[Term, ...]:
    settings = cases.options.values()
    block_of: dict[str, str] = {}
    for block, members in (settings.get("blocks") or {}).items():
        if block in columns and block not in members:
            raise HullfireError(
                f"The block {block} has the name of another predictor. Rename the block.", "blocks"
            )
        for name in members:
            if block_of.setdefault(name, block) != block:
                raise HullfireError(
                    f"{name} is in the blocks {block_of[name]} and {block}. Put it in one.",
                    "blocks",
                )
    members_of: dict[str, list[str]] = {}
    for name in cases.analysed:
        members_of.setdefault(block_of.get(name, name), []).append(name)
    controls = set(settings.get("controls", ()))
    return tuple(
        Term(term, tuple(c for name in names for c in columns[name]), bool(controls & set(names)))
        for term, names in members_of.items()
    )


def _from_matrix(cases: Cases[Any], matrix: Matrix) -> Sample:
    settings = cases.options.values()
    reliability = settings.get("reliability") or {}
    columns = {n: [Column(n, reliability=reliability.get(n, 1.0))] for n in cases.analysed}
    terms = _terms(cases, columns)
    names = [column.variable for term in terms for column in term.columns]
    names += [] if cases.criterion is None else [cases.criterion]
    held = [variable.name for variable in matrix.variables]
    for name in names:
        if name not in held:
            raise HullfireError(f"{name} is not in the correlation matrix. Leave it out.")
    positions = [held.index(name) for name in names]
    square = matrix.correlations[np.ix_(positions, positions)]
    for row, column in np.argwhere(~(np.abs(square) <= 1 + 1e-9))[:1]:
        value = "missing" if np.isnan(square[row, column]) else f"{square[row, column]:g}"
        raise HullfireError(
            f"The correlation of {names[row]} and {names[column]} is {value}. Give a number from "
            "-1 to 1, or leave one of them out."
        )
    deviations = matrix.deviations[positions]
    n = matrix_size(matrix, positions, settings["n"])
    summary = n, matrix.means[positions], square * np.outer(deviations, deviations)
    return Sample(terms, cases.criterion, np.empty((0, len(names))), cases.rows, summary=summary)
