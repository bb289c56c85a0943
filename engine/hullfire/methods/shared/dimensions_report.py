"""Report parts on the number of principal components or common factors."""

from typing import Any

import numpy as np

from hullfire.core.arrays import Columns
from hullfire.core.findings import Findings
from hullfire.core.report import Block, Column, Figure, Layer, Note, Table
from hullfire.core.tables import n_rows, take
from hullfire.core.wording import mention
from hullfire.methods.shared import components_report as components
from hullfire.methods.shared.dimensions import PARTIAL_MARGIN

CRITERIA = {
    "empirical_kaiser": "Empirical Kaiser criterion",
    "parallel_95": "Parallel analysis (95th percentile)",
    "map": "Minimum average partial (MAP)",
}
SHARES = (
    Column("percent", "% of variance", "percent"),
    Column("cumulative_percent", "Cumulative %", "percent"),
)

# Enough to see the scree level off, and few enough to tell the first points apart.
_LEAST_EIGENVALUES_SHOWN = 10
_LEAST_EIGENVALUES_PLOTTED = 40


def subject(findings: Findings[Any]) -> str:
    text = components.variables_and_cases(findings, "variable", findings.options.variables)
    return f"{text}." if "cases" in findings.tables else f"A correlation matrix of {text}."


def none_selected(noun: str) -> str:
    return (
        f"No {noun} is selected: the first eigenvalue is no larger than uncorrelated variables "
        f"give by chance. A weak {noun} can go unnoticed in a sample of this size."
    )


def why_one(findings: Findings[Any]) -> str:
    """Why the guarded rule stops at one dimension."""
    guard = findings.tables["guard"]
    if guard["most"][0] > 1:
        return "A second adds less than the minimum gain."
    if guard["empirical_kaiser"][0] > 1:
        return "What the variables share beyond it is no more than chance could give."
    return "A second is no larger than chance could make it."


def guard_method(noun: str) -> str:
    return (
        f"Departing from the published procedure, we compared the models from one {noun} to one "
        "more than the empirical Kaiser criterion (Braeken & van Assen, 2017) keeps; if it kept "
        "none or one, that was the result. More than one "
        f"{noun} also required the largest eigenvalue of the partial correlations, given the first "
        f"principal component, to exceed that criterion's limit for chance by {PARTIAL_MARGIN:.0%}."
    )


def parallel_method(findings: Findings[Any]) -> str:
    random = "simulated normal samples"
    if findings.tables["sample"]["permuted"][0]:
        random = "permutations of the data"
    text = f"Parallel analysis (Horn, 1965) used {findings.options.permutations:,} {random}."
    n, judged = findings.tables["sample"]["n"][0], findings.tables["guard"]["n"][0]
    if round(judged) != n:
        text += f" For the empirical Kaiser criterion the cases counted as {judged:,.0f}."
    return text


def scree_blocks(
    findings: Findings[Any], selected: float, noun: str, rivals: list[Column], note: str
) -> list[Block]:
    """The scree plot, and the table of eigenvalues with the `rivals`' thresholds."""
    every = findings.tables["eigenvalues"]
    needed = max(int(np.nan_to_num(selected)), components.kept_components(findings, noun)) + 2
    shown = take(every, slice(max(needed, _LEAST_EIGENVALUES_SHOWN)))
    if findings.options.detail == "full":
        shown = every
    blocks: list[Block] = [
        _scree_plot(take(every, slice(max(needed, _LEAST_EIGENVALUES_PLOTTED))), selected, noun),
        Table(
            "eigenvalues",
            "Eigenvalues of the correlations",
            (
                Column(noun, "No.", "count"),
                Column("eigenvalue", "Eigenvalue", "fixed"),
                *SHARES,
                Column("empirical_kaiser", "Empirical Kaiser", "fixed", "Must exceed"),
                *rivals,
            ),
            shown,
            note,
            lookup=n_rows(shown) > components.MOST_ROWS,
        ),
    ]
    if n_rows(shown) < n_rows(every):
        blocks.append(Note(f"{mention('detail', 'full')} lists all {n_rows(every):,}.", hint=True))
    return blocks


def _scree_plot(shown: Columns, selected: float, noun: str) -> Figure:
    x, y = shown[noun].astype(float), shown["eigenvalue"]
    kept = x <= selected
    layers = (
        Layer("line", x, shown["empirical_kaiser"], "hull", "Empirical Kaiser criterion"),
        Layer("line", x, y, "plain"),
        Layer("points", x[~kept], y[~kept], "plain", "Not selected"),
        Layer("points", x[kept], y[kept], "selected", "Selected"),
    )
    return Figure(
        "scree_plot",
        "Scree plot",
        noun.capitalize(),
        "Eigenvalue",
        tuple(layer for layer in layers if len(layer.x)),
        "The criterion's line is the most that chance makes of the variance which is left at "
        "each point, and at least 1.",
    )
