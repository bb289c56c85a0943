"""The values of the variables that have a role, for all rows."""

import dataclasses
from collections.abc import Mapping, Sequence

from hullfire.core.options.shared import CaseOptions
from hullfire.data.values import ValueReader, Values
from hullfire.sample.event import event_values
from hullfire.sample.roles import Roles, Settings
from hullfire.sample.scales import Scale
from hullfire.sample.stacked import Stack
from hullfire.sample.variable_values import read_values


def measured_values(
    reader: ValueReader, roles: Roles[Settings], scales: Sequence[Scale]
) -> dict[str, Values]:
    """Of the criterion and the analysed variables."""
    design, criterion = roles.options.design(), roles.criterion
    values: dict[str, Values] = {}
    if design.event and criterion is not None:
        values[criterion] = event_values(reader, reader.dataset.variable(criterion), design.event)
        roles = dataclasses.replace(roles, criterion=None)
    values |= read_values(reader, roles)
    for scale in scales:
        # Missing-value codes hold for the items, and not for a mean that happens to equal one.
        if scale.name in values and values[scale.name].levels is None:
            values[scale.name] = scale.scores
    return values


def with_scored_levels(reader: ValueReader, options: Settings, names: Sequence[str]) -> Settings:
    """With the levels written out by which these variables were scored, since a factor in new cases
    may have others."""
    levels = {name: reader.scored_levels(reader.dataset.variable(name)) for name in names}
    orders = {name: order for name, order in levels.items() if order}
    if not orders:
        return options
    return dataclasses.replace(options, answer_order={**(options.answer_order or {}), **orders})


def membership_values(reader: ValueReader, options: CaseOptions) -> dict[str, Values]:
    """Of the cluster, strata and group variables, as categories."""
    design = options.design()
    names = filter(None, (design.cluster, design.strata, *options.by))
    return {name: reader.categories(reader.dataset.variable(name)) for name in names}


def weight_values(reader: ValueReader, options: CaseOptions) -> dict[str, Values]:
    if not options.weight:
        return {}
    return {options.weight: reader.numbers(reader.dataset.variable(options.weight))}


def observed_values(variables: Mapping[str, Values], stack: Stack | None) -> dict[str, Values]:
    if stack is None:
        return dict(variables)
    return {name: stack.without_imputed(values) for name, values in variables.items()}
