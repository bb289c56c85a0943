"""Whole default `subsets` calls, with their ten folds, against a single search in R.

The linear peer is lmSubsets if it is installed. Otherwise it is the slower leaps, with fewer
predictors. Neither side's time includes loading its libraries.
"""

import warnings

import numpy as np

import hullfire
from designs import binary, equal_slopes, ratings, sparse
from harness import Ratio, best_of, show
from peers import GLM_LOOP, RELEASED, against_release, in_r, r_has

# The number of predictors, the search, and the residual sums of squares.
SEARCHES = {
    "lmSubsets": (40, "found <- lmSubsets(x, y)", "deviance(found)"),
    "leaps": (30, "found <- regsubsets(x, y, nvmax = ncol(x))", "summary(found)$rss"),
}
BEST_DEVIANCES = "tapply(deviances, colSums(outer(bits, 0:sum(bits), bitwAnd) > 0), min)[-1]"


def compared(work, frame, peer_name, peer, **options):
    seconds, misfits = peer

    def whole():
        return hullfire.subsets(frame, **options).tables["path"]["fit"]

    np.testing.assert_allclose(whole()[1:], misfits, rtol=1e-7)
    size = f"{len(frame):,} × {frame.shape[1] - 1}"
    return Ratio(f"{work}, {size}", peer_name, *best_of(whole, repeats=1), seconds, times_faster=2)


def linear():
    package = "lmSubsets" if r_has("lmSubsets") else "leaps"
    p, *code = SEARCHES[package]
    # The peer would take minutes on the two hardest designs, so they are narrower.
    for name, frame in {
        "a third of the predictors active": sparse(900, p),
        "equal slopes": equal_slopes(900, p - 5),
        "scales of five ratings": ratings(900, p),
        "scales of five ratings in a large sample": ratings(10_000, p - 5),
    }.items():
        peer = in_r(frame, *code, package)
        yield compared(f"Subsets, {name}", frame, f"{package}, searching once", peer)


def logistic():
    for name, frame in {
        "equal slopes": equal_slopes(500, 8),
        "a third of the predictors active": sparse(500, 13),
        "equal slopes in a large sample": equal_slopes(5000, 11),
    }.items():
        events, peer_name = binary(frame), "glm.fit on every subset, once"
        peer = in_r(events, GLM_LOOP, BEST_DEVIANCES)
        yield compared(f"Logistic subsets, {name}", events, peer_name, peer, model="logistic")


def comparisons():
    yield from linear()
    yield from logistic()
    if RELEASED:
        for seed in range(4):
            work = f"Subsets, nine scales of five ratings, N = 10,000, sample {seed + 1}"
            frame, same = ratings(10_000, 45, seed), ("path", "label")
            yield against_release(work, "subsets", frame, {}, same=same, times_faster=4)


if __name__ == "__main__":
    warnings.simplefilter("ignore", hullfire.HullfireWarning)
    show(comparisons())
