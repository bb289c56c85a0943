"""The orthogonal matrices nearest to the Cholesky factors of similar correlation matrices."""

import math

import numpy as np

from hullfire.core.arrays import Array, Floats

# By bytes in a number: singular values this near to 1 are right to rounding after one more step.
_ONE_STEP_TO_GO = {8: 2e-6, 4: 5e-4}
# Few resamples have a singular value below this share of another resample's smallest.
_CAUTION = 0.75
# One matrix in this many is decomposed for the guess, at about a tenth of the iteration's cost.
_MATRICES_PER_PROBE = 16
_MOST_PROBES = 4
# BLAS computes only half of U'U, which is slower for smaller matrices.
_LEAST_FOR_SYMMETRY = 32


def smallest_singular_value(factors: Floats) -> float:
    """A cautious guess for the whole stack, from its first few."""
    probes = factors[: min(-(-len(factors) // _MATRICES_PER_PROBE), _MOST_PROBES)]
    least = np.linalg.eigvalsh(probes @ probes.mT).min()
    return _CAUTION * math.sqrt(max(least, np.finfo(float).eps))


def polar_factors(factors: Array, smallest: float) -> Array:
    """For each U, whose columns have length 1, the orthogonal Q that makes Q'U the root of U'U.

    The Newton-Schulz iteration needs only matrix products, in the precision of `factors`, and is
    several times faster than a decomposition each. Any that it does not settle, because the guess
    at the `smallest` singular value was too high, are decomposed after all.
    """
    count, size, _ = factors.shape
    tolerance = _ONE_STEP_TO_GO[factors.itemsize]
    current, spare = factors.copy(), np.empty_like(factors)
    step = _gram(current, np.empty_like(factors), spare)
    cells = step.reshape(count, -1)
    diagonal = cells[:, :: size + 1]
    # No eigenvalue lies further from their mean, 1, than this (Wolkowicz & Styan, 1980).
    spread = max(float(np.vecdot(cells, cells).max()) - size, 0) * (size - 1) / size
    high = math.sqrt(1 + math.sqrt(spread))
    low = smallest / high
    # Stretching the singular values first (Chen & Chow, 2014) nearly halves the number of steps.
    stretch = _stretch(low)
    step *= -0.5 * (stretch / high) ** 3
    while 1 - low >= tolerance:
        diagonal += 1.5 * stretch / high
        current, spare = np.matmul(current, step, out=spare), current
        low, high = 0.5 * stretch * low * (3 - (stretch * low) ** 2), 1.0
        stretch = _stretch(low)
        _gram(current, step, spare, -0.5 * stretch**3)
    # The last step is a multiple of the identity, but for what is still wrong with Q'Q.
    diagonal += 0.5 * stretch**3 / high**3
    settled = np.vecdot(cells, cells) < size * tolerance**2
    diagonal += 1.5 * stretch / high - 0.5 * stretch**3 / high**3
    current = np.matmul(current, step, out=spare)
    if not settled.all():
        current[~settled] = by_decomposition(factors[~settled])
    return current


def _gram(matrices: Array, out: Array, spare: Array, times: float = 1.0) -> Array:
    """U'U `times` a number."""
    if matrices.shape[-1] < _LEAST_FOR_SYMMETRY:
        np.matmul(matrices.mT, np.multiply(matrices, times, out=spare), out=out)
    else:
        np.matmul(matrices.mT, matrices, out=out)
        out *= times
    return out


def _stretch(low: float) -> float:
    """Maps singular values of `low` and of 1 to the same value."""
    return math.sqrt(3 / (1 + low + low**2))


def by_decomposition(factors: Array) -> Array:
    """As `polar_factors`, one matrix at a time."""
    left, _, right = np.linalg.svd(factors)
    orthogonal: Array = left @ right
    return orthogonal
