"""The four steps, for one sample."""

from dataclasses import dataclass, field

import numpy as np

from hullfire.analyses.cases import Cases
from hullfire.analyses.checks import (
    outlier_warnings,
    regression_warnings,
    require_regression,
    uneven_weight_warnings,
)
from hullfire.analyses.equation import equation_table
from hullfire.analyses.findings import from_rows, stacked
from hullfire.analyses.fire.assessment import Frozen, assess, measure_estimates, model_row
from hullfire.analyses.fire.residuals import CaseResults, residual_statistics, whole_sample_fit
from hullfire.analyses.fire.selection import ALPHA, Contest, is_significant
from hullfire.analyses.fire.split import (
    describe_samples,
    held_out,
    require_clusters,
    require_usable_part,
)
from hullfire.analyses.model_fit import perfect_fit_warnings
from hullfire.analyses.relative_weights import outcomes_table, point_estimates
from hullfire.analyses.resampling import Measure, Part
from hullfire.analyses.sample import Sample
from hullfire.analyses.weights import separation_warnings
from hullfire.arrays import Array, Columns
from hullfire.errors import HullfireError
from hullfire.options.fire import FireOptions
from hullfire.progress import Progress
from hullfire.wording import mention

# The tables that a step leaves empty if it is not reached: text columns, then the others.
_EMPTY = {
    "selection": (
        "term direction",
        "weight percent difference lower upper selected borderline unique control",
    ),
    "validation": ("", "inside_interval frozen_r2 frozen_rmse"),
    "coefficients": ("term", "b b_lower b_upper beta structure"),
    "weights": ("term direction", "weight percent lower upper"),
    "differences": ("first second", "difference lower upper significant"),
    "equation": ("term", "b"),
    "residual_statistics": ("statistic", "minimum maximum mean sd"),
}
_FLAGS = ("selected", "borderline", "unique", "control", "inside_interval", "significant")


def _empty_tables() -> dict[str, Columns]:
    def column(name: str) -> Array:
        return np.empty(0, bool if name in _FLAGS else float)

    return {
        name: {key: np.empty(0, object) for key in texts.split()}
        | {key: column(key) for key in numbers.split()}
        for name, (texts, numbers) in _EMPTY.items()
    }


@dataclass
class Run:
    tables: dict[str, Columns]
    warnings: list[str]
    parts: list[CaseResults] = field(default_factory=list)
    replicates: dict[str, Array] = field(default_factory=dict)


