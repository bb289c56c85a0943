"""Johnson's (2000) relative weights, for stacks of correlation matrices."""

import numpy as np

from hullfire.core.arrays import Array, Floats
from hullfire.kernels.matrix_root import Eigenbasis, NearbyRoots
from hullfire.kernels.parallel import even_slices
from hullfire.kernels.polar import by_decomposition, polar_factors, smallest_singular_value
from hullfire.kernels.terms import Layout, slopes_of

# The iteration's three stacks of this size stay near the processor. With smaller ones, threads
# spend longer waiting for each other's Python.
_CACHED_CELLS = 130_000
# Fewer matrices are decomposed sooner than the iteration is set up.
_FEWEST_FOR_ITERATION = 8
# Single precision errs by about 1e-7 over the smallest singular value.
_LEAST_FOR_SINGLE = 0.02


def relative_weights(
    factors: Floats,
    layout: Layout,
    near: Eigenbasis | None = None,
    ordinary_slopes: Floats | None = None,
) -> Floats:
    """The weight of each term, from `Standardized.factors`.

    Resamples `near` a large sample need only single precision, and start from its eigenvectors.
    `ordinary_slopes` are `slopes_of(factors)`, if those are at hand.
    """
    rough = near is not None and near.roots.min() > _LEAST_FOR_SINGLE
    if not (near and rough and near.is_near_resamples):
        return _by_polar_factors(factors, layout, rough=rough)
    weights, done = np.empty((len(factors), len(layout.sizes))), np.empty(len(factors), bool)
    roots = NearbyRoots(near)
    if ordinary_slopes is None:
        ordinary_slopes = slopes_of(factors)
    for rows in _cached_parts(factors):
        loadings, slopes, done[rows] = roots.of(factors[rows, :-1, :-1], ordinary_slopes[rows])
        weights[rows] = _weights(loadings, slopes, layout)
    if not done.all():
        weights[~done] = _by_polar_factors(factors[~done], layout, rough=False)
    return weights


def _by_polar_factors(factors: Floats, layout: Layout, *, rough: bool) -> Floats:
    weights = np.empty((len(factors), len(layout.sizes)))
    iterates = len(factors) >= _FEWEST_FOR_ITERATION
    smallest = smallest_singular_value(factors[:, :-1, :-1]) if iterates else 0.0
    precision = np.float32 if rough and smallest > _LEAST_FOR_SINGLE else np.float64
    for rows in _cached_parts(factors):
        upper = np.ascontiguousarray(factors[rows, :-1, :-1].mT, precision)
        # It turns the Cholesky basis into the orthogonal variables nearest to the predictors.
        rotation = polar_factors(upper, smallest) if iterates else by_decomposition(upper)
        slopes = factors[rows, -1:, :-1].astype(precision) @ rotation
        weights[rows] = _weights(rotation.mT @ upper, slopes, layout)
    return weights


def _cached_parts(factors: Floats) -> list[slice]:
    return even_slices(len(factors), max(_CACHED_CELLS // factors.shape[-1] ** 2, 2))


def _weights(loadings: Array, slopes: Array, layout: Layout) -> Floats:
    """From the predictors' `loadings` on the orthogonal variables, which it overwrites, and a row
    of the criterion's `slopes` on these."""
    if not layout.blocks:
        weights: Floats = (np.square(slopes) @ np.square(loadings, out=loadings))[:, 0]
        return weights
    # Summing within a term before squaring makes the weights independent of its coding.
    loadings *= slopes
    shares = layout.per_term(loadings)
    return layout.per_term(np.vecdot(shares, shares))
