"""FIRE (Lorenzo-Seva & Ferrando, 2011): split, select, assess, and look at the residuals."""

import contextlib
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from hullfire.core.arrays import Columns, Flags
from hullfire.core.errors import HullfireError
from hullfire.core.progress import Progress, divided, preliminary
from hullfire.core.tables import from_rows
from hullfire.methods.fire.assessment import Replicates, assess, measure_estimates, model_row
from hullfire.methods.fire.halting import NOTHING_LEFT, empty_tables, not_significant
from hullfire.methods.fire.options import FireOptions
from hullfire.methods.fire.power import power_table
from hullfire.methods.fire.residuals import examine_residuals, per_case
from hullfire.methods.fire.selection import SelectionTest, is_significant
from hullfire.methods.fire.split import (
    held_out,
    require_clusters,
    require_duplex_size,
    require_usable_part,
)
from hullfire.methods.fire.validation import HeldOutPrediction
from hullfire.methods.fire.whole import WholeSample, resample_weights, whole_sample
from hullfire.methods.shared.model_fit import perfect_fit_warnings
from hullfire.methods.shared.point_estimates import outcomes_table, point_estimates
from hullfire.methods.shared.regression_tests import ALPHA
from hullfire.methods.shared.regression_variables import describe_samples
from hullfire.methods.shared.resampling import Measure, Subsample
from hullfire.methods.shared.weights import separation_warnings, shares_table
from hullfire.pipeline.method import Fitted
from hullfire.sample.cases import Cases
from hullfire.sample.checks import require_regression
from hullfire.sample.sample import Sample

_OF_WHOLE_SAMPLE = ("model", "weights", "coefficients")
_GROUP_NOT_SPLIT = (
    "The cases are too few to split, or too few of them differ, so all were used for both the "
    "selection and the final model. Nothing is validated."
)
_FROM_MATRIX = (
    "The data are a correlation matrix, so the weights are point estimates only. The split, the "
    "selection, the bootstrap and the residuals need raw cases."
)


@dataclass(frozen=True)
class Split:
    """Without a split, the estimation and the prediction sample are both the whole one."""

    whole: Subsample
    estimation: Subsample
    prediction: Subsample
    held_out: Flags | None

    @property
    def parts(self) -> list[Subsample]:
        if self.held_out is None:
            return [self.whole]
        return [self.whole, self.estimation, self.prediction]


@dataclass(frozen=True)
class Selection:
    table: Columns
    replicates: Replicates

    @property
    def is_empty(self) -> bool:
        return not (self.table["selected"] & ~self.table["control"]).any()


@dataclass(frozen=True)
class Assessment:
    tables: dict[str, Columns]
    model: dict[str, object]
    replicates: Replicates


def fit(cases: Cases[FireOptions], sample: Sample, progress: Progress) -> Fitted[FireOptions]:
    options = cases.options
    if sample.summary:
        return _without_resampling(cases, sample, _FROM_MATRIX)
    require_regression(cases, sample)
    if options.holdout and options.split == "duplex":
        require_duplex_size(sample.n_units)
    if options.by:
        return _fit_group(cases, sample, progress)
    return run_steps(cases, sample, progress)


def run_steps(cases: Cases[FireOptions], sample: Sample, progress: Progress) -> Fitted[FireOptions]:
    options = cases.options
    split = split_cases(cases, sample, preliminary(progress))
    # With gaps this takes the most memory, so it comes before the halves hold theirs.
    _ = split.whole.sandwich
    selecting, assessing, comparing = divided(progress, _costs(options))
    selection = select_predictors(split.estimation, options, selecting)
    kept = _final_model(split, selection, options)
    tables: dict[str, Columns] = {}
    if selection and options.second_opinion:
        # Loading the subset search costs time that other runs should not pay.
        from hullfire.methods.fire.opinion import second_opinion

        halves = split.estimation.sample, split.prediction.sample
        selected = selection.table["selected"]
        tables["second_opinion"] = second_opinion(*halves, selected, preliminary(assessing))
    assessment = residuals = None
    if kept.any():
        assessment = assess_model(split, selection, kept, options, assessing)
        residuals, residual_tables = examine_residuals(sample.with_terms(kept))
        tables |= residual_tables
    whole = _examine_whole_sample(split, selection, assessment, options, comparing)
    return Fitted(
        options=options,
        tables=_tables(split, selection, assessment, whole, options) | tables,
        per_case=per_case(
            sample, split.held_out, residuals, copies=options.weight_type == "frequency"
        ),
        warnings=tuple(split.whole.warnings),
        replicates=_replicates(selection, assessment, whole, options),
    )


