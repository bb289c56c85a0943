"""The tables and figures of FIRE's four steps, for one sample or one group."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from hullfire.core.arrays import Columns, Flags
from hullfire.core.findings import Findings
from hullfire.core.options.levels import interval_name
from hullfire.core.report import Block, Column, Heading, Table, defined, interval_columns
from hullfire.core.tables import from_rows, n_rows, table, take
from hullfire.core.wording import counted, mention, sentences, variables
from hullfire.methods.fire.options import FireOptions
from hullfire.methods.fire.report.conclusion import chosen, was_resampled, whole_name
from hullfire.methods.fire.report.differences import predictor_differences
from hullfire.methods.fire.report.residuals import residual_blocks
from hullfire.methods.shared.model_fit_report import (
    SAMPLE_NAMES,
    divided_r2,
    is_corrected,
    model_block,
)
from hullfire.methods.shared.regression_report import (
    errors_note,
    gain_blocks,
    one_regression_blocks,
    products_note,
    regression_block,
    structure_block,
)
from hullfire.methods.shared.regression_variables_report import variables_block
from hullfire.methods.shared.weights_report import (
    PREDICTOR,
    importance_performance,
    shares_block,
    shares_chart,
    weights_note,
)

Found = Findings[FireOptions]

_MODEL_NAMES = {"full": "All predictors", "fire": "FIRE", "chull": "CHull"}
_FIT_STATISTICS = {
    "r": "R",
    "r2": "R²",
    "adjusted_r2": "Adjusted R²",
    "r2_corrected": "R² corrected for unreliability",
    "f": "F",
}


def step_blocks(findings: Found, accounting: Sequence[Block]) -> list[Block]:
    options, tables = findings.options, findings.tables
    described = variables_block(tables, full=options.detail == "full")
    if not was_resampled(tables):
        return [*one_regression_blocks(tables, options, options.level), described, *accounting]
    split = first = last = ""
    if options.holdout:
        split, first, last = " and their split", " (estimation sample)", " (prediction sample)"
    sections = [
        (f"Step 1. The cases{split}", [*accounting, described, *_halves(findings)]),
        (f"Step 2. Selecting predictors{first}", _selection(findings)),
        (f"Step 3. The final model{last}", _assessment(findings)),
        (f"Step 4. Residuals ({whole_name(options)})", residual_blocks(findings)),
        ("Second opinion", _second_opinion(findings)),
    ]
    whole = "All cases and all predictors (not validated)", _whole_sample(findings)
    # Without a selection, the conclusion rests on the whole sample.
    sections = [*sections, whole] if _has_selection(findings) else [whole, *sections]
    return [block for title, blocks in sections if blocks for block in (Heading(title), *blocks)]


def _has_selection(findings: Found) -> bool:
    return bool(chosen(findings.tables["selection"]).any())


def _halves(findings: Found) -> list[Block]:
    options, descriptives = findings.options, findings.tables["descriptives"]
    if not options.holdout:
        return []
    n = dict(zip(descriptives["sample"], descriptives["n"], strict=True))
    columns, data = [Column("variable", "Variable", "variable")], {}
    halves = ("estimation", "prediction")
    for half in halves:
        own = take(descriptives, descriptives["sample"] == half)
        data["variable"] = own["variable"]
        for key, header in (("mean", "M"), ("sd", "SD")):
            data[f"{half}_{key}"] = own[key]
            columns.append(Column(f"{half}_{key}", header, "number", SAMPLE_NAMES[half], "score"))
    note = (
        f"{'Duplex' if options.split == 'duplex' else 'A random split'} put "
        f"{counted(n['estimation'], 'case')} in the estimation sample and {n['prediction']:,} "
        f"({n['prediction'] / n['all']:.1%}) in the prediction sample."
    )
    blocks: list[Block] = [Table("descriptives", "The two samples", tuple(columns), data, note)]
    if options.detail == "full":
        blocks += [variables_block(findings.tables, full=True, sample=half) for half in halves]
    return blocks


def _fit_block(findings: Found, model: Columns, name: str, title: str) -> Table:
    options, notes = findings.options, []
    if options.corrects_intervals and np.isfinite(model["r2_lower"][0]):
        notes.append("The interval allows for the bias of R², so it lies around the adjusted R².")
    if is_corrected(model):
        notes.append(f"F tests the {'' if options.published else 'un'}corrected R².")
    return model_block(model, name, title, sentences(*notes))


def _selection(findings: Found) -> list[Block]:
    options, tables = findings.options, findings.tables
    selection, blocks = tables["selection"], list[Block]()
    if options.holdout:
        first = take(tables["model"], slice(1))
        blocks.append(_fit_block(findings, first, "test", "Fit with all predictors"))
    if not n_rows(selection):
        return blocks
    marks = {
        "control, always kept": selection["control"],
        "borderline": selection["borderline"],
        "shared only": chosen(selection) & ~selection["unique"],
    }
    remarks = [
        ", ".join(mark for mark, flags in marks.items() if flags[row])
        for row in range(n_rows(selection))
    ]
    spanner = f"{interval_name(options.selection_level)} of difference"
    columns = [
        PREDICTOR,
        Column("weight", "Weight", "proportion"),
        *interval_columns("", "proportion", spanner),
        Column("selected", "Selected", "flag"),
    ]
    if any(remarks):
        columns.append(Column("remark", "Remark", "text"))
    notes = [
        "The difference is a predictor's weight minus that of a random variable. A predictor is "
        "selected when the lower limit is above zero."
    ]
    if marks["shared only"].any():
        notes.append("Shared only: its own slope is not significant, even on all cases.")
    if not options.drop_nonsignificant and not selection["selected"].all():
        notes.append(
            f"All predictors stay in the final model; {mention('drop_nonsignificant', True)} would "
            "drop the others."
        )
    title = "Each weight against that of a random variable"
    data = selection | table(remark=remarks)
    return [*blocks, Table("selection", title, tuple(columns), data, sentences(*notes))]


def _assessment(findings: Found) -> list[Block]:
    options, tables = findings.options, findings.tables
    weights, coefficients = tables["weights"], tables["coefficients"]
    if not n_rows(weights):
        return []
    final = take(tables["model"], slice(-1, None))
    blocks: list[Block] = []
    if _has_selection(findings):
        selection = tables["selection"]
        selected = selection["selected"][np.isin(selection["term"], weights["term"])]
        blocks += _charts(findings, weights, final, selected)
    blocks += [_fit_block(findings, final, "model", "Fit of the final model"), *_held_out(findings)]
    if options.detail == "full":
        blocks.append(_fit_intervals(final, options.level))
    note = weights_note(divided_r2(final))
    if options.holdout:
        note += " The correlations and directions are those of all cases."
    bootstrap = sentences(
        "Standard errors, intervals and p come from the bootstrap.", products_note(options.design())
    )
    blocks += [
        regression_block(coefficients, weights, final, options.level, bootstrap),
        shares_block(weights, options.level, note),
        structure_block(coefficients, options.level),
        *predictor_differences(tables["differences"], options),
    ]
    return blocks


def _charts(
    findings: Found, weights: Columns, model: Columns, selected: Flags | None
) -> list[Block]:
    options, total = findings.options, divided_r2(model)
    note = f"{whole_name(options).capitalize()} (N = {model['n'][0]:,}), not validated."
    if model["sample"][0] == "prediction":
        note = f"Prediction sample (N = {model['n'][0]:,})."
    descriptives = findings.tables["descriptives"]
    return [
        shares_chart(
            weights, options.criterion, options.level, selected=selected, total=total, note=note
        ),
        *importance_performance(weights, descriptives, selected=selected, total=total),
    ]


def _held_out(findings: Found) -> list[Block]:
    validation, spanner = findings.tables["validation"], interval_name(findings.options.level)
    if not n_rows(validation):
        return []
    columns = defined(
        validation,
        Column("frozen_r2", "R²", "proportion"),
        *interval_columns("frozen_r2_", "proportion", spanner),
        Column("frozen_auc", "AUC", "proportion"),
        *interval_columns("frozen_auc_", "proportion", spanner),
        Column("frozen_rmse", "RMSE"),
        Column("holds", "Holds", "flag"),
    )
    title = "The estimation sample's equation on the held-out cases"
    note = "The equation is not refitted, so R² is negative if the cases' own mean predicts better."
    return [Table("validation", title, columns, validation, note, row_headers=0)]


def _fit_intervals(final: Columns, level: float) -> Table:
    rows = [
        {"statistic": name, "value": final[key][0]}
        | {limit: final[f"{key}_{limit}"][0] for limit in ("lower", "upper")}
        for key, name in _FIT_STATISTICS.items()
        if np.isfinite(final[key][0])
    ]
    columns = (
        Column("statistic", "Statistic", "text"),
        Column("value", "Value", "fixed"),
        *interval_columns("", "fixed", interval_name(level)),
    )
    return Table("fit", "Fit statistics with intervals", columns, from_rows(rows))


def _whole_sample(findings: Found) -> list[Block]:
    options, tables = findings.options, findings.tables
    model, weights = tables["whole_model"], tables["whole_weights"]
    blocks = [] if _has_selection(findings) else _charts(findings, weights, model, None)
    if not options.holdout and n_rows(tables["weights"]) == n_rows(weights):
        # Step 3 has these very cases and predictors.
        return [*blocks, *gain_blocks(tables)]
    coefficients, level = tables["whole_coefficients"], options.level
    regression = regression_block(
        coefficients, weights, model, level, errors_note(model, options.design())
    )
    blocks += [
        _fit_block(findings, model, "whole_model", "Fit on all cases"),
        *gain_blocks(tables),
        _on_all_cases(regression),
    ]
    if not _has_selection(findings):
        blocks.append(_on_all_cases(shares_block(weights, level, weights_note(divided_r2(model)))))
    return blocks


def _on_all_cases(block: Table) -> Table:
    name, title = f"whole_{block.name}", f"{block.title} on all cases"
    return dataclasses.replace(block, name=name, title=title)


def _second_opinion(findings: Found) -> list[Block]:
    if "second_opinion" not in findings.tables:
        return []
    opinion = findings.tables["second_opinion"]
    shown = table(
        model=[_MODEL_NAMES[name] for name in opinion["model"]],
        terms=[variables(terms) or "none" for terms in opinion["terms"]],
    )
    columns = (
        Column("model", "Model", "text"),
        Column("terms", "Predictors", "variable"),
        Column("frozen_r2", "R²", "proportion", "Equation unchanged"),
        Column("frozen_rmse", "RMSE", "number", "Equation unchanged"),
        Column("r2", "R² refitted", "proportion"),
    )
    note = "Each model was chosen and fitted in the estimation sample, on observed scores."
    title = "Three models on the prediction sample"
    return [Table("second_opinion", title, columns, opinion | shown, note)]
