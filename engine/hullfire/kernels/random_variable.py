"""The weights of the predictors beside that of a random variable (Tonidandel et al., 2009)."""

import numpy as np

from hullfire.arrays import Floats
from hullfire.kernels.johnson import relative_weights
from hullfire.kernels.terms import Layout, Standardized


def with_random_term(layout: Layout, size: int) -> Layout:
    return Layout(
        np.append(layout.starts, layout.starts[-1] + size),
        np.append(layout.indicators, np.zeros(size, bool)),
        np.append(layout.reliability, np.ones(size)),
    )


def beside_redrawn(
    standardized: Standardized, layout: Layout, size: int, n: int, random: np.random.Generator
) -> tuple[Floats, Floats]:
    """`relative_weights` after adding, as the last term, `size` fresh normal variables.

    None is generated: a fresh variable is a random direction in n - 1 dimensions, of which the
    sample's variables span the first few.
    """
    count, width, _ = standardized.matrices.shape
    last = width - 1
    leading = random.standard_normal((count, width, size))
    lengths = leading.mT @ leading
    lengths[:, range(size), range(size)] += random.chisquare(max(n - 1 - width, 1), (count, size))
    if size == 1:
        directions = leading / np.sqrt(lengths)
    else:
        directions = np.linalg.solve(np.linalg.cholesky(lengths), leading.mT).mT
    correlations = standardized.factors @ directions

    # The criterion's row is never read, so it stays empty.
    matrices = np.zeros((count, width + size, width + size))
    added = slice(last, last + size)
    matrices[:, :last, :last] = standardized.matrices[:, :last, :last]
    matrices[:, :last, -1] = standardized.matrices[:, :last, -1]
    matrices[:, :last, added] = correlations[:, :last]
    matrices[:, added, :last] = correlations[:, :last].mT
    matrices[:, added, added] = np.eye(size)
    matrices[:, added, -1] = correlations[:, last]
    return relative_weights(matrices, with_random_term(layout, size))
