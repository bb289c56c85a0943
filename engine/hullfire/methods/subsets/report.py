"""The report of best-subset regression."""

import dataclasses

import numpy as np

from hullfire.core.arrays import Columns
from hullfire.core.findings import Findings
from hullfire.core.labelled_report import short_names
from hullfire.core.numbers import number
from hullfire.core.report import Block, Column, Heading, Note, Report, Table, defined
from hullfire.core.tables import n_rows, table, take
from hullfire.core.wording import (
    counted,
    listed,
    mention,
    sentences,
    variable,
    variables,
    with_variables,
)
from hullfire.methods.shared import family_report as family
from hullfire.methods.shared import guarded_report as guarded
from hullfire.methods.shared.hull_report import alternatives, hull_blocks, st_phrase
from hullfire.methods.shared.model_fit_report import coding, fit_method, r2_text
from hullfire.methods.shared.regression_report import (
    directions_method,
    one_regression_blocks,
    products_method,
    weights_method,
)
from hullfire.methods.shared.regression_variables_report import variables_block
from hullfire.methods.shared.weights_report import (
    HEADLINE,
    PREDICTOR,
    ranking,
)
from hullfire.methods.subsets.choice import BIC_MARGIN, LEAST_SHARE
from hullfire.methods.subsets.options import SubsetsOptions
from hullfire.sample.report import accounting, lead

Found = Findings[SubsetsOptions]

_NAMES = {
    "aic": "AIC",
    "aicc": "AICc",
    "bic": "BIC",
    "cp": "Mallows's Cp",
    "adjusted_r2": "Adjusted R²",
    "forward": "Forward selection",
    "backward": "Backward elimination",
    "stepwise": "Stepwise",
}
_OPTIMISM = (
    "The subset was chosen and fitted on the same cases, so its R², coefficients and p values are "
    "optimistic. FIRE selects on one part of the sample and assesses on the other."
)
_ELIGIBILITY = (
    f"A subset was eligible only if its BIC was within {BIC_MARGIN} of the lowest (Kass & Raftery, "
    f"1995), or it explained {LEAST_SHARE:.0%} of what that subset did."
)
# A longer subset is easier to grasp by how it differs from another.
_LONGEST_LABEL = 48
# Enough to see the fit level off.
_LEAST_SIZES_SHOWN = 12


def describe(findings: Found) -> Report:
    options, sizes = findings.options, findings.tables["sample"]
    short = _with_short_labels(findings)
    subject = [f"{counted(sizes['predictors'][0], 'predictor')}, {counted(sizes['n'][0], 'case')}."]
    if options.force:
        subject.append(f"Forced in: {variables(options.force)}.")
    conclusion = [
        _choice(findings),
        *alternatives(short.tables["models"]),
        *family.second_opinions(short, _NAMES),
    ]
    blocks: list[Block] = [
        Heading("Which subset?"),
        family.criteria_block(short, _NAMES, _criteria_note(findings, short)),
        *_path_blocks(findings),
        *_hull_blocks(findings, short),
        *family.stability_blocks(short),
        *_inclusion(findings),
    ]
    headline = ""
    if "equation" in findings.tables:
        subject.append(coding(findings))
        conclusion += [ranking(findings.tables["weights"]), _OPTIMISM]
        blocks += _solution_blocks(findings)
        headline = HEADLINE
    return Report(
        "Best subsets",
        lead(findings, sentences(*subject)),
        tuple(filter(None, conclusion)),
        findings.warnings,
        (*blocks, *accounting(findings)),
        _methods(findings),
        headline=headline,
    )


