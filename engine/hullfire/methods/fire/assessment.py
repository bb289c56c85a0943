"""Step 3: the final model's statistics with their intervals."""

import numpy as np

from hullfire.core.arrays import Array, Columns, Counts, Floats
from hullfire.core.tables import table
from hullfire.kernels import intervals
from hullfire.kernels.intervals import percentile, shares, span, structure
from hullfire.kernels.regression import Draws
from hullfire.methods.fire.options import FireOptions
from hullfire.methods.fire.selection import tested_fit
from hullfire.methods.shared.model_fit import adjusted, f_ratio
from hullfire.methods.shared.resampling import Subsample
from hullfire.methods.shared.weights import coefficients_table, covariance_table, shares_table

Replicates = dict[str, Array]

_WITH_LIMITS = ("r", "r2", "adjusted_r2", "r2_corrected", "f")


def measure_estimates(draws: Draws, counts: Counts, _: np.random.Generator) -> Replicates:
    estimates = draws.estimates()
    estimable = estimates.pop("estimable")
    estimates["b"][~estimable] = estimates["beta"][~estimable[:, 1:]] = np.nan
    return estimates


def limit_columns(name: str, limits: Array) -> dict[str, Array]:
    prefix = f"{name}_" if name else ""
    return {f"{prefix}lower": limits[0], f"{prefix}upper": limits[1]}


def difference_columns(limits: Floats) -> Columns:
    return limit_columns("", limits) | {"significant": (limits[0] > 0) | (limits[1] < 0)}


def model_row(
    part: Subsample, replicates: Replicates | None, options: FireOptions
) -> dict[str, object]:
    """A row of the table `model`. The limits are undefined without replicates."""
    fit, sample = tested_fit(part, options), part.sample

    def limits_of(name: str, drawn: Floats) -> Floats:
        if options.corrects_intervals:
            drawn = intervals.without_bias(fit[name], drawn)
        return percentile(drawn, options.level)

    limits = dict.fromkeys(_WITH_LIMITS, np.full(2, np.nan))
    if replicates:
        tested = limits["r2"] = limits["adjusted_r2"] = limits_of("r2", replicates["r2"])
        limits["r"] = np.sqrt(limits["r2"])
        # Corrected limits already describe the population's R², as adjusted R² does.
        if not options.corrects_intervals:
            n = sample.n * sample.information
            shrunk = [adjusted(limit, n, part.sandwich.rank) for limit in limits["r2"]]
            limits["adjusted_r2"] = np.array(shrunk)
        if sample.layout.corrected:
            limits["r2_corrected"] = limits_of("r2_corrected", replicates["r2_corrected"])
            if options.published:
                tested = limits["r2_corrected"]
        if not sample.outcomes:
            limits["f"] = np.array([f_ratio(limit, fit["df1"], fit["df2"]) for limit in tested])
    row: dict[str, object] = {"sample": part.name}
    for name, value in fit.items():
        row[name] = value
        if name in limits:
            row |= limit_columns(name, limits[name])
    return row | {"level": options.level}


def assess(part: Subsample, replicates: Replicates, options: FireOptions) -> dict[str, Columns]:
    """The tables `coefficients`, `b_covariance`, `weights` (no directions) and `differences`."""
    if not part.estimates["estimable"].all():
        part.warnings.append(
            f"A rare category does not occur{part.place}, or only together with one of another "
            "variable, so the coefficients that involve it are not shown."
        )
    weights = shares_table(part.sample, part.estimates) | weight_limits(part, replicates, options)
    first, second = np.triu_indices(len(part.sample.terms), 1)
    limits = intervals.difference_limits(replicates["weights"], first, second, options.level)
    differences = table(
        first=weights["term"][first],
        second=weights["term"][second],
        difference=weights["weight"][first] - weights["weight"][second],
    )
    return {
        **_coefficients(part, replicates, options),
        "weights": weights,
        "differences": differences | difference_columns(limits),
    }


def weight_limits(part: Subsample, replicates: Replicates, options: FireOptions) -> Columns:
    """The limits of the weights and of their percentages."""
    weights, drawn, level = part.estimates["weights"], replicates["weights"], options.level
    percent = percentile(shares(drawn, replicates["r2_corrected"]), level)
    if options.corrects_intervals:
        raw = intervals.weight_limits(weights, drawn, level)
        fair = shares(intervals.weights_without_bias(weights, drawn), _fair_r2(part, replicates))
        percent = span(percent, percentile(fair, level))
    else:
        raw = percentile(drawn, level)
    return limit_columns("", raw) | limit_columns("percent", percent)


def _fair_r2(part: Subsample, replicates: Replicates) -> Floats:
    r2 = float(part.estimates["r2_corrected"])
    return intervals.without_bias(r2, replicates["r2_corrected"])


def _coefficients(
    part: Subsample, replicates: Replicates, options: FireOptions
) -> dict[str, Columns]:
    level, validity = options.level, replicates["validity"]
    structure_limits = percentile(structure(validity, replicates["r2_corrected"]), level)
    if options.corrects_intervals:
        fair = structure(validity, _fair_r2(part, replicates))
        structure_limits = span(structure_limits, percentile(fair, level))

    def with_intercept(limits: Floats) -> Floats:
        return np.column_stack([[np.nan, np.nan], limits])

    covariance = _covariance(replicates["b"])
    errors = table(b_se=np.sqrt(np.diag(covariance)), p=_p_values(replicates["b"]))
    errors |= limit_columns("b", percentile(replicates["b"], level))
    errors |= limit_columns("beta", with_intercept(percentile(replicates["beta"], level)))
    errors |= limit_columns("structure", with_intercept(structure_limits))
    coefficients = coefficients_table(part.sample, part.estimates, errors)
    return {
        "coefficients": coefficients,
        "b_covariance": covariance_table(coefficients, covariance),
    }


def _covariance(replicates: Floats) -> Floats:
    """Of the columns, each pair from the resamples in which both could be estimated."""
    usable = ~np.isnan(replicates)
    means = np.nansum(replicates, axis=0) / np.maximum(usable.sum(axis=0), 1)
    deviations = np.where(usable, replicates - means, 0)
    counted = usable.astype(float)
    counts = counted.T @ counted
    covariance: Floats = deviations.T @ deviations / np.where(counts > 1, counts - 1, np.nan)
    return covariance


def _p_values(replicates: Floats) -> Floats:
    """Each is the level at which the percentile interval reaches zero, so that the two agree."""
    count = (~np.isnan(replicates)).sum(axis=0)
    beyond_zero = np.minimum((replicates <= 0).sum(axis=0), (replicates >= 0).sum(axis=0))
    return np.where(count > 1, np.minimum((2 * beyond_zero + 1) / (count + 1), 1), np.nan)
