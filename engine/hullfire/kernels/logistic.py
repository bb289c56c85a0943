"""Logistic regression for many resamples at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hullfire.core.arrays import Array, Counts, Flags, Floats, Integers
from hullfire.kernels.least_squares import Fit, influence
from hullfire.kernels.logistic_steps import FixedCurvature
from hullfire.kernels.moments import Moments
from hullfire.kernels.parallel import even_slices
from hullfire.kernels.quantiles import quantiles
from hullfire.kernels.terms import Layout

PRIOR_DEVIATION = 2.5
"""Of a slope, in logits between two categories or per standard deviation. Under separation only."""

# Of the last step. Newton's method leaves an error near its square.
_CONVERGED = 1e-6
# The error of a deviance is near the square of that error again.
_DEVIANCE_CONVERGED = 1e-3
# Keeps the step finite along a category that a resample lacks. It does not move the solution.
_DAMPING = 1e-8
# A fit that exists takes about 4 steps from a good start, and 10 from zero.
_WARM_STEPS = 8
_COLD_STEPS = 18
# Where R's glm stops.
_GLM_STEPS = 25
# With the prior a fit always exists, so this only bounds the loop.
_PENALIZED_STEPS = 50
# The standard deviation over the typical distance from the median, which is 1.5 for normal data.
_LONG_TAILED = 5
# A slope runs away if it still grows at this share of the fastest one's pace; finite ones stop.
_RUNAWAY_PACE = 0.02
# The intercept's prior is all but flat: a standard deviation of 100 logits.
_INTERCEPT_PRECISION = 1e-4
# Gives an R² of zero where the outcome or its fitted probability is constant.
_LEAST_SPREAD = 1e-20
# So many cases of all resamples together stay in the processor's cache.
_CACHED_CELLS = 160_000
# With fewer resamples at a time, most of the time goes to fetching the predictors from memory.
_FEWEST_AT_ONCE = 64
# Single precision rounds a longer sum by more than a thousandth of its standard error.
_LONGEST_SINGLE_SUM = 20_000


def probability(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


@dataclass(frozen=True)
class Fits:
    coefficients: Floats
    """Intercept first, in the units of the `Moments`."""
    separated: Flags
    """Where no maximum-likelihood estimate exists, so that a weak normal prior was added."""
    r2: Floats
    """The squared correlation of the outcome with its fitted probability."""

    def part(self, rows: slice) -> "Fits":
        return Fits(self.coefficients[rows], self.separated[rows], self.r2[rows])


class Logistic:
    """`moments` are those of the rows of `values`, whose last column is the 0/1 outcome.

    Rows that share one of the `units` have the same count in every resample.
    """

    def __init__(
        self,
        values: Floats,
        weights: Floats | None,
        moments: Moments,
        layout: Layout,
        units: Integers | None = None,
    ) -> None:
        # In units of a standard deviation that a few extreme cases make, a finite slope is so large
        # that it would pass for separation. So a long-tailed predictor is measured by its bulk.
        centre, scale = _bulk(values)
        long_tailed = np.append(~layout.indicators, False) & (moments.scale > _LONG_TAILED * scale)
        centre = np.where(long_tailed, centre, moments.centre)
        scale = np.where(long_tailed, scale, moments.scale)
        self._to_moments = np.diag(np.append(1, (moments.scale / scale)[:-1]))
        self._to_moments[1:, 0] = ((moments.centre - centre) / scale)[:-1]
        if long_tailed.any():
            moments = Moments(values, weights, frame=(centre, scale))
        scores = (values - moments.centre) / moments.scale
        self.design = np.column_stack([np.ones(len(values)), scores[:, :-1]])
        self._y = values[:, -1]
        self._weights = np.ones(len(values)) if weights is None else weights
        self._weighted_design = self.design * self._weights[:, None]
        self._moments = moments
        self._reach = np.append(1, np.where(long_tailed, np.abs(scores).max(axis=0), 1)[:-1])
        # Each step adds only about 1 to the logit of the most extreme case, until it fits.
        self._extra_steps = round(3 * np.log(self._reach.max()))
        self._prior = _prior_precision(layout, moments.scale)
        self._start = np.zeros(len(self._prior))
        solutions, separated = self._solve(np.ones((1, len(values))))
        self._start, self._separated, self._units = solutions[0], bool(len(separated)), units

    @cached_property
    def _short_cut(self) -> FixedCurvature | None:
        if self._separated or not self._moments.is_large:
            return None
        steps = FixedCurvature(self.design, self._y, self._weights, self._start, self._information)
        return steps if steps.suits(self._units) else None

    def _solve(self, counts: Floats) -> tuple[Floats, Integers]:
        """Coefficients of `design`, and the rows that needed the prior."""
        coefficients = np.tile(self._start, (len(counts), 1))
        failed = self._newton(coefficients, counts, np.arange(len(counts)), _WARM_STEPS)
        # Newton's method can overshoot from a poor start, but not from zero.
        coefficients[failed] = 0
        failed = self._newton(coefficients, counts, failed, _COLD_STEPS + self._extra_steps)
        coefficients[failed] = 0
        self._newton(coefficients, counts, failed, _PENALIZED_STEPS + self._extra_steps, prior=True)
        return coefficients, failed

    def fit(self, counts: Counts, *, rough: bool = False) -> Fits:
        """If `rough`, in a large sample only to a few thousandths of a standard error."""
        coefficients, r2 = np.empty((len(counts), len(self._start))), np.empty(len(counts))
        done, separated = np.zeros((2, len(counts)), bool)
        if rough and self._short_cut:
            single_weights = self._weights.astype(np.float32)
            for rows in _cached_rows(counts):
                weights = np.multiply(counts[rows], single_weights, dtype=np.float32)
                coefficients[rows], fitted, done[rows] = self._short_cut.solve(weights)
                r2[rows] = self._r2(fitted, weights)
        rest = np.flatnonzero(~done)
        if len(rest):
            own = counts[rest].astype(float)
            coefficients[rest], failed = self._solve(own)
            separated[rest[failed]] = True
            fitted = probability(coefficients[rest] @ self.design.T)
            r2[rest] = self._r2(fitted, own * self._weights)
        return Fits(coefficients @ self._to_moments, separated, np.minimum(r2, 1))

    def _r2(self, fitted: Array, weights: Array) -> Floats:
        """From a row of probabilities and one of weights for each resample. It overwrites both."""
        ones, y = np.ones(len(self._y), weights.dtype), self._y.astype(weights.dtype)
        total = _dots(weights, ones)
        rate = _dots(weights, y) / total
        # Their mean is near the rate, and would swamp their variance.
        fitted -= rate[:, None].astype(fitted.dtype)
        weights *= fitted
        mean, joint = _dots(weights, ones) / total, _dots(weights, y) / total
        spreads = (_dots(weights, fitted) / total - mean**2) * rate * (1 - rate)
        r2: Floats = (joint - rate * mean) ** 2 / np.maximum(spreads, _LEAST_SPREAD)
        return r2

    def of_subsets(self, held: Flags, counts: Counts) -> Floats:
        """The logits of the models with the predictor columns that each row of `held` flags.

        `counts` has one row for them all, or a row for each. Under separation a model's logits are
        as far on their way to infinity as R's `glm` takes them.
        """
        held = np.column_stack([np.ones(len(held), bool), held])
        counts = np.broadcast_to(counts.astype(float), (len(held), len(self._y)))
        # Each starts where the whole model's likelihood, taken as quadratic, has its maximum.
        pulls = self._information @ self._start * held
        starts = np.linalg.solve(_only(held, self._information), pulls[..., None])
        coefficients: Floats = np.asarray(starts)[..., 0]
        failed = self._newton(coefficients, counts, np.arange(len(held)), _WARM_STEPS, held=held)
        coefficients[failed] = 0
        self._newton(coefficients, counts, failed, _GLM_STEPS + self._extra_steps, held=held)
        logits: Floats = coefficients @ self.design.T
        return logits

    @cached_property
    def _information(self) -> Floats:
        fitted = probability(self.design @ self._start)
        information: Floats = self._weighted_design.T * (fitted * (1 - fitted)) @ self.design
        return information + _DAMPING * len(fitted) * np.eye(len(information))

    def _newton(
        self,
        coefficients: Floats,
        counts: Floats,
        rows: Integers,
        steps: int,
        *,
        prior: bool = False,
        held: Flags | None = None,
    ) -> Integers:
        """Improve these `rows` of `coefficients` in place. Returns those that did not converge.

        Coefficients that are not `held` stay at zero.
        """
        tolerance = _CONVERGED if held is None else _DEVIANCE_CONVERGED
        diagonal = np.arange(coefficients.shape[1])
        for _ in range(steps):
            if not len(rows):
                break
            own = counts if len(rows) == len(counts) else counts[rows]
            # 2p - 1, from which both p and p(1 - p) follow without another pass.
            signed = (0.5 * coefficients[rows]) @ self.design.T
            np.tanh(signed, out=signed)
            gradient = 0.5 * (own * (2 * self._y - 1 - signed)) @ self._weighted_design
            signed *= signed
            np.subtract(1, signed, out=signed)
            signed *= own
            hessian = 0.25 * self._moments.cross_products(signed)[:, :-1, :-1]
            hessian[:, diagonal, diagonal] += _DAMPING * counts.shape[1]
            if prior:
                hessian += self._prior
                gradient -= coefficients[rows] @ self._prior
            if held is not None:
                hessian, gradient = _only(held[rows], hessian), gradient * held[rows]
            step = np.linalg.solve(hessian, gradient[..., None])[..., 0]
            coefficients[rows] += step
            sizes = np.clip(np.abs(coefficients[rows]), 1 / self._reach, 1)
            rows = rows[(np.abs(step) > tolerance * sizes).any(axis=1)]
        return rows

    def runaway(self) -> tuple[Flags, bool]:
        """For a separated sample: which slopes grow without end, and whether they classify every
        case correctly."""
        counts, row = np.ones((1, len(self._y))), np.arange(1)
        coefficients = np.zeros((1, len(self._prior)))
        self._newton(coefficients, counts, row, _COLD_STEPS - 6 + self._extra_steps)
        before = coefficients.copy()
        self._newton(coefficients, counts, row, 2)
        growth = np.abs((coefficients - before)[0, 1:])
        margins = (self.design @ coefficients[0]) * (2 * self._y - 1)
        return growth > _RUNAWAY_PACE * growth.max(), bool((margins > 0).all())


def _dots(first: Array, second: Array) -> Floats:
    """Along the rows, in double precision from sums over runs of cases."""
    runs = even_slices(first.shape[-1], _LONGEST_SINGLE_SUM)
    parts = [np.vecdot(first[..., run], second[..., run]) for run in runs]
    dots: Floats = np.sum(parts, axis=0, dtype=float)
    return dots


def _cached_rows(counts: Counts) -> list[slice]:
    """Round numbers of rows, which BLAS multiplies fastest."""
    step = _FEWEST_AT_ONCE * max(_CACHED_CELLS // counts.shape[1] // _FEWEST_AT_ONCE, 1)
    return [slice(start, start + step) for start in range(0, len(counts), step)]


def _only(held: Flags, hessians: Floats) -> Floats:
    """With the identity in the rows and columns that are not held."""
    return np.where(held[:, :, None] & held[:, None], hessians, np.eye(held.shape[1]))


def deviances(logits: Floats, y: Floats, weights: Floats) -> Floats:
    """Of each row of `logits`. `weights` has one row for them all, or a row for each."""
    against = logits * (1 - 2 * y)
    # As logaddexp(0, against), which takes several times as long.
    losses = np.log1p(np.exp(-np.abs(against))) + np.maximum(against, 0)
    totals: Floats = 2 * np.vecdot(losses, weights)
    return totals


def _bulk(values: Floats) -> tuple[Floats, Floats]:
    """Each column's median, and the median distance from it of the cases that lie elsewhere."""
    half = np.array([0.5])
    (medians,) = quantiles(values, half)
    (distances,) = quantiles(np.where(values == medians, np.nan, np.abs(values - medians)), half)
    return medians, np.nan_to_num(distances, nan=1)


