"""Decide which variable plays which role."""

import dataclasses
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

from hullfire.data.dataset import SAVED_PREFIX, Variable
from hullfire.data.values import ValueReader
from hullfire.errors import HullfireError
from hullfire.options.shared import CaseOptions, RegressionOptions
from hullfire.wording import listed, mention

Settings = TypeVar("Settings", bound=CaseOptions)

_IDENTIFIER = re.compile(
    r"(?i:(.*[\W_])?(id|uuid|guid|identifier)|id[\W_].*|unnamed: 0|\$?casenum|index|idnr|idno"
    r"|(case|subject|subj|participant|respondent|resp|response|person|student|patient|record|row)"
    r"[\W_]?(id|no\.?|nr\.?|num|number|#)?)|.*[a-z](ID|Id)"
)
_SINGLE_ROLES = ("criterion", "weight", "cluster")
# Each of these makes a variable a predictor, whether or not the predictors list it.
_ADDING_ROLES = ("controls", "force")
_LISTED_ROLES = ("predictors", "variables", "exclude", "categorical", "by", *_ADDING_ROLES)


@dataclass(frozen=True)
class Roles(Generic[Settings]):
    options: Settings
    """With names spelled as in the data, and default roles filled in."""
    criterion: str | None
    analysed: tuple[str, ...]
    """The predictors, or the variables of an analysis without a criterion."""
    skipped: dict[str, str]


def named_like_identifier(name: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(name.strip()))


def assign_roles(
    reader: ValueReader, options: Settings, candidates: Sequence[Variable], *, cases: bool = True
) -> Roles[Settings]:
    """Default roles are filled from `candidates`; `cases` is false for a correlation matrix."""
    dataset = reader.dataset
    roles = _spelled_as_in_data(reader, options)
    roles["weight"] = roles["weight"] or dataset.weight
    if "by" in roles:
        roles["by"] = tuple(dict.fromkeys((*dataset.split, *roles["by"])))
    regression = isinstance(options, RegressionOptions)
    main = "predictors" if regression else "variables"
    added = [name for role in _ADDING_ROLES for name in roles.get(role, ())]
    added += [name for members in (roles.get("blocks") or {}).values() for name in members]

    other_roles = {roles["weight"]: "the weight", roles.get("cluster"): "the cluster variable"}
    other_roles |= dict.fromkeys(roles.get("by", ()), "a group variable")
    passed_over = {dataset.weight: "the weight", dataset.filter: "the filter"} | other_roles
    wanted = {*added, *roles.get("categorical", ())}
    skipped: dict[str, str] = {}

    def usable(variable: Variable) -> bool:
        if variable.name in roles["exclude"] or variable.name == roles.get("criterion"):
            return False
        reason = passed_over.get(variable.name)
        if cases and not reason and variable.name not in wanted:
            reason = _reason_to_skip(reader, variable, factors="categorical" in roles)
        if reason:
            skipped[variable.name] = reason
        return not reason

    if regression and roles["criterion"] is None:
        taken = {*wanted, *(roles[main] or ())}
        free = (v.name for v in candidates if v.name not in taken and usable(v))
        roles["criterion"] = next(free, None)
        if roles["criterion"] is None:
            raise HullfireError(
                f"No numeric variable is left to be the criterion{_because(skipped)}. "
                f"Name one with {mention('criterion')}.",
                "criterion",
            )
    if roles[main] is None:
        roles[main] = [variable.name for variable in candidates if usable(variable)]
    analysed = [name for name in roles[main] if name not in roles["exclude"]]
    analysed += [name for name in dict.fromkeys(added) if name not in analysed]
    if not analysed:
        raise HullfireError(
            f"There are no {main} to analyse{_because(skipped)}. Name them with {mention(main)}.",
            main,
        )
    _check_roles(roles, analysed, added, other_roles, main)
    roles[main], roles["exclude"] = analysed, ()
    resolved = dataclasses.replace(options, **roles)
    return Roles(resolved, roles.get("criterion"), tuple(analysed), skipped)


def _because(skipped: dict[str, str]) -> str:
    reasons = listed(f"{name} ({reason})" for name, reason in skipped.items())
    return f" after skipping {reasons}" if skipped else ""


def _spelled_as_in_data(reader: ValueReader, options: CaseOptions) -> dict[str, Any]:
    def names(typed: Sequence[str], option: str) -> tuple[str, ...]:
        found = tuple(reader.dataset.variable(name, option).name for name in typed)
        twice = [name for position, name in enumerate(found) if name in found[:position]]
        if twice:
            raise HullfireError(f"{mention(option)} names {twice[0]} twice. Give it once.", option)
        return found

    roles: dict[str, Any] = {}
    for option, value in options.values().items():
        if option in _SINGLE_ROLES:
            roles[option] = None if value is None else names([value], option)[0]
        elif option in _LISTED_ROLES:
            roles[option] = None if value is None else names(value, option)
        elif option == "reliability" and value:
            roles[option] = dict(zip(names(list(value), option), value.values(), strict=True))
        elif option == "blocks" and value:
            roles[option] = {block: names(members, option) for block, members in value.items()}
    return roles


def _check_roles(
    roles: dict[str, Any],
    analysed: list[str],
    added: list[str],
    other_roles: dict[Any, str],
    main: str,
) -> None:
    criterion = roles.get("criterion")
    for name in analysed:
        if name == criterion or name in other_roles:
            role = "the criterion" if name == criterion else other_roles[name]
            raise HullfireError(
                f"{name} is {role}, so it cannot also be among the {main}. Give it one role.", main
            )
    if criterion is not None and criterion in other_roles:
        raise HullfireError(
            f"{criterion} is {other_roles[criterion]}, so it cannot also be the criterion. "
            "Give it one role.",
            "criterion",
        )
    for name in roles["exclude"]:
        if name == criterion or name in added:
            raise HullfireError(
                f"{mention('exclude')} names {name}, which another option uses. Give it one role.",
                "exclude",
            )
    for option in ("categorical", "reliability"):
        for name in roles.get(option) or ():
            if name not in analysed:
                raise HullfireError(
                    f"{mention(option)} names {name}, which is not a predictor. Add it to "
                    f"{mention('predictors')}, or take it out of {mention(option)}.",
                    option,
                )


def _reason_to_skip(reader: ValueReader, variable: Variable, *, factors: bool) -> str | None:
    if variable.name.casefold().startswith(SAVED_PREFIX):
        return "saved by hullfire"
    if variable.name.casefold() == "filter_$":
        return "a filter"
    if variable.kind == "date":
        return "dates"
    if named_like_identifier(variable.name) or _counts_rows(reader, variable):
        return "an identifier"
    if reader.is_empty(variable):
        return "empty"
    if reader.is_text(variable):
        return "text"
    if not factors and reader.is_categorical(variable):
        return "categories"
    return None


def _counts_rows(reader: ValueReader, variable: Variable) -> bool:
    """Whether it holds 1 to N in any order; in the first column, any run of whole numbers."""
    values = variable.values
    if variable.kind != "number" or len(values) < 5 or not np.isfinite(values).all():
        return False
    rows = reader.dataset.row_numbers
    if rows is not None and np.array_equal(values, rows):
        return True
    lowest = values.min()
    if values.max() != lowest + len(values) - 1:
        return False
    if lowest != 1 and variable is not reader.dataset.variables[0]:
        return False
    return bool((np.sort(values) == np.round(lowest) + np.arange(len(values))).all())
