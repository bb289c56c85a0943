"""Choose the rows that an analysis uses, and account for all the others."""

import contextlib
import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic

import numpy as np

from hullfire.core import limits
from hullfire.core.arrays import Columns, Flags, Integers
from hullfire.core.errors import HullfireError
from hullfire.core.findings import Provenance
from hullfire.core.options.design import Design
from hullfire.core.options.shared import CaseOptions
from hullfire.core.tables import table
from hullfire.core.wording import counted, listed, mention
from hullfire.data.dataset import Dataset
from hullfire.data.matrix import Matrix, find_matrix
from hullfire.data.values import ValueReader, Values
from hullfire.data.where import rows_where
from hullfire.sample.case_values import (
    measured_values,
    membership_values,
    observed_values,
    weight_values,
    with_scored_levels,
)
from hullfire.sample.case_weights import weight_warnings, with_weight
from hullfire.sample.incomplete import Treatment, fatal_gaps, treatment_of, without_any
from hullfire.sample.interactions import Factors
from hullfire.sample.roles import Roles, Settings, assign_roles
from hullfire.sample.scales import Scale, read_scales, with_scores
from hullfire.sample.stacked import Stack, find_stack, person_variable
from hullfire.sample.variable_values import value_reader

# The sums of squares of larger values could overflow.
_LARGEST_VALUE = 1e100


@dataclass(frozen=True, kw_only=True)
class Cases(Generic[Settings]):
    """The values of every variable in use, for all rows, and which rows are analysed."""

    options: Settings
    design: Design
    provenance: Provenance
    criterion: str | None
    analysed: tuple[str, ...]
    products: Sequence[Factors] = ()
    scales: Sequence[Scale] = ()
    values: Mapping[str, Values] = field(default_factory=dict)
    """What was observed of the `measured` variables and the weight. Imputed values are gaps."""
    memberships: Mapping[str, Values] = field(default_factory=dict)
    """The cluster, strata and group variables as categories. Some may be among the `values` too."""
    rows: Integers
    treatment: Treatment = "listwise"
    """Of the incomplete cases."""
    stack: Stack | None = None
    imputed: Mapping[str, Values] = field(default_factory=dict)
    """With a `stack`: the values in all its rows."""
    accounting: Columns
    """Columns `step`, `variable` and `n`. The steps are read, skipped, copies, filtered, missing,
    incomplete, zero_weight and used."""
    lost_for: Mapping[str, int] = field(default_factory=dict)
    """How many of the rows that were deleted as incomplete were so for lack of each variable."""
    warnings: tuple[str, ...] = ()
    matrix: Matrix | None = None
    """Given in place of cases; `values` and `rows` are then empty."""

    @property
    def measured(self) -> tuple[str, ...]:
        """The analysed variables, then the criterion if there is one."""
        return self.analysed if self.criterion is None else (*self.analysed, self.criterion)

    @property
    def input_rows(self) -> Integers:
        """The rows that the analysis draws on, imputed copies included."""
        if self.stack is None:
            return self.rows
        return np.union1d(self.rows, self.stack.rows_of(self.rows))

    def gaps(self, rows: Integers) -> Flags:
        """Which of the `measured` variables each of these rows lacks."""
        return np.array([np.isnan(self.values[name].numbers[rows]) for name in self.measured]).T

    def about(self, variables: Mapping[str, Values]) -> "Cases[Settings]":
        """The same cases with other variables, such as a scale's items, and no criterion."""
        usable = without_any(fatal_gaps(variables, self.treatment, self.stack, None))
        return dataclasses.replace(
            self,
            design=Design(
                cluster=self.design.cluster, strata=self.design.strata, takes_categories=True
            ),
            criterion=None,
            analysed=tuple(variables),
            products=(),
            values={**self.values, **observed_values(variables, self.stack)},
            imputed=variables,
            rows=self.rows[usable[self.rows]],
        )

    def why_so_few(self) -> str:
        """A sentence on where the rows went, for errors about too few cases."""
        steps = zip(*(self.accounting[key] for key in ("step", "variable", "n")), strict=True)
        phrases = {"filtered": "are filtered out", "zero_weight": "have a weight of zero"}
        losses = [
            f"{n:,} lack {variable}" if step == "missing" else f"{n:,} {phrases[step]}"
            for step, variable, n in steps
            if step == "missing" or step in phrases
        ]
        read = counted(self.provenance.dataset.n_rows, "row")
        return f" Of the {read} read, {listed(losses)}." if losses else ""


