"""FIRE (Lorenzo-Seva & Ferrando, 2011): split, select, assess, and look at the residuals."""

from hullfire.analyses.cases import select_cases
from hullfire.analyses.findings import Findings
from hullfire.analyses.fire.groups import analyse_groups
from hullfire.analyses.fire.residuals import cases_table, saved_columns
from hullfire.analyses.fire.steps import from_matrix, run_steps
from hullfire.analyses.sample_builder import build_sample
from hullfire.data.dataset import Dataset
from hullfire.options.fire import FireOptions
from hullfire.progress import Progress


def analyse(dataset: Dataset, options: FireOptions, progress: Progress) -> Findings[FireOptions]:
    cases = select_cases(dataset, options)
    if cases.matrix:
        run = from_matrix(cases, build_sample(cases))
    elif cases.options.by:
        run = analyse_groups(cases, progress)
    else:
        run = run_steps(cases, build_sample(cases), progress)
    per_row = cases_table(cases, run.parts)
    return Findings(
        options=cases.options,
        basis=cases.basis,
        tables={"accounting": cases.accounting} | run.tables | {"cases": per_row},
        warnings=(*cases.warnings, *run.warnings),
        saved=saved_columns(per_row),
        replicates=run.replicates,
    )
