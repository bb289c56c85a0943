"""What FIRE found, in a few sentences that can go into a paper."""

from collections.abc import Mapping

import numpy as np

from hullfire.core.arrays import Columns, Flags
from hullfire.core.findings import Findings
from hullfire.core.numbers import interval, number, p_value
from hullfire.core.options.levels import interval_name
from hullfire.core.tables import n_rows, take
from hullfire.core.wording import counted, listed, sentences, variable, variables
from hullfire.methods.fire.options import FireOptions
from hullfire.methods.fire.power import POWER
from hullfire.methods.fire.selection import passes
from hullfire.methods.shared.model_fit_report import (
    divided_r2,
    r2_text,
    significance_text,
    variance_explained,
)
from hullfire.methods.shared.regression_report import gain_text, ranking_if_significant
from hullfire.methods.shared.regression_tests import ALPHA, NO_EVIDENCE
from hullfire.methods.shared.weights_report import NOTABLE_PERCENT, by_weight, ranking, sized

Tables = Mapping[str, Columns]

NOT_VALIDATED = "The data were not split, so nothing was validated on new cases."

# Enough for every predictor of a long questionnaire grid; the chart has any others.
_MOST_NAMED = 30
# Of the predictors that matter least, which would otherwise fill the conclusion.
_MOST_MINOR = 8
# Each comes with its size and direction.
_MOST_EXPLAINED = 4


def conclusion(findings: Findings[FireOptions]) -> list[str]:
    options, tables = findings.options, findings.tables
    if not was_resampled(tables):
        texts = [
            variance_explained(tables["model"], options.criterion),
            ranking_if_significant(tables["model"], tables["weights"]),
        ]
    elif chosen(tables["selection"]).any():
        texts = [
            _final_model(tables, options),
            *_selected(tables),
            _not_selected(tables, options),
            _validation(tables, options, with_whole_sample=True),
        ]
    else:
        texts = [*_whole_sample(tables, options), _no_selection(tables, options)]
        if n_rows(tables["validation"]):
            texts.append(_validation(tables, options, with_whole_sample=False))
    texts.append(gain_text(tables, options.design()))
    if "second_opinion" in tables:
        texts.append(_second_opinion(tables["second_opinion"]))
    return [*texts, _borderline(tables["selection"])]


def was_resampled(tables: Tables) -> bool:
    """False for a matrix, and for a group that is too small."""
    return "power" in tables


def whole_name(options: FireOptions) -> str:
    """What the cases are called before their split."""
    return "whole group" if options.by else "whole sample"


def chosen(selection: Columns) -> Flags:
    """The predictors that passed the test. Controls are kept without one."""
    flags: Flags = selection["selected"] & ~selection["control"]
    return flags


def _final_model(tables: Tables, options: FireOptions) -> str:
    model = tables["model"]
    place = "prediction sample" if options.holdout else whole_name(options)
    subject = (
        f"In the {place} (N = {model['n'][-1]:,}), the model with "
        f"{counted(n_rows(tables['weights']), 'predictor')}"
    )
    return variance_explained(model, options.criterion, subject)


def _selected(tables: Tables) -> list[str]:
    """Those that add something of their own, and those that may only share variance."""
    selection, weights = tables["selection"], tables["weights"]
    passed = take(weights, np.isin(weights["term"], selection["term"][chosen(selection)]))
    own, shared = take(passed, passed["unique"]), take(passed, ~passed["unique"])
    total = divided_r2(tables["model"])
    texts = []
    if n_rows(own):
        names = listed(sized(own, total), most=_MOST_NAMED)
        texts.append(f"Selected, with a contribution of {_whose(own)} own: {names}.")
        total = ""
    if n_rows(shared):
        names = _largest_few(shared, total)
        texts.append(
            "Selected for variance shared with other predictors, with no clear contribution of "
            f"{_whose(shared)} own: {names}."
        )
    texts[-1] = sentences(texts[-1], _other_leader(tables))
    return texts


def _largest_few(weights: Columns, total: str) -> str:
    names = sized(weights, total, brief=True)
    if len(names) <= _MOST_MINOR:
        return listed(names)
    ceiling = np.ceil(by_weight(weights)["percent"][_MOST_EXPLAINED])
    rest = f"{len(names) - _MOST_EXPLAINED} more, each {ceiling:.0f}% or less"
    return listed([*names[:_MOST_EXPLAINED], rest])


def _other_leader(tables: Tables) -> str:
    """Half the cases often rank close weights in another order than all of them do."""
    final, whole = by_weight(tables["weights"]), by_weight(tables["whole_weights"])
    if final["term"][0] == whole["term"][0]:
        return ""
    leader = f"{variable(whole['term'][0])} ({whole['percent'][0]:.0f}%)"
    return f"The order is uncertain: on all cases and predictors, {leader} comes first."


def _whose(rows: Columns) -> str:
    return "its" if n_rows(rows) == 1 else "their"


def _not_selected(tables: Tables, options: FireOptions) -> str:
    selection = tables["selection"]
    rejected = selection["term"][~selection["selected"]]
    if not len(rejected):
        return ""
    texts = [f"Not selected: {variables(rejected, most=_MOST_NAMED)}."]
    # A final model without them cannot rank them.
    weights = tables["whole_weights" if options.drop_nonsignificant else "weights"]
    percent = weights["percent"]
    high = max(min(percent[chosen(selection)].min(), percent.mean()), NOTABLE_PERCENT)
    surprising = take(weights, ~selection["selected"] & (percent >= high))
    unsupported = (surprising["direction_reason"] == NO_EVIDENCE) | (
        np.isnan(surprising["r"]) & ~surprising["unique"]
    )
    limit = f"{_sample_with_size(tables, options)} {_weight_detected(tables)}"
    if not unsupported.all():
        supported = take(surprising, ~unsupported)
        tested = selection["weight"][np.isin(selection["term"], supported["term"])]
        size = number(tested.max(), "proportion")
        size = (
            f"its weight was {size}" if len(tested) == 1 else f"their weights were {size} or less"
        )
        texts.append(
            f"{_rank_high(supported)} all the same. In the selection {size}, and the "
            f"test is strict: {limit}."
        )
    else:
        texts.append(f"That does not rule out an effect: {limit}.")
    if unsupported.any():
        names = _rank_high(take(surprising, unsupported))
        texts.append(f"Although {names}, a test on all cases cannot tell that from chance.")
    return sentences(*texts)


