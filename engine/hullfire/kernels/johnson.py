"""Johnson's (2000) relative weights, for stacks of correlation matrices."""

import numpy as np

from hullfire.arrays import Floats
from hullfire.kernels.roots import square_roots
from hullfire.kernels.terms import Layout

_CACHED_CELLS = 25_000


def relative_weights(matrices: Floats, layout: Layout) -> tuple[Floats, Floats]:
    """The weight of each term and the slope of each column, from `Standardized.matrices`."""
    count, width, _ = matrices.shape
    weights, slopes = np.empty((count, len(layout.sizes))), np.empty((count, width - 1))
    for part in np.array_split(np.arange(count), -(-count // max(_CACHED_CELLS // width**2, 32))):
        rows = slice(part[0], part[-1] + 1)
        root, inverse = square_roots(matrices[rows, :-1, :-1])
        orthogonal_slopes = inverse @ matrices[rows, :-1, -1:]
        slopes[rows] = (inverse @ orthogonal_slopes)[..., 0]
        # Summing within a term before squaring makes the weights independent of its coding.
        shares = layout.per_term(root * orthogonal_slopes.mT)
        weights[rows] = layout.per_term(np.einsum("bij,bij->bi", shares, shares))
    return weights, slopes
