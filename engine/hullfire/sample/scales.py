"""Scale scores from items."""

import dataclasses
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hullfire.core.arrays import Columns
from hullfire.core.errors import HullfireError
from hullfire.core.findings import SavedColumn
from hullfire.core.names import find_name, folded
from hullfire.core.numerals import typed_number
from hullfire.core.options.declare import is_unnamed
from hullfire.core.options.shared import CaseOptions
from hullfire.core.wording import listed, mention
from hullfire.data.dataset import SAVED_PREFIX, Dataset, Variable
from hullfire.data.values import ValueReader, Values
from hullfire.sample.variable_names import variable_names
from hullfire.sample.variable_values import read_numbers, refuse_far_codes

_MINUS = ("-", "−")


@dataclass(frozen=True)
class Scale:
    name: str
    items: Mapping[str, Values]
    """Their values for every row, after reversing."""
    reversed: frozenset[str]
    ends: tuple[float, float]
    """The lowest and the highest possible answer."""
    least_answers: int

    @property
    def definition(self) -> list[str]:
        return [f"-{item}" if item in self.reversed else item for item in self.items]

    @cached_property
    def scores(self) -> Values:
        answers = np.column_stack([values.numbers for values in self.items.values()])
        counts = np.count_nonzero(~np.isnan(answers), axis=1)
        scores = np.nansum(answers, axis=1) / np.where(counts >= self.least_answers, counts, np.nan)
        notes = tuple(note for values in self.items.values() for note in values.notes)
        remarks = tuple(remark for values in self.items.values() for remark in values.remarks)
        return Values(scores, None, notes, remarks)


def read_scales(
    reader: ValueReader, options: CaseOptions, wanted: Sequence[str] | None = None
) -> list[Scale]:
    """All the scales that the options define, or only those `wanted`."""
    definitions = options.scales or {}
    ranges = {
        name if is_unnamed(name) else find_name(name, definitions, "scale", "scale_range"): ends
        for name, ends in (options.scale_range or {}).items()
    }
    common = next((ends for name, ends in ranges.items() if is_unnamed(name)), None)
    return [
        _scale(reader, options, name, typed, ranges.get(name, common))
        for name, typed in definitions.items()
        if wanted is None or name in wanted
    ]


def with_scores(dataset: Dataset, scales: Sequence[Scale]) -> Dataset:
    """The dataset with each scale in front of its first item."""
    variables = list(dataset.variables)
    for scale in scales:
        first = min(at for at, variable in enumerate(variables) if variable.name in scale.items)
        variables.insert(first, Variable(scale.name, scale.scores.numbers, measure="scale"))
    return dataclasses.replace(dataset, variables=tuple(variables))


def saved_scores(scores: Columns) -> tuple[SavedColumn, ...]:
    """The scales as variables to add to a data file."""
    return tuple(
        SavedColumn("scales", SAVED_PREFIX + _legal(name), f"Scale score: {name}", values)
        for name, values in scores.items()
    )


def _legal(name: str) -> str:
    """As SPSS takes it. Of its 64 bytes, some stay free for the prefix and a number."""
    return re.sub(r"\W+", "_", name).encode()[:54].decode(errors="ignore").rstrip("_") or "scale"


def _scale(
    reader: ValueReader,
    options: CaseOptions,
    name: str,
    typed: Sequence[str],
    typed_ends: Sequence[str] | None,
) -> Scale:
    dataset = reader.dataset
    if folded(name) in dataset.by_folded_name:
        raise HullfireError(
            f"The scale {name} has the name of a variable in the data. Rename the scale.", "scales"
        )
    is_reversed = _keying(dataset, name, typed)
    dataset.load(is_reversed)
    items = {item: read_numbers(reader, item) for item in is_reversed}
    refuse_far_codes(reader, items)
    if typed_ends is None:
        answers = np.concatenate([values.numbers[reader.rows] for values in items.values()])
        low = float(np.fmin.reduce(answers, initial=np.nan))
        high = float(np.fmax.reduce(answers, initial=np.nan))
    else:
        low, high = _ends(typed_ends)
    for item, values in items.items():
        if is_reversed[item]:
            items[item] = dataclasses.replace(values, numbers=low + high - values.numbers)
    least = min(options.min_answers or math.ceil(len(items) / 2), len(items))
    return Scale(name, items, frozenset(filter(is_reversed.get, items)), (low, high), least)


def _keying(dataset: Dataset, name: str, typed: Sequence[str]) -> dict[str, bool]:
    """Whether each item is reversed. One in a run or pattern may be named again with a minus."""
    is_reversed: dict[str, bool] = {}
    for text in typed:
        minus = text.startswith(_MINUS) and text not in dataset.names
        for item in variable_names(dataset, [text[1:].strip() if minus else text], "scales"):
            if item in is_reversed and (is_reversed[item] or not minus):
                raise HullfireError(f"The scale {name} names {item} twice. Give it once.", "scales")
            is_reversed[item] = minus
    if len(is_reversed) < 2:
        raise HullfireError(
            f"The scale {name} needs two items or more, as in {name}=q1,q2,-q3.", "scales"
        )
    return is_reversed


def _ends(typed: Sequence[str]) -> tuple[float, float]:
    ends = [number for number in map(typed_number, typed) if number is not None]
    if len(typed) != 2 or len(ends) != 2 or ends[0] > ends[1]:
        raise HullfireError(
            f"{mention('scale_range')} takes the lowest and the highest possible answer, such as "
            f"1,5, not {listed(typed)}.",
            "scale_range",
        )
    return ends[0], ends[1]
