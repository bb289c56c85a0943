"""The result as JSON, at full precision."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from hullfire.arrays import Array, Columns
from hullfire.reports.model import Outcome
from hullfire.version import __version__

FORMAT = 1


def as_json(outcome: Outcome) -> str:
    findings, report = outcome.findings, outcome.report
    document = {
        "format": FORMAT,
        "hullfire": __version__,
        "analysis": outcome.analysis.name,
        "options": findings.options.values(),
        "conclusion": report.conclusion,
        "warnings": report.warnings,
        "notes": outcome.notes,
        "methods": report.methods,
        "references": report.references,
        "skipped": findings.basis.skipped,
        "tables": {name: _rows(columns) for name, columns in findings.tables.items()},
    }
    return json.dumps(document, allow_nan=False)


def write(outcome: Outcome, path: Path) -> None:
    path.write_text(as_json(outcome) + "\n", encoding="utf-8")


def plain_values(values: Array) -> list[Any]:
    """A column as Python values, with None for what is undefined."""
    if values.dtype.kind == "f" and not np.isfinite(values).all():
        values = np.where(np.isfinite(values), values.astype(object), np.array(None))
    plain: list[Any] = values.tolist()
    return plain


def _rows(columns: Columns) -> list[dict[str, Any]]:
    rows = zip(*map(plain_values, columns.values()), strict=True)
    return [dict(zip(columns, row, strict=True)) for row in rows]
