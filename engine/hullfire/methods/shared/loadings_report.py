"""Report parts on the rotated solution. `noun` is "component" or "factor"."""

from typing import Any

import numpy as np

from hullfire.core.arrays import Floats, Integers
from hullfire.core.findings import Findings
from hullfire.core.report import Block, Column, Note, Table
from hullfire.core.tables import take
from hullfire.core.wording import mention, sentences
from hullfire.kernels.rotation import PROMAX_POWER
from hullfire.methods.shared import components_report as components
from hullfire.methods.shared.components import component_matrix
from hullfire.methods.shared.dimensions_report import SHARES

_ROTATIONS = {
    "varimax": "varimax",
    "oblimin": "direct oblimin (delta = 0)",
    "promax": f"promax (power {PROMAX_POWER})",
}


def is_rotated(findings: Findings[Any], noun: str) -> bool:
    return findings.options.rotation != "none" and components.kept_components(findings, noun) > 1


def by_largest_loading(loadings: Floats) -> Integers:
    """The variables' order: by the dimension on which they load most, then by that loading."""
    sizes = np.abs(loadings)
    return np.lexsort((-sizes.max(axis=1).round(9), sizes.argmax(axis=1)))


def loading_blocks(findings: Findings[Any], noun: str, *extra: Column) -> list[Block]:
    """The loadings with `extra` columns, and what else describes the rotation."""
    tables, kept = findings.tables, components.kept_components(findings, noun)
    rotated, oblique = is_rotated(findings, noun), "structure" in tables
    order: Integers | slice = slice(None)
    title, meaning = "Loadings", f"A loading is the correlation of a variable with a {noun}."
    if rotated:
        order = by_largest_loading(component_matrix(tables["loadings"], noun))
        title = f"Loadings after {findings.options.rotation} rotation"
    if oblique:
        title = f"Pattern {title.lower()}"
        meaning = f"A pattern loading is a variable's standardized slope on a {noun}."
    note = sentences(
        meaning, f"The communality is the share of a variable's variance that the {noun}s explain."
    )
    if rotated:
        note += " Variables are sorted by their largest loading."

    def sorted_table(name: str, title: str, note: str, *columns: Column) -> Table:
        data = take(tables[name], order)
        return components.variable_table(
            findings, name, title, "proportion", note, *columns, data=data, noun=noun
        )

    communality = Column("communality", "Communality", "proportion")
    blocks: list[Block] = [sorted_table("loadings", title, note, communality, *extra)]
    if kept > 1 and not rotated:
        advice = f"{mention('rotation', 'oblimin')} often makes the loadings easier to read."
        blocks.append(Note(advice, hint=True))
    if oblique:
        blocks.append(_correlation_table(findings, noun))
    if oblique and findings.options.detail == "full":
        note = f"The correlations of the variables with the {noun}s."
        blocks.append(sorted_table("structure", "Structure loadings", note))
    return blocks


def variance_table(findings: Findings[Any], noun: str, note: str = "", *extra: Column) -> Table:
    if "structure" in findings.tables:
        note = sentences(f"The variance that correlated {noun}s share is divided among them.", note)
    columns = Column(noun, noun.capitalize(), "count"), Column("variance", "Variance", "fixed")
    title = "Variance after rotation" if is_rotated(findings, noun) else "Explained variance"
    data = findings.tables[f"{noun}s"]
    return Table(f"{noun}s", title, (*columns, *SHARES, *extra), data, note)


def score_blocks(findings: Findings[Any], noun: str, kind: str) -> list[Block]:
    """`kind` describes the scores."""
    blocks: list[Block] = []
    if findings.options.detail == "full":
        note = "A score is the sum of a case's z-scores times these coefficients."
        blocks.append(
            components.variable_table(
                findings, "score_coefficients", "Score coefficients", "fixed", note, noun=noun
            )
        )
    text = f"Each case's {kind} can be saved with the cases."
    if findings.tables["sample"]["incomplete"][0]:
        text += (
            " In them, a missing answer counts as the value that the case's others predict. New "
            "cases get scores only if they have all answers."
        )
    if "cases" not in findings.tables:
        text = f"{noun.capitalize()} scores need raw cases, so a correlation matrix gives none."
    return [*blocks, Note(text, hint=True)]


def rotation_method(findings: Findings[Any], noun: str) -> str:
    if not is_rotated(findings, noun):
        return ""
    options = findings.options
    normalized = options.kaiser_normalize or options.rotation == "varimax"
    return (
        f"The {noun}s were rotated by {_ROTATIONS[options.rotation]} "
        f"{'with' if normalized else 'without'} Kaiser normalization."
    )


def _correlation_table(findings: Findings[Any], noun: str) -> Table:
    data = findings.tables[f"{noun}_correlations"]
    headers = components.component_headers(data, "proportion", noun=noun)
    columns = Column(noun, noun.capitalize(), "count"), *headers
    return Table(f"{noun}_correlations", f"Correlations of the {noun}s", columns, data)
