"""Add to a method's report what the pipeline did to the data."""

import dataclasses
from typing import Any

from hullfire.core.findings import Findings
from hullfire.core.options.design import Design
from hullfire.core.options.shared import CaseOptions
from hullfire.core.report import Report
from hullfire.core.wording import sentences, variable, variables
from hullfire.sample import gap_report, scale_report


def with_preparation(report: Report, findings: Findings[Any]) -> Report:
    options, tables = findings.options, findings.tables
    conclusion = (*report.conclusion, *findings.provenance.remarks)
    if not isinstance(options, CaseOptions):
        return dataclasses.replace(report, conclusion=conclusion)
    design, resampled = options.design(), bool(findings.replicates)
    unit = "row" if options.weight_type == "frequency" else "case"
    methods = sentences(
        report.methods,
        scale_report.scale_methods(tables, design.scale_reliability),
        _design_methods(design, resampled=resampled),
        gap_report.gap_methods(tables, unit, resampled=resampled),
    )
    return dataclasses.replace(
        report,
        conclusion=(*conclusion, *gap_report.gap_conclusion(tables, unit)),
        blocks=(*report.blocks, *scale_report.scale_blocks(tables)),
        methods=methods,
    )


def _design_methods(design: Design, *, resampled: bool) -> str:
    texts = []
    if design.event:
        texts.append(f"The event was {variable(design.criterion)} {_condition(design.event)}.")
    for block, members in design.blocks.items():
        texts.append(f"The predictor {variable(block)} consisted of {variables(members)}.")
    if design.cluster:
        clusters = f"Tests took the cases with the same {variable(design.cluster)} as one cluster"
        if resampled:
            clusters += ", and any split or resample kept them together"
        texts.append(f"{clusters}.")
    if design.strata:
        strata = f"Tests allowed for sampling within the strata of {variable(design.strata)}"
        if resampled:
            strata += ", and so did the bootstrap (Rao & Wu, 1988)"
        texts.append(f"{strata}.")
    return sentences(*texts)


def _condition(event: str) -> str:
    return event if event[0] in "<>=≤≥" else f"= {event}"
