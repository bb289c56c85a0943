"""From a dataset and options to findings and their report. Every front end comes through here."""

import importlib
from collections.abc import Callable
from typing import Any

from hullfire.analyses.findings import Findings
from hullfire.data.dataset import Dataset
from hullfire.errors import HullfireError
from hullfire.kernels.parallel import one_blas_thread
from hullfire.options.catalog import Analysis
from hullfire.options.shared import AnalysisOptions
from hullfire.progress import Progress, silent
from hullfire.reports.model import Outcome, Report
from hullfire.wording import listed


def analyse(
    analysis: Analysis, dataset: Dataset, options: AnalysisOptions, progress: Progress = silent
) -> Findings[Any]:
    if dataset.split and not analysis.offers("by"):
        raise HullfireError(
            f"{analysis.title} does not support SPLIT FILE, and the data are split by "
            f"{listed(dataset.split)}. Run SPLIT FILE OFF, and filter one group at a time."
        )
    module = importlib.import_module(f"hullfire.analyses.{analysis.name}")
    with one_blas_thread():
        findings: Findings[Any] = module.analyse(dataset, options, progress)
    return findings


def describe(analysis: Analysis, findings: Findings[Any], spell: Callable[[str], str]) -> Outcome:
    """Word the findings, with options spelled as the user's front end has them."""
    module = importlib.import_module(f"hullfire.reports.{analysis.name}")
    report: Report = module.describe(findings)
    notes = tuple(map(spell, findings.basis.notes))
    return Outcome(analysis, findings, report.spelled(spell), notes)
