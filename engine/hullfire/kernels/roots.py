"""Square roots of a stack of similar correlation matrices."""

import math

import numpy as np

from hullfire.arrays import Floats

_FEWEST_FOR_ITERATION = 8
_SMALLEST_RATIO = 1e-4
_ONE_STEP_TO_GO = 1e-7


def square_roots(matrices: Floats) -> tuple[Floats, Floats]:
    """The symmetric root of each positive definite matrix, and its inverse.

    Resamples take the coupled Newton-Schulz iteration (Higham, 1997), which needs only matrix
    products and is several times faster than an eigendecomposition each. Any that it does not
    bring to full precision get the eigendecomposition after all.
    """
    count, size, _ = matrices.shape
    if count < _FEWEST_FOR_ITERATION:
        return _by_eigenvalues(matrices)
    # A row sum bounds the eigenvalues from above; a few matrices hint at the smallest.
    largest = (np.abs(matrices) @ np.ones(size)).max(axis=1)
    ratio = 0.5 * (np.linalg.eigvalsh(matrices[:4])[:, 0] / largest[:4]).min()
    if ratio < _SMALLEST_RATIO:
        return _by_eigenvalues(matrices)

    root = matrices / largest[:, None, None]
    step, spare, inverse = root.copy(), np.empty_like(root), None
    diagonal = step.reshape(count, -1)[:, :: size + 1]
    low, factor = math.sqrt(ratio), 1.0
    while True:
        # `step` holds inverse @ root, whose eigenvalues times factor² run from low² to 1.
        # Stretching them first (Chen & Chow, 2014) nearly halves the number of steps.
        last = 1 - low < _ONE_STEP_TO_GO / 4
        if last:
            settled = 1 - diagonal.sum(axis=1) * factor**2 / size < _ONE_STEP_TO_GO / size
        stretch = 1.0 if last else math.sqrt(3 / (1 + low + low**2))
        # The step is a multiple of this shifted matrix; `factor` collects the multiples.
        diagonal -= 3 / (stretch * factor) ** 2
        factor = -0.5 * (stretch * factor) ** 3
        root, spare = np.matmul(root, step, out=spare), root
        if inverse is None:
            inverse = step.copy()
        else:
            inverse, spare = np.matmul(step, inverse, out=spare), inverse
        if last:
            break
        low = 0.5 * stretch * low * (3 - (stretch * low) ** 2)
        if not 1e-20 < abs(factor) < 1e20:
            root *= factor
            inverse *= factor
            factor = 1.0
        np.matmul(inverse, root, out=step)
    scale = np.sqrt(largest)[:, None, None]
    root *= factor * scale
    inverse *= factor / scale
    if not settled.all():
        root[~settled], inverse[~settled] = _by_eigenvalues(matrices[~settled])
    return root, inverse


def _by_eigenvalues(matrices: Floats) -> tuple[Floats, Floats]:
    values, vectors = np.linalg.eigh(matrices)
    roots = np.sqrt(np.maximum(values, 1e-30))[:, None]
    return vectors * roots @ vectors.mT, vectors / roots @ vectors.mT
