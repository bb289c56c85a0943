"""The models that dominance analysis compares: linear or logistic, with or without interactions."""

import functools
from abc import ABC, abstractmethod

import numpy as np

from hullfire.core import limits
from hullfire.core.arrays import Array, Counts, Floats
from hullfire.core.errors import HullfireError
from hullfire.core.progress import Tick, silent
from hullfire.core.wording import mention
from hullfire.kernels.all_subsets import enumeration_work, members, partial_out, whole_table
from hullfire.kernels.dominance import Dominance, dominance, dominance_in
from hullfire.kernels.ordered_dominance import Orders
from hullfire.kernels.regression import Draws
from hullfire.kernels.terms import standardize
from hullfire.methods.shared.deviances import Deviances, fitting_work
from hullfire.sample.sample import Sample

_FEWER = (
    f"Choose fewer, join related ones in {mention('blocks')}, or use FIRE, whose relative weights "
    "come close to general dominance."
)
# Complete dominance takes about as long as this many enumerations.
_PASSES = 10


class Models(ABC):
    """Controls are in every model. A `summary` is what a sample's models are computed from."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.compared = np.array([not term.control for term in sample.terms])
        self.sizes = sample.layout.sizes[self.compared]
        self.needs = sample.layout.needs[np.ix_(self.compared, self.compared)]

    def require_within_limits(self) -> None:
        count, widest = len(self.sizes), np.ones(limits.DOMINANCE_PREDICTORS, np.intp)
        if not count:
            raise HullfireError(
                f"{mention('controls')} names every predictor, so there is nothing to compare. "
                "Leave one out of it, or add predictors.",
                "controls",
            )
        limits.require_at_most(limits.DOMINANCE_PREDICTORS, count, "predictors to compare", _FEWER)
        if self.needs.any():
            what = "predictors and interactions to compare"
            limits.require_at_most(limits.ORDERED_PREDICTORS, count, what, _FEWER)
        if self.sample.outcomes:
            what = "predictors to compare in a logistic model"
            limits.require_at_most(limits.LOGISTIC_PREDICTORS, count, what, _FEWER)
        if self.work() > max(limits.REFITTING_WORK, 2 * _PASSES * enumeration_work(widest)):
            raise HullfireError(
                f"All subsets of {count} predictors with {self.sizes.sum()} columns are past the "
                f"limit of work. {_FEWER}"
            )

    @functools.cached_property
    def _orders(self) -> Orders:
        return Orders(self.needs)

    def _dominance_in(self, table: Floats) -> Dominance:
        return self._orders.dominance_in(table) if self.needs.any() else dominance_in(table)

    @abstractmethod
    def work(self) -> float:
        """A rough count of multiplications that would take as long as one sample's analysis."""

    @abstractmethod
    def summary_size(self) -> int: ...

    @abstractmethod
    def summary(self, tick: Tick) -> Floats:
        """The sample's own, as a stack of one."""

    @abstractmethod
    def measure(self, draws: Draws, counts: Counts, _: np.random.Generator) -> dict[str, Array]:
        """The `summaries` of resamples."""

    @abstractmethod
    def dominance(self, summaries: Floats, tick: Tick = silent) -> Dominance: ...

    @abstractmethod
    def of_controls(self, summary: Floats) -> float:
        """The R² of the model with the controls alone."""


class LinearModels(Models):
    """A summary holds the correlations that remain once the controls are in."""

    def work(self) -> float:
        return _PASSES * enumeration_work(self.sizes)

    def summary_size(self) -> int:
        return len(self.sample.names) ** 2

    def summary(self, tick: Tick) -> Floats:
        sample = self.sample
        return self._beyond_controls(standardize(sample.correlation[None], sample.layout).matrices)

    def measure(self, draws: Draws, counts: Counts, _: np.random.Generator) -> dict[str, Array]:
        return {"summaries": self._beyond_controls(draws.standardized.matrices)}

    def _beyond_controls(self, matrices: Floats) -> Floats:
        return partial_out(matrices, np.repeat(~self.compared, self.sample.layout.sizes))

    def dominance(self, summaries: Floats, tick: Tick = silent) -> Dominance:
        if self.needs.any():
            return self._dominance_in(whole_table(summaries, self.sizes))
        return dominance(summaries, self.sizes, tick)

    def of_controls(self, summary: Floats) -> float:
        return float(1 - summary[0, -1, -1])


class LogisticModels(Models):
    """A summary holds one less McFadden's R² of every subset (Azen & Traxel, 2009)."""

    def __init__(self, sample: Sample) -> None:
        super().__init__(sample)
        self._deviances = functools.lru_cache(1)(lambda number: Deviances(sample.copy(number)))

    def work(self) -> float:
        return fitting_work(self.sample) * 2.0 ** len(self.sizes)

    def summary_size(self) -> int:
        return 1 << len(self.sizes)

    def summary(self, tick: Tick) -> Floats:
        count, each = max(self.sample.imputations, 1), []
        for number in range(count):
            each.append(self._unexplained(self._deviances(number), None))
            tick((number + 1) / count)
        pooled: Floats = np.mean(each, axis=0, keepdims=True)
        return pooled

    def measure(self, draws: Draws, counts: Counts, _: np.random.Generator) -> dict[str, Array]:
        units, deviances = self.sample.units, self._deviances(draws.imputation)
        per_case = counts if units is None else counts.take(units, axis=1)
        return {"summaries": np.array([self._unexplained(deviances, own) for own in per_case])}

    def _unexplained(self, deviances: Deviances, counts: Counts | None) -> Floats:
        held = np.ones((self.summary_size() + 1, len(self.compared)), bool)
        held[:-1, self.compared] = members(np.arange(self.summary_size()), len(self.sizes))
        held[-1] = False
        found = deviances.of(held, counts)
        shares: Floats = found[:-1] / found[-1]
        return shares

    def dominance(self, summaries: Floats, tick: Tick = silent) -> Dominance:
        return self._dominance_in(np.ascontiguousarray(summaries.T))

    def of_controls(self, summary: Floats) -> float:
        return float(1 - summary[0, 0])
