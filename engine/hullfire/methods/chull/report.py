"""The report of CHull on a table of models."""

import numpy as np

from hullfire.core.arrays import Columns
from hullfire.core.findings import Findings
from hullfire.core.numbers import entry, number
from hullfire.core.report import Block, Column, Heading, Note, Report, Table
from hullfire.core.tables import n_rows, take
from hullfire.core.wording import counted, listed, mention, sentences, variable, variables
from hullfire.methods.chull.options import ChullOptions
from hullfire.methods.shared.hull import sharper_end
from hullfire.methods.shared.hull_report import alternatives, hull_blocks
from hullfire.sample.report import accounting, lead
from hullfire.version import __version__

# Each shown column adds a figure and a list of all models.
_FIT_COLUMNS_SHOWN = {"brief": 4, "full": 20}


def describe(findings: Findings[ChullOptions]) -> Report:
    options, models = findings.options, findings.tables["models"]
    fits = options.fit or ()
    size = n_rows(models) // len(fits)
    if len(fits) == 1:
        conclusion = _conclusion(models, options.min_gain_percent)
        blocks = _hull(options, models, fits[0])
    else:
        counts = findings.tables["selection_counts"]
        counts = take(counts, np.lexsort((counts["id"], -counts["count"])))
        counts = take(counts, counts["count"] > 0)
        conclusion = _vote(counts, len(fits), len(set(models["fit_column"][models["selected"]])))
        blocks = _summary_tables(counts, take(models, models["selected"]))
        blocks += _each_hull(options, models, size)

    subject = [f"{counted(size, 'model')}."]
    if options.complexity != "complexity":
        subject.append(f"Complexity: {variable(options.complexity)}.")
    if fits != ("fit",):
        subject.append(f"Fit: {variables(fits, most=5)}.")
    subject.append(f"{'Smaller' if options.bound == 'lower' else 'Larger'} fit values are better.")
    return Report(
        "CHull model selection",
        lead(findings, sentences(*subject)),
        tuple(conclusion),
        findings.warnings,
        (*blocks, *accounting(findings)),
        _methods(options, size, any_selected=bool(models["selected"].any())),
    )


def _hull(options: ChullOptions, models: Columns, fit: str, suffix: str = "") -> list[Block]:
    return hull_blocks(
        models,
        variable(options.complexity),
        variable(fit),
        min_gain_percent=options.min_gain_percent,
        suffix=suffix,
        of_fit=f" for {variable(fit)}" if suffix else "",
        label_style="text",
    )


def _each_hull(options: ChullOptions, models: Columns, size: int) -> list[Block]:
    fits, shown = options.fit or (), _FIT_COLUMNS_SHOWN[options.detail]
    blocks: list[Block] = []
    for position, fit in enumerate(fits[:shown]):
        own = take(models, slice(position * size, (position + 1) * size))
        blocks.append(Heading(f"Fit column {variable(fit)}"))
        blocks += _hull(options, own, fit, f"_{position + 1}")
    if len(fits) > shown:
        blocks.append(Note(f"The hulls of the first {shown} fit columns are shown."))
        if options.detail == "brief":
            blocks.append(Note(f"{mention('detail', 'full')} shows more.", hint=True))
    return blocks


def _methods(options: ChullOptions, size: int, *, any_selected: bool) -> str:
    fits, measures = options.fit or (), []
    if options.complexity != "complexity":
        measures.append(f"Complexity was measured by {variable(options.complexity)}.")
    if fits != ("fit",):
        in_turn = ", each in turn" if len(fits) > 1 else ""
        measures.append(f"Fit was measured by {variables(fits, most=5)}{in_turn}.")
    pruning = (
        f", and removed those that improved on the preceding hull model by less than "
        f"{options.min_gain_percent:g}%"
    )
    return sentences(
        f"We compared {counted(size, 'model')} with the CHull procedure (Wilderjans et al., 2013) "
        f"in hullfire {__version__}.",
        *measures,
        f"We kept the models on the {options.bound} boundary of the convex hull"
        f"{pruning if options.min_gain_percent else ', without requiring a minimum gain in fit'}.",
        "Of the models that remained, we selected the one with the highest scree-test value (st)."
        if any_selected
        else "Fewer than three models remained, so none could be selected.",
    )


def _conclusion(models: Columns, min_gain_percent: float) -> list[str]:
    texts = _choice(models)
    if end := sharper_end(models, min_gain_percent):
        position, st = end
        texts.insert(
            1,
            f"The sharpest elbow is at {models['label'][position]} (st = {st:,.2f} with the next "
            f"step counted as {min_gain_percent:g}%). CHull cannot select it, because that step "
            "gains too little and the hull ends there. Consider that model too.",
        )
    return texts


def _choice(models: Columns) -> list[str]:
    chosen = take(models, models["selected"])
    if not n_rows(chosen):
        return ["No model is selected: an elbow needs at least three models on the hull."]
    fit = entry(models["fit"], int(models["selected"].argmax()))
    tied = ", which tie exactly" if n_rows(chosen) > 1 else ""
    return [
        f"CHull selects {listed(chosen['label'])}{tied}: complexity "
        f"{number(chosen['complexity'][0])}, fit {fit}, "
        f"st = {np.nanmax(chosen['st']):,.2f}.",
        *alternatives(models),
    ]


def _vote(counts: Columns, columns: int, decided: int) -> list[str]:
    if not n_rows(counts):
        return [f"No model is selected in any of the {columns:,} fit columns."]
    is_winner = counts["count"] == counts["count"][0]
    winners, others = counts["label"][is_winner], take(counts, ~is_winner)
    texts = [
        f"CHull selects {listed(winners)} most often: in {counts['count'][0]:,} of the "
        f"{columns:,} fit columns{' each' if len(winners) > 1 else ''}."
    ]
    if n_rows(others):
        names = map("{} (in {:,})".format, others["label"], others["count"])
        texts.append(f"Also selected: {listed(names, most=5)}.")
    if decided < columns:
        texts.append(f"No model is selected in {counted(columns - decided, 'fit column')}.")
    return texts


def _summary_tables(counts: Columns, selected: Columns) -> list[Block]:
    model = (Column("label", "Model", "text"), Column("complexity", "Complexity"))
    tally = (Column("count", "Times selected", "count"), Column("percent", "%", "percent"))
    choice = (Column("fit_column", "Fit column", "variable"), *model, Column("st", "st", "fixed"))
    if not n_rows(counts):
        return []
    return [
        Table("selection_counts", "How often each model is selected", (*model, *tally), counts),
        Table("selections", "The choice in each fit column", choice, selected, "", 2, lookup=True),
    ]
