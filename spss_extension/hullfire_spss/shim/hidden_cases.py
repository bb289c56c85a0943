"""Account for the cases that SPSS's cursor skips, so that the engine never sees them."""

from __future__ import annotations

from array import array
from typing import Any, Sequence

import spss

from .errors import CommandError


def account_for(active: Any, dataset: dict[str, Any], names: list[str]) -> dict[str, Any]:
    """Say why cases were skipped, and number the others as the Data Editor does.

    `active` is the spss.Dataset, which holds every case, and `names` are its variables.
    """
    total, read = len(active.cases), len(dataset["variables"][0]["values"])
    if total <= read:
        return {}
    filter_name, weight = dataset["filter"], dataset["weight"]
    rows: Sequence[int] = range(total)
    reasons = []
    for name, reason in (
        (filter_name, f"by the filter {filter_name}"),
        (weight, f"for a zero or missing weight in {weight}"),
    ):
        if name in names:
            values = _valid_values(active, names.index(name))
            kept = [row for row in rows if values[row]]
            if len(kept) < len(rows):
                reasons.append(f"{len(rows) - len(kept):,} {reason}")
            rows = kept
            if name == weight:
                _refuse_negative(weight, values, rows)
    note = f"SPSS left out {total - read:,} of the {total:,} cases before they were read"
    if not read:
        raise CommandError(
            f"None of the {total:,} cases is selected. Check FILTER, Select Cases and WEIGHT."
        )
    if len(rows) == read:
        numbers = array("d", [row + 1 for row in rows])
        return {"notes": [f"{note}: {' and '.join(reasons)}."], "row_numbers": numbers}
    causes = "through Select Cases, TEMPORARY or the weight"
    return {"notes": [f"{note}, {causes}. Row numbers count only the cases that were read."]}


def _valid_values(active: Any, index: int) -> list[float]:
    """A variable's values, with zero for the missing ones."""
    has_range, *codes = spss.GetVarMissingValues(index)
    low, high = (codes.pop(0), codes.pop(0)) if has_range else (0, 0)
    values = (value for (value,) in active.cases[0 : len(active.cases), index])
    return [0 if v is None or v in codes or low <= v <= high else v for v in values]


def _refuse_negative(weight: str, values: Sequence[float], rows: Sequence[int]) -> None:
    row = next((row for row in rows if values[row] < 0), None)
    if row is not None:
        raise CommandError(
            f"WEIGHT BY {weight} gives case {row + 1:,} the weight {values[row]:g}. A weight "
            "cannot be negative. Correct it or make it missing."
        )
