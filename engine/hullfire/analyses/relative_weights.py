"""Relative weights as point estimates, with no split and no resampling."""

from typing import Any

from hullfire.analyses.cases import Cases, select_cases
from hullfire.analyses.checks import (
    outlier_warnings,
    regression_warnings,
    require_regression,
    uneven_weight_warnings,
)
from hullfire.analyses.equation import equation_table
from hullfire.analyses.findings import Findings, from_rows
from hullfire.analyses.model_fit import model_fit, perfect_fit_warnings, sandwich_of
from hullfire.analyses.sample import Sample
from hullfire.analyses.sample_builder import build_sample
from hullfire.analyses.weights import (
    coefficients_table,
    estimates_of,
    regression_of,
    separation_warnings,
    weights_table,
)
from hullfire.arrays import Columns
from hullfire.data.dataset import Dataset
from hullfire.options.relative_weights import RelativeWeightsOptions
from hullfire.progress import Progress


def analyse(
    dataset: Dataset, options: RelativeWeightsOptions, progress: Progress
) -> Findings[RelativeWeightsOptions]:
    cases = select_cases(dataset, options)
    sample = build_sample(cases)
    tables, warnings = point_estimates(cases, sample)
    return Findings(
        options=cases.options,
        basis=cases.basis,
        tables={"accounting": cases.accounting} | tables,
        warnings=(*cases.warnings, *warnings),
    )


def point_estimates(cases: Cases[Any], sample: Sample) -> tuple[dict[str, Columns], list[str]]:
    require_regression(cases, sample)
    regression = None if sample.summary else regression_of(sample)
    estimates = estimates_of(sample, regression)
    warnings = regression_warnings(sample, offers_logistic=True) + uneven_weight_warnings(sample)
    warnings += outlier_warnings(sample, cases.basis.dataset)
    warnings += perfect_fit_warnings(sample, float(estimates["r2"]))
    warnings += separation_warnings(sample, regression, estimates) if regression else []
    fit = model_fit(sample, estimates, sandwich_of(sample) if regression else None)
    observed = estimates_of(sample.observed()) if sample.layout.corrected else estimates
    tables = {
        "model": from_rows([{"sample": "all"} | fit]),
        "weights": weights_table(sample, estimates),
        "coefficients": coefficients_table(sample, estimates),
        "equation": equation_table(sample, observed["b"]),
    }
    return tables | outcomes_table(sample), warnings


def outcomes_table(sample: Sample) -> dict[str, Columns]:
    """For a logistic model, which value of the criterion counts as the event."""
    rows = [
        {"outcome": outcome, "event": bool(code), "n": int((sample.y == code).sum())}
        for code, outcome in enumerate(sample.outcomes)
    ]
    return {"outcomes": from_rows(rows)} if rows else {}