def split_cases(cases: Cases[FireOptions], sample: Sample, progress: Progress) -> Split:
    """Step 1: an estimation and a prediction sample."""
    options = cases.options
    require_clusters(sample)
    whole = Subsample("all", sample)
    split = Split(whole, whole, whole, None)
    if options.holdout:
        flags = held_out(cases, sample, options, partial(progress, "Splitting"))
        estimation = Subsample("estimation", sample.part(~flags), whole.warnings)
        require_usable_part(estimation.sample, estimation.name)
        prediction = Subsample("prediction", sample.part(flags), whole.warnings)
        require_usable_part(prediction.sample, prediction.name)
        split = Split(whole, estimation, prediction, flags)
    if sample.outcomes:
        for part in split.parts:
            whole.warnings += separation_warnings(
                part.sample, part.regression, part.estimates, part.place
            )
    whole.warnings += perfect_fit_warnings(sample, split.estimation.fit["r2"])
    return split


def select_predictors(
    estimation: Subsample, options: FireOptions, progress: Progress
) -> Selection | None:
    """Step 2: test R², then each weight against a random variable's. None if R² fails."""
    if not is_significant(estimation, options):
        return None
    test = SelectionTest(estimation, options)
    measures: list[Measure] = [test.measure]
    if not options.holdout:
        # Step 3 then shares these resamples.
        measures.append(measure_estimates)
    replicates = estimation.resample(measures, options.resamples, options.seed, progress)
    return Selection(test.decide(replicates), replicates)


def assess_model(
    split: Split, selection: Selection | None, kept: Flags, options: FireOptions, progress: Progress
) -> Assessment:
    """Step 3: the final model in the prediction sample, with intervals."""
    final = split.prediction.with_terms(kept)
    measures: list[Measure] = [measure_estimates]
    prediction = None
    if options.holdout:
        prediction = HeldOutPrediction(split.estimation.sample.with_terms(kept), final.sample)
        measures.append(prediction.measure)
    if selection and final is split.estimation:
        replicates = selection.replicates
    else:
        replicates = final.resample(measures, options.resamples, options.seed, progress)
    tables = assess(final, replicates, options)
    model = model_row(final, replicates, options)
    if prediction:
        row = prediction.validation(replicates, options.level)
        row |= _agreement(split.estimation.with_terms(kept), from_rows([model]))
        tables["validation"] = from_rows([row])
    return Assessment(tables, model, replicates)


def verdict_tables(
    cases: Cases[FireOptions], sample: Sample, progress: Progress
) -> dict[str, Columns]:
    """Only the selection and the weights of all cases, without directions or limits."""
    require_regression(cases, sample)
    options = cases.options
    split = split_cases(cases, sample, preliminary(progress))
    selection = select_predictors(split.estimation, options, progress)
    return {
        "selection": selection.table if selection else empty_tables()["selection"],
        "weights": shares_table(sample, split.whole.estimates),
    }


def _final_model(split: Split, selection: Selection | None, options: FireOptions) -> Flags:
    """The terms that go on to step 3. With none, the analysis halts."""
    everything = np.ones(len(split.whole.sample.terms), bool)
    if selection is None:
        split.whole.warnings.append(not_significant(split.estimation, options))
        return ~everything if options.holdout else everything
    if not options.drop_nonsignificant:
        return everything
    if not selection.table["selected"].any():
        split.whole.warnings.append(NOTHING_LEFT)
    return split.whole.sample.with_lower_orders(selection.table["selected"])


def _costs(options: FireOptions) -> list[float]:
    """Of resampling the estimation, the prediction and the whole sample, roughly."""
    if not options.holdout:
        return [1, 0, 0]
    return [1, 1, 1 if options.by else 0]


