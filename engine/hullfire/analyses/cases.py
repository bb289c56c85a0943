"""Choose the rows that an analysis uses, and account for all the others."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Generic

import numpy as np

from hullfire import limits
from hullfire.analyses.findings import Basis, table
from hullfire.analyses.roles import Roles, Settings, assign_roles
from hullfire.arrays import Columns, Flags, Integers
from hullfire.data.dataset import Dataset
from hullfire.data.matrix import Matrix, find_matrix
from hullfire.data.values import ValueReader, Values
from hullfire.data.where import rows_where
from hullfire.errors import HullfireError
from hullfire.options.shared import CaseOptions, CategoryOptions, MatrixOptions
from hullfire.wording import counted, listed, mention

_LARGEST_VALUE = 1e100
_NEED_CASES = ("where", "weight", "cluster", "by", "categorical", "answer_order")


@dataclass(frozen=True)
class Cases(Generic[Settings]):
    """The values of every variable in use, for all rows, and which rows are complete."""

    options: Settings
    basis: Basis
    criterion: str | None
    analysed: tuple[str, ...]
    values: Mapping[str, Values]
    rows: Integers
    accounting: Columns
    """Columns `step` (read, filtered, missing, incomplete, zero_weight, used), `variable`, `n`."""
    warnings: tuple[str, ...] = ()
    matrix: Matrix | None = None
    """Given in place of cases; `values` and `rows` are then empty."""

    def why_so_few(self) -> str:
        """A sentence on where the rows went, for errors about too few cases."""
        steps = zip(*(self.accounting[key] for key in ("step", "variable", "n")), strict=True)
        phrases = {"filtered": "are filtered out", "zero_weight": "have a weight of zero"}
        losses = [
            f"{n:,} lack {variable}" if step == "missing" else f"{n:,} {phrases[step]}"
            for step, variable, n in steps
            if step == "missing" or step in phrases
        ]
        read = counted(self.basis.dataset.n_rows, "row")
        return f" Of the {read} read, {listed(losses)}." if losses else ""


def filtered_rows(
    reader: ValueReader, where: str | None, most: int = limits.ROWS
) -> tuple[Flags, list[str]]:
    """The rows that pass the data's own filter and the user's, and the variables behind them."""
    dataset = reader.dataset
    limits.require_at_most(most, dataset.n_rows, "rows", "Analyse a sample of them.")
    passed = np.ones(dataset.n_rows, bool)
    variables: list[str] = []
    if where and where.strip():
        passed, variables = rows_where(where, reader)
    if dataset.filter:
        switch = reader.numbers(dataset.variable(dataset.filter)).numbers
        passed = passed & (switch != 0) & ~np.isnan(switch)
        variables.append(dataset.filter)
    return passed, variables


def require_finite(dataset: Dataset, name: str, values: Values, rows: Flags) -> None:
    wild = np.flatnonzero((np.abs(values.numbers) > _LARGEST_VALUE) & rows)
    if len(wild):
        value = values.numbers[wild[0]]
        raise HullfireError(
            f"{name} is {'infinite' if np.isinf(value) else f'{value:g}'} in row "
            f"{dataset.row_number(wild[0])}. Correct the value or make it missing."
        )


def select_cases(dataset: Dataset, options: Settings) -> Cases[Settings]:
    """Assign the roles, apply the filters and drop incomplete rows listwise."""
    reader = ValueReader(dataset, options.missing_codes, options.answer_order)
    matrix = find_matrix(reader)
    if matrix:
        return _from_matrix(reader, options, matrix)
    if isinstance(options, MatrixOptions) and options.n is not None:
        raise HullfireError(
            f"{mention('n')} is for a correlation matrix, but the data are not a square table "
            "with ones on its diagonal. Leave it out to analyse the rows as cases.",
            "n",
        )
    roles = assign_roles(reader, options, dataset.variables)
    options = roles.options
    passed, filter_variables = filtered_rows(reader, options.where)
    values = _read_values(reader, roles)

    steps: list[tuple[str, str | None, int]] = [("read", None, dataset.n_rows)]
    steps.append(("filtered", None, (~passed).sum()))
    complete = passed.copy()
    for name, column in values.items():
        require_finite(dataset, name, column, passed)
        missing = np.isnan(column.numbers) & passed
        steps.append(("missing", name, missing.sum()))
        complete &= ~missing
    steps.append(("incomplete", None, (passed & ~complete).sum()))
    notes = [*dataset.notes, *(note for column in values.values() for note in column.notes)]
    if options.weight:
        _check_weights(dataset, options, values[options.weight], passed)
        weightless = complete & (values[options.weight].numbers == 0)
        steps.append(("zero_weight", options.weight, weightless.sum()))
        complete &= ~weightless
    elif options.weight_type == "frequency":
        raise HullfireError(
            f"{mention('weight_type', 'frequency')} needs a {mention('weight')} variable.", "weight"
        )
    steps = [steps[0], *(step for step in steps[1:] if step[2]), ("used", None, complete.sum())]
    step, variable, n = zip(*steps, strict=True)
    used = {*values, *filter_variables}
    return Cases(
        options,
        Basis(dataset, tuple(v for v in dataset.names if v in used), roles.skipped, tuple(notes)),
        roles.criterion,
        roles.analysed,
        values,
        np.flatnonzero(complete),
        table(step=step, variable=variable, n=n),
        _weight_warnings(dataset, options),
    )


def _read_values(reader: ValueReader, roles: Roles[Settings]) -> dict[str, Values]:
    options, variable = roles.options, reader.dataset.variable
    settings = options.values()
    values = {}
    if roles.criterion is not None:
        criterion = variable(roles.criterion)
        if settings.get("model") == "logistic":
            values[criterion.name] = reader.categories(criterion)
        else:
            cure = f"For two categories, use {mention('model', 'logistic')}."
            values[criterion.name] = reader.numbers(criterion, cure if "model" in settings else "")
    for name in roles.analysed:
        if not isinstance(options, CategoryOptions):
            cure = "This analysis does not support categorical variables."
            values[name] = reader.numbers(variable(name), cure)
        elif name in options.categorical or reader.is_categorical(variable(name)):
            values[name] = reader.categories(variable(name))
        else:
            cure = f"If its values are categories, name it in {mention('categorical')}."
            values[name] = reader.numbers(variable(name), cure)
    for name, read in values.items():
        if read.levels is None and reader.is_categorical(variable(name)):
            raise HullfireError(
                f"{name} is categorical, and this analysis needs numbers there. If its categories "
                f"are amounts, convert it to numbers or score it with {mention('answer_order')}."
            )
    for name in filter(None, (settings.get("cluster"), *settings.get("by", ()))):
        values[name] = reader.categories(variable(name))
    if options.weight:
        values[options.weight] = reader.numbers(variable(options.weight))
    return values


def _check_weights(dataset: Dataset, options: CaseOptions, weight: Values, rows: Flags) -> None:
    faults = {"A weight cannot be negative. Correct it or make it missing.": weight.numbers < 0}
    if options.weight_type == "frequency":
        cure = (
            f"Frequency weights are whole numbers; else use {mention('weight_type', 'sampling')}."
        )
        faults[cure] = np.modf(weight.numbers)[0] > 0
        total = np.nansum(weight.numbers[rows])
        cure = f"Use {mention('weight_type', 'sampling')}."
        limits.require_at_most(limits.ROWS, total, f"cases counted by {options.weight}", cure)
    for cure, wrong in faults.items():
        for row in np.flatnonzero(wrong & rows)[:1]:
            raise HullfireError(
                f"The weight {options.weight} is {weight.numbers[row]:g} in row "
                f"{dataset.row_number(row)}. {cure}",
                "weight",
            )


def _weight_warnings(dataset: Dataset, options: CaseOptions) -> tuple[str, ...]:
    if dataset.weight is None:
        return ()
    if options.weight != dataset.weight:
        return (f"The data are weighted by {dataset.weight}; {options.weight} was used instead.",)
    if options.weight_type == "frequency":
        return ()
    return (
        f"The weight {dataset.weight} is switched on in the data and was applied as a sampling "
        "weight. SPSS reads it as a frequency, so its own N and p values will differ. If it does "
        f"count identical cases, use {mention('weight_type', 'frequency')}.",
    )


def _from_matrix(reader: ValueReader, options: Settings, matrix: Matrix) -> Cases[Settings]:
    needs = [name for name in _NEED_CASES if options.values().get(name)]
    if options.values().get("model") == "logistic":
        needs.append("model")
    # An analysis that always resamples cannot tell whether that was asked for.
    if options.values().get("resamples") and not getattr(type(options), "resamples", 0):
        needs.append("resamples")
    if needs or not isinstance(options, MatrixOptions):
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
        alone = np.allclose(matrix.deviations, 1)
        notes += (
            "The matrix gives no means, so the results are for "
            f"{'z-scores' if alone else 'centred scores'}, not for raw scores.",
        )
    basis = Basis(dataset, tuple(dataset.names), notes=notes)
    accounting = table(step=[], variable=[], n=np.empty(0, int))
    no_rows = np.empty(0, np.intp)
    return Cases(
        roles.options, basis, roles.criterion, roles.analysed, {}, no_rows, accounting, (), matrix
    )
