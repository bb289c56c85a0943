"""Logistic fits of a large sample's resamples, by steps that all use the sample's own curvature."""

import numpy as np

from hullfire.core.arrays import Array, Flags, Floats, Integers
from hullfire.kernels.ordering import unit_sums

# Of the error that remains, in standard errors. The Monte Carlo error of a confidence limit is
# about 0.03 standard errors.
_CONVERGED = 1.5e-3
# A resample that needs more is too unlike the sample, and Newton's method is quicker.
_MOST_STEPS = 14
# Below this, at least ten units hold up each coefficient, so a resample's curvature is near the
# sample's, and a small step does mean that the solution is near.
_MOST_LEVERAGE = 0.1
# BLAS can take twice as long for a few columns fewer than a multiple of this.
_COLUMNS_AT_ONCE = 8


class FixedCurvature:
    """The first step adds up the cases' influence values, and the later ones remove its error.

    The coordinates are those in which the sample's `information` is the identity. So steps are in
    standard errors, and single precision suffices however collinear the predictors are.
    """

    def __init__(
        self, design: Floats, y: Floats, weights: Floats, solution: Floats, information: Floats
    ) -> None:
        self._solution = solution
        self._to_design: Floats = np.linalg.inv(np.linalg.cholesky(information))
        scores = design @ self._to_design.T
        half_logits = 0.5 * design @ solution
        # 2p - 1 is the tanh of half the logit.
        signed = np.tanh(half_logits)
        self._leverage = 0.25 * weights * (1 - signed**2) * np.vecdot(scores, scores)
        # The last of the added columns brings in the sample's own logits, and never moves.
        added = _COLUMNS_AT_ONCE - len(solution) % _COLUMNS_AT_ONCE
        self._to_step = np.pad((0.5 * scores).astype(np.float32), ((0, 0), (0, added)))
        self._to_half_logits = self._to_step.T.copy()
        self._to_half_logits[-1] = half_logits
        self._signs = (2 * y - 1).astype(np.float32)
        self._influence = self._to_step * (2 * y - 1 - signed).astype(np.float32)[:, None]

    def suits(self, units: Integers | None) -> bool:
        return bool(unit_sums(self._leverage[:, None], units).max() < _MOST_LEVERAGE)

    def solve(self, weights: Array) -> tuple[Floats, Array, Flags]:
        """The coefficients, the probabilities before the last step, and which have converged.

        `weights` has a row for each resample: the cases' own weights times their counts.
        """
        signed, work = np.empty_like(weights), np.empty_like(weights)
        moved = weights @ self._influence
        length = np.abs(moved).max(axis=1)
        moved[:, -1] = 1
        for _ in range(_MOST_STEPS):
            np.tanh(np.matmul(moved, self._to_half_logits, out=signed), out=signed)
            np.subtract(self._signs, signed, out=work)
            work *= weights
            step = work @ self._to_step
            moved += step
            earlier, length = length, np.abs(step).max(axis=1)
            # Steps shrink by a steady factor, so those still to come are a geometric series.
            converged = length**2 <= _CONVERGED * np.maximum(earlier - length, length)
            if converged.all():
                break
        signed += 1
        signed *= 0.5
        changes = moved[:, : len(self._solution)] @ self._to_design
        return self._solution + changes, signed, converged