def filtered_rows(
    reader: ValueReader, where: str | None, most: int = limits.ROWS
) -> tuple[Flags, list[str]]:
    """The rows that pass the data's own filter and the user's, and the variables behind them."""
    dataset = reader.dataset
    passed = np.ones(dataset.n_rows, bool)
    variables: list[str] = []
    if where and where.strip():
        passed, variables = rows_where(where, reader)
    if dataset.filter:
        switch = reader.numbers(dataset.variable(dataset.filter)).numbers
        passed = passed & (switch != 0) & ~np.isnan(switch)
        variables.append(dataset.filter)
    cure = f"Analyse a sample of them, or keep fewer with {mention('where')}."
    limits.require_at_most(most, int(passed.sum()), "rows", cure)
    return passed, variables


def require_finite(dataset: Dataset, name: str, values: Values, rows: Flags) -> None:
    wild = (np.abs(values.numbers) > _LARGEST_VALUE) & rows
    if np.count_nonzero(wild):
        row = int(wild.argmax())
        value = values.numbers[row]
        raise HullfireError(
            f"{name} is {'infinite' if np.isinf(value) else f'{value:g}'} in row "
            f"{dataset.row_number(row)}. Correct the value or make it missing."
        )


def select_cases(dataset: Dataset, options: Settings) -> Cases[Settings]:
    """Score the scales, assign the roles, apply the filters and decide on the incomplete rows."""
    reader = value_reader(dataset, options)
    matrix = find_matrix(reader)
    if matrix:
        return _from_matrix(reader, options, matrix)
    if options.design().n is not None:
        raise HullfireError(
            f"{mention('n')} is for a correlation matrix, but the data are not a square table "
            "with ones on its diagonal. Leave it out to analyse the rows as cases.",
            "n",
        )
    reader, scales = _scored(reader, options)
    roles = assign_roles(reader, options, reader.dataset.variables, scales)
    options, design = roles.options, roles.options.design()
    passed, filter_variables = filtered_rows(reader, options.where)
    reader = reader.within(passed)
    measured, weight = measured_values(reader, roles, scales), weight_values(reader, options)
    for name, values in (measured | weight).items():
        require_finite(dataset, name, values, passed)
    amounts = [name for name in roles.analysed if measured[name].levels is None]
    items = [item for scale in scales for item in scale.items]
    options = with_scored_levels(reader, options, [*amounts, *items])
    stack = None
    if roles.imputation:
        stack, passed = find_stack(dataset, roles.imputation, passed)
        _check_stack(stack, roles, measured)
    memberships = observed_values(membership_values(reader, options), stack)
    side = memberships | observed_values(weight, stack)
    observed = observed_values(measured | weight, stack)
    in_use = observed | {name: own for name, own in memberships.items() if name not in observed}

    treatment = treatment_of(design, stack, measured, passed)
    needed = roles.criterion if design.logistic or treatment == "means" else None
    fatal = fatal_gaps(measured, treatment, stack, needed)
    fatal |= {name: np.isnan(values.numbers) for name, values in side.items()}
    complete = passed & without_any(fatal)
    usable = complete & with_weight(dataset, options, observed, passed)
    cases = Cases(
        options=options,
        design=design,
        provenance=_provenance(dataset, roles, scales, in_use, filter_variables),
        criterion=roles.criterion,
        analysed=roles.analysed,
        products=roles.products,
        scales=scales,
        values=observed,
        memberships=memberships,
        rows=np.flatnonzero(usable),
        treatment=treatment,
        stack=stack,
        imputed=measured,
        accounting=_accounting(dataset, options, stack, in_use, passed, complete, usable),
        lost_for={name: int(np.count_nonzero(rows & passed)) for name, rows in fatal.items()},
        warnings=weight_warnings(dataset, options),
    )
    if not len(cases.rows):
        cure = "Leave out a variable with many gaps, or loosen the filter."
        raise HullfireError(
            f"There are no complete cases.{cases.why_so_few()} "
            + (cure if dataset.n_rows else "The data have no rows.")
        )
    return cases


