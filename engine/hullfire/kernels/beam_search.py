"""Good subsets of every size without a proof, by forward and then backward selection.

The best few subsets of each size are kept, and all of them are extended or reduced at each step.
Matrices and the numbers of subsets are as in `all_subsets`, with one column to a term.
"""

import numpy as np

from hullfire.core.arrays import Floats, Integers
from hullfire.kernels.all_subsets import members
from hullfire.kernels.terms import inverse_factors

# In trials, half this width missed some best subsets, and a second round did not make up for it.
_WIDTH = 32
# Among collinear predictors, rounding can leave a column no variance of its own.
_LEAST_VARIANCE = 1e-12


def improved(matrix: Floats, unexplained: Floats, subsets: Integers) -> tuple[Floats, Integers]:
    """From subsets that are known, with a row per size and infinity for none: as many again, which
    are at least as good."""
    p, keep = len(matrix) - 1, subsets.shape[1]
    known = np.isfinite(unexplained)
    beams = [(unexplained[size, own], subsets[size, own]) for size, own in enumerate(known)]
    forward = [(size, size + 1, _with_one_more) for size in range(p - 1)]
    backward = [(size, size - 1, _with_one_fewer) for size in range(p, 1, -1)]
    for size, next_size, step in forward + backward:
        found = step(matrix, beams[size][1])
        values, numbers = map(np.append, beams[next_size], found)
        numbers, first = np.unique(numbers, return_index=True)
        best = np.argsort(values[first], kind="stable")[: max(_WIDTH, keep)]
        beams[next_size] = values[first[best]], numbers[best]
    unexplained, subsets = unexplained.copy(), subsets.copy()
    for size, (values, numbers) in enumerate(beams):
        unexplained[size, : len(values)] = values[:keep]
        subsets[size, : len(values)] = numbers[:keep]
    return unexplained, subsets


def _with_one_more(matrix: Floats, subsets: Integers) -> tuple[Floats, Integers]:
    p = len(matrix) - 1
    held, inverse_roots = _factored(matrix, subsets)
    coordinates = inverse_roots @ matrix[held]
    variances = np.diag(matrix) - np.einsum("sij,sij->sj", coordinates, coordinates)
    covariances = matrix[p] - np.einsum("sij,si->sj", coordinates, coordinates[..., p])
    gains = covariances**2 / np.maximum(variances, _LEAST_VARIANCE)
    model, column = np.nonzero(~members(subsets, p))
    return variances[model, p] - gains[model, column], subsets[model] | 1 << column


def _with_one_fewer(matrix: Floats, subsets: Integers) -> tuple[Floats, Integers]:
    held, inverse_roots = _factored(matrix, subsets)
    coordinates = np.einsum("sij,sj->si", inverse_roots, matrix[held, -1])
    slopes = np.einsum("sij,si->sj", inverse_roots, coordinates)
    costs = slopes**2 / np.einsum("sij,sij->sj", inverse_roots, inverse_roots)
    unexplained = matrix[-1, -1] - np.vecdot(coordinates, coordinates)
    return unexplained[:, None] + costs, subsets[:, None] ^ 1 << held


def _factored(matrix: Floats, subsets: Integers) -> tuple[Integers, Floats]:
    """The columns of these equally large subsets, and the inverses of their Cholesky factors."""
    held = np.nonzero(members(subsets, len(matrix) - 1))[1].reshape(len(subsets), -1)
    factors = np.asarray(np.linalg.cholesky(matrix[held[:, :, None], held[:, None]]))
    return held, inverse_factors(factors)
