"""The report of dominance analysis."""

import dataclasses

import numpy as np

from hullfire.core.arrays import Array, Columns
from hullfire.core.findings import Findings
from hullfire.core.numbers import number
from hullfire.core.options.levels import interval_name, level_text
from hullfire.core.report import (
    Block,
    Column,
    Figure,
    Layer,
    Report,
    Table,
    defined,
    interval_columns,
)
from hullfire.core.tables import n_rows, table
from hullfire.core.wording import counted, listed, mention, sentences, variable, variables
from hullfire.methods.dominance.options import DominanceOptions
from hullfire.methods.shared.model_fit_report import (
    coding,
    divided_r2,
    fit_method,
    model_block,
    variance_explained,
)
from hullfire.methods.shared.regression_report import (
    attenuation_method,
    directions_method,
    ranking_if_significant,
)
from hullfire.methods.shared.regression_variables_report import variables_block
from hullfire.methods.shared.weights_groups_report import (
    GROUPS_HEADLINE,
    NOT_COMPARED,
    Comparison,
    group_sections,
)
from hullfire.methods.shared.weights_report import (
    HEADLINE,
    PREDICTOR,
    importance_performance,
    shares_block,
    shares_chart,
)
from hullfire.sample.report import accounting, lead, weighting
from hullfire.version import __version__

_LEVELS = ("complete", "conditional", "general")
# What fits across a page, the pairs of ten predictors, and the lines that can be told apart.
_MOST_SIZES_SHOWN = 8
_MOST_PAIRS_SHOWN = 45
_MOST_LINES = 6


def describe(findings: Findings[DominanceOptions]) -> Report:
    options, tables = findings.options, findings.tables
    model, weights = tables["model"], tables["weights"]
    total = _total(findings)
    conclusion = [
        variance_explained(model, options.criterion),
        _controls(findings) if options.controls else _mcfadden(model),
    ]
    if weights["weight"].any():
        conclusion.append(ranking_if_significant(model, weights, total))
    conclusion += [_verdicts(tables["dominance"]), _certainty(findings)]
    title = "General dominance"
    orders = ": its Shapley value, or LMG"
    if options.interactions:
        orders = " in which a product follows its factors"
    beyond = " over the controls" if options.controls else ""
    note = (
        f"A weight is what the predictor adds to {_r2(findings)}, averaged over all orders of entry"
        f"{orders}. The weights add up to {total}{beyond}."
    )
    blocks: list[Block] = [
        shares_chart(weights, options.criterion, options.level, total=total),
        *importance_performance(weights, tables["descriptives"], total=total),
        dataclasses.replace(shares_block(weights, options.level, note, total), title=title),
    ]
    if n_rows(weights) > 1:
        blocks += [*_conditional_blocks(findings), *_pair_tables(findings)]
    return Report(
        "Dominance analysis",
        lead(findings, coding(findings)),
        tuple(filter(None, conclusion)),
        findings.warnings,
        (
            *blocks,
            model_block(model, "model", "Fit of the full model"),
            variables_block(tables, full=options.detail == "full"),
            *accounting(findings),
        ),
        _methods(findings),
        headline=HEADLINE,
    )


def describe_groups(findings: Findings[DominanceOptions]) -> Report:
    options, tables = findings.options, findings.tables
    comparison = dataclasses.replace(
        Comparison.of(tables, "model", "weights"),
        divided=_total(findings),
        kind="General dominance",
    )
    return Report(
        "Dominance analysis",
        lead(findings, coding(findings)),
        (*filter(None, comparison.overview(options.criterion, options.by)), NOT_COMPARED),
        findings.warnings,
        (*comparison.blocks(options.criterion), *group_sections(findings, describe)),
        _methods(findings),
        headline=GROUPS_HEADLINE,
    )


def _total(findings: Findings[DominanceOptions]) -> str:
    """What the weights add up to."""
    return f"the gain in {_r2(findings)}" if findings.options.controls else _r2(findings)


def _r2(findings: Findings[DominanceOptions]) -> str:
    if findings.options.model == "logistic":
        return "McFadden's R²"
    return divided_r2(findings.tables["model"])


def _mcfadden(model: Columns) -> str:
    if "r2_mcfadden" not in model:
        return ""
    return f"The weights divide McFadden's R² of {number(model['r2_mcfadden'][0], 'proportion')}."


def _controls(findings: Findings[DominanceOptions]) -> str:
    own = number(findings.tables["model"]["r2_controls"][0], "proportion")
    added = number(findings.tables["weights"]["weight"].sum(), "proportion")
    return (
        f"The controls ({variables(findings.options.controls)}) alone give {_r2(findings)} = "
        f"{own}. The other predictors add {added}, and the weights and percentages divide that."
    )


def _verdicts(pairs: Columns) -> str:
    if not n_rows(pairs):
        return ""
    strongest = _strongest_level(pairs)
    if n_rows(pairs) == 1:
        level, first, second = strongest[0], pairs["first"][0], pairs["second"][0]
        if level == "none":
            return "Neither predictor dominates the other."
        return f"In this sample, {variable(first)} dominates {variable(second)} {level}ly."
    counts = [
        f"{level} in {(strongest == level).sum()}"
        for level in (*_LEVELS, "none")
        if level in strongest
    ]
    top, leader = pairs["first"][0], ""
    if pairs["complete"][pairs["first"] == top].all():
        leader = (
            f"In this sample, {variable(top)} adds at least as much as any other to every model."
        )
    tally = f"Of the sample's {n_rows(pairs)} pairs of predictors, dominance is {listed(counts)}."
    return sentences(leader, tally)


