"""What stands in for the gaps of a sample: maximum likelihood, or imputations."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hullfire.core.arrays import Array, Flags, Floats, Integers
from hullfire.kernels.influence import pseudo_products
from hullfire.kernels.likelihood import Likelihood
from hullfire.kernels.moments import correlations, mean_and_covariance
from hullfire.kernels.parallel import stream

DRAWN_IMPUTATIONS = 20
"""Their Monte Carlo error is a tenth of a standard error when a fifth of the information lacks."""

# The influence values need a square matrix with a side of half the columns squared. Beyond 100
# predictors and a criterion it takes over 1 GB, and more time than imputations do.
_WIDEST_FOR_INFLUENCE = 101
_MOST_INFLUENCE_VALUES = 60_000_000
# A category with fewer cases is often absent from a resample, or nearly so.
_RARE_CATEGORY = 12
# The lacking share of the information, over the number of complete cases that the sample is worth.
# The spread of linearized resamples falls short by about seven times this, so by 5% here.
_MOST_LACKING_PER_CASE = 0.007
# Far below the sampling error that resamples and imputations are there to show.
_RESAMPLE_TOLERANCE = 1e-4
# Not the user's seed, because point estimates must not depend on that.
_IMPUTATION_SEED = 1977


def has_influence_values(cases: int, columns: int) -> bool:
    """Whether a sample of this size can be resampled without imputations."""
    values = cases * (columns + 1) * (columns + 2) // 2
    return columns <= _WIDEST_FOR_INFLUENCE and values <= _MOST_INFLUENCE_VALUES


@dataclass(frozen=True)
class Model:
    """What the treatment of gaps must know of an analysis."""

    has_criterion: bool
    indicators: Flags
    categories: Sequence[slice]
    influence: bool
    """Whether influence values can be had."""
    imputes: bool
    """Whether its regressions need imputed cases, and not only moments."""


class MaximumLikelihood:
    """`recorded` has NaN in the gaps. `weights` have a mean of 1; `units` are the clusters."""

    def __init__(
        self, recorded: Floats, weights: Floats, units: Integers | None, model: Model
    ) -> None:
        self.recorded, self.model = recorded, model
        self.gaps: Flags = np.isnan(recorded)
        self.imputations = DRAWN_IMPUTATIONS if model.imputes else 0
        self.likelihood = Likelihood(recorded, weights)
        self._units = units

    def part(self, chosen: Array, weights: Floats, units: Integers | None) -> "Completion | None":
        """Estimated from these cases alone. None if they are complete."""
        if not self.gaps[chosen].any():
            return None
        return MaximumLikelihood(self.recorded[chosen], weights, units, self.model)

    @cached_property
    def values(self) -> Floats:
        """With conditional means in the gaps."""
        return np.where(
            self.gaps, self.likelihood.in_own_units(self.likelihood.filled), self.recorded
        )

    @cached_property
    def moments(self) -> tuple[Floats, Floats]:
        return self._from(self.likelihood.estimate.moments)

    def _from(self, moments: Floats) -> tuple[Floats, Floats]:
        """The covariances divide by n - 1, as those of complete data do."""
        n = len(self.recorded)
        means, covariance = self.likelihood.mean_and_covariance(moments)
        return means, covariance * n / max(n - 1, 1)

    def moments_under(self, weights: Floats) -> tuple[Floats, Floats]:
        return self._from(self._maximized(weights))

    def _maximized(self, weights: Floats) -> Floats:
        start = self.likelihood.estimate.moments
        return self.likelihood.maximize(weights, start, _RESAMPLE_TOLERANCE).moments

    @cached_property
    def information(self) -> float:
        if self.model.has_criterion:
            return self.likelihood.slope_information()
        return self.likelihood.pair_information()

    @cached_property
    def products(self) -> Floats | None:
        """What stands for each case's cross-products, in the likelihood's standardized units."""
        if not self.model.influence:
            return None
        return pseudo_products(self.likelihood, self._rare_categories())

    @property
    def repeats_em(self) -> bool:
        """Whether the influence values would make the resamples vary too little."""
        worth = len(self.recorded) * self.information
        return (1 - self.information) / worth > _MOST_LACKING_PER_CASE

    def _rare_categories(self) -> Floats:
        """Their indicators, as combinations of a constant and the standardized columns."""
        likelihood = self.likelihood
        columns = np.column_stack([likelihood.centre, np.diag(likelihood.scale)])
        counts = np.count_nonzero(np.nan_to_num(self.recorded), axis=0)
        indicators = np.flatnonzero(self.model.indicators)
        rare = list(columns[indicators[counts[indicators] < _RARE_CATEGORY]])
        for own in self.model.categories:
            if np.count_nonzero(self.recorded[:, own].sum(axis=1) == 0) < _RARE_CATEGORY:
                rare.append(np.eye(columns.shape[1])[0] - columns[own].sum(axis=0))
        return np.array(rare).reshape(len(rare), columns.shape[1])

    def imputed(self, number: int) -> Floats:
        return _with(self.recorded, self.gaps, self._draws[number])

    @cached_property
    def _draws(self) -> Floats:
        """Each imputation draws from the estimate of one bootstrap sample (Honaker & King, 2010).

        The bootstrap is Rubin's (1981), which reweights the cases and so loses no rare category.
        """
        likelihood, n = self.likelihood, len(self.recorded)
        draws = np.empty((DRAWN_IMPUTATIONS, self.gaps.sum()))
        for number in range(DRAWN_IMPUTATIONS):
            random = stream(_IMPUTATION_SEED, number)
            weights = random.standard_exponential(n)
            if self._units is not None:
                weights = weights[self._units]
            precision = np.asarray(np.linalg.inv(self._maximized(weights * likelihood.weights)))
            drawn = likelihood.gaps.drawn(likelihood.known, precision, random)
            draws[number] = likelihood.in_own_units(drawn)[self.gaps]
        return draws


class Imputations:
    """The user's own imputations. Each row of `draws` fills the NaN of `recorded`, row by row."""

    products = None

    def __init__(self, recorded: Floats, draws: Floats, weights: Floats, model: Model) -> None:
        self.recorded, self.model = recorded, model
        self.gaps: Flags = np.isnan(recorded)
        self.imputations = len(draws)
        self._draws, self._weights = draws, weights

    def part(self, chosen: Array, weights: Floats, units: Integers | None) -> "Completion | None":
        gaps = self.gaps[chosen]
        if not gaps.any():
            return None
        place = (np.cumsum(self.gaps) - 1).reshape(self.gaps.shape)
        draws = self._draws[:, place[chosen][gaps]]
        return Imputations(self.recorded[chosen], draws, weights, self.model)

    def imputed(self, number: int) -> Floats:
        return _with(self.recorded, self.gaps, self._draws[number])

    @cached_property
    def values(self) -> Floats:
        return _with(self.recorded, self.gaps, self._draws.mean(axis=0))

    def _each_under(self, weights: Floats) -> tuple[Floats, Floats]:
        each = [mean_and_covariance(self.imputed(n), weights) for n in range(self.imputations)]
        return np.array([own[0] for own in each]), np.array([own[1] for own in each])

    @cached_property
    def _each(self) -> tuple[Floats, Floats]:
        return self._each_under(self._weights)

    @cached_property
    def moments(self) -> tuple[Floats, Floats]:
        return self._each[0].mean(axis=0), self._each[1].mean(axis=0)

    def moments_under(self, weights: Floats) -> tuple[Floats, Floats]:
        means, covariances = self._each_under(weights)
        return means.mean(axis=0), covariances.mean(axis=0)

    @cached_property
    def information(self) -> float:
        """From the mean relative increase in variance (Li, Raghunathan & Rubin, 1991): of the
        slopes, or without a criterion of the correlations."""
        each = np.nan_to_num(correlations(self._each[1]))
        pooled = each.mean(axis=0)
        if self.model.has_criterion:
            inverses = np.linalg.pinv(each[:, :-1, :-1], 1e-12, hermitian=True)
            slopes = (inverses @ each[:, :-1, -1:])[..., 0]
            deviations = slopes - slopes.mean(axis=0)
            between = np.vdot(deviations @ pooled[:-1, :-1], deviations) / slopes.shape[1]
            within = 1 - np.einsum("mi,mi->m", slopes, each[:, :-1, -1]).mean()
        else:
            pairs = np.triu_indices(len(pooled), 1)
            between = np.square(each - pooled).sum(axis=0)[pairs].sum()
            within = np.square(1 - pooled[pairs] ** 2).sum()
        m, n = self.imputations, len(self._weights) / np.mean(self._weights**2)
        return float(1 / (1 + (1 + 1 / m) * between / (m - 1) * n / max(within, 1e-12)))


Completion = MaximumLikelihood | Imputations


def _with(recorded: Floats, gaps: Flags, fills: Floats) -> Floats:
    values = recorded.copy()
    values[gaps] = fills
    return values