def _choice(findings: Found) -> str:
    options, tables = findings.options, findings.tables
    terms = tables["criteria"]["terms"][0]
    if terms is None:
        return "No subset is selected: the hull has no elbow that CHull can choose."
    if not terms:
        return (
            f"No predictor is selected: none explains enough of {variable(options.criterion)} "
            "for a sample of this size to show it."
        )
    models = tables["models"]
    reason = guarded.why_selected(models) if options.rule == "guarded" else ""
    if _was_overruled(findings):
        reason = "It is the sharpest elbow among the subsets that predict nearly as well as BIC's."
    if options.force and models["selected"][0]:
        reason = "No predictor adds enough to those that are forced in."
    return sentences(
        f"CHull selects {variables(terms, most=len(terms))}{st_phrase(models)} to predict "
        f"{variable(options.criterion)}: {r2_text(tables['model'], 0)}.",
        reason,
    )


def _was_overruled(findings: Found) -> bool:
    return bool(findings.tables["sample"]["overruled"][0])


def _misfit(findings: Found) -> str:
    return "Deviance" if findings.options.model == "logistic" else "Residual sum of squares"


def _change(terms: list[str], start: list[str]) -> str:
    """Write "+ a − b"."""
    added = [f"+ {variable(name)}" for name in terms if name not in start]
    return " ".join(added + [f"− {variable(name)}" for name in start if name not in terms])


def _with_short_labels(findings: Found) -> Found:
    """Long subsets are named by how they differ from the selected one."""
    selected, everything = findings.tables["criteria"]["terms"][0], findings.tables["path"]["terms"]
    names = short_names(findings.provenance)

    def length(label: str) -> int:
        return len(with_variables(variable(label), names.short))

    def shortened(label: str, terms: list[str] | None) -> str:
        if length(label) <= _LONGEST_LABEL or not terms:
            return label
        if terms == everything[-1]:
            return f"all {len(terms)} predictors"
        forms = [label, f"all {_change(terms, everything[-1])}"]
        if selected:
            forms.append(f"selected {_change(terms, selected) or 'subset'}")
        return min(forms, key=length)

    tables = {
        name: own | table(label=list(map(shortened, own["label"], own["terms"])))
        for name, own in findings.tables.items()
        if name in ("models", "criteria", "stability")
    }
    return dataclasses.replace(findings, tables={**findings.tables, **tables})


def _criteria_note(findings: Found, short: Found) -> str:
    sizes = findings.tables["sample"]
    selected = findings.tables["criteria"]["label"][0]
    is_shortened = short.tables["criteria"]["label"][0] != selected
    counts_less = sizes["effective_n"][0] < sizes["n"][0] - 0.5
    notes = []
    if is_shortened:
        notes.append(f"The selected subset is {variable(selected)}.")
    notes.append("Stepwise procedures enter a predictor at p < .05 and remove one at p > .10.")
    if "cases" not in findings.tables:
        notes.append("Cross-validation needs raw cases.")
    elif not sizes["folds"][0]:
        notes.append("Cross-validation needs more cases for this many predictors.")
    if counts_less:
        notes.append(
            f"With their weights and gaps the cases count as {sizes['effective_n'][0]:,.0f} in the "
            "information criteria and the tests."
        )
    return sentences(*notes)


def _unit(findings: Found) -> str:
    sizes = findings.tables["sample"]
    return "Predictors" if sizes["predictors"][0] == sizes["columns"][0] else "Predictor columns"


def _measures(findings: Found, data: Columns) -> tuple[Column, ...]:
    r2 = "McFadden's R²" if findings.options.model == "logistic" else "R²"
    return defined(
        data,
        Column("r2", r2, "proportion"),
        Column("adjusted_r2", "Adj. R²", "proportion"),
        Column("cv_r2", "CV R²", "proportion"),
        # The style of percentages gives the one decimal that these need.
        Column("aic", "AIC", "percent"),
        Column("aicc", "AICc", "percent"),
        Column("bic", "BIC", "percent"),
        Column("cp", "Cp", "percent"),
    )


