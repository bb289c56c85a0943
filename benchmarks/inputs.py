"""Simulated inputs for the benchmarks."""

import numpy as np
import pandas as pd


def survey(n, p, shape="normal", seed=0):
    """A criterion and p predictors that correlate .3; `shape` is normal, skewed or tied."""
    random = np.random.default_rng(seed)
    x = np.sqrt(0.7) * random.standard_normal((n, p)) + np.sqrt(0.3) * random.standard_normal(
        (n, 1)
    )
    signal = x @ np.linspace(1, 0, p)
    values = np.column_stack([0.7 * signal / signal.std() + 0.7 * random.standard_normal(n), x])
    if shape == "skewed":
        values = np.exp(0.6 * values)
    if shape == "tied":
        values = np.clip(np.round(3.3 + 1.1 * values), 1, 5)
    return pd.DataFrame(values, columns=["y", *(f"x{number + 1}" for number in range(p))])