def _rank_high(weights: Columns) -> str:
    verb = "ranks" if n_rows(weights) == 1 else "rank"
    return f"{listed(sized(weights, brief=True), most=_MOST_EXPLAINED)} {verb} high"


def _sample_with_size(tables: Tables, options: FireOptions) -> str:
    """The sample in which the selection was made."""
    place = "estimation sample" if options.holdout else whole_name(options)
    return f"the {place} (N = {tables['power']['n'][-1]:,})"


def _weight_detected(tables: Tables) -> str:
    weight = number(tables["power"]["detectable_weight"][-1], "proportion")
    return f"has {POWER:.0%} power only for a weight of about {weight} or more"


def _r2_detected(tables: Tables, row: int) -> str:
    r2 = number(tables["power"]["detectable_r2"][row], "proportion")
    return f"has {POWER:.0%} power only for an R² of about {r2} or more"


def _whole_is_significant(tables: Tables, options: FireOptions) -> bool:
    model = tables["whole_model"]
    return passes(model["p"][0], model["p_robust"][0], options)


def _whole_sample(tables: Tables, options: FireOptions) -> list[str]:
    """What all cases say, for a run that selected nothing."""
    model = tables["whole_model"]
    whole = f"{whole_name(options)} (N = {model['n'][0]:,})"
    if _whole_is_significant(tables, options):
        subject = f"Not validated: in the {whole}, the model"
        return [
            variance_explained(model, options.criterion, subject),
            ranking(tables["whole_weights"], divided_r2(model)),
        ]
    return [
        f"The {whole} gives no good evidence that these predictors predict "
        f"{variable(options.criterion)}: {r2_text(model, 0)}; {_both_tests(model, options)}.",
        f"That does not rule out an effect: a sample of this size {_r2_detected(tables, 0)}. The "
        "weights are not validated, and may be chance.",
    ]


def _both_tests(model: Columns, options: FireOptions) -> str:
    """Of the first row. The robust test is quoted where it overrules the other."""
    text = significance_text(model, 0)
    if options.tests_robustly and model["p"][0] < ALPHA <= model["p_robust"][0]:
        text += f", but robust {p_value(model['p_robust'][0])}"
    return text


def _no_selection(tables: Tables, options: FireOptions) -> str:
    sample = _sample_with_size(tables, options)
    if n_rows(tables["selection"]):
        return (
            "No single predictor passed the strict selection test. That does not rule out an "
            f"effect: {sample} {_weight_detected(tables)}."
        )
    if not options.holdout:
        return "The selection was skipped, because R² was not significant."
    return (
        f"FIRE halted before its selection, because R² was not significant in {sample}: "
        f"{_both_tests(tables['model'], options)}. That part alone {_r2_detected(tables, -1)}."
    )


def _validation(tables: Tables, options: FireOptions, *, with_whole_sample: bool) -> str:
    """With `with_whole_sample`, a doubtful verdict is set against the test on all cases."""
    if not n_rows(tables["validation"]):
        return NOT_VALIDATED
    row = {name: values[0] for name, values in tables["validation"].items()}

    def with_interval(name: str, key: str) -> str:
        limits = interval(row[f"{key}_lower"], row[f"{key}_upper"])
        return f"{name} = {number(row[key], 'proportion')}, {interval_name(options.level)} {limits}"

    reached = with_interval("R²", "frozen_r2")
    if "frozen_auc" in row:
        reached += f"; {with_interval('AUC', 'frozen_auc')}"
    equation, better = "the estimation sample's equation", "better than their mean does"
    if row["holds"]:
        return f"The validation holds: {equation} predicts the held-out cases {better} ({reached})."
    if row["frozen_r2"] > 0:
        text = (
            f"The validation is inconclusive: {equation} does not clearly predict the held-out "
            f"cases {better}"
        )
    else:
        text = f"The validation failed: {equation} predicts the held-out cases no {better}"
    text += f" ({reached})."
    if with_whole_sample and _whole_is_significant(tables, options):
        model = tables["whole_model"]
        text += (
            f" Half the cases may be too few for a stable equation: the {whole_name(options)}, not "
            f"validated, has {r2_text(model, 0)}; {significance_text(model, 0)}."
        )
    return text


def _borderline(selection: Columns) -> str:
    terms = selection["term"][selection["borderline"]]
    if not len(terms):
        return ""
    return (
        f"Borderline: {variables(terms, most=_MOST_MINOR)}. Another seed could decide otherwise; "
        "more resamples would settle it."
    )


def _second_opinion(opinion: Columns) -> str:
    full, fire, chull = (number(value, "proportion") for value in opinion["frozen_r2"])
    same = opinion["terms"][1] == opinion["terms"][2]
    choice = "the same predictors" if same else variables(opinion["terms"][2]) or "no predictor"
    return (
        f"Second opinion: CHull's best subsets choose {choice}. On the held-out cases R² is {full} "
        f"for all predictors, {fire} for FIRE's selection and {chull} for CHull's."
    )
