"""How often CHull finds the true subset, under the guarded and the published rule."""

import numpy as np

import hullfire
from calibration.study import mean, percent, simulate, summary

RULES = {"guarded": "chull_guarded", "published": "chull_published", "BIC": "bic"}
CORRELATION = 0.3
# The R² of the true subset, and its smallest slope as a share of the largest.
EFFECTS = {"equal, R² = .6": (0.6, 1), "unequal, R² = .6": (0.6, 0.4), "equal, R² = .3": (0.3, 1)}


def trial(random, **cell):
    n, p, size = cell["N"], cell["predictors"], cell["true size"]
    r2, smallest = EFFECTS[cell["effects"]]
    x = np.sqrt(1 - CORRELATION) * random.standard_normal((n, p))
    x += np.sqrt(CORRELATION) * random.standard_normal((n, 1))
    slopes = np.linspace(1, smallest, size)
    variance = (1 - CORRELATION) * slopes @ slopes + CORRELATION * slopes.sum() ** 2
    y = x[:, :size] @ slopes * np.sqrt(r2 / max(variance, 1))
    y += np.sqrt(1 - r2) * random.standard_normal(n)
    names = [f"x{column}" for column in range(p)]
    data = {"y": y, **dict(zip(names, x.T, strict=True))}
    criteria = hullfire.subsets(data, runners_up=0).findings.tables["criteria"]
    chosen = dict(zip(criteria["criterion"], criteria["terms"], strict=True))
    found = {rule: float(chosen[key] == names[:size]) for rule, key in RULES.items()}
    return found | {"size": len(chosen["chull_guarded"])}


def _cells(sizes, true_sizes, effects=("equal, R² = .6",), predictors=8):
    return [
        {"effects": own, "N": n, "predictors": predictors, "true size": size}
        for own in effects
        for n in sizes
        for size in true_sizes
    ]


def tables(scale):
    columns = {f"{rule}, %": (rule, percent) for rule in RULES}
    columns["mean size, guarded"] = "size", mean
    plain = simulate(trial, _cells((100, 300, 1000), (0, 1, 3, 5, 8)), 400 * scale)
    harder = simulate(trial, _cells((1000,), (3, 5, 8), list(EFFECTS)[1:]), 300 * scale)
    wide = simulate(trial, _cells((50, 300), (0, 3), predictors=25), 200 * scale)
    note = "(% of samples, Monte Carlo error in brackets)"
    return [
        (
            f"The true subset of eight predictors is found: equal slopes, correlations of .3, "
            f"R² = .6 {note}",
            summary(plain, ["N", "true size"], columns),
        ),
        (
            f"The same at N = 1,000, with slopes from 1 down to 0.4, or with a weaker model {note}",
            summary(harder, ["effects", "true size"], columns),
        ),
        (
            f"The same with 25 predictors {note}",
            summary(wide, ["N", "true size"], columns),
        ),
    ]