def _prior_precision(layout: Layout, scale: Floats) -> Floats:
    """Every pair of a variable's categories gets the same prior, whichever is the reference."""
    precision = np.eye(len(layout.indicators))
    for own in layout.categories:
        contrasts = 2 * (precision[own, own] - 1 / (own.stop - own.start + 1))
        precision[own, own] = contrasts / np.outer(scale[own], scale[own])
    precision = np.pad(precision / PRIOR_DEVIATION**2, (1, 0))
    precision[0, 0] = _INTERCEPT_PRECISION
    return precision


def logistic_diagnostics(
    x: Floats, y: Floats, weights: Floats | None, coefficients: Floats, r2: float
) -> Fit:
    """Pearson residuals, and leverage and Cook's D of the final weighted least-squares step."""
    weights = np.ones(len(y)) if weights is None else weights
    predicted = probability(coefficients[0] + x @ coefficients[1:])
    variance = np.maximum(predicted * (1 - predicted), np.finfo(float).eps)
    design = np.column_stack([np.ones(len(y)), x - x.mean(axis=0)])
    basis = np.linalg.qr(design * np.sqrt(weights * variance)[:, None])[0]
    leverage = np.einsum("ij,ij->i", basis, basis)
    zresid = (y - predicted) * np.sqrt(weights / variance)
    sresid, cook = influence(zresid, leverage, len(coefficients))
    return Fit(coefficients, r2, predicted, y - predicted, zresid, sresid, leverage, cook)


