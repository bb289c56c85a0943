"""The report of relative weights without resampling."""

from hullfire.core.findings import Findings
from hullfire.core.report import Block, Report
from hullfire.core.wording import sentences, variable, variables
from hullfire.methods.relative_weights.options import RelativeWeightsOptions
from hullfire.methods.shared.model_fit_report import coding, fit_method, variance_explained
from hullfire.methods.shared.regression_report import (
    attenuation_method,
    directions_method,
    gain_text,
    one_regression_blocks,
    products_method,
    ranking_if_significant,
    weights_method,
)
from hullfire.methods.shared.regression_variables_report import variables_block
from hullfire.methods.shared.weights_groups_report import (
    GROUPS_HEADLINE,
    NOT_COMPARED,
    Comparison,
    group_sections,
)
from hullfire.methods.shared.weights_report import HEADLINE
from hullfire.sample.report import accounting, lead, weighting
from hullfire.version import __version__

Found = Findings[RelativeWeightsOptions]


def describe(findings: Found) -> Report:
    options, tables = findings.options, findings.tables
    model = tables["model"]
    conclusion = [
        variance_explained(model, options.criterion),
        ranking_if_significant(model, tables["weights"]),
        gain_text(tables, options.design()),
        "The weights are point estimates. FIRE adds their intervals, a selection and a validation.",
    ]
    blocks = [
        *one_regression_blocks(tables, options, options.level),
        variables_block(tables, full=options.detail == "full"),
        *accounting(findings),
    ]
    return _report(findings, conclusion, blocks, HEADLINE)


def describe_groups(findings: Found) -> Report:
    options = findings.options
    comparison = Comparison.of(findings.tables, "model", "weights")
    conclusion = [
        *comparison.overview(options.criterion, options.by),
        NOT_COMPARED,
    ]
    blocks = [
        *comparison.blocks(options.criterion),
        *group_sections(findings, describe),
    ]
    return _report(findings, conclusion, blocks, GROUPS_HEADLINE)


def _report(findings: Found, conclusion: list[str], blocks: list[Block], headline: str) -> Report:
    return Report(
        "Relative weights",
        lead(findings, coding(findings)),
        tuple(filter(None, conclusion)),
        findings.warnings,
        tuple(blocks),
        _methods(findings),
        headline=headline,
    )


def _methods(findings: Found) -> str:
    options, tables = findings.options, findings.tables
    design = options.design()
    model = tables["total_model" if findings.groups else "model"]
    texts = [
        f"We divided the R² of the {options.model} regression of {variable(options.criterion)} "
        f"(N = {model['n'][0]:,}) among its predictors by {weights_method(design)} in "
        f"hullfire {__version__}.",
        products_method(design),
        attenuation_method(tables["descriptives"]),
        weighting(options),
        fit_method(tables["model"]),
        directions_method(design, tables["descriptives"]),
    ]
    if findings.groups:
        texts.append(f"Each group of {variables(options.by)} was also analysed separately.")
    return sentences(*texts)
