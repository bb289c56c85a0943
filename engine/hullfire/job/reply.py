"""An outcome as the header of a reply."""

import dataclasses
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np

from hullfire.core.numbers import cell_decimals, column_decimals
from hullfire.core.report import Block, Figure, Outcome, Table
from hullfire.data.dataset import Dataset, Variable
from hullfire.pipeline.selected import selected_in
from hullfire.render.palette import looks
from hullfire.version import __version__


def reply_header(outcome: Outcome, figure_folder: Path | None = None) -> dict[str, Any]:
    findings, report = outcome.findings, outcome.report
    return {
        "hullfire": __version__,
        "analysis": outcome.analysis.name,
        "options": findings.options.values(),
        "variables": findings.provenance.variables,
        "selected": selected_in(findings),
        "warnings": report.warnings,
        "tables": findings.tables,
        "saved": [
            _fields(column, "value_labels")
            | {"codes": list(column.value_labels), "labels": list(column.value_labels.values())}
            for column in findings.saved
        ],
        "report": _fields(report, "blocks", "warnings")
        | {"blocks": [_block(block, figure_folder) for block in report.blocks]},
    }


def text_reply_header(outcome: Outcome, width: int) -> dict[str, Any]:
    """For a front end with a console: the report as text, and of its blocks only the figures."""
    from hullfire.render.console import as_text

    report = dataclasses.replace(outcome.report, blocks=tuple(outcome.report.figures()))
    header = reply_header(dataclasses.replace(outcome, report=report))
    return header | {"text": as_text(outcome.report, width)}


def dataset_header(dataset: Dataset, names: Collection[str]) -> dict[str, Any]:
    """The variables called `names`, for a front end that does not hold the data."""
    kept = (variable for variable in dataset.variables if variable.name in names)
    return {"variables": [_variable_header(variable) for variable in kept]}


def _variable_header(variable: Variable) -> dict[str, Any]:
    kind, values = variable.kind, variable.values
    if kind == "date" and values.dtype.kind == "M":
        values = (values - np.datetime64(0, "s")) / np.timedelta64(1, "s")
    elif values.dtype == object:
        kind = "text"
        values = np.array([_cell_text(cell) for cell in values], object)
    elif kind == "date":
        kind = "number"
    return {
        "name": variable.name,
        "kind": kind,
        "label": variable.label,
        "measure": variable.measure,
        "values": values,
        "codes": np.array(list(variable.value_labels), float),
        "labels": list(variable.value_labels.values()),
    }


def _cell_text(cell: object) -> str | None:
    if cell is None or (isinstance(cell, float) and np.isnan(cell)):
        return None
    return str(cell)


def _fields(item: Any, *without: str) -> dict[str, Any]:
    names = (field.name for field in dataclasses.fields(item))
    return {name: getattr(item, name) for name in names if name not in without}


def _block(block: Block, figure_folder: Path | None) -> dict[str, Any]:
    header = {"type": type(block).__name__.lower()} | _fields(block, "data")
    if isinstance(block, Table):
        header["columns"] = [
            _fields(column)
            | {
                "values": block.values(column),
                "decimals": column_decimals(block, column),
                "cell_decimals": cell_decimals(block, column),
            }
            for column in block.columns
        ]
    elif isinstance(block, Figure):
        header["layers"] = [
            _fields(layer) | {"look": _fields(look)}
            for layer, look in zip(block.layers, looks(block.layers), strict=True)
        ]
        if figure_folder:
            from hullfire.render.figures import save

            header["file"] = str(figure_folder / f"{block.name}.png")
            save([block], Path(header["file"]))
    return header
