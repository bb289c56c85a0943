"""Bootstrap intervals: percentile ones, and those that allow for the bias of R²."""

import numpy as np

from hullfire.core.arrays import Floats, Integers
from hullfire.kernels.parallel import even_slices, run_blocks
from hullfire.kernels.quantiles import quantiles

# Bounds the memory of the differences between many columns.
_SORTED_AT_ONCE = 1_000_000
# Keeps a ratio defined when R² is exactly 0 or 1.
_TINY = 1e-12


def tails(level: float) -> Floats:
    """The shares of a distribution below the lower and the upper limit."""
    return np.array([(1 - level) / 2, (1 + level) / 2])


def percentile(replicates: Floats, level: float) -> Floats:
    """Lower and upper limits of each column. Replicates that are NaN do not count."""
    return quantiles(replicates, tails(level))


def difference_limits(
    replicates: Floats, first: Integers, second: Integers, level: float
) -> Floats:
    """Percentile limits of the differences between these pairs of columns."""
    rows = np.ascontiguousarray(replicates.T)

    def work(pairs: slice) -> Floats:
        return percentile((rows[first[pairs]] - rows[second[pairs]]).T, level)

    runs = even_slices(len(first), max(_SORTED_AT_ONCE // len(replicates), 1))
    return np.hstack([np.empty((2, 0)), *run_blocks(work, runs)])


def without_bias(r2: float, replicates: Floats) -> Floats:
    """Replicates of R² less two layers of overfitting: the resample's and the sample's own."""
    shrinkage = (1 - r2 + _TINY) / (1 - replicates.mean() + _TINY)
    corrected: Floats = np.clip(1 - (1 - replicates) * shrinkage**2, 0, 1)
    return corrected


def weights_without_bias(weights: Floats, replicates: Floats) -> Floats:
    """Replicates of the weights less the same two layers, each as large as the bootstrap bias."""
    corrected: Floats = replicates - 2 * (replicates.mean(axis=0) - weights)
    return corrected


def weight_limits(weights: Floats, replicates: Floats, level: float) -> Floats:
    """Percentile limits, the lower one less any upward bias."""
    limits = percentile(replicates, level)
    limits[0] = np.maximum(limits[0] - np.maximum(replicates.mean(axis=0) - weights, 0), 0)
    return limits


def shares(weights: Floats, r2: Floats) -> Floats:
    """Weights as percentages of R²."""
    return np.clip(100 * weights / np.maximum(r2, _TINY)[..., None], 0, 100)


def structure(validity: Floats, r2: Floats) -> Floats:
    """Correlations with the predicted values, from those with the criterion."""
    return np.clip(validity / np.sqrt(np.maximum(r2, _TINY))[..., None], -1, 1)


def span(first: Floats, second: Floats) -> Floats:
    return np.array([np.minimum(first[0], second[0]), np.maximum(first[1], second[1])])
