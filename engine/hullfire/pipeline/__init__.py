"""From a dataset and options to findings and their report. Every front end comes through here."""

import contextlib
import dataclasses
from collections.abc import Callable, Mapping
from typing import Any

from hullfire.core.analysis import Analysis
from hullfire.core.errors import HullfireError
from hullfire.core.findings import Findings
from hullfire.core.labelled_report import worded
from hullfire.core.options.declare import ROLE_KINDS
from hullfire.core.options.shared import AnalysisOptions, CaseOptions
from hullfire.core.progress import Progress, silent
from hullfire.core.references import cited
from hullfire.core.report import Outcome
from hullfire.core.wording import listed
from hullfire.data.dataset import Dataset
from hullfire.kernels.parallel import one_blas_thread
from hullfire.pipeline.fitting import analyse_cases
from hullfire.pipeline.group_report import one_after_the_other
from hullfire.pipeline.method import CaseMethod, TableMethod
from hullfire.pipeline.sample_report import with_preparation
from hullfire.sample.cases import with_default_roles


def analyse(
    analysis: Analysis, dataset: Dataset, options: AnalysisOptions, progress: Progress = silent
) -> Findings[Any]:
    method = analysis.load_method()
    with one_blas_thread():
        if isinstance(method, CaseMethod):
            return analyse_cases(method, dataset, options, progress)
        if dataset.split:
            raise HullfireError(
                f"{analysis.title} does not support SPLIT FILE, and the data are split by "
                f"{listed(dataset.split)}. Run SPLIT FILE OFF, and filter one group at a time."
            )
        return method.analyse(dataset, options, progress)


def describe(analysis: Analysis, findings: Findings[Any], spell: Callable[[str], str]) -> Outcome:
    """Word the findings, with options spelled as the user's front end has them."""
    method = analysis.load_method()
    if isinstance(method, TableMethod) or not findings.groups:
        report = method.describe(findings)
    elif method.describe_groups:
        report = method.describe_groups(findings)
    else:
        report = one_after_the_other(findings, method.describe)
    report = with_preparation(report, findings)
    report = dataclasses.replace(report, references=cited(report.methods))
    notes = tuple(map(spell, findings.provenance.notes))
    return Outcome(analysis, findings, worded(report, findings.provenance, spell), notes)


def default_roles(
    analysis: Analysis, dataset: Dataset, given: Mapping[str, object] | None = None
) -> dict[str, Any]:
    """The roles that an analysis would give to the variables, by option, for forms to show.

    `given` holds the options that are already set. Where no roles can be guessed, the result has
    only those, and the data's own weight and groups.
    """
    declared, method = analysis.options.declared(), analysis.load_method()
    # No required choice affects the roles, so any will do.
    required = {option.name: option.choices[0] for option in declared if option.required}
    options = analysis.options.build({**required, **(given or {})})
    with contextlib.suppress(HullfireError):
        if isinstance(method, TableMethod):
            options = method.with_default_roles(dataset, options)
        elif isinstance(options, CaseOptions):
            options = with_default_roles(dataset, options)
    switched = {"weight": dataset.weight, "by": dataset.split}
    roles = (option.name for option in declared if option.kind in ROLE_KINDS)
    return {role: getattr(options, role) or switched.get(role) for role in roles}
