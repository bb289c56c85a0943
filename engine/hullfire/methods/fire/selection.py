"""Step 2: compare each predictor's weight with that of a random variable."""

import numpy as np
from scipy import special

from hullfire.core.arrays import Array, Columns, Counts, Floats
from hullfire.core.options.levels import level_text
from hullfire.core.tables import table
from hullfire.core.wording import mention, variables
from hullfire.kernels.bca import acceleration, bca_intervals
from hullfire.kernels.intervals import tails
from hullfire.kernels.parallel import stream
from hullfire.kernels.random_variable import beside_redrawn
from hullfire.kernels.regression import Draws, Regression
from hullfire.kernels.resampling import jackknife, joined
from hullfire.methods.fire.options import FireOptions
from hullfire.methods.shared.estimates import regression_of
from hullfire.methods.shared.model_fit import f_ratio
from hullfire.methods.shared.regression_tests import ALPHA
from hullfire.methods.shared.resampling import RANDOM_COLUMNS, Subsample
from hullfire.methods.shared.weights import chance_weights, shares_table

# A limit that rests on fewer replicates is mostly Monte Carlo error. The half spares 1,000
# resamples at 99% a warning when a few of them fail.
_FEWEST_IN_TAIL = 4.5
# With fewer cases for each column, a noise predictor shares in the overfitting of all the others.
_CROWDED_CASES_PER_COLUMN = 5


def tested_fit(part: Subsample, options: FireOptions) -> dict[str, float]:
    """R² with its tests. The paper tests it after the correction for attenuation."""
    fit, sample = part.fit, part.sample
    if not (options.published and sample.layout.corrected):
        return fit
    f = f_ratio(fit["r2_corrected"], fit["df1"], fit["df2"])
    # F is undefined for a perfect fit.
    p = 0.0 if np.isnan(f) else float(special.fdtrc(fit["df1"], fit["df2"], f))
    return fit | {"f": f, "p": p}


def is_significant(part: Subsample, options: FireOptions) -> bool:
    fit = tested_fit(part, options)
    return passes(fit["p"], fit["p_robust"], options)


def passes(p: float, p_robust: float, options: FireOptions) -> bool:
    return p < ALPHA and (p_robust < ALPHA or not options.tests_robustly)


class SelectionTest:
    """Each term meets a random term with as many columns as it has itself."""

    def __init__(self, part: Subsample, options: FireOptions) -> None:
        self._part = part
        self._level = options.selection_level
        sample = part.sample
        self._sizes: list[int] = np.unique(sample.layout.sizes).tolist()
        self._fixed: dict[int, list[Regression]] = {}
        """By size, the regression with the fixed random term in each imputed copy."""
        if not options.redraws:
            for size in self._sizes:
                random = stream(options.seed, RANDOM_COLUMNS, size)
                noise = random.standard_normal((sample.n_units, size))
                noise = noise if sample.units is None else noise[sample.units]
                self._fixed[size] = [
                    regression_of(own.with_noise(noise)) for own in sample.copies()
                ]

    def measure(
        self, draws: Draws, counts: Counts, random: np.random.Generator | None = None
    ) -> dict[str, Array]:
        """Without a `random` stream, a redrawn variable's weight counts as zero."""
        layout, valid = draws.layout, draws.standardized.valid
        if random is None and not self._fixed:
            own = draws.weights()
            return {"own": own, "rival": np.zeros_like(own), "valid": valid}
        own, rival = np.empty((2, len(counts), len(layout.sizes)))
        for size in self._sizes:
            if random and not self._fixed:
                n = self._part.sample.n
                weights = beside_redrawn(draws.standardized, layout, size, n, random)
            else:
                extended = self._fixed[size][draws.imputation].draw(counts)
                weights = extended.weights()
                valid = valid & extended.standardized.valid
            terms = layout.sizes == size
            own[:, terms], rival[:, terms] = weights[:, :-1][:, terms], weights[:, -1:]
        return {"own": own, "rival": rival, "valid": valid}

    def decide(self, replicates: dict[str, Array]) -> Columns:
        """The table `selection`, without the directions."""
        part = self._part
        regression = part.regression

        def differences(counts: Counts) -> dict[str, Array]:
            stacks = regression.resamples(counts)
            measured = joined([self.measure(draws, counts[rows]) for rows, draws in stacks])
            return {"difference": measured["own"] - measured["rival"], "valid": measured["valid"]}

        left_out = jackknife(differences, regression.n_units, regression.width)
        accelerations = acceleration(left_out["difference"][left_out["valid"]])
        own, rival = replicates["own"], replicates["rival"]
        if self._fixed:
            estimates = self._fixed_differences()
        else:
            effects = part.sandwich.design_effects()
            by_chance = effects * _allowance(part)
            rival = rival * effects + by_chance
            estimates = part.estimates["weights"] - by_chance
        intervals = bca_intervals(own - rival, estimates, accelerations, self._level)

        passed = intervals.lower > 0
        control = np.array([term.control for term in part.sample.terms])
        weights = shares_table(part.sample, part.estimates)
        coarse = intervals.lower_tail * len(own) < _FEWEST_IN_TAIL
        self._warn_if_coarse(len(own), weights["term"][coarse & passed & ~control])
        return weights | table(
            difference=estimates,
            lower=intervals.lower,
            upper=intervals.upper,
            selected=passed | control,
            borderline=intervals.borderline & ~control,
            control=control,
        )

    def _fixed_differences(self) -> Floats:
        """In the sample itself; over imputations, their mean."""
        sizes = self._part.sample.layout.sizes
        differences = np.empty(len(sizes))
        for size, regressions in self._fixed.items():
            weights = np.mean(
                [own.whole().estimates()["weights"][0] for own in regressions], axis=0
            )
            differences[sizes == size] = weights[:-1][sizes == size] - weights[-1]
        return differences

    def _warn_if_coarse(self, resamples: int, terms: Array) -> None:
        everywhere = resamples * tails(self._level)[0] < _FEWEST_IN_TAIL
        if everywhere or len(terms):
            whose = "" if everywhere else f" of {variables(terms)}"
            self._part.warnings.append(
                f"{resamples:,} resamples are too few to resolve the tail of the "
                f"{level_text(self._level)} intervals{whose}. Raise {mention('resamples')} before "
                "you report them."
            )


def _allowance(part: Subsample) -> Floats:
    """What is taken off each term's weight, because its columns earn it by chance.

    With many columns that alone would get a term selected. The first column counts only in a
    crowded sample: not at all at five cases for each column, and 0.6 times at two.
    """
    sample = part.sample
    n = sample.n * sample.information
    first = 2 * max(len(sample.columns) / n - 1 / _CROWDED_CASES_PER_COLUMN, 0)
    return (sample.layout.sizes - 1 + first) * chance_weights(sample, part.estimates["weights"])
