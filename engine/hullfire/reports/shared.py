"""Parts that the reports of several analyses share."""

from typing import Any

import numpy as np

from hullfire.analyses.findings import Basis, Findings, table
from hullfire.arrays import Columns
from hullfire.options.shared import CaseOptions
from hullfire.reports.model import Block, Column, Note, Style, Table
from hullfire.wording import counted, listed

_STEPS = {
    "read": "Read",
    "filtered": "Filtered out",
    "incomplete": "Dropped as incomplete",
    "zero_weight": "Dropped for a weight of zero",
    "not_analysed": "In groups that were not analysed",
    "used": "Used",
}


def named(basis: Basis, name: str) -> str:
    """A variable's name with its label, if it has one."""
    label = basis.label(name)
    return f"{name} ({label})" if label else name


def with_labels(basis: Basis, data: Columns, key: str = "term") -> Columns:
    """The table with each variable's label beside its name in the column `key`."""
    shown = {name: named(basis, name) for name in dict.fromkeys(data[key])}
    return data | table(**{key: [shown[name] for name in data[key]]})


def defined(data: Columns, *columns: Column) -> tuple[Column, ...]:
    """Those of the columns for which the table has any value."""

    def has_values(key: str) -> bool:
        return key in data and not (data[key].dtype.kind == "f" and np.isnan(data[key]).all())

    return tuple(column for column in columns if has_values(column.key))


def interval_columns(prefix: str, style: Style, spanner: str = "95% CI") -> tuple[Column, Column]:
    """The columns `prefix`lower and `prefix`upper under one heading."""
    return (
        Column(f"{prefix}lower", "Lower", style, spanner),
        Column(f"{prefix}upper", "Upper", style, spanner),
    )


def lead(findings: Findings[Any], subject: str = "") -> str:
    """Name the data, the criterion (or else the `subject`) and what was skipped."""
    basis, dataset = findings.basis, findings.basis.dataset
    parts = []
    if dataset.source:
        sheet = f", sheet {dataset.sheet}" if dataset.sheet else ""
        parts.append(f"Data: {dataset.source.name}{sheet}.")
    settings = findings.options.values()
    if settings.get("criterion") is not None:
        parts.append(f"Criterion: {named(basis, settings['criterion'])}.")
    if subject:
        parts.append(subject)
    if settings.get("weight"):
        parts.append(f"{settings['weight_type'].capitalize()} weight: {settings['weight']}.")
    if settings.get("cluster"):
        parts.append(f"Clusters: {settings['cluster']}.")
    if settings["where"]:
        parts.append(f"Filter: {settings['where']}.")
    if basis.skipped:
        reasons = (f"{name} ({reason})" for name, reason in basis.skipped.items())
        parts.append(f"Skipped: {listed(reasons, most=30)}.")
    return " ".join(parts)


def accounting(findings: Findings[Any]) -> list[Block]:
    """What became of every row, and what was converted while reading."""
    blocks: list[Block] = []
    steps = findings.tables.get("accounting")
    if steps is not None and len(steps["n"]):
        rows = list(zip(steps["step"], steps["variable"], steps["n"], strict=True))
        gaps = [f"{name} in {counted(n, 'row')}" for step, name, n in rows if step == "missing"]
        shown = [(_STEPS[step], n) for step, _, n in rows if step != "missing"]
        blocks.append(
            Table(
                "accounting",
                "Rows read and used",
                (Column("step", "Rows", "text"), Column("n", "N", "count")),
                table(step=[step for step, _ in shown], n=[n for _, n in shown]),
                f"Missing: {listed(gaps, most=len(gaps))}." if gaps else "",
            )
        )
    return [*blocks, *map(Note, findings.basis.notes)]


def weighting(options: CaseOptions) -> str:
    """For the methods paragraph."""
    sentence = f"Cases were weighted by {options.weight} ({options.weight_type} weights)."
    return sentence * bool(options.weight)


def sentences(*parts: str) -> str:
    """Join sentences, leaving out the empty ones."""
    return " ".join(filter(None, parts))
