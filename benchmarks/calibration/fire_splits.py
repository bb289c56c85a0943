"""Whether duplex makes alike subsamples, and how its validation compares with fresh data."""

import itertools

import numpy as np

import hullfire
from calibration.study import SHAPES, Population, mean, simulate, summary

SHARES = (0.1, 0.2, 0.3, 0.4, 0.5)


def _matrix(data):
    return np.column_stack(list(data.values()))


def variance_trial(random, N, predictors, shape, share):
    x = _matrix(Population(predictors, shape=shape).draw(random, N))[:, 1:]
    split, whole = hullfire.duplex(x, holdout=share), x.var(axis=0, ddof=1)
    return {
        part: (x[getattr(split, part)].var(axis=0, ddof=1) / whole).mean()
        for part in ("estimation", "prediction")
    }


def _r2(values, slopes):
    y = values[:, 0]
    return 1 - np.mean((y - slopes[0] - values[:, 1:] @ slopes[1:]) ** 2) / y.var()


def _slopes(values):
    design = np.column_stack([np.ones(len(values)), values[:, 1:]])
    return np.linalg.lstsq(design, values[:, 0])[0]


def validation_trial(random, N, predictors):
    population = Population(predictors)
    values, fresh = (_matrix(population.draw(random, n)) for n in (N, 5000))
    duplex = hullfire.duplex(values[:, 1:])
    splits = {
        "duplex": (duplex.estimation, duplex.prediction),
        "random": np.array_split(random.permutation(N), 2),
    }
    row = {}
    for name, (estimation, prediction) in splits.items():
        slopes, held = _slopes(values[estimation]), values[prediction]
        row[f"refitted, {name}"] = _r2(held, _slopes(held))
        row[f"frozen, {name}"] = _r2(held, slopes)
        row[f"fresh data, {name}"] = _r2(fresh, slopes)
    return row


def tables(scale):
    names = ("N", "predictors", "shape", "share")
    levels = itertools.product((100, 300, 2000), (5, 20), SHAPES, SHARES)
    ratios = simulate(
        variance_trial, [dict(zip(names, c, strict=True)) for c in levels], 60 * scale
    )
    variances = [
        dict(zip(names[:3], key, strict=True))
        | {f"share {share}": mean(own["prediction"]) for share, own in group.groupby("share")}
        | {"estimation, worst": f"{max(means, key=lambda ratio: abs(ratio - 1)):.3f}"}
        for key, group in ratios.groupby(list(names[:3]), sort=False)
        for means in [group.groupby("share")["estimation"].mean()]
    ]
    cells = [{"N": n, "predictors": p} for n in (100, 300, 2000) for p in (5, 20)]
    fits = simulate(validation_trial, cells, 400 * scale)
    columns = {name: (name, mean) for name in sorted(fits.columns[2:], reverse=True)}
    return [
        ("Predictor variance in the prediction sample, over that in the whole sample", variances),
        ("R² after a duplex and a random split", summary(fits, ["N", "predictors"], columns)),
    ]
