"""The two short cuts in the bootstrap, against the plain way."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import linalg, stats

from hullfire.kernels.johnson import relative_weights
from hullfire.kernels.resampling import draw_counts
from hullfire.kernels.terms import Layout


@pytest.mark.parametrize("size", [1, 2, 7, 40])
@pytest.mark.parametrize("correlation", [0, 0.6, 0.99, 0.999999])
def test_weights_agree_with_scipy_even_if_one_matrix_is_unlike_the_rest(size, correlation):
    random = np.random.default_rng(size)
    scores = np.sqrt(1 - correlation) * random.standard_normal((20, size + 1, 100))
    scores += np.sqrt(correlation) * random.standard_normal((20, 1, 100))
    scores[-1, 0] = scores[-1, -2] + 0.01 * scores[-1, 0]
    matrices = np.array([np.corrcoef(own) for own in scores])
    roots = [linalg.sqrtm(matrix[:-1, :-1]) for matrix in matrices]
    slow = [r**2 @ linalg.solve(r, m[-1, :-1]) ** 2 for r, m in zip(roots, matrices, strict=True)]
    fast = relative_weights(np.linalg.cholesky(matrices), Layout.plain(size))
    assert_allclose(fast, slow, atol=1e-9)


@pytest.mark.parametrize("n", [1, 3, 12, 281, 70_000])
def test_resamples_hold_each_case_as_often_as_drawing_with_replacement_does(n):
    counts = draw_counts(np.random.default_rng(n), 2_000_000 // n, n)
    assert (counts.sum(axis=1) == n).all()
    shares = np.bincount(counts.astype(int).ravel(), minlength=7)[:7] / counts.size
    expected = stats.binom.pmf(range(7), n, 1 / n)
    assert (np.abs(shares - expected) <= 5 * np.sqrt(expected / counts.size) + 1e-12).all()
    assert np.abs(counts.mean(axis=0) - 1).max() < 7 / np.sqrt(len(counts))