def _path_blocks(findings: Found) -> list[Block]:
    path, chosen = findings.tables["path"], findings.tables["criteria"]["complexity"]
    changes = [path["label"][0], *map(_change, path["terms"][1:], path["terms"][:-1])]
    shown = path | table(change=changes)
    if findings.options.detail == "brief":
        last = max(path["complexity"][0] + _LEAST_SIZES_SHOWN, np.nanmax(chosen) + 1)
        shown = take(shown, path["complexity"] <= last)
    note = "Each row changes the subset of the row above. The search is exact."
    if "cv_r2" in path:
        note += " CV R² is the same R² in cross-validation, with the search repeated for each fold."
    if n_rows(shown) < n_rows(path):
        note += f" {mention('detail', 'full')} lists all sizes."
    stub = Column("complexity", "Size", "count"), Column("change", "Subset", "variable")
    blocks: list[Block] = [
        Table(
            "path",
            "The best subset of each size",
            stub + _measures(findings, shown),
            shown,
            note,
            2,
        )
    ]
    if "cv_error" in path:
        errors = path["complexity"], path["cv_error"]
        figure = family.cross_validation_figure(*errors, chosen[0], _unit(findings))
        if findings.options.model == "logistic":
            figure = dataclasses.replace(figure, y_label="Mean deviance")
        blocks.append(figure)
    return blocks


def _hull_blocks(findings: Found, short: Found) -> list[Block]:
    """The list of all models keeps the full labels."""
    models, gain = findings.tables["models"], findings.options.min_gain_percent
    *blocks, listing = hull_blocks(
        short.tables["models"], _unit(findings), _misfit(findings), min_gain_percent=gain
    )
    if isinstance(listing, Table):
        columns = listing.columns
        if findings.options.detail == "full":
            columns += _measures(findings, models)
        listing = dataclasses.replace(listing, title="Subsets found", columns=columns, data=models)
    removed = models["complexity"][models["below_min_gain"]].astype(int)
    note = Note(
        f"Removed from the hull for improving the fit by less than {gain:g}%: the best "
        f"{'subset of size' if len(removed) == 1 else 'subsets of sizes'} {listed(removed)}."
    )
    return [*(note if isinstance(block, Note) else block for block in blocks), listing]


def _inclusion(findings: Found) -> list[Table]:
    shares = findings.tables.get("inclusion")
    if shares is None:
        return []
    columns = (
        PREDICTOR,
        Column("percent", "% of samples", "percent"),
        Column("selected", "Selected in the data", "flag"),
    )
    ranked = take(shares, np.argsort(-shares["percent"], kind="stable"))
    title = "How often each predictor is chosen in the bootstrap samples"
    return [Table("inclusion", title, columns, ranked)]


def _solution_blocks(findings: Found) -> list[Block]:
    options, tables = findings.options, findings.tables
    return [
        Heading("The selected subset"),
        Note("The tests and intervals ignore that the subset was selected, so p is too small."),
        *one_regression_blocks(tables, options, options.level),
        variables_block(tables, full=options.detail == "full"),
    ]


def _methods(findings: Found) -> str:
    options, sizes = findings.options, findings.tables["sample"]
    texts = [
        f"We found the best subset of each size among "
        f"{counted(sizes['predictors'][0], 'predictor')} of {variable(options.criterion)} "
        f"(N = {number(sizes['n'][0], 'count')}) by an exact search among {options.model} "
        "regressions."
    ]
    if options.interactions:
        texts.append("A product entered only with its lower-order terms.")
    if options.force:
        texts.append(f"Every subset held {variables(options.force)}.")
    complexity, fit = f"the number of {_unit(findings).lower()}", f"the {_misfit(findings).lower()}"
    guard = sentences(guarded.METHOD, _ELIGIBILITY)
    texts.append(family.selection_methods(findings, complexity, fit, guard))
    if sizes["folds"][0]:
        texts.append(
            f"Prediction error was estimated by {sizes['folds'][0]}-fold cross-validation, with "
            "the search repeated in each fold."
        )
    if "weights" in findings.tables:
        design = options.design()
        texts += [
            f"We divided the selected subset's R² into {weights_method(design)}.",
            products_method(design),
            fit_method(findings.tables["model"]),
            directions_method(design, findings.tables["descriptives"]),
        ]
    return sentences(*texts)
