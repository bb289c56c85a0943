"""Logistic regression for many resamples at once."""

from dataclasses import dataclass

import numpy as np

from hullfire.arrays import Flags, Floats
from hullfire.kernels.least_squares import Fit, influence
from hullfire.kernels.moments import Moments

PRIOR_DEVIATION = 2.5
"""Of a slope, in logits per category or per standard deviation. Used under separation only."""

_CONVERGED = 1e-6
# Keeps the step finite along a category that a resample lacks. It does not move the solution.
_DAMPING = 1e-8
_WARM_STEPS = 8
_COLD_STEPS = 18
_PENALIZED_STEPS = 50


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


class Logistic:
    """`moments` are those of the rows of `values`, whose last column is the 0/1 outcome."""

    def __init__(
        self, values: Floats, weights: Floats | None, moments: Moments, indicators: Flags
    ) -> None:
        scores = (values - moments.centre) / moments.scale
        self.design = np.column_stack([np.ones(len(values)), scores[:, :-1]])
        self._y = values[:, -1]
        self._weights = np.ones(len(values)) if weights is None else weights
        self._weighted_design = self.design * self._weights[:, None]
        self._moments = moments
        unit = np.where(indicators, moments.scale[:-1], 1)
        self._prior = np.append(1e-4, (PRIOR_DEVIATION * unit) ** -2)
        self._start = np.zeros(len(self._prior))
        self._start = self.fit(np.ones((1, len(values)))).coefficients[0]

    def fit(self, counts: Floats) -> Fits:
        coefficients = np.tile(self._start, (len(counts), 1))
        failed = self._newton(coefficients, counts, np.arange(len(counts)), _WARM_STEPS)
        # Newton's method can overshoot from a poor start, but not from zero.
        coefficients[failed] = 0
        failed = self._newton(coefficients, counts, failed, _COLD_STEPS)
        coefficients[failed] = 0
        self._newton(coefficients, counts, failed, _PENALIZED_STEPS, self._prior)

        fitted = probability(coefficients @ self.design.T)
        outcome = np.column_stack([self._weights, self._weights * self._y])
        total, events = (counts @ outcome).T
        weighted = counts * fitted
        mean_fitted, joint = (weighted @ outcome).T / total
        rate = events / total
        spreads = ((weighted * fitted) @ self._weights / total - mean_fitted**2) * rate * (1 - rate)
        r2 = (joint - rate * mean_fitted) ** 2 / np.maximum(spreads, 1e-20)
        return Fits(coefficients, np.isin(np.arange(len(counts)), failed), np.minimum(r2, 1))

    def _newton(
        self,
        coefficients: Floats,
        counts: Floats,
        rows: np.ndarray,
        steps: int,
        prior: Floats | float = 0.0,
    ) -> np.ndarray:
        """Improve these `rows` of `coefficients` in place. Returns those that did not converge."""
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
            hessian[:, diagonal, diagonal] += prior + _DAMPING * counts.shape[1]
            gradient -= prior * coefficients[rows]
            step = np.linalg.solve(hessian, gradient[..., None])[..., 0]
            coefficients[rows] += step
            rows = rows[np.abs(step).max(axis=1) > _CONVERGED]
        return rows

    def runaway(self) -> tuple[Flags, bool]:
        """For a separated sample: which slopes grow without end, and whether they classify every
        case correctly."""
        counts, row = np.ones((1, len(self._y))), np.arange(1)
        coefficients = np.zeros((1, len(self._prior)))
        self._newton(coefficients, counts, row, _COLD_STEPS - 6)
        before = coefficients.copy()
        self._newton(coefficients, counts, row, 2)
        growth = np.abs((coefficients - before)[0, 1:])
        margins = (self.design @ coefficients[0]) * (2 * self._y - 1)
        return growth > 0.02 * growth.max(), bool((margins > 0).all())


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
    return max(float(2 * (-np.logaddexp(0, logits * (1 - 2 * y)).sum() - empty)), 0)


def area_under_curve(scores: Floats, y: Floats, counts: Floats) -> Floats:
    """For each row of case weights in `counts`: how often an event outscores a non-event."""
    order = np.argsort(scores)
    ordered = scores[order]
    # Equal cases can differ in the last bit of a matrix product.
    starts = np.flatnonzero(np.diff(ordered, prepend=-np.inf) > 1e-12 * np.abs(ordered).max())
    counts = counts.take(order, axis=1)
    events = np.add.reduceat(counts * y[order], starts, axis=1)
    others = np.add.reduceat(counts, starts, axis=1) - events
    wins = np.einsum("bi,bi->b", events, np.cumsum(others, axis=1) - others / 2)
    pairs = events.sum(axis=1) * others.sum(axis=1)
    area: Floats = wins / np.where(pairs > 0, pairs, np.nan)
    return area
