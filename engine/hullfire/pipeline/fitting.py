"""Prepare the sample, or one for each group, and let a method fit it."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np

from hullfire.core.arrays import Columns, Integers
from hullfire.core.errors import HullfireError
from hullfire.core.findings import Findings, SavedColumn
from hullfire.core.progress import Progress, divided, within
from hullfire.core.tables import from_rows, n_rows, stacked, table, take, undefined
from hullfire.core.wording import listed
from hullfire.data.dataset import Dataset
from hullfire.pipeline.listwise import beside_listwise
from hullfire.pipeline.method import CaseMethod, Fitted, Group
from hullfire.sample.builder import build_sample
from hullfire.sample.cases import Cases, select_cases
from hullfire.sample.checks import sample_warnings
from hullfire.sample.gap_tables import gap_tables
from hullfire.sample.groups import group_rows
from hullfire.sample.reliability import scale_tables, with_scale_reliabilities
from hullfire.sample.scale_report import keying_warnings
from hullfire.sample.scales import saved_scores


def analyse_cases(
    method: CaseMethod[Any], dataset: Dataset, options: Any, progress: Progress
) -> Findings[Any]:
    cases = select_cases(dataset, options)
    if method.check:
        method.check(cases)
    scales = scale_tables(cases)
    if scales:
        cases = with_scale_reliabilities(cases, scales["scales"])
    if cases.options.by:
        findings, groups = _in_groups(method, cases, progress)
    else:
        groups = [_fit(method, cases, "", cases.rows, progress)]
        findings = _findings(cases, groups[0], np.arange(0 if cases.matrix else dataset.n_rows))
    incomplete = next((group.sample for group in groups if group.sample.completion), None)
    tables = {
        "accounting": cases.accounting,
        **findings.tables,
        **gap_tables(cases, incomplete),
        **scales,
    }
    saved: tuple[SavedColumn, ...] = ()
    if method.saved and n_rows(tables.get("cases", {})):
        saved = method.saved(tables["cases"])
    if scales:
        scores = _scale_scores(cases, np.concatenate([group.sample.rows for group in groups]))
        per_row = tables.get("cases", {"row": dataset.numbered_rows})
        tables["cases"] = per_row | {
            name: own for name, own in scores.items() if name not in per_row
        }
        saved += saved_scores(scores)
    return dataclasses.replace(
        findings,
        tables=tables,
        warnings=(*cases.warnings, *keying_warnings(scales), *findings.warnings),
        saved=saved,
    )


def _scale_scores(cases: Cases[Any], analysed: Integers) -> Columns:
    """For every input row; NaN for those that were not analysed. Over imputations, the mean."""
    columns = {}
    for scale in cases.scales:
        scores = scale.scores.numbers
        columns[scale.name] = np.full(len(scores), np.nan)
        own = (
            scores[cases.stack.rows_of(analysed)].mean(axis=0) if cases.stack else scores[analysed]
        )
        columns[scale.name][analysed] = own
    return columns


def _fit(
    method: CaseMethod[Any], cases: Cases[Any], name: str, rows: Integers, progress: Progress
) -> Group[Any]:
    sample = build_sample(cases, rows)
    cost_of_listwise = 0.0
    if cases.treatment == "ml" and sample.gaps is not None:
        cost_of_listwise = float(np.mean(~sample.gaps.any(axis=1)))
    main, beside = divided(progress, [1, cost_of_listwise])
    fitted = method.fit(cases, sample, main)
    tables = dict(fitted.tables)
    if sample.completion:
        tables |= beside_listwise(method, cases, sample, fitted, beside)
    warnings = (*sample_warnings(cases, sample), *fitted.warnings)
    return Group(name, sample, dataclasses.replace(fitted, tables=tables, warnings=warnings))


def _findings(cases: Cases[Any], group: Group[Any], rows: Integers) -> Findings[Any]:
    """Of one sample, whose table `cases` covers the input positions `rows`."""
    fitted = group.fitted
    return Findings(
        options=fitted.options,
        provenance=cases.provenance,
        tables={**fitted.tables, **_cases_table(cases.provenance.dataset, [group], rows)},
        warnings=fitted.warnings,
        replicates=fitted.replicates,
    )


def _cases_table(
    dataset: Dataset, groups: Sequence[Group[Any]], rows: Integers
) -> dict[str, Columns]:
    """The table `cases` for the ascending input positions `rows`, if the method has one."""
    if all(group.fitted.per_case is None for group in groups):
        return {}
    columns: Columns = {"row": dataset.numbered_rows[rows]}
    for group in groups:
        places = np.searchsorted(rows, group.sample.rows)
        for name, values in (group.fitted.per_case or {}).items():
            if name not in columns and values.dtype.kind == "i":
                columns[name] = np.zeros(len(rows), values.dtype)
            elif name not in columns:
                columns[name] = undefined(values, len(rows))
            columns[name][places] = values
    return {"cases": columns}


def _in_groups(
    method: CaseMethod[Any], cases: Cases[Any], progress: Progress
) -> tuple[Findings[Any], list[Group[Any]]]:
    rows_of = group_rows(cases)
    groups: list[Group[Any]] = []
    failures: dict[str, HullfireError] = {}
    warned: dict[str, list[str]] = {}
    parts = divided(progress, [len(rows) for rows in rows_of.values()])
    for (name, rows), part in zip(rows_of.items(), parts, strict=True):
        try:
            groups.append(_fit(method, cases, name, rows, within(part, name)))
            messages = groups[-1].fitted.warnings
        except HullfireError as error:
            failures[name] = error
            messages = (f"Not analysed. {error.text}",)
        for message in messages:
            warned.setdefault(message, []).append(name)
    if not groups:
        name, failure = next(iter(failures.items()))
        raise HullfireError(f"No group can be analysed. In {name}: {failure.text}", failure.option)

    summary = from_rows(
        [
            {"group": name, "rows": len(rows), "analysed": name not in failures}
            for name, rows in rows_of.items()
        ]
    )
    compared = Fitted(options=cases.options, tables={})
    if method.compare:
        compared = method.compare(cases, groups, progress)
    tables = {"groups": summary, **_stacked_tables(groups), **compared.tables}
    tables |= _cases_of_groups(cases.provenance.dataset, groups)
    if failures:
        tables["accounting"] = _without_failed(cases.accounting, summary)
    warnings = [
        f"{'Group' if len(names) == 1 else 'Groups'} {listed(names)}: {text}"
        for text, names in warned.items()
    ]
    findings = Findings(
        options=cases.options,
        provenance=cases.provenance,
        tables=tables,
        warnings=(*warnings, *compared.warnings),
        replicates={
            f"{group.name}: {statistic}": values
            for group in groups
            for statistic, values in group.fitted.replicates.items()
        },
        groups={group.name: _findings(cases, group, rows_of[group.name]) for group in groups},
    )
    return findings, groups


def _stacked_tables(groups: Sequence[Group[Any]]) -> dict[str, Columns]:
    """Each table with the rows of all groups, and the column `group` in front."""
    parts: dict[str, list[Columns]] = {}
    for group in groups:
        for name, columns in group.fitted.tables.items():
            parts.setdefault(name, []).append(table(group=[group.name] * n_rows(columns)) | columns)
    return {name: stacked(own) for name, own in parts.items()}


def _cases_of_groups(dataset: Dataset, groups: Sequence[Group[Any]]) -> dict[str, Columns]:
    tables = _cases_table(dataset, groups, np.arange(dataset.n_rows))
    if not tables:
        return {}
    names = np.full(dataset.n_rows, None)
    for group in groups:
        names[group.sample.rows] = group.name
    return {"cases": {"row": tables["cases"]["row"], "group": names} | tables["cases"]}


def _without_failed(accounting: Columns, groups: Columns) -> Columns:
    analysed = groups["analysed"]
    counts = [groups["rows"][~analysed].sum(), groups["rows"][analysed].sum()]
    ending = table(step=["not_analysed", "used"], variable=[None, None], n=counts)
    return stacked([take(accounting, slice(-1)), ending])
