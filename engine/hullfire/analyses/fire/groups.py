"""FIRE in each group, and the differences between the groups' weights."""

import dataclasses
import itertools

import numpy as np

from hullfire import limits
from hullfire.analyses.cases import Cases
from hullfire.analyses.equation import group_names
from hullfire.analyses.findings import from_rows, n_rows, stacked, table, take
from hullfire.analyses.fire.assessment import difference_columns
from hullfire.analyses.fire.steps import Run, run_steps
from hullfire.analyses.sample_builder import build_sample
from hullfire.arrays import Columns
from hullfire.errors import HullfireError
from hullfire.kernels.intervals import percentile
from hullfire.options.fire import FireOptions
from hullfire.progress import Progress
from hullfire.wording import listed, mention


def analyse_groups(cases: Cases[FireOptions], progress: Progress) -> Run:
    if not len(cases.rows):
        build_sample(cases)
    variables = [cases.values[name] for name in cases.options.by]
    names = group_names(variables)[cases.rows]
    order = np.lexsort([variable.numbers[cases.rows] for variable in variables[::-1]])
    groups = list(dict.fromkeys(names[order]))
    what = f"groups of {listed(cases.options.by)}"
    cure = f"Merge some, or choose another variable for {mention('by')}."
    limits.require_at_most(limits.GROUPS, len(groups), what, cure)

    runs: dict[str, Run] = {}
    failures: dict[str, HullfireError] = {}
    summary, warned = [], dict[str, list[str]]()
    for group in groups:
        rows = cases.rows[names == group]

        def staged(stage: str, done: float, group: str = group) -> None:
            progress(f"{group}: {stage}", done)

        try:
            runs[group] = run_steps(cases, build_sample(cases, rows), staged)
        except HullfireError as error:
            failures[group] = error
        messages = (
            runs[group].warnings if group in runs else [f"Not analysed. {failures[group].text}"]
        )
        for message in messages:
            warned.setdefault(message, []).append(group)
        summary.append({"group": group, "rows": len(rows), "analysed": group in runs})
    if not runs:
        group, failure = next(iter(failures.items()))
        raise HullfireError(f"No group can be analysed. In {group}: {failure.text}", failure.option)

    tables = {"groups": from_rows(summary)}
    for name in dict.fromkeys(name for run in runs.values() for name in run.tables):
        own = {group: run.tables[name] for group, run in runs.items() if name in run.tables}
        tables[name] = stacked([table(group=[g] * n_rows(t)) | t for g, t in own.items()])
    tables["group_differences"] = _differences(runs)
    if failures:
        tables["accounting"] = _without_failed(cases.accounting, tables["groups"])
    return Run(
        tables,
        [f"Group{'s' * (len(own) > 1)} {listed(own)}: {text}" for text, own in warned.items()],
        [dataclasses.replace(run.parts[0], group=group) for group, run in runs.items()],
        {
            f"{g}: {name}": values
            for g, run in runs.items()
            for name, values in run.replicates.items()
        },
    )


def _without_failed(accounting: Columns, groups: Columns) -> Columns:
    analysed = groups["analysed"]
    counts = [groups["rows"][~analysed].sum(), groups["rows"][analysed].sum()]
    ending = table(step=["not_analysed", "used"], variable=[None, None], n=counts)
    return stacked([take(accounting, slice(-1)), ending])


def _differences(runs: dict[str, Run]) -> Columns:
    """For every pair of groups, and every predictor in both final models."""
    nothing = table(term=[], first=[], second=[], difference=np.empty(0))
    parts = [nothing | difference_columns(np.empty((2, 0)))]
    assessed = [group for group, run in runs.items() if "weights" in run.replicates]
    for first, second in itertools.combinations(assessed, 2):
        own, other = (runs[group].tables["weights"] for group in (first, second))
        places, other_places = np.nonzero(own["term"][:, None] == other["term"])
        drawn, other_drawn = (runs[group].replicates["weights"] for group in (first, second))
        count = min(len(drawn), len(other_drawn))
        # Groups share the seed, so only resamples with different numbers are independent.
        differences = drawn[:count, places] - np.roll(
            other_drawn[:count, other_places], count // 2, 0
        )
        pair = table(
            term=own["term"][places],
            first=[first] * len(places),
            second=[second] * len(places),
            difference=own["weight"][places] - other["weight"][other_places],
        )
        parts.append(pair | difference_columns(percentile(differences)))
    return stacked(parts)