def _certainty(findings: Findings[DominanceOptions]) -> str:
    pairs = findings.tables["dominance"]
    if findings.options.resamples:
        if not n_rows(pairs):
            return ""
        return (
            f"The weights differ reliably in {pairs['significant_among_all'].sum()} of "
            f"{counted(n_rows(pairs), 'pair')} "
            f"(simultaneous {level_text(findings.options.level)} intervals)."
        )
    if "accounting" in findings.tables and not n_rows(findings.tables["accounting"]):
        return "These are point estimates. Intervals and reproducibility need raw cases."
    return f"These are point estimates; {mention('resamples')} adds intervals and reproducibility."


def _strongest_level(pairs: Columns) -> Array:
    return np.select([pairs[level] for level in _LEVELS], _LEVELS, "none").astype(object)


def _conditional_blocks(findings: Findings[DominanceOptions]) -> list[Block]:
    weights = findings.tables["weights"]
    count = n_rows(weights)
    order = np.argsort(-weights["weight"], kind="stable")
    names = weights["term"][order]
    gains = findings.tables["conditional"]["gain"].reshape(count, count)[order]
    shown = count if findings.options.detail == "full" else min(count, _MOST_SIZES_SHOWN)
    sizes = np.linspace(0, count - 1, shown).round().astype(int)
    spanner = "Other predictors in the model"
    columns = [Column(f"others{size}", str(size), "proportion", spanner) for size in sizes]
    # With interactions, a term cannot enter at every size.
    points = [(np.flatnonzero(~np.isnan(own)).astype(float), own[~np.isnan(own)]) for own in gains]
    lines = [
        Layer("line", *own, "series", variable(name))
        for name, own in zip(names[:_MOST_LINES], points[:_MOST_LINES], strict=True)
    ]
    rest = [Layer("line", *own, "muted") for own in points[_MOST_LINES:]]
    note = "A gain that rises with the model's size marks a suppressor."
    if shown < count:
        note += f" {mention('detail', 'full')} lists all sizes."
    caption = "A predictor dominates another conditionally if its line is nowhere lower."
    if rest:
        caption += f" The {_MOST_LINES} largest weights are named."
    return [
        Table(
            "conditional",
            f"Conditional dominance: mean gain in {_r2(findings)} by model size",
            (PREDICTOR, *columns),
            table(term=names, **{f"others{size}": gains[:, size] for size in sizes}),
            note,
            lookup=shown > _MOST_SIZES_SHOWN,
        ),
        Figure(
            "conditional_plot",
            "Conditional dominance",
            spanner,
            f"Mean gain in {_r2(findings)}",
            (*rest, *lines),
            caption,
        ),
    ]


def _pair_tables(findings: Findings[DominanceOptions]) -> list[Table]:
    pairs = findings.tables["dominance"]
    pairs = pairs | {"level": _strongest_level(pairs)}
    stub = Column("first", "Predictor", "variable"), Column("second", "Over", "variable")
    reproducibility = defined(
        pairs,
        *(
            Column(f"{level}_reproducibility", level.capitalize(), "proportion", "Reproducibility")
            for level in _LEVELS
        ),
    )
    lookup = n_rows(pairs) > _MOST_PAIRS_SHOWN
    note = (
        "Complete: the predictor adds at least as much as the other to every model without the "
        "two. Conditional: on average at every model size. General: on average over all sizes. "
        "Each implies the next."
    )
    if reproducibility:
        note += (
            " Reproducibility is the share of bootstrap samples with the same verdict at that "
            "level, whether dominance or none."
        )
    columns = (*stub, Column("level", "Dominance", "text"), *reproducibility)
    tables = [Table("dominance", "Dominance of each pair", columns, pairs, note, 2, lookup)]
    if reproducibility:
        columns = (
            *stub,
            Column("difference", "Difference", "proportion"),
            *interval_columns("", "proportion", interval_name(findings.options.level)),
            Column("significant", "Excludes 0", "flag"),
            Column("significant_among_all", "Among all pairs", "flag"),
        )
        note = "An interval holds for its pair alone. The last column allows for all the pairs."
        title = "Differences in general dominance"
        tables.append(Table("differences", title, columns, pairs, note, 2, lookup))
    return tables


def _methods(findings: Findings[DominanceOptions]) -> str:
    options, tables = findings.options, findings.tables
    prefix = "total_" if findings.groups else ""
    count, n = n_rows(tables[f"{prefix}weights"]), tables[f"{prefix}model"]["n"][0]
    measure, models = "R²", counted(2**count - 1, "subset model")
    if options.model == "logistic":
        measure = "McFadden's R² (Azen & Traxel, 2009)"
    if options.interactions:
        models = "all subset models in which each product has its factors (Grömping, 2006)"
    texts = [
        f"We compared {counted(count, 'predictor')} of {variable(options.criterion)} "
        f"(N = {n:,}) by dominance analysis (Budescu, 1993; Azen & Budescu, "
        f"2003) of {measure} in {models}, in hullfire {__version__}."
    ]
    if options.controls:
        texts.append(f"Every model also held {variables(options.controls)}.")
    texts += [attenuation_method(tables["descriptives"]), weighting(options)]
    texts.append(fit_method(tables["model"]))
    if findings.groups:
        texts.append(f"Each group of {variables(options.by)} was also analysed separately.")
    # The default number is settled for each group.
    resamples = max(own.options.resamples or 0 for own in (findings, *findings.groups.values()))
    if resamples:
        texts.append(
            f"Reproducibility and {level_text(options.level)} percentile intervals come from "
            f"{resamples:,} bootstrap samples (seed {options.seed}); the limits of the "
            "weights allow for their upward bias. Weights were compared by intervals that hold for "
            "all pairs together (Westfall & Young, 1993)."
        )
    return sentences(*texts, directions_method(options.design(), tables["descriptives"]))
