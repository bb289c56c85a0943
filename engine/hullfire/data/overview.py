"""Every variable as an analysis would understand it, for a form to show."""

from dataclasses import dataclass

import numpy as np

from hullfire.core.errors import HullfireError
from hullfire.core.options.values import RowOptions
from hullfire.core.wording import listed
from hullfire.data.dataset import Dataset, Variable
from hullfire.data.numerals import cell_text
from hullfire.data.values import ValueReader

# More distinct words than this are no answers to choose from.
_MOST_ANSWERS = 20


@dataclass(frozen=True)
class VariableOverview:
    name: str
    label: str
    type: str
    """numbers, ratings, categories, text, dates or empty."""
    n_missing: int = 0
    answers: tuple[str, ...] = ()
    """Its distinct words or its value labels, if they are few."""
    problem: str = ""
    """What would stop an analysis that uses it. It may hold mentions."""


def overview(dataset: Dataset, options: RowOptions | None = None) -> list[VariableOverview]:
    dataset.load()
    reader = ValueReader(dataset, options)
    return [_overview(reader, variable) for variable in dataset.variables]


def _overview(reader: ValueReader, variable: Variable) -> VariableOverview:
    name, label = variable.name, variable.label
    if variable.kind == "date":
        import pandas as pd

        return VariableOverview(name, label, "dates", int(pd.isna(variable.values).sum()))
    answers, problem = tuple(variable.value_labels.values()), ""
    kind = "numbers"
    try:
        if reader.is_text(variable) or reader.is_categorical(variable):
            values = reader.categories(variable)
            answers = values.levels or ()
            kind = "text" if variable.kind == "text" else "categories"
        else:
            values = reader.numbers(variable)
            if reader.is_nominal(variable) and name not in reader.options.numeric:
                kind = "categories"
            elif far := reader.doubtful_codes(name, values):
                problem = f"{listed(map(cell_text, far), 'or')} may stand for a missing value."
    except HullfireError as error:
        return VariableOverview(name, label, kind, problem=error.text)
    n_missing = int(np.isnan(values.numbers).sum())
    if n_missing == len(values.numbers):
        kind = "empty"
    elif variable.kind == "category" and variable.measure == "ordinal":
        kind = "ratings"
    shown = answers if len(answers) <= _MOST_ANSWERS else ()
    return VariableOverview(name, label, kind, n_missing, shown, problem)
