"""Step 4: the whole-sample equation, and what it says about every case."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from hullfire.analyses.cases import Cases
from hullfire.analyses.equation import (
    DIAGNOSTICS,
    diagnostics_table,
    row_numbers,
    saved_diagnostics,
)
from hullfire.analyses.findings import SavedColumn, from_rows
from hullfire.analyses.sample import Sample
from hullfire.analyses.weights import estimates_of
from hullfire.arrays import Columns, Flags
from hullfire.data.dataset import SAVED_PREFIX
from hullfire.kernels.least_squares import Fit, least_squares
from hullfire.kernels.logistic import logistic_diagnostics

_SAMPLE_CODES = {"estimation": 1.0, "prediction": 2.0, "both": 3.0, "all": 4.0}
_SAMPLE_LABELS = {1.0: "Estimation", 2.0: "Prediction", 3.0: "Copies in both", 4.0: "No split"}


@dataclass(frozen=True)
class CaseResults:
    """What one run, or one group's run, found for its cases."""

    sample: Sample
    held_out: Flags | None
    fit: Fit | None
    """None when the run halted."""
    group: str | None = None


def whole_sample_fit(sample: Sample) -> Fit:
    if not sample.outcomes:
        return least_squares(sample.x, sample.y, sample.weights)
    estimates = estimates_of(sample)
    r2 = float(estimates["r2"])
    return logistic_diagnostics(sample.x, sample.y, sample.weights, estimates["b"], r2)


def residual_statistics(fit: Fit) -> Columns:
    rows = []
    for name in DIAGNOSTICS:
        values = getattr(fit, name)
        values = values[~np.isnan(values)]
        extremes = {"minimum": values.min(), "maximum": values.max()}
        rows.append(
            {"statistic": name, **extremes, "mean": values.mean(), "sd": values.std(ddof=1)}
        )
    return from_rows(rows)


def cases_table(cases: Cases[Any], parts: list[CaseResults]) -> Columns:
    n_rows = 0 if cases.matrix else cases.basis.dataset.n_rows
    columns = {name: values[:n_rows] for name, values in row_numbers(cases.basis.dataset).items()}
    if cases.options.by:
        columns["group"] = np.full(n_rows, None)
    columns["sample"] = np.full(n_rows, None)
    columns |= {name: np.full(n_rows, np.nan) for name in ("observed", "residual", *DIAGNOSTICS)}
    copies = np.zeros((2, n_rows), np.intp)
    for part in parts:
        rows = part.sample.rows
        if part.group is not None:
            columns["group"][rows] = part.group
        if part.held_out is None:
            columns["sample"][rows] = "all"
        else:
            np.add.at(copies, (part.held_out.astype(np.intp), rows), 1)
        if part.fit:
            for name, values in diagnostics_table(part.sample, part.fit, n_rows).items():
                columns[name][rows] = values[rows]
    for name, flags in zip(_SAMPLE_CODES, (*(copies > 0), (copies > 0).all(axis=0)), strict=False):
        columns["sample"][flags] = name
    if cases.options.weight_type == "frequency":
        columns |= {"n_estimation": copies[0], "n_prediction": copies[1]}
    return columns


def saved_columns(cases: Columns) -> tuple[SavedColumn, ...]:
    if not len(cases["row"]):
        return ()
    codes = np.full(len(cases["row"]), np.nan)
    for name, code in _SAMPLE_CODES.items():
        codes[cases["sample"] == name] = code
    labels = {code: label for code, label in _SAMPLE_LABELS.items() if code in codes}
    sample = SavedColumn("sample", SAVED_PREFIX + "sample", "FIRE: Subsample", codes, labels)
    halted = np.isnan(cases["predicted"]).all()
    return (sample,) if halted else (sample, *saved_diagnostics(cases, "FIRE"))