def with_default_roles(dataset: Dataset, options: Settings) -> Settings:
    reader = value_reader(dataset, options)
    matrix = find_matrix(reader)
    if matrix:
        return assign_roles(reader, options, matrix.variables, cases=False).options
    reader, scales = _scored(reader, options)
    return assign_roles(reader, options, reader.dataset.variables, scales).options


def _scored(reader: ValueReader, options: CaseOptions) -> tuple[ValueReader, list[Scale]]:
    """A reader of the data with their scale scores."""
    if not options.scales:
        return reader, []
    # What filtered rows hold must not set a scale's ends. A filter on a score needs all rows.
    with contextlib.suppress(HullfireError):
        reader = reader.within(filtered_rows(reader, options.where)[0])
    scales = read_scales(reader, options)
    return ValueReader(with_scores(reader.dataset, scales), options), scales


def _check_stack(stack: Stack | None, roles: Roles[Settings], measured: dict[str, Values]) -> None:
    if stack is None or roles.imputation is None:
        return
    if not roles.options.design().takes_gaps:
        raise HullfireError(
            f"{roles.imputation} numbers imputed copies of the data, which this analysis cannot "
            f"pool. Choose one copy with {mention('where')}, as in {roles.imputation} = 1.",
            "where",
        )
    stack.require_same_persons(roles.imputation, measured)


def _accounting(
    dataset: Dataset,
    options: CaseOptions,
    stack: Stack | None,
    observed: Mapping[str, Values],
    passed: Flags,
    complete: Flags,
    used: Flags,
) -> Columns:
    """The rows that `passed` the filters narrow down to those `complete` enough, then `used`."""
    skipped = len(dataset.skipped_rows)
    persons = dataset.n_rows if stack is None else len(stack.own)
    losses: list[tuple[str, str | None, int]] = [
        ("skipped", None, skipped),
        ("copies", None, dataset.n_rows - persons),
        ("filtered", None, persons - int(passed.sum())),
    ]
    for name, values in observed.items():
        losses.append(("missing", name, int(np.count_nonzero(np.isnan(values.numbers) & passed))))
    losses.append(("incomplete", None, int(np.sum(passed & ~complete))))
    losses.append(("zero_weight", options.weight, int(np.sum(complete & ~used))))
    step, variable, n = zip(
        ("read", None, dataset.n_rows + skipped),
        *(loss for loss in losses if loss[2]),
        ("used", None, int(used.sum())),
        strict=True,
    )
    return table(step=step, variable=variable, n=n)


def _provenance(
    dataset: Dataset,
    roles: Roles[Settings],
    scales: Sequence[Scale],
    values: Mapping[str, Values],
    filter_variables: Sequence[str],
) -> Provenance:
    used = {*values, *filter_variables, *(item for scale in scales for item in scale.items)}
    if roles.imputation:
        used |= {roles.imputation, person_variable(dataset) or roles.imputation}
    notes = (note for own in values.values() for note in own.notes)
    remarks = (remark for own in values.values() for remark in own.remarks)
    return Provenance(
        dataset,
        tuple(name for name in dataset.names if name in used),
        roles.skipped,
        tuple(dict.fromkeys((*dataset.notes, *notes))),
        tuple(dict.fromkeys(remarks)),
    )


def _from_matrix(reader: ValueReader, options: Settings, matrix: Matrix) -> Cases[Settings]:
    changed = options.changed()
    needs = [o.name for o in options.declared() if o.needs_cases and o.name in changed]
    if needs or not options.design().takes_matrix:
        what = mention(needs[0]) if needs else "this analysis"
        raise HullfireError(
            f"The data are a correlation matrix, but {what} needs raw cases. "
            "Give the file of cases instead.",
            *needs[:1],
        )
    roles = assign_roles(reader, options, matrix.variables, cases=False)
    dataset = reader.dataset
    notes = dataset.notes
    if roles.criterion is not None and not matrix.means.any():
        scores = "z-scores" if np.allclose(matrix.deviations, 1) else "centred scores"
        notes += (
            "The matrix does not give every variable's mean and standard deviation, so the results "
            f"are for {scores}, not for raw scores.",
        )
    return Cases(
        options=roles.options,
        design=roles.options.design(),
        provenance=Provenance(dataset, tuple(dataset.names), notes=notes),
        criterion=roles.criterion,
        analysed=roles.analysed,
        rows=np.empty(0, np.intp),
        accounting=table(step=[], variable=[], n=np.empty(0, int)),
        matrix=matrix,
    )