def _agreement(estimation: Subsample, prediction: Columns) -> dict[str, object]:
    """The paper's own comparison of the two samples. It says nothing about prediction."""
    expected = estimation.fit["adjusted_r2"]
    # Rounded, because the limits of a perfect fit differ from 1 in their last digits.
    lower, value, upper = np.round(
        [prediction["r2_lower"][0], max(expected, 0), prediction["r2_upper"][0]], 9
    )
    return {"estimation_adjusted_r2": expected, "inside_interval": bool(lower <= value <= upper)}


def _examine_whole_sample(
    split: Split,
    selection: Selection | None,
    assessment: Assessment | None,
    options: FireOptions,
    progress: Progress,
) -> WholeSample:
    """It is resampled only where the report rests on it: for groups, or without a selection."""
    replicates = None
    first_resampled = selection or assessment
    if first_resampled and not options.holdout:
        # That step had all cases and all predictors.
        replicates = first_resampled.replicates
    elif options.by or selection is None or selection.is_empty:
        replicates = resample_weights(split.whole, options, progress)
    return whole_sample(split.whole, replicates, options)


def _tables(
    split: Split,
    selection: Selection | None,
    assessment: Assessment | None,
    whole: WholeSample,
    options: FireOptions,
) -> dict[str, Columns]:
    models = []
    if options.holdout or assessment is None:
        replicates = selection.replicates if selection else None
        models.append(model_row(split.estimation, replicates, options))
    if assessment:
        models.append(assessment.model)
    tables = describe_samples({part.name: part.sample for part in split.parts})
    tables |= outcomes_table(split.whole.sample) | {"model": from_rows(models)} | empty_tables()
    if selection:
        tables["selection"] = whole.directions(selection.table)
    if assessment:
        tables |= assessment.tables | {"weights": whole.directions(assessment.tables["weights"])}
    return tables | whole.tables | {"power": power_table(split.parts[:2], options.selection_level)}


def _replicates(
    selection: Selection | None,
    assessment: Assessment | None,
    whole: WholeSample,
    options: FireOptions,
) -> Replicates:
    replicates = {}
    if selection:
        replicates["selection"] = selection.replicates["own"] - selection.replicates["rival"]
    if assessment:
        replicates |= {name: assessment.replicates[name] for name in ("r2", "b", "beta", "weights")}
    if options.by and whole.replicates:
        replicates["whole_weights"] = whole.replicates["weights"]
    return replicates


def _fit_group(
    cases: Cases[FireOptions], sample: Sample, progress: Progress
) -> Fitted[FireOptions]:
    """A small group gets as much of the analysis as its cases allow, and at least its weights."""
    options = cases.options
    if options.holdout:
        with contextlib.suppress(HullfireError):
            return run_steps(cases, sample, progress)
    unsplit = replace(cases, options=replace(options, holdout=0, second_opinion=False))
    try:
        fitted = run_steps(unsplit, sample, progress)
    except HullfireError as failure:
        reason = f"There are point estimates only, without a selection. {failure.text}"
        fitted = _without_resampling(unsplit, sample, reason)
        as_whole = {f"whole_{name}": fitted.tables[name] for name in _OF_WHOLE_SAMPLE}
        return replace(fitted, tables={**fitted.tables, **as_whole})
    if options.holdout:
        return replace(fitted, warnings=(_GROUP_NOT_SPLIT, *fitted.warnings))
    return fitted


def _without_resampling(
    cases: Cases[FireOptions], sample: Sample, reason: str
) -> Fitted[FireOptions]:
    tables, warnings = point_estimates(cases, sample, cases.options.level)
    tables["model"] |= {key: np.full(1, np.nan) for key in ("r2_lower", "r2_upper")}
    tables["weights"] |= {key: np.full(len(sample.terms), np.nan) for key in ("lower", "upper")}
    if tables["model"]["p"][0] >= ALPHA:
        warnings.append(f"R² is not significant at the {ALPHA:.0%} level.")
    return Fitted(
        options=cases.options,
        tables=empty_tables() | tables,
        per_case=per_case(sample, None, None, copies=False),
        warnings=(*warnings, reason),
    )
