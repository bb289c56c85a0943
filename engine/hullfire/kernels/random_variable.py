"""The weights of the predictors beside that of a random variable (Tonidandel et al., 2009)."""

import numpy as np

from hullfire.core.arrays import Floats
from hullfire.kernels.johnson import relative_weights
from hullfire.kernels.terms import Layout, Standardized, inverse_factors


def with_random_term(layout: Layout, size: int) -> Layout:
    return Layout(
        np.append(layout.starts, layout.starts[-1] + size),
        np.append(layout.indicators, np.zeros(size, bool)),
        np.append(layout.reliability, np.ones(size)),
        layout.categories,
        layout.products,
    )


def beside_redrawn(
    standardized: Standardized, layout: Layout, size: int, n: int, random: np.random.Generator
) -> Floats:
    """`relative_weights` after adding, as the last term, `size` fresh normal variables.

    None is generated: a fresh variable is a random direction in n - 1 dimensions, of which the
    predictors span the first few and the criterion's residual the next.
    """
    count, width, _ = standardized.factors.shape
    last = width - 1
    leading = random.standard_normal((count, size, width))
    lengths = leading @ leading.mT + _wishart(random, count, size, n - 1 - width)
    directions = _inverse_times(_factor(lengths), leading)
    shared = directions[:, :, :last]
    own = _factor(np.eye(size) - shared @ shared.mT)

    factors = np.zeros((count, width + size, width + size))
    added = slice(last, last + size)
    factors[:, :last, :last] = standardized.factors[:, :last, :last]
    factors[:, added, :last], factors[:, added, added] = shared, own
    factors[:, -1, :last] = standardized.factors[:, last, :last]
    residual = standardized.factors[:, last, last:]
    factors[:, -1, added] = _inverse_times(own, directions[:, :, last:])[..., 0] * residual
    near = standardized.near.with_unrelated(size) if standardized.near else None
    return relative_weights(factors, with_random_term(layout, size), near)


def _wishart(random: np.random.Generator, count: int, size: int, dimensions: int) -> Floats:
    """Sums of products of `size` normal variables over so many `dimensions` (Bartlett, 1933)."""
    factors, diagonal = np.zeros((count, size, size)), np.arange(size)
    freedom = np.maximum(dimensions - diagonal, 1)
    factors[:, diagonal, diagonal] = np.sqrt(random.chisquare(freedom, (count, size)))
    below = np.tri(size, k=-1, dtype=bool)
    factors[:, below] = random.standard_normal((count, size * (size - 1) // 2))
    return factors @ factors.mT


# LAPACK is slow for the usual single column.
def _factor(matrices: Floats) -> Floats:
    one_column = matrices.shape[-1] == 1
    return np.asarray(np.sqrt(matrices) if one_column else np.linalg.cholesky(matrices))


def _inverse_times(matrices: Floats, right: Floats) -> Floats:
    """For lower triangular `matrices`, whose inverses by halves beat a general solver."""
    one_column = matrices.shape[-1] == 1
    return np.asarray(right / matrices if one_column else inverse_factors(matrices) @ right)
