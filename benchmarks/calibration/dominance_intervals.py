"""How often the 95% intervals of general dominance hold the population's value."""

import functools

import numpy as np
import pandas as pd

import hullfire
from calibration.study import Population, percent, simulate, summary


@functools.cache
def truth(population):
    """From a million cases. The pure-noise predictors get nothing."""
    cases = pd.DataFrame(population.draw(np.random.default_rng(0), 1_000_000))
    matrix = cases.iloc[:, : population.active + 1].corr()
    weights = hullfire.dominance(matrix, n=len(cases)).findings.tables["weights"]
    noise = 0, population.predictors - population.active
    return {key: np.pad(weights[key], noise) for key in ("weight", "percent")}


def trial(random, N, predictors, r2):
    population, seed = Population(predictors, r2=r2), int(random.integers(2**31))
    weights = hullfire.dominance(population.draw(random, N), seed=seed).findings.tables["weights"]
    row = {}
    for (key, value), prefix in zip(truth(population).items(), ("", "percent_"), strict=True):
        held = (weights[f"{prefix}lower"] <= value) & (value <= weights[f"{prefix}upper"])
        row[f"{key}, real"] = held[: population.active].mean()
        row[f"{key}, noise"] = held[population.active :].mean()
    return row


def tables(scale):
    sizes = ((281, 5), (100, 10))
    cells = [{"N": n, "predictors": p, "r2": r2} for n, p in sizes for r2 in (0.45, 0.1)]
    frame = simulate(trial, cells, 200 * scale)
    columns = {key: (key, percent) for key in frame.columns[3:]}
    title = "Coverage of general dominance's 95% intervals (%, Monte Carlo error in brackets)"
    return [(title, summary(frame, ["N", "predictors", "r2"], columns))]
