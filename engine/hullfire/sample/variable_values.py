"""Read each variable in use as numbers or as categories, as its role asks."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from hullfire.core.errors import HullfireError
from hullfire.core.options.shared import CaseOptions
from hullfire.core.wording import counted, listed, mention, variable
from hullfire.data.ambiguity import AmbiguousDataError
from hullfire.data.dataset import Dataset
from hullfire.data.numerals import cell_text
from hullfire.data.values import ValueReader, Values
from hullfire.sample.roles import Roles
from hullfire.sample.variable_names import load_named

# A message spells out the cure for this many variables.
_MOST_NAMED = 4


def value_reader(dataset: Dataset, options: CaseOptions) -> ValueReader:
    load_named(dataset, options)
    return ValueReader(dataset, options)


def read_values(reader: ValueReader, roles: Roles[Any]) -> dict[str, Values]:
    """Of the criterion and the analysed variables."""
    options: CaseOptions = roles.options
    for name in options.numeric:
        if name in options.design().categorical:
            raise HullfireError(
                f"{name} is in both {mention('numeric')} and {mention('categorical')}. "
                "Take it out of one.",
                "numeric",
            )
    values = {}
    if roles.criterion is not None:
        values[roles.criterion] = read_criterion(reader, options, roles.criterion)
    for name in roles.analysed:
        values[name] = read_analysed(reader, options, name)
    refuse_far_codes(reader, values)
    return values


def read_criterion(reader: ValueReader, options: CaseOptions, name: str) -> Values:
    design, criterion = options.design(), reader.dataset.variable(name)
    if design.logistic:
        return reader.categories(criterion)
    cure = ""
    if design.takes_logistic:
        cure = f"For two categories, use {mention('model', 'logistic')}."
    values = read_numbers(reader, name, cure)
    if name in options.numeric or not reader.is_nominal(criterion):
        return values
    remark = (
        f"The criterion {variable(name)} is marked as nominal, but its codes were analysed as "
        "amounts. The results hold only if those codes form a scale."
    )
    return replace(values, remarks=(*values.remarks, remark))


def read_analysed(reader: ValueReader, options: CaseOptions, name: str) -> Values:
    """Of a predictor, or of a variable in an analysis without a criterion."""
    design, analysed = options.design(), reader.dataset.variable(name)
    # Only an amount can have a reliability.
    as_amount = name in options.numeric or name in design.reliability
    nominal = not as_amount and reader.is_nominal(analysed)
    if not design.takes_categories:
        if nominal and design.has_criterion:
            raise HullfireError(
                f"{name} is marked as nominal, and this analysis takes no categories. Leave it "
                f"out or, if its codes form a scale, name it in {mention('numeric')}.",
                "numeric",
            )
        cure = "This analysis does not support categorical variables."
        values = read_numbers(reader, name, cure)
        return _noting(values, name, "but its codes were used as numbers.") if nominal else values
    if name in design.categorical:
        return reader.categories(analysed)
    if nominal:
        hint = f"If its codes form a scale, name it in {mention('numeric')}."
        return _noting(reader.categories(analysed), name, f"so it was used as categories. {hint}")
    if reader.is_categorical(analysed) and name not in options.numeric:
        return reader.categories(analysed)
    cure = f"If its values are categories, name it in {mention('categorical')}."
    return read_numbers(reader, name, cure)


def read_numbers(reader: ValueReader, name: str, cure: str = "") -> Values:
    """Of a variable whose role needs numbers. An ordered factor is a rating."""
    read = reader.dataset.variable(name)
    is_scale = read.measure == "ordinal" or name in reader.options.numeric
    if reader.is_categorical(read) and not is_scale:
        raise HullfireError(
            f"{name} is categorical, and this analysis needs numbers there. If its categories "
            f"form a scale, name it in {mention('numeric')} or score it with "
            f"{mention('answer_order')}. {cure}".strip()
        )
    return reader.numbers(read, cure)


def _noting(values: Values, name: str, use: str) -> Values:
    return replace(values, notes=(*values.notes, f"{name} is marked as nominal, {use}"))


def refuse_far_codes(reader: ValueReader, values: Mapping[str, Values]) -> None:
    """Stop at values that look like missing-value codes, in all the variables at once."""
    found: dict[str, list[float]] = {}
    for name, read in values.items():
        if read.levels is None and (codes := reader.doubtful_codes(name, read)):
            found[name] = codes
    if not found:
        return
    name, codes = next(iter(found.items()))
    numbers = values[name].numbers[reader.rows]
    coded = np.isin(numbers, codes)
    others = numbers[~coded & np.isfinite(numbers)]
    text = (
        f"{name} is {listed(map(cell_text, codes), 'or')} in {counted(coded.sum(), 'case')}, far "
        f"from its other values ({others.min():g} to {others.max():g}). "
    )
    if len(found) > 1:
        text += f"There are such values in {listed(list(found)[1:])} too. "
    given = [f"{name}={'|'.join(map(cell_text, codes))}" for name, codes in found.items()]
    example = " ".join(given[:_MOST_NAMED]).replace("|", ",")
    if len(given) > _MOST_NAMED:
        example += " ..., where a name may be a run such as q1 TO q20"
    text += (
        f"If they stand for missing values, give them in {mention('missing_codes')} ({example}); "
        f"if they are genuine, in {mention('valid_codes')}."
    )
    cures = [
        reader.cure("They stand for missing values", "missing_codes", given),
        reader.cure("They are genuine values", "valid_codes", given),
    ]
    raise AmbiguousDataError(text, "missing_codes", cures)
