"""Bias-corrected and accelerated intervals (Efron & Tibshirani, 1993, chapter 14)."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from hullfire.core.arrays import Flags, Floats
from hullfire.kernels.intervals import tails
from hullfire.kernels.quantiles import quantiles

# Under extreme skew the formula's divisor would change sign, and put a limit on the wrong side.
_LEAST_DIVISOR = 1e-3


@dataclass(frozen=True)
class Intervals:
    """Each field has a value for each statistic."""

    lower: Floats
    upper: Floats
    borderline: Flags
    """Whether the lower limit is within two Monte Carlo standard errors of changing sign."""
    lower_tail: Floats
    """The share of the replicates that lies below the interval."""


def acceleration(jackknife: Floats) -> Floats:
    """From a row of statistics for each left-out unit."""
    deviations = jackknife.mean(axis=0) - jackknife
    squares = np.maximum((deviations**2).sum(axis=0), 1e-100)
    skew: Floats = (deviations**3).sum(axis=0) / (6 * squares**1.5)
    return skew


def bca_intervals(
    replicates: Floats, estimates: Floats, accelerations: Floats, level: float
) -> Intervals:
    """`replicates` has a row for each resample and a column for each statistic."""
    # numpy is much faster along long rows.
    rows, count = np.ascontiguousarray(replicates.T), len(replicates)
    own = estimates[:, None]
    below = ((rows < own).mean(axis=1) + (rows <= own).mean(axis=1)) / 2
    below = np.clip(below, 0.5 / count, 1 - 0.5 / count)
    bias = special.ndtri(below)
    shifted = bias + special.ndtri(tails(level))[:, None]
    z = bias + shifted / np.maximum(1 - accelerations * shifted, _LEAST_DIVISOR)
    shares = special.ndtr(z)
    lower, upper = quantiles(rows.T, shares)

    # The lower limit is above zero when fewer replicates than its tail lie at or below zero. Both
    # shares are estimates: the tail through `bias`, which enters it twice.
    tail, at_most_zero = shares[0], (rows <= 0).mean(axis=1)
    tail_variance = 4 * np.exp(bias**2 - z[0] ** 2) * below * (1 - below) / count
    share_variance = np.maximum(tail, 1 / count) / count
    close = np.abs(at_most_zero - tail) < 2 * np.sqrt(tail_variance + share_variance)
    # Few resamples cannot tell a small tail from none, but they do show that zero is far away.
    in_reach = (at_most_zero > 0) | (lower < rows.std(axis=1))
    return Intervals(lower, upper, close & in_reach, tail)
