"""The deviances of logistic regressions on subsets of a sample's terms."""

import numpy as np

from hullfire.core.arrays import Counts, Flags, Floats
from hullfire.kernels.logistic import Logistic, deviances
from hullfire.kernels.moments import Moments
from hullfire.kernels.parallel import run_blocks
from hullfire.sample.sample import Sample

# The logits of a block of models this large stay in the processor's cache.
_BLOCK_LOGITS = 100_000
# With fewer models in a block, the calls cost more than their work.
_LEAST_BLOCK = 16


def fitting_work(sample: Sample) -> float:
    """A rough count of multiplications that would take as long as one model does."""
    width = len(sample.names)
    return float(4 * sample.n * (width**2 / 2 + 150) + 300 * width**2)


class Deviances:
    """An incomplete case enters with all its imputations, which share its weight (Wood, White &
    Royston, 2008)."""

    def __init__(self, sample: Sample) -> None:
        values, shares, self._case = sample.values, np.ones(sample.n), np.arange(sample.n)
        if sample.imputations:
            incomplete = np.isnan(sample.recorded).any(axis=1)
            copies = [copy.values[incomplete] for copy in sample.copies()]
            values = np.vstack([values[~incomplete], *copies])
            self._case = np.concatenate(
                [self._case[~incomplete], *[self._case[incomplete]] * len(copies)]
            )
            shares = np.where(incomplete, 1 / len(copies), 1)
        self._weights = (shares * sample.case_weights)[self._case]
        self._y, self._sizes = values[:, -1], sample.layout.sizes
        moments = Moments(values, self._weights)
        self._logistic = Logistic(values, self._weights, moments, sample.layout)

    def of(self, held: Flags, counts: Counts | None = None, judged: Floats | None = None) -> Floats:
        """Of the models whose terms each row of `held` flags.

        `counts` says how often each case enters the fit, and `judged` how often the deviance.
        """
        fitted = np.ones(len(self._y)) if counts is None else counts[self._case]
        weights = self._weights * (fitted if judged is None else judged[self._case])
        step = max(_BLOCK_LOGITS // len(self._y), _LEAST_BLOCK)

        def work(start: int) -> Floats:
            columns = np.repeat(held[start : start + step], self._sizes, axis=1)
            return deviances(self._logistic.of_subsets(columns, fitted), self._y, weights)

        return np.concatenate(run_blocks(work, range(0, len(held), step)))