def run_steps(cases: Cases[FireOptions], sample: Sample, progress: Progress) -> Run:
    options = cases.options
    corrected = options.intervals == "corrected"
    require_regression(cases, sample)
    require_clusters(sample)
    warnings = regression_warnings(sample, offers_logistic=True) + uneven_weight_warnings(sample)
    warnings += outlier_warnings(sample, cases.basis.dataset)
    parts = [Part("all", sample, warnings)]
    flags = None
    if options.holdout:
        flags = held_out(cases, sample, options, lambda done: progress("Splitting", done))
        for name, own in (("estimation", ~flags), ("prediction", flags)):
            parts.append(Part(name, sample.part(own), warnings))
            require_usable_part(parts[-1].sample, name)
    for part in parts if sample.outcomes else ():
        warnings += separation_warnings(part.sample, part.regression, part.estimates, part.place)
    estimation, prediction = parts[-2:] if options.holdout else parts * 2
    warnings += perfect_fit_warnings(sample, estimation.fit["r2"])
    tables = describe_samples({part.name: part.sample for part in parts}) | outcomes_table(sample)
    tables |= {"model": {}} | _empty_tables()
    run = Run(tables, warnings, [CaseResults(sample, flags, None)])

    # Without a split, steps 2 and 3 share their resamples.
    measures: list[Measure] = [] if options.holdout else [measure_estimates]
    kept = np.ones(len(sample.terms), bool)
    replicates = None
    if is_significant(estimation, options):
        contest = Contest(estimation, options)
        replicates = estimation.resample(
            [contest.measure, *measures], options.resamples, options.seed, progress
        )
        tables["selection"] = contest.decide(replicates)
        run.replicates["selection"] = replicates["own"] - replicates["rival"]
        kept = tables["selection"]["selected"] if options.drop_nonsignificant else kept
    else:
        warnings.append(_not_significant(estimation))
    tables["model"] = from_rows([model_row(estimation, replicates, corrected=corrected)])
    if options.holdout and replicates is None:
        return run
    if options.second_opinion:
        # Loading the subset search costs time that other runs should not pay.
        from hullfire.analyses.fire.opinion import second_opinion

        samples = estimation.sample, prediction.sample
        tables["second_opinion"] = second_opinion(
            *samples, tables["selection"]["selected"], progress
        )
    if not kept.any():
        warnings.append(
            f"No predictor was selected, so with {mention('drop_nonsignificant')} no model is left "
            "and the analysis halts after the selection."
        )
        return run

    final = prediction.with_terms(kept)
    frozen = Frozen(estimation.sample.with_terms(kept), final.sample) if options.holdout else None
    if final is not estimation or replicates is None:
        measures = [measure_estimates, *(frozen.measures() if frozen else ())]
        replicates = final.resample(measures, options.resamples, options.seed, progress)
    tables |= assess(final, replicates, corrected=corrected)
    run.replicates |= {name: replicates[name] for name in ("r2", "b", "beta", "weights")}
    row = model_row(final, replicates, corrected=corrected)
    if frozen:
        tables["model"] = stacked([tables["model"], from_rows([row])])
        expected = estimation.with_terms(kept).fit["adjusted_r2"]
        lower, upper = (tables["model"][limit][-1] for limit in ("r2_lower", "r2_upper"))
        inside = bool(lower - 1e-9 <= max(expected, 0) <= upper + 1e-9)
        comparison = {"estimation_adjusted_r2": expected, "inside_interval": inside}
        tables["validation"] = from_rows([comparison | frozen.validation(replicates)])
    else:
        tables["model"] = from_rows([row])

    whole = sample.with_terms(kept)
    fit = whole_sample_fit(whole)
    tables["equation"] = equation_table(whole, fit.coefficients)
    tables["residual_statistics"] = residual_statistics(fit)
    run.parts = [CaseResults(sample, flags, fit)]
    return run


def _not_significant(part: Part) -> str:
    consequence = (
        "The selection is skipped, and all predictors stay in the model."
        if part.name == "all"
        else "The analysis halts: no predictor is selected or assessed."
    )
    if part.fit["p"] < ALPHA:
        return (
            f"R² is not significant{part.place} by the robust test, although the textbook test "
            f"says it is: a few extreme cases may be behind it. {consequence} Check for outliers; "
            f"{mention('r2_test', 'classical')} goes on regardless."
        )
    return f"R² is not significant{part.place} at the 5% level. {consequence}"


def from_matrix(cases: Cases[FireOptions], sample: Sample) -> Run:
    for option in ("drop_nonsignificant", "second_opinion"):
        if getattr(cases.options, option):
            raise HullfireError(
                f"The data are a correlation matrix, but {mention(option)} needs raw cases. "
                "Leave it out, or give the file of cases.",
                option,
            )
    tables, warnings = point_estimates(cases, sample)
    tables["model"] |= {key: np.full(1, np.nan) for key in ("r2_lower", "r2_upper")}
    tables["weights"] |= {key: np.full(len(sample.terms), np.nan) for key in ("lower", "upper")}
    if tables["model"]["p"][0] >= ALPHA:
        warnings.append("R² is not significant at the 5% level.")
    warnings.append(
        "The data are a correlation matrix, so these are point estimates only. The split, the "
        "selection, the intervals and the residuals need raw cases."
    )
    return Run(describe_samples({"all": sample}) | _empty_tables() | tables, warnings)
