"""The subset search and the whole `subsets` analysis, against R's leaps.

leaps takes many seconds for each of the five samples. It is timed inside R, once for each.
"""

import statistics
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import hullfire
from harness import Ratio, best_of, show
from hullfire.kernels.best_subsets import best_subsets
from hullfire.kernels.parallel import one_blas_thread

N, P, R2, SAMPLES = 900, 40, 0.45, 5

LEAPS = """
d <- as.matrix(read.csv(commandArgs(TRUE)[1]))
search <- leaps::regsubsets
seconds <- system.time(found <- search(d[, -1], d[, 1], nvmax = ncol(d) - 1, really.big = TRUE))
cat(seconds[["elapsed"]], format(summary(found)$rss, digits = 15))
"""


def sample(seed):
    """Predictors correlate .5 to the power of their distance, and every third one is active."""
    random = np.random.default_rng(seed)
    place = np.arange(P)
    correlations = 0.5 ** np.abs(place[:, None] - place)
    x = random.standard_normal((N, P)) @ np.linalg.cholesky(correlations).T
    slopes = (place % 3 == 0).astype(float)
    slopes *= np.sqrt(R2 / (slopes @ correlations @ slopes))
    y = x @ slopes + np.sqrt(1 - R2) * random.standard_normal(N)
    return pd.DataFrame(np.column_stack([y, x]), columns=["y", *(f"x{i + 1}" for i in place)])


def leaps(frame):
    """Its seconds, and the best residual sum of squares of each size."""
    with tempfile.TemporaryDirectory() as folder:
        data, script = Path(folder, "data.csv"), Path(folder, "leaps.R")
        frame.to_csv(data, index=False)
        script.write_text(LEAPS, "utf-8")
        printed = subprocess.run(["Rscript", script, data], capture_output=True, check=True).stdout
    seconds, *rss = map(float, printed.split())
    return seconds, rss


def search(values):
    """From the raw cases, as for leaps."""
    with one_blas_thread():
        matrix = np.corrcoef(np.roll(values, -1, axis=1).T)
        return best_subsets(matrix[None], np.ones(P, int)).unexplained[0, 1:, 0]


def timings(frame):
    seconds, rss = leaps(frame)
    values = frame.to_numpy()
    np.testing.assert_allclose(search(values) * frame["y"].var() * (N - 1), rss, rtol=1e-9)
    return seconds, *best_of(lambda: search(values), lambda: hullfire.subsets(frame), repeats=3)


def comparisons():
    rows = [timings(sample(seed)) for seed in range(SAMPLES)]
    for column, work, target in (
        (1, "Subset search", 210),
        (2, "Whole subsets analysis with cross-validation", 10),
    ):
        median = statistics.median_low(row[0] / row[column] for row in rows)
        row = next(row for row in rows if row[0] / row[column] == median)
        name = f"{work}, {N} × {P} (median of {SAMPLES} samples)"
        yield Ratio(name, "leaps, searching once", row[column], row[0], times_faster=target)


if __name__ == "__main__":
    show(comparisons())
