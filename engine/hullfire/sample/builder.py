"""From the chosen cases to a `Sample`: coded, grouped into terms, and in canonical order."""

import dataclasses
from typing import Any

import numpy as np

from hullfire.core import limits
from hullfire.core.arrays import Floats, Integers
from hullfire.core.errors import HullfireError
from hullfire.core.options.shared import CaseOptions
from hullfire.data.matrix import Matrix, matrix_size
from hullfire.kernels.ordering import canonical_order, unit_means, z_scores
from hullfire.sample.cases import Cases
from hullfire.sample.coding import Coding, main_terms
from hullfire.sample.completion import Imputations, MaximumLikelihood, Model, has_influence_values
from hullfire.sample.gap_checks import require_estimable, require_seen, require_seen_together
from hullfire.sample.incomplete import with_means
from hullfire.sample.points import case_points
from hullfire.sample.sample import Sample, renumbered
from hullfire.sample.terms import Regressor


def build_sample(cases: Cases[Any], rows: Integers | None = None) -> Sample:
    """The sample of all the cases, or of those at the input positions `rows`."""
    if cases.matrix:
        return _from_matrix(cases, cases.matrix)
    options: CaseOptions = cases.options
    rows = cases.rows if rows is None else rows
    weights = cases.values[options.weight].numbers[rows] if options.weight else None
    if weights is not None and options.weight_type == "frequency":
        rows, weights = np.repeat(rows, weights.astype(np.intp)), None
    if cases.treatment == "ml":
        require_seen_together(cases.gaps(rows), cases.measured, cases.criterion)
    elif cases.treatment == "means":
        require_seen(cases.gaps(rows), cases.measured, cases.criterion, 1)

    coding = Coding(cases, rows)
    recorded = coding.matrix(cases.values, rows)
    if cases.treatment == "means":
        recorded = with_means(recorded, weights)
    stratum = clusters = None
    if cases.design.strata:
        stratum = cases.memberships[cases.design.strata].numbers[rows].astype(np.intp)
    if cases.design.cluster:
        clusters = cases.memberships[cases.design.cluster].numbers[rows]
        if stratum is not None:
            # Survey files often number the clusters anew in each stratum.
            clusters = clusters + stratum * (clusters.max() + 1)
    sample = Sample(
        coding.terms, cases.criterion, recorded, rows, weights, None, coding.outcomes, None, stratum
    )
    sample = _in_canonical_order(sample, clusters)
    if not np.isnan(recorded).any():
        return sample
    return _completed(cases, sample, coding)


def _completed(cases: Cases[Any], sample: Sample, coding: Coding) -> Sample:
    """The sample with what stands in for its gaps."""
    design = cases.design
    influence = has_influence_values(max(len(cases.rows), sample.n), len(sample.names))
    model = Model(
        has_criterion=cases.criterion is not None,
        indicators=sample.layout.indicators,
        categories=sample.layout.categories,
        influence=influence,
        imputes=design.logistic or (design.takes_categories and not influence),
    )
    if cases.stack:
        gaps = np.isnan(sample.recorded)
        copies = cases.stack.rows_of(sample.rows)
        draws = np.array([coding.matrix(cases.imputed, rows)[gaps] for rows in copies])
        imputations = Imputations(sample.recorded, draws, sample.case_weights, model)
        return dataclasses.replace(sample, completion=imputations)
    if design.takes_categories:
        what = "predictor columns"
        limits.require_at_most(limits.PREDICTOR_COLUMNS, len(sample.columns), what, "Choose fewer.")
    likelihood = MaximumLikelihood(sample.recorded, sample.case_weights, sample.units, model)
    sample = dataclasses.replace(sample, completion=likelihood)
    require_estimable(sample)
    return sample


def _in_canonical_order(sample: Sample, clusters: Floats | None) -> Sample:
    points = case_points(sample)
    keys = [sample.y] if sample.criterion is not None else []
    lacking = np.isnan(sample.recorded)
    if lacking.any():
        # Cases at the same point may differ in their gaps. Sums of roots tell the patterns apart.
        keys = [*map(np.nan_to_num, keys), lacking @ np.sqrt(np.arange(2, lacking.shape[1] + 2))]
    keys += [key for key in (sample.weights, clusters) if key is not None]
    order = canonical_order(points, keys)
    if clusters is not None:
        units = renumbered(clusters[order])
        # Clusters are ordered by their contents too, so that their labels do not matter.
        contents = [z_scores(np.column_stack(keys)[order][:, :-1]), np.bincount(units)[units]]
        later = np.round(unit_means(np.column_stack(contents), units), 9)
        centres = np.round(unit_means(points[order], units), 9)
        place = np.argsort(canonical_order(centres, list(later.T)))
        numbered = np.empty(len(order), np.intp)
        numbered[order] = place[units]
        order = order[np.argsort(place[units], kind="stable")]
        sample = dataclasses.replace(sample, units=numbered)
    return sample.part(order)


def _from_matrix(cases: Cases[Any], matrix: Matrix) -> Sample:
    reliability = cases.design.reliability
    columns = {n: [Regressor(n, reliability=reliability.get(n, 1.0))] for n in cases.analysed}
    terms = main_terms(cases, columns)
    names = [column.variable for term in terms for column in term.columns]
    if cases.criterion is not None:
        names.append(cases.criterion)
    held = [variable.name for variable in matrix.variables]
    for name in names:
        if name not in held:
            raise HullfireError(f"{name} is not in the correlation matrix. Leave it out.")
    positions = [held.index(name) for name in names]
    square = matrix.correlations[np.ix_(positions, positions)]
    impossible = np.argwhere(~(np.abs(square) <= 1 + 1e-9))
    if len(impossible):
        row, column = impossible[0]
        value = "missing" if np.isnan(square[row, column]) else f"{square[row, column]:g}"
        raise HullfireError(
            f"The correlation of {names[row]} and {names[column]} is {value}. Give a number from "
            "-1 to 1, or leave one of them out."
        )
    deviations = matrix.deviations[positions]
    n = matrix_size(matrix, positions, cases.design.n)
    summary = n, matrix.means[positions], square * np.outer(deviations, deviations)
    return Sample(terms, cases.criterion, np.empty((0, len(names))), cases.rows, summary=summary)
