"""Dominance analysis against a numpy loop that solves each subset."""

import math

import numpy as np

import hullfire
from harness import Ratio, best_of, show
from hullfire.kernels.dominance import dominance
from hullfire.kernels.parallel import one_blas_thread
from inputs import survey

N, P = 500, 15


def loop(values):
    """General dominance only."""
    correlations = np.corrcoef(values.T)
    among, validity = correlations[1:, 1:], correlations[1:, 0]
    numbers = np.arange(2**P)
    held = (numbers[:, None] >> np.arange(P) & 1).astype(bool)
    r2 = np.zeros(2**P)
    for number in numbers[1:]:
        own = held[number].nonzero()[0]
        r2[number] = validity[own] @ np.linalg.solve(among[own[:, None], own], validity[own])
    shares = np.array([1 / (P * math.comb(P - 1, size)) for size in range(P)])
    weights = []
    for predictor in range(P):
        without = numbers[~held[:, predictor]]
        gains = r2[without | 1 << predictor] - r2[without]
        weights.append(gains @ shares[held[without].sum(axis=1)])
    return weights


def comparisons():
    frame = survey(N, P)
    values = frame.to_numpy()

    def from_values():
        matrix = np.corrcoef(np.roll(values, -1, axis=1).T)
        return dominance(matrix[None], np.ones(P, int)).weights[0]

    def whole():
        return hullfire.dominance(frame, resamples=0).tables["weights"]["weight"]

    works = {"Dominance at all three levels": from_values, "Whole dominance analysis": whole}
    np.testing.assert_allclose([from_values(), whole()], [loop(values)] * 2, rtol=1e-9)
    with one_blas_thread():
        peer, times = best_of(lambda: loop(values))[0], best_of(*works.values(), repeats=30)
    for work, ours in zip(works, times, strict=True):
        peer_name = "numpy loop, general dominance only"
        yield Ratio(f"{work}, {N} × {P}", peer_name, ours, peer, times_faster=50)


if __name__ == "__main__":
    show(comparisons())
