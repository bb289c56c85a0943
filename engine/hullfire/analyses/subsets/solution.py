"""The selected subset's regression."""

from hullfire.analyses.equation import diagnostics_table, equation_table, row_numbers
from hullfire.analyses.findings import from_rows
from hullfire.analyses.model_fit import model_fit, perfect_fit_warnings, sandwich_of
from hullfire.analyses.sample import Sample
from hullfire.analyses.weights import coefficients_table, estimates_of, weights_table
from hullfire.arrays import Columns
from hullfire.data.dataset import Dataset
from hullfire.kernels.least_squares import least_squares


def solution(sample: Sample, dataset: Dataset) -> tuple[dict[str, Columns], list[str]]:
    """Its tables and warnings. `sample` holds the selected terms only."""
    estimates, tables = estimates_of(sample), {}
    if not sample.summary:
        fitted = least_squares(sample.x, sample.y, sample.weights)
        estimates["b"] = fitted.coefficients
        tables["cases"] = row_numbers(dataset) | diagnostics_table(sample, fitted, dataset.n_rows)
    fit = model_fit(sample, estimates, None if sample.summary else sandwich_of(sample))
    tables |= {
        "model": from_rows([{"sample": "all"} | fit]),
        "coefficients": coefficients_table(sample, estimates),
        "weights": weights_table(sample, estimates),
        "equation": equation_table(sample, estimates["b"]),
    }
    return tables, perfect_fit_warnings(sample, fit["r2"])
