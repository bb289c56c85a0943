"""Which rows form which group."""

from typing import Any

import numpy as np

from hullfire.core import limits
from hullfire.core.arrays import Array, Integers
from hullfire.core.wording import listed, mention
from hullfire.data.values import Values
from hullfire.sample.cases import Cases


def group_rows(cases: Cases[Any]) -> dict[str, Integers]:
    """The input positions of each group's cases, in the order of the group variables' values."""
    variables = [cases.memberships[name] for name in cases.options.by]
    names = group_names(variables)[cases.rows]
    order = np.lexsort([variable.numbers[cases.rows] for variable in variables[::-1]])
    groups = list(dict.fromkeys(names[order]))
    what = f"groups of {listed(cases.options.by)}"
    cure = f"Merge some, or choose another variable for {mention('by')}."
    limits.require_at_most(limits.GROUPS, len(groups), what, cure)
    return {group: cases.rows[names == group] for group in groups}


def group_names(columns: list[Values]) -> Array:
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
    names: Array = parts[0]
    for part in parts[1:]:
        names = names + ", " + part
    return names
