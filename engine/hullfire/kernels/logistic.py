"""Logistic regression for many resamples at once."""

import numpy as np

from hullfire.arrays import Floats


def probability(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)
