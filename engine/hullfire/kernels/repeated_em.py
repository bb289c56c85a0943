"""The moments of resamples of a small, incomplete sample, each by EM of its own."""

import numpy as np

from hullfire.core.arrays import Counts, Floats, Integers
from hullfire.kernels.likelihood import Likelihood
from hullfire.kernels.moments import Moments


class RepeatedEm(Moments):
    """Of these `columns` of the likelihood. The influence values `products` give EM its start."""

    allows_rough = False

    def __init__(
        self, likelihood: Likelihood, products: Floats, units: Integers | None, columns: Integers
    ) -> None:
        frame = likelihood.centre, likelihood.scale
        values = likelihood.in_own_units(likelihood.filled)
        super().__init__(values, likelihood.weights, units, frame, products)
        self.centre, self.scale = likelihood.centre[columns], likelihood.scale[columns]
        self._likelihood, self._expansion = likelihood, likelihood.expansion[columns + 1]

    def of(self, counts: Counts) -> tuple[Floats, Floats]:
        likelihood, kept = self._likelihood, self._likelihood.kept
        sums = self.cross_products(counts)[:, kept[:, None], kept]
        row_counts = counts if self._units is None else counts.take(self._units, axis=1)
        moments = likelihood.repeated(row_counts * likelihood.weights, sums / sums[:, :1, :1])
        means = moments[:, 0] @ self._expansion.T
        products = self._expansion @ moments @ self._expansion.T
        return means, products - np.einsum("bi,bj->bij", means, means)
