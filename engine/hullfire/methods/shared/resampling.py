"""Bootstrap one sample, and account for the resamples that could not be used."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np

from hullfire.core import limits
from hullfire.core.arrays import Array, Counts
from hullfire.core.errors import HullfireError
from hullfire.core.progress import Progress
from hullfire.core.wording import counted, listed, mention
from hullfire.kernels.ordering import unit_sums
from hullfire.kernels.regression import Draws, Regression
from hullfire.kernels.resampling import Statistic, joined
from hullfire.kernels.sandwich import Sandwich
from hullfire.methods.shared.estimates import Estimates, estimates_of, regression_of
from hullfire.methods.shared.model_fit import model_fit, sandwich_of
from hullfire.sample.resampling import resample
from hullfire.sample.sample import Sample

# Each use of the seed has its own random stream.
SPLIT, ESTIMATION, PREDICTION, RANDOM_COLUMNS = range(4)

# With more of them left out, the remaining resamples no longer represent the sample.
_MOST_FAILED = 0.10
# The usual rule of thumb for the cluster bootstrap.
_FEW_CLUSTERS = 30
# Its square is near the share of variance that counts as rounding.
_NEGLIGIBLE = 1e-5
# With this many, chance alone hardly ever makes a resample singular.
_AMPLE_UNITS_PER_COLUMN = 5
# About as many statistics are kept of each column in each resample.
_VALUES_PER_COLUMN = 8

Measure = Callable[[Draws, Counts, np.random.Generator], Mapping[str, Array]]
"""From resamples, their counts and a random stream to a row per resample. May give `valid`."""


def _measured(
    measures: Sequence[Measure], draws: Draws, counts: Counts, random: np.random.Generator
) -> dict[str, Array]:
    values = draws.fit()
    for measure in measures:
        measured = measure(draws, counts, random)
        values |= {**measured, "valid": values["valid"] & measured.get("valid", True)}
    return values


@dataclass
class Subsample:
    """The estimation, the prediction or the whole sample, with all that is computed once for it."""

    name: str
    sample: Sample
    warnings: list[str] = field(default_factory=list)

    @property
    def place(self) -> str:
        return "" if self.name == "all" else f" in the {self.name} sample"

    @cached_property
    def regression(self) -> Regression:
        """With imputations, that of the first."""
        return regression_of(self.sample)

    @cached_property
    def estimates(self) -> Estimates:
        return estimates_of(self.sample, self.regression)

    @cached_property
    def sandwich(self) -> Sandwich:
        return sandwich_of(self.sample)

    @cached_property
    def fit(self) -> dict[str, float]:
        return model_fit(self.sample, self.estimates, self.sandwich)

    def with_terms(self, kept: Array) -> "Subsample":
        return (
            self
            if kept.all()
            else Subsample(self.name, self.sample.with_terms(kept), self.warnings)
        )

    def resample(
        self, measures: Sequence[Measure], resamples: int, seed: int, progress: Progress
    ) -> dict[str, Array]:
        """The replicates of R² and of all `measures`, without the failed resamples."""
        held = resamples * len(self.sample.names) * _VALUES_PER_COLUMN
        cure = f"Lower {mention('resamples')}."
        limits.require_at_most(limits.REPLICATE_VALUES, held, "bootstrap values", cure)

        def statistic_of(imputation: int) -> Statistic:
            regression = self.regression
            if imputation:
                regression = regression_of(self.sample.copy(imputation))

            def statistic(counts: Counts, random: np.random.Generator) -> dict[str, Array]:
                parts = []
                for rows, draws in regression.resamples(counts):
                    numbered = dataclasses.replace(draws, imputation=imputation)
                    parts.append(_measured(measures, numbered, counts[rows], random))
                return joined(parts)

            return statistic

        stream = seed, PREDICTION if self.name == "prediction" else ESTIMATION
        tick = partial(progress, f"Resampling{self.place}")
        replicates = resample(self.sample, statistic_of, resamples, stream, tick)
        valid = replicates.pop("valid")
        self._account(valid, valid & replicates.pop("separated", False))
        return replicates if valid.all() else {k: v[valid] for k, v in replicates.items()}

    def _account(self, valid: Array, separated: Array) -> None:
        sample, failed = self.sample, int((~valid).sum())
        share = f"{failed:,} of the {len(valid):,} resamples{self.place}"
        problem = "singular"
        if sample.layout.corrected or sample.completion:
            problem += " or not positive definite"
        if failed > _MOST_FAILED * len(valid):
            raise HullfireError(f"{share} are {problem}, which is more than 10%. {self._cure()}")
        if failed:
            self.warnings.append(f"{share} were {problem}, and were left out of the intervals.")
        if separated.any():
            self.warnings.append(
                f"{counted(separated.sum(), 'resample')} of the {len(valid):,}{self.place} showed "
                "separation; a weak prior kept their estimates finite."
            )
        if sample.units is not None and sample.n_units < _FEW_CLUSTERS:
            self.warnings.append(
                f"There are only {sample.n_units} clusters{self.place}. With fewer than "
                f"{_FEW_CLUSTERS}, intervals tend to be too narrow."
            )

    def _cure(self) -> str:
        sample = self.sample
        distances = np.abs(sample.values - np.median(sample.values, axis=0))
        # Beside a wild value, the differences among all the others count as rounding.
        unusual = distances > _NEGLIGIBLE * distances.max(axis=0)
        holders = np.count_nonzero(unit_sums(1.0 * unusual, sample.units), axis=0)
        rare = holders <= min(3, sample.n_units / 4)
        rare[:-1] &= ~sample.layout.indicators
        dwarfing = rare & (distances * ~unusual).any(axis=0)
        if dwarfing.any():
            column = int(dwarfing.argmax())
            value = sample.values[distances[:, column].argmax(), column]
            return (
                f"The value {value:.15g} of {sample.names[column]} dwarfs all its others. Check "
                f"it; if it stands for a missing value, name it in {mention('missing_codes')}."
            )
        instead = "the relative weights analysis, which does not resample"
        if rare[-1]:
            whole = f"{mention('holdout', 0)}, or " if self.place else ""
            return (
                f"Nearly all cases have the same value of the criterion {sample.criterion}. Use "
                f"{whole}{instead}."
            )
        names = listed(name for name, flag in zip(sample.names, rare, strict=True) if flag)
        if names:
            return (
                f"Nearly all cases have the same value of {names}. Leave it out, or name a "
                f"predictor like that in {mention('categorical')}."
            )
        if sample.layout.corrected:
            names = listed(c.variable for c in sample.columns if c.reliability < 1)
            return (
                f"The reliabilities of {names} are too low for their correlations. Check "
                f"{mention('reliability')}, or leave a predictor out."
            )
        if sample.completion:
            other = f"{mention('holdout', 0)}, or " if self.place else ""
            return (
                "There are too many gaps for so few cases. Leave out the predictors with the most "
                f"gaps, or use {other}{instead}."
            )
        if sample.n_units > _AMPLE_UNITS_PER_COLUMN * len(sample.names):
            return (
                "Only a few cases tell some of the predictors apart. Name those that mark rare "
                f"groups in {mention('categorical')}, or use {instead}."
            )
        units = "cases" if sample.units is None else "clusters"
        return (
            f"There are too few {units} for this many predictors. Use fewer predictors, or "
            f"{instead}."
        )
