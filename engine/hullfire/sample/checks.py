"""Refuse samples that cannot be analysed, naming the variables at fault."""

from typing import Any

import numpy as np

from hullfire.core import limits
from hullfire.core.arrays import Floats
from hullfire.core.errors import HullfireError
from hullfire.core.wording import counted, listed, mention, variable
from hullfire.data.dataset import Dataset
from hullfire.kernels.terms import (
    Layout,
    disattenuate,
    independent_columns,
    offending_columns,
    standardize,
)
from hullfire.sample.cases import Cases
from hullfire.sample.gap_checks import or_unsplit, require_estimable
from hullfire.sample.incomplete import with_means
from hullfire.sample.sample import Sample

# Real survey weights rarely cost more than three quarters of the precision.
_LEAST_EFFECTIVE_SHARE = 0.1
# Among fewer cases, an ordinary value can make up half the variance.
_LEAST_CASES_FOR_OUTLIERS = 30


def require_cases(cases: Cases[Any], sample: Sample, needed: int, purpose: str) -> None:
    """`purpose` completes "... are needed", as in "for 5 predictors"."""
    if sample.n < needed:
        lost = cases.why_so_few() if sample.n == len(cases.rows) else ""
        noun = "case" if sample.completion else "complete case"
        raise HullfireError(
            f"Too few cases: {counted(sample.n, noun)}, where at least {needed:,} are "
            f"needed {purpose}.{lost} Use fewer variables or more cases."
        )


def require_variation(sample: Sample, place: str = "") -> None:
    """`place`, such as " in the prediction sample", says where a variable is constant."""
    if sample.summary:
        constant = np.diag(sample.covariance) <= 0
    else:
        lowest, highest = np.fmin.reduce(sample.recorded), np.fmax.reduce(sample.recorded)
        size = np.maximum(np.abs(lowest), np.abs(highest))
        # They differ in the last bit only, or by so little that the squares would vanish.
        constant = highest - lowest <= np.maximum(4e-16 * size, 1e-100)
    # One part of a split may lack a category.
    constant[: len(sample.columns)] &= ~sample.layout.indicators
    names = [name for name, flag in zip(sample.names, constant, strict=True) if flag]
    if names:
        verb, them = ("is", "it") if len(names) == 1 else ("are", "them")
        cure = "Choose another criterion" if sample.criterion in names else f"Leave {them} out"
        if place and sample.criterion not in names:
            cure += f", name {them} in {mention('categorical')}"
        cure += or_unsplit(place)
        raise HullfireError(
            f"{listed(names)} {verb} constant{place}: every case used has the same value. {cure}."
        )


def require_regression(cases: Cases[Any], sample: Sample) -> None:
    """All that least squares on every predictor needs."""
    width = len(sample.columns)
    limits.require_at_most(limits.PREDICTOR_COLUMNS, width, "predictor columns", "Choose fewer.")
    require_cases(cases, sample, width + 3, f"for {counted(width, 'predictor column')}")
    require_variation(sample)
    require_positive_definite(sample)
    if cases.stack and sample.completion and sample.layout.indicators.any():
        _require_categories_in_each_copy(sample)


def _require_categories_in_each_copy(sample: Sample) -> None:
    """A category that only imputed values fall in may be absent from one of the copies."""
    for number, copy in enumerate(sample.copies(), 1):
        free = independent_columns(copy.covariance[:-1, :-1])
        if not free.all():
            column = sample.columns[int(free.argmin())]
            raise HullfireError(
                f"In imputation {number}, too few cases show {column.name} to give it a slope, so "
                f"the imputations cannot be pooled. Merge rare categories, or leave "
                f"{column.variable} out."
            )


