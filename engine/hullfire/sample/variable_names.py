"""Find the variables that the options name."""

import contextlib
import dataclasses
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from hullfire.core.errors import HullfireError
from hullfire.core.options.declare import Options
from hullfire.core.options.design import IMPUTATION_VARIABLES
from hullfire.core.wording import mention
from hullfire.data.dataset import Dataset

Settings = TypeVar("Settings", bound=Options)


def spelled_as_in_data(dataset: Dataset, options: Settings) -> Settings:
    """The options with every variable's name as the data have it."""
    spelled: dict[str, Any] = {}
    settings = options.values()
    for option in options.declared():
        name, value = option.name, settings[option.name]
        if value is None:
            continue
        if option.kind == "variable":
            spelled[name] = dataset.variable(value, name).name
        elif option.kind == "variables":
            spelled[name] = variable_names(dataset, value, name)
        elif option.kind == "number_per_variable":
            names = variable_names(dataset, list(value), name)
            numbers = [value[text] for text in value for _ in dataset.names_meant(text, name)]
            spelled[name] = dict(zip(names, numbers, strict=True))
        elif option.lists_variables and option.kind == "named_lists" and not option.reversible:
            spelled[name] = {key: variable_names(dataset, own, name) for key, own in value.items()}
    changes = {name: value for name, value in spelled.items() if value != settings[name]}
    return dataclasses.replace(options, **changes) if changes else options


def load_named(dataset: Dataset, options: Options) -> None:
    """Read, in one pass over a wide file, every variable that the options may mean."""
    if not dataset.loader:
        return
    by_key = {name.casefold(): name for name in dataset.names}
    names = {*filter(None, (dataset.weight, dataset.filter)), *dataset.split}
    names |= set(IMPUTATION_VARIABLES) & set(by_key.values())
    for text in _with_runs_joined(dataset, list(_texts(options.values().values()))):
        # Filters, products and reversed items hold names among other signs.
        words = re.findall(r"[\w.@#$]+", text.casefold())
        names |= {by_key[word] for word in words if word in by_key}
        if "*" in text or " to " in text.casefold():
            with contextlib.suppress(HullfireError):
                names.update(dataset.names_meant(text.lstrip("-")))
    dataset.load(names)


def _texts(values: Iterable[object]) -> Iterator[str]:
    for value in values:
        if isinstance(value, str):
            yield value
        elif isinstance(value, Iterable):
            yield from _texts(value.items() if isinstance(value, Mapping) else value)


def variable_names(dataset: Dataset, typed: Sequence[str], option: str) -> tuple[str, ...]:
    """The names in a list, which may hold runs (q1 TO q20) and patterns (Q5_*)."""
    found: dict[str, None] = {}
    for text in _with_runs_joined(dataset, typed):
        for name in dataset.names_meant(text, option):
            if name in found:
                raise HullfireError(f"{mention(option)} names {name} twice. Give it once.", option)
            found[name] = None
    return tuple(found)


def _with_runs_joined(dataset: Dataset, typed: Sequence[str]) -> list[str]:
    """A shell passes q1 TO q20 as three items."""
    items: list[str] = []
    rest = list(typed)
    while rest:
        item = rest.pop(0)
        if item.upper() == "TO" and item not in dataset.names and items and rest:
            items[-1] = f"{items[-1]} TO {rest.pop(0)}"
        else:
            items.append(item)
    return items
