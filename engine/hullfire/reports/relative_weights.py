"""The report of relative weights without resampling."""

from hullfire.analyses.findings import Findings
from hullfire.options.relative_weights import RelativeWeightsOptions
from hullfire.reports import references
from hullfire.reports.model import Report
from hullfire.reports.model_fit import (
    coding,
    model_block,
    variance_explained,
)
from hullfire.reports.shared import accounting, lead, sentences, weighting
from hullfire.reports.weights import coefficient_blocks, ranking, weights_block, weights_figure
from hullfire.version import __version__


def describe(findings: Findings[RelativeWeightsOptions]) -> Report:
    options, basis, tables = findings.options, findings.basis, findings.tables
    model, weights = tables["model"], tables["weights"]
    corrected, logistic = bool(options.reliability), options.model == "logistic"
    coefficients = coefficient_blocks(basis, tables["coefficients"], corrected=corrected)
    conclusion = (
        variance_explained(model, options.criterion),
        ranking(weights),
        "These are point estimates. FIRE adds intervals, a selection and a validation.",
    )
    methods = sentences(
        f"We divided the R² of the {options.model} regression of {options.criterion} "
        f"(N = {model['n'][0]:,}) among its predictors by relative weights (Johnson, 2000"
        f"{'; Tonidandel & LeBreton, 2010' * logistic}) in hullfire {__version__}.",
        "Correlations were corrected for the unreliability of the predictors." * corrected,
        weighting(options),
    )
    return Report(
        "Relative weights",
        lead(findings, coding(findings)),
        tuple(filter(None, conclusion)),
        findings.warnings,
        (
            weights_block(basis, weights),
            weights_figure(basis, weights),
            model_block(model, "model", "Fit of the model"),
            *coefficients[: 2 if options.detail == "full" else 1],
            *accounting(findings),
        ),
        methods,
        (references.JOHNSON, *[references.LOGISTIC_WEIGHTS] * logistic),
    )
