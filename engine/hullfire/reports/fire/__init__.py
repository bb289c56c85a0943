"""The report of FIRE."""

from hullfire.analyses.findings import Findings
from hullfire.options.fire import FireOptions
from hullfire.reports.fire.conclusion import conclusion
from hullfire.reports.fire.groups import group_blocks, group_conclusion
from hullfire.reports.fire.methods import cited, methods
from hullfire.reports.fire.steps import Steps
from hullfire.reports.model import Report
from hullfire.reports.model_fit import coding
from hullfire.reports.shared import accounting, lead, sentences


def describe(findings: Findings[FireOptions]) -> Report:
    options, tables = findings.options, findings.tables
    if options.by:
        texts, blocks = group_conclusion(findings), group_blocks(findings)
    else:
        texts = conclusion(options, tables)
        blocks = Steps(findings, tables).blocks(accounting(findings))
    resampled = f"{options.resamples:,} resamples, seed {options.seed}." * bool(findings.replicates)
    paragraph = methods(findings)
    return Report(
        "FIRE: predictor selection by relative weights",
        lead(findings, sentences(coding(findings), resampled)),
        tuple(texts),
        findings.warnings,
        tuple(blocks),
        paragraph,
        cited(paragraph),
    )
