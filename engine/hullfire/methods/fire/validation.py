"""How well the estimation sample's equation predicts the held-out cases."""

import numpy as np

from hullfire.core.arrays import Counts, Floats
from hullfire.kernels.intervals import percentile
from hullfire.kernels.logistic import area_under_curve, probability
from hullfire.kernels.product_sums import counted_sums
from hullfire.kernels.regression import Draws
from hullfire.kernels.terms import SINGULAR
from hullfire.methods.fire.assessment import Replicates, limit_columns
from hullfire.methods.shared.estimates import estimates_of
from hullfire.methods.shared.model_fit import linear_predictor
from hullfire.sample.sample import Sample


class HeldOutPrediction:
    """The estimation sample's equation, uncorrected, applied as it is to the prediction sample.

    R² is 1 - SSE/SST, so it is negative when the prediction sample's own mean predicts better.
    """

    def __init__(self, estimation: Sample, prediction: Sample) -> None:
        self._sample = prediction
        self._b = _equation(estimation)

    def fit(self) -> dict[str, float]:
        sample = self._sample
        if sample.outcomes:
            each = [self._of_outcomes(own, np.ones((1, sample.n))) for own in sample.copies()]
        else:
            covariance = sample.covariance * (1 - 1 / sample.n)
            each = [
                self._of_moments(sample.means[None], covariance[None], np.ones(len(covariance)))
            ]
        return {name: float(np.mean([own[name] for own in each])) for name in each[0]}

    def measure(self, draws: Draws, counts: Counts, _: np.random.Generator) -> Replicates:
        sample = self._sample
        if sample.outcomes:
            rows = counts if sample.units is None else counts.take(sample.units, axis=1)
            return self._of_outcomes(sample.copy(draws.imputation), rows)
        means = draws.centre + draws.means * draws.scale
        return self._of_moments(means, draws.covariances, draws.scale)

    def validation(self, replicates: Replicates, level: float) -> dict[str, object]:
        """The fit with its limits. It `holds` if the interval of its R² lies above zero."""
        row: dict[str, object] = dict(self.fit())
        limits = percentile(replicates["frozen_r2"], level)
        row |= limit_columns("frozen_r2", limits)
        if self._sample.outcomes:
            row |= limit_columns("frozen_auc", percentile(replicates["frozen_auc"], level))
        return row | {"holds": bool(limits[0] > 0)}

    def _of_moments(self, means: Floats, covariances: Floats, scale: Floats) -> Replicates:
        """`covariances` are those of the variables over `scale`."""
        to_residual = np.append(-self._b[1:], 1)
        offsets = means @ to_residual - self._b[0]
        scaled = to_residual * scale
        errors = np.maximum(covariances @ scaled @ scaled, 0) + offsets**2
        return _explained(errors, covariances[:, -1, -1] * scale[-1] ** 2)

    def _of_outcomes(self, sample: Sample, counts: Counts) -> Replicates:
        """`sample` is one imputed copy, or has no gaps. `counts` has a column for each case."""
        logits, y, weights = linear_predictor(sample, self._b), sample.y, sample.case_weights
        terms = weights * np.array([np.ones(len(y)), (y - probability(logits)) ** 2, y])
        totals, squares, events = counted_sums(counts, terms.T).T
        errors, rates = squares / totals, events / totals
        areas = area_under_curve(logits, y, weights, counts)
        return _explained(errors, rates * (1 - rates)) | {"frozen_auc": areas}


def _explained(errors: Floats, variances: Floats) -> Replicates:
    r2 = 1 - errors / np.where(variances > 0, variances, np.nan)
    return {"frozen_r2": r2, "frozen_rmse": np.sqrt(errors)}


def _equation(sample: Sample) -> Floats:
    """B, the intercept first. A category that the sample lacks counts as the average of those that
    it has, and not as whichever is the reference."""
    if not sample.terms:
        return sample.means[-1:]
    b = estimates_of(sample.observed())["b"].copy()
    for own in sample.layout.categories:
        shares = np.append(1 - sample.means[own].sum(), sample.means[own])
        effects = np.append(0, b[1:][own])
        effects[shares < SINGULAR] = shares @ effects
        b[0] += effects[0]
        b[1:][own] = effects[1:] - effects[0]
    return b
