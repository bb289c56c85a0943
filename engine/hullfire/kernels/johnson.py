"""Johnson's (2000) relative weights, for stacks of correlation matrices."""

import numpy as np

from hullfire.arrays import Floats
from hullfire.kernels.terms import Layout


def relative_weights(matrices: Floats, layout: Layout) -> tuple[Floats, Floats]:
    """The weight of each term and the slope of each column, from `Standardized.matrices`."""
    values, vectors = np.linalg.eigh(matrices[:, :-1, :-1])
    roots = np.sqrt(np.maximum(values, 1e-300))
    root = vectors * roots[:, None] @ vectors.mT
    coordinates = np.einsum("bij,bi->bj", vectors, matrices[:, :-1, -1]) / roots
    orthogonal_slopes = np.einsum("bij,bj->bi", vectors, coordinates)
    slopes = np.einsum("bij,bj->bi", vectors, coordinates / roots)
    shares = root * orthogonal_slopes[:, None]
    # Summing within a term before squaring makes the weights independent of the term's coding.
    shares = layout.per_term(shares)
    return layout.per_term(np.einsum("bij,bij->bi", shares, shares)), slopes