def require_positive_definite(sample: Sample, place: str = "") -> None:
    """The predictors are independent, and the corrected correlations are possible ones."""
    require_estimable(sample, place)
    layout = sample.layout
    correlation = np.nan_to_num(sample.correlation)
    observed = correlation
    if sample.criterion is None:
        observed = np.pad(correlation, (0, 1))
        observed[-1, -1] = 1

    def is_possible(terms: Layout) -> bool:
        return bool(standardize(observed[None], terms).valid[0])

    # A part of a split can lack a category, which `standardize` allows for.
    if not place or not is_possible(layout.observed()):
        width = len(sample.columns)
        names = _variables(sample, correlation[:width, :width])
        if sample.summary and not names and not is_possible(layout.observed()):
            names = _variables(sample, correlation)
        if names and sample.summary:
            raise HullfireError(
                f"The correlations of {listed(names)} are not positive definite: the variables "
                "are linearly dependent, or no single sample has these correlations. Leave one out."
            )
        if names:
            raise HullfireError(
                f"Linear dependence{place} among {listed(names)}: one of them can be computed "
                f"exactly from the rest. Leave one of them out{or_unsplit(place)}."
            )
    if layout.corrected and not is_possible(layout):
        names = _variables(sample, disattenuate(correlation, layout.reliability))
        raise HullfireError(
            f"After the correction for attenuation, the correlations of {listed(names)} are not "
            f"positive definite{place}: the reliabilities are too low for correlations this high. "
            f"Check {mention('reliability')}, or leave one of these variables out.",
            "reliability",
        )


def _variables(sample: Sample, correlation: Floats) -> list[str]:
    variables = [column.variable for column in sample.columns] + [str(sample.criterion)]
    present = np.flatnonzero(np.diag(correlation) > 0)
    involved = present[offending_columns(correlation[np.ix_(present, present)])]
    return list(dict.fromkeys(variables[position] for position in involved))


def sample_warnings(cases: Cases[Any], sample: Sample) -> list[str]:
    """What limits every analysis of this sample."""
    return [
        *_binary_criterion_warnings(sample, offers_logistic=cases.design.takes_logistic),
        *_uneven_weight_warnings(sample),
        *_outlier_warnings(sample, cases.provenance.dataset),
    ]


def _outlier_warnings(sample: Sample, dataset: Dataset) -> list[str]:
    """On the value, if there is one, that makes up most of its variable's variance."""
    if len(sample.recorded) < _LEAST_CASES_FOR_OUTLIERS:
        return []
    # What stands in for a gap is no value to check, and would make the variance look smaller.
    values = sample.recorded if sample.gaps is None else with_means(sample.recorded)
    squares = (values - values.mean(axis=0)) ** 2
    shares = squares.max(axis=0) / np.maximum(squares.sum(axis=0), np.finfo(float).tiny)
    for column in np.argsort(-shares, kind="stable")[: np.count_nonzero(shares > 0.5)]:
        observed = values[~np.isnan(sample.recorded[:, column]), column]
        # The rare value of a dichotomy is no outlier, and a product is no value to check.
        is_product = column < len(sample.columns) and sample.columns[column].factors
        if is_product or len(observed) < _LEAST_CASES_FOR_OUTLIERS or len(np.unique(observed)) < 3:
            continue
        case = int(squares[:, column].argmax())
        return [
            f"One value of {variable(sample.names[column])} makes up {shares[column]:.0%} of its "
            f"variance and can decide the result. It is {values[case, column]:g}, in row "
            f"{dataset.row_number(sample.rows[case])}. Check it; if it stands for a missing value, "
            f"name it in {mention('missing_codes')}."
        ]
    return []


def _uneven_weight_warnings(sample: Sample) -> list[str]:
    worth = sample.effective_n / sample.information
    if worth >= _LEAST_EFFECTIVE_SHARE * sample.n:
        return []
    return [
        f"The case weights are so uneven that the {sample.n:,} cases count as "
        f"{worth:,.1f}: a few decide the result, and tests and intervals cannot be "
        f"trusted. Check {mention('weight')}, or trim its extremes."
    ]


def _binary_criterion_warnings(sample: Sample, *, offers_logistic: bool) -> list[str]:
    if sample.criterion is None or sample.summary or sample.outcomes:
        return []
    y = sample.recorded[:, -1]
    y = y[~np.isnan(y)]
    if not len(y) or not ((y == y.min()) | (y == y.max())).all():
        return []
    cure = mention("model", "logistic") if offers_logistic else "FIRE's logistic model"
    return [
        f"The criterion {variable(sample.criterion)} has only two values, so this is a linear "
        f"probability model and its residuals are not normal. Consider {cure}."
    ]
