import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import linalg

from hullfire.kernels.roots import square_roots


@pytest.mark.parametrize("size", [1, 2, 7, 40])
@pytest.mark.parametrize("correlation", [0, 0.6, 0.99, 0.999999])
def test_roots_agree_with_scipy_even_if_one_matrix_is_unlike_the_rest(size, correlation):
    random = np.random.default_rng(size)
    scores = np.sqrt(1 - correlation) * random.standard_normal((20, size, 100))
    scores += np.sqrt(correlation) * random.standard_normal((20, 1, 100))
    scores[-1, 0] = scores[-1, -1] + 0.01 * scores[-1, 0]
    matrices = np.array([np.atleast_2d(np.corrcoef(own)) for own in scores])
    roots, inverses = square_roots(matrices)
    assert_allclose(roots, [linalg.sqrtm(matrix) for matrix in matrices], atol=1e-9)
    assert_allclose(roots @ inverses, [np.eye(size)] * 20, atol=1e-9)
