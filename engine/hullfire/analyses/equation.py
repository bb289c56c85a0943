"""The fitted equation: its table, its values for every case, and predictions for new cases."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from hullfire.analyses.findings import SavedColumn, table, take
from hullfire.analyses.sample import Sample
from hullfire.arrays import Columns, Floats
from hullfire.data.dataset import SAVED_PREFIX, Dataset
from hullfire.data.values import ValueReader, Values
from hullfire.errors import HullfireError
from hullfire.kernels.least_squares import Fit
from hullfire.kernels.logistic import probability
from hullfire.options.declare import Options
from hullfire.wording import listed

INTERCEPT = "(Intercept)"

DIAGNOSTICS = {
    "predicted": "Predicted value",
    "zresid": "Standardized residual",
    "sresid": "Studentized residual",
    "leverage": "Leverage",
    "cook": "Cook's distance",
}


def equation_table(sample: Sample, coefficients: Floats) -> Columns:
    """`coefficients` are in the variables' own units and start with the intercept."""
    columns = sample.columns
    return table(
        term=[INTERCEPT, *(column.name for column in columns)],
        b=coefficients,
        variable=[None, *(column.variable for column in columns)],
        level=[None, *(column.level for column in columns)],
        reference=[None, *(column.reference for column in columns)],
    )


def row_numbers(dataset: Dataset) -> Columns:
    """The first column of every `cases` table."""
    numbers = dataset.row_numbers
    return {"row": np.arange(1, dataset.n_rows + 1) if numbers is None else numbers}


def diagnostics_table(sample: Sample, fit: Fit, n_rows: int) -> Columns:
    """Columns for the `cases` table."""
    columns = {"observed": sample.y, "predicted": fit.predicted, "residual": fit.residual}
    columns |= {name: getattr(fit, name) for name in DIAGNOSTICS}
    return {name: sample.per_row(values, n_rows) for name, values in columns.items()}


def saved_diagnostics(cases: Columns, analysis: str) -> tuple[SavedColumn, ...]:
    """The diagnostics that `cases` holds, as variables; `analysis` opens their labels."""
    return tuple(
        SavedColumn(
            "predicted" if name == "predicted" else "residuals",
            SAVED_PREFIX + name,
            f"{analysis}: {label}",
            cases[name],
        )
        for name, label in DIAGNOSTICS.items()
        if name in cases
    )


def predict(
    equation: Columns | None, options: Options, dataset: Dataset, fitted_on: Sequence[str] = ()
) -> Floats:
    """Apply the table `equation` to new rows. Incomplete rows get NaN.

    The new rows may lack variables, such as the criterion, of the data that it was `fitted_on`.
    """
    if equation is None or not len(equation["b"]):
        raise HullfireError("This result has no equation to predict with. Its warnings say why.")
    settings = options.values()
    orders = {
        name: order
        for name, order in (settings["answer_order"] or {}).items()
        if name in dataset.names or name not in fitted_on
    }
    reader = ValueReader(dataset, settings["missing_codes"], orders)
    if "group" not in equation:
        predicted = _linear(reader, equation, np.ones(dataset.n_rows, bool))
    else:
        predicted = np.full(dataset.n_rows, np.nan)
        groups = group_names([reader.categories(dataset.variable(n)) for n in settings["by"]])
        for group in dict.fromkeys(equation["group"]):
            rows = groups == group
            predicted[rows] = _linear(reader, take(equation, equation["group"] == group), rows)[
                rows
            ]
    return probability(predicted) if settings.get("model") == "logistic" else predicted


def group_names(columns: list[Values]) -> Any:
    """Each row's group, named by its levels of the group variables."""

    def shown(level: str) -> str:
        # Unquoted, "a, b" with "c" would be the same group as "a" with "b, c".
        return repr(level) if len(columns) > 1 and ", " in level else level

    parts = [
        np.array([*map(shown, column.levels or ()), ""], object)[
            np.nan_to_num(column.numbers, nan=-1).astype(int)
        ]
        for column in columns
    ]
    names = parts[0]
    for part in parts[1:]:
        names = names + ", " + part
    return names


def _linear(reader: ValueReader, equation: Columns, rows: Any) -> Floats:
    total: Floats = np.full(len(rows), equation["b"][0])
    for name in dict.fromkeys(equation["variable"][1:]):
        own = take(equation, equation["variable"] == name)
        variable = reader.dataset.variable(name)
        if own["level"][0] is None:
            total += own["b"][0] * reader.numbers(variable).numbers
            continue
        values = reader.categories(variable)
        effects = {own["reference"][0]: 0.0, **dict(zip(own["level"], own["b"], strict=True))}
        levels = values.levels or ()
        codes = np.nan_to_num(values.numbers, nan=-1).astype(int)
        unknown = [levels[c] for c in np.unique(codes[rows]) if c >= 0 and levels[c] not in effects]
        if unknown:
            raise HullfireError(
                f"{name} has categories that the equation does not know: {listed(unknown)}. "
                "Recode them or make them missing."
            )
        total += np.array([*(effects.get(level, np.nan) for level in levels), np.nan])[codes]
    return total