def likelihood_ratio(logits: Floats, y: Floats) -> float:
    """The chi-square of the model against the intercept alone."""
    rate = y.mean()
    empty = len(y) * (rate * np.log(rate) + (1 - rate) * np.log1p(-rate))
    return max(float(-2 * empty - deviances(logits, y, np.ones(len(y)))), 0)


def area_under_curve(scores: Floats, y: Floats, weights: Floats, counts: Counts) -> Floats:
    """For each row of `counts`: how often an event outscores a non-event."""
    events, others = np.flatnonzero(y == 1), np.flatnonzero(y == 0)
    events, others = events[np.argsort(scores[events])], others[np.argsort(scores[others])]
    # Equal cases can differ in the last bit of a matrix product.
    rounding = 1e-12 * np.abs(scores).max()
    below = np.searchsorted(scores[others], scores[events] - rounding, "left")
    not_above = np.searchsorted(scores[others], scores[events] + rounding, "right")
    event_weights, other_weights = weights[events], weights[others]
    tied = np.flatnonzero(below < not_above)
    wins, pairs = np.empty((2, len(counts)))
    for rows in even_slices(len(counts), max(_CACHED_CELLS // len(y), 1)):
        own = counts[rows].take(events, axis=1) * event_weights
        running = np.zeros((len(own), len(others) + 1))
        np.cumsum(counts[rows].take(others, axis=1) * other_weights, axis=1, out=running[:, 1:])
        beaten = running.take(below, axis=1)
        # A tie counts half.
        beaten[:, tied] = (beaten.take(tied, axis=1) + running.take(not_above[tied], axis=1)) / 2
        wins[rows] = np.vecdot(own, beaten)
        pairs[rows] = own.sum(axis=1) * running[:, -1]
    area: Floats = wins / np.where(pairs > 0, pairs, np.nan)
    return area
