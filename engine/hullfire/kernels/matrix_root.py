"""The square roots of correlation matrices that lie near one whose eigenvectors are known."""

import math
from dataclasses import dataclass

import numpy as np

from hullfire.core.arrays import Array, Flags, Floats

# Of the last step, in standard errors of a correlation. The Monte Carlo error of a confidence
# limit is about 0.03 standard errors.
_CONVERGED = 3e-3
# With fewer cases, or after more steps, the polar factor is quicker.
_LEAST_CASES_PER_COLUMN = 7
_MOST_STEPS = 12
# BLAS computes only half of a matrix times its transpose, which is slower for smaller ones.
_LEAST_FOR_SYMMETRY = 70


@dataclass(frozen=True)
class Eigenbasis:
    """Of the predictors' correlations in a sample of `n` units."""

    vectors: Array
    """Of the leading variables. Any later ones correlate with nothing."""
    roots: Floats
    """Of the eigenvalues."""
    n: int

    @classmethod
    def of(cls, correlation: Floats, n: int) -> "Eigenbasis":
        values, vectors = np.linalg.eigh(correlation)
        return cls(vectors.astype(np.float32), np.sqrt(np.maximum(values, 0)), n)

    def with_unrelated(self, count: int) -> "Eigenbasis":
        return Eigenbasis(self.vectors, np.append(self.roots, np.ones(count)), self.n)

    @property
    def error_kept(self) -> float:
        """Roughly the share of a root's error that a step of `NearbyRoots` leaves."""
        return math.sqrt(len(self.roots) / self.n)

    @property
    def is_near_resamples(self) -> bool:
        return self.n >= _LEAST_CASES_PER_COLUMN * len(self.roots)


class NearbyRoots:
    """In the eigenbasis, with eigenvalues d², write the root of R as diag(d) + E. Then
    E ← (R − diag(d²) − E²) / (dᵢ + dⱼ) is Newton's method with the sample's derivative. It takes
    one product a step, in single precision."""

    def __init__(self, basis: Eigenbasis) -> None:
        roots = basis.roots.astype(np.float32)
        self._vectors, self._transposed = basis.vectors, basis.vectors.T.copy()
        self._gains = 1 / np.add.outer(roots, roots)
        self._root, self._eigenvalues = np.diag(roots), np.diag(roots**2)
        self._tolerance = _CONVERGED * basis.roots.min() / math.sqrt(basis.n)
        # Normal data need about so many steps, and others more, so these go without a check.
        self._sure_steps = math.floor(math.log(_CONVERGED) / math.log(basis.error_kept))

    def of(self, factors: Floats, slopes: Floats) -> tuple[Array, Array, Flags]:
        """From Cholesky factors: the roots, each row of `slopes` times its root, and which of the
        roots have converged."""
        spare, own = factors.astype(np.float32), slice(len(self._vectors))
        spare[:, own, own] = self._transposed @ spare[:, own, own]
        large = factors.shape[-1] >= _LEAST_FOR_SYMMETRY
        first_order = spare @ (spare.mT if large else spare.mT.copy())
        first_order -= self._eigenvalues
        first_order *= self._gains
        departures = first_order.copy()
        # The root of a resample that is too unlike the sample runs away.
        with np.errstate(over="ignore", invalid="ignore"):
            for done in range(_MOST_STEPS):
                np.matmul(departures, departures.mT if large else departures, out=spare)
                spare *= self._gains
                departures, spare = np.subtract(first_order, spare, out=spare), departures
                if done >= self._sure_steps:
                    spare -= departures
                    converged = np.abs(spare, out=spare).max(axis=(1, 2)) < self._tolerance
                    if converged.all():
                        break
        roots = np.add(departures, self._root, out=departures)
        roots[~converged] = 0
        turned = slopes.astype(np.float32)
        # Large slopes of collinear predictors meet small roots before any rounding mixes them.
        turned[:, own] = slopes[:, own] @ self._vectors
        roots[:, :, own] = roots[:, :, own] @ self._transposed
        rooted_slopes = turned[:, None] @ roots
        roots[:, own] = self._vectors @ roots[:, own]
        return roots, rooted_slopes, converged
