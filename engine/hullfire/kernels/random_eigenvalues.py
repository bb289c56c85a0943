"""Parallel analysis (Horn, 1965): the eigenvalues that uncorrelated variables have by chance."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from hullfire.arrays import Floats
from hullfire.kernels.components import descending_eigenvalues, smaller_product, unit_rows
from hullfire.kernels.moments import draw_counts
from hullfire.kernels.parallel import run_blocks, stream
from hullfire.progress import Tick, silent

_BLOCK = 25
_CASES_PER_SHIFT = 8
_CHUNK_CELLS = 100_000
_CHUNK_CASES = 2048


def permuted_eigenvalues(
    rows: Floats,
    weights: Floats | None,
    permutations: int,
    seed: tuple[int, ...],
    tick: Tick = silent,
    *,
    resampled: bool = False,
) -> Floats:
    """A row of eigenvalues for each permutation of the variables in `rows`, each on its own.

    Shuffling costs more than all the algebra, so a shuffle serves several times, with every
    variable shifted cyclically by a new random amount. Each result is still a uniformly random
    permutation. Weights stay in place. With `resampled`, the eigenvalues are those of a bootstrap
    sample of each permutation.
    """
    p, n = rows.shape
    rows = unit_rows(rows)
    shifts_per_shuffle = max(n // _CASES_PER_SHIFT, 1)
    variables = np.arange(p)

    def work(start: int) -> Floats:
        random = stream(*seed, start)
        twice = np.empty((p, 2 * n))
        eigenvalues = np.empty((min(_BLOCK, permutations - start), min(p, n)))
        for turn in range(len(eigenvalues)):
            if turn % shifts_per_shuffle == 0:
                twice[:, n:] = random.permuted(rows, axis=1, out=twice[:, :n])
                windows = sliding_window_view(twice, n, axis=1)
            shifts = random.integers(n, size=p)
            own = weights
            if resampled:
                own = draw_counts(random, 1, n)[0] * (1 if weights is None else weights)
            if own is not None:
                product = smaller_product(unit_rows(windows[variables, shifts], own))
            else:
                # Long data go in pieces that stay in the processor's cache.
                step = n if p > n else max(_CHUNK_CELLS // p, _CHUNK_CASES)
                pieces = (windows[variables, shifts, at : at + step] for at in range(0, n, step))
                product = sum(
                    (piece.T @ piece if p > n else piece @ piece.T for piece in pieces), np.zeros(1)
                )
            eigenvalues[turn] = descending_eigenvalues(product)
        return eigenvalues

    return np.concatenate(run_blocks(work, range(0, permutations, _BLOCK), tick))


def normal_eigenvalues(
    n: int, p: int, samples: int, seed: tuple[int, ...], tick: Tick = silent
) -> Floats:
    """The same for `n` cases of `p` normal variables, by Bartlett's Wishart decomposition."""
    rank = min(p, n - 1)

    def work(start: int) -> Floats:
        random = stream(*seed, start)
        eigenvalues = np.empty((min(_BLOCK, samples - start), rank))
        for row in eigenvalues:
            root = np.tril(random.standard_normal((p, rank)))
            np.fill_diagonal(root, np.sqrt(random.chisquare(n - 1.0 - np.arange(rank))))
            root /= np.linalg.norm(root, axis=1, keepdims=True)
            row[:] = descending_eigenvalues(smaller_product(root))
        return eigenvalues

    return np.concatenate(run_blocks(work, range(0, samples, _BLOCK), tick))
