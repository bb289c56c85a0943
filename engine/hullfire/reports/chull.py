"""The report of CHull on a table of models."""

import numpy as np

from hullfire.analyses.findings import Findings, n_rows, take
from hullfire.arrays import Columns
from hullfire.options.chull import ChullOptions
from hullfire.reports import references
from hullfire.reports.hull import alternatives, hull_blocks
from hullfire.reports.model import Block, Column, Heading, Note, Report, Table
from hullfire.reports.numbers import number
from hullfire.reports.shared import accounting, lead, named
from hullfire.version import __version__
from hullfire.wording import counted, listed, mention

_FIT_COLUMNS_SHOWN = {"brief": 4, "full": 20}


def describe(findings: Findings[ChullOptions]) -> Report:
    options, basis = findings.options, findings.basis
    models, fits = findings.tables["models"], options.fit or ()
    size = n_rows(models) // len(fits)
    complexity = named(basis, str(options.complexity))

    def blocks_of(position: int, suffix: str) -> list[Block]:
        own = take(models, slice(position * size, (position + 1) * size))
        fit = named(basis, fits[position])
        gain = options.min_gain_percent
        return hull_blocks(own, complexity, fit, min_gain_percent=gain, suffix=suffix)

    if len(fits) == 1:
        conclusion, blocks = _conclusion(models), blocks_of(0, "")
    else:
        counts = findings.tables["selection_counts"]
        counts = take(counts, np.lexsort((counts["id"], -counts["count"])))
        counts = take(counts, counts["count"] > 0)
        conclusion = _vote(counts, len(fits))
        blocks = _summary_tables(counts, take(models, models["selected"]))
        shown = _FIT_COLUMNS_SHOWN[options.detail]
        for position, fit in enumerate(fits[:shown]):
            blocks += [Heading(f"Fit column {fit}"), *blocks_of(position, f"_{position + 1}")]
        if len(fits) > shown:
            more = f"; {mention('detail', 'full')} shows more" * (options.detail == "brief")
            blocks.append(Note(f"The hulls of the first {shown} fit columns are shown{more}."))

    better = "smaller" if options.bound == "lower" else "larger"
    subject = (
        f"{counted(size, 'model')}. Complexity: {complexity}. Fit: {listed(fits, most=5)} "
        f"({better} is better)."
    )
    methods = (
        f"We compared {counted(size, 'model')} with the CHull procedure (Wilderjans et al., 2013) "
        f"in hullfire {__version__}, with {options.complexity} as the measure of complexity and "
        f"{listed(fits, most=5)} as the measure of fit. We kept the models on the {options.bound} "
        "boundary of the convex hull, removed those that improved on the preceding hull model by "
        f"less than {options.min_gain_percent:g}%, and selected the model with the highest "
        "scree-test value (st)."
    )
    return Report(
        "CHull model selection",
        lead(findings, subject),
        tuple(conclusion),
        findings.warnings,
        (*blocks, *accounting(findings)),
        methods,
        (references.CHULL,),
    )


def _conclusion(models: Columns) -> list[str]:
    chosen = take(models, models["selected"])
    if not n_rows(chosen):
        return ["No model is selected: the hull has no elbow that CHull can choose."]
    tied = ", which tie exactly" * (n_rows(chosen) > 1)
    return [
        f"CHull selects {listed(chosen['label'])}{tied}: complexity "
        f"{number(chosen['complexity'][0])}, fit {number(chosen['fit'][0])}, "
        f"st = {np.nanmax(chosen['st']):,.2f}.",
        *alternatives(models),
    ]


def _vote(counts: Columns, columns: int) -> list[str]:
    if not n_rows(counts):
        return [f"No model is selected in any of the {columns:,} fit columns."]
    winners = counts["label"][counts["count"] == counts["count"][0]]
    return [
        f"CHull selects {listed(winners)} most often: in {counts['count'][0]:,} of the "
        f"{columns:,} fit columns{' each' * (len(winners) > 1)}."
    ]


def _summary_tables(counts: Columns, selected: Columns) -> list[Block]:
    model = (Column("label", "Model", "text"), Column("complexity", "Complexity"))
    tally = (Column("count", "Times selected", "count"), Column("percent", "%", "percent"))
    choice = (Column("fit_column", "Fit column", "text"), *model, Column("st", "st", "fixed"))
    if not n_rows(counts):
        return []
    return [
        Table("selection_counts", "How often each model is selected", (*model, *tally), counts),
        Table("selections", "The choice in each fit column", choice, selected, "", 2, lookup=True),
    ]
