"""Read the active dataset as the job protocol's `dataset`."""

from __future__ import annotations

import contextlib
import itertools
import math
import re
from array import array
from pathlib import Path
from typing import Any, Collection, Iterator, Sequence

import spss
import spssaux

from . import hidden_cases

_DATE_FORMAT = re.compile(r"[AEJS]?DATE|QYR|MOYR|WKYR|YMDHMS")
_TIME_FORMAT = re.compile(r"[DM]?TIME")
# SPSS counts seconds from 14 October 1582.
_START_OF_1970 = 12_219_379_200
_CASES_AT_A_TIME = 5000
# The longest table in which the engine looks for a correlation matrix.
_MATRIX_ROWS_PER_VARIABLE, _FURTHER_MATRIX_ROWS = 3, 4


def variable_names() -> list[str]:
    return [spss.GetVariableName(index) for index in range(spss.GetVariableCount())]


def may_be_matrix(names: Sequence[str]) -> bool:
    """A correlation matrix is recognised only when it is whole. An unknown case count is -1."""
    most_rows = _MATRIX_ROWS_PER_VARIABLE * len(names) + _FURTHER_MATRIX_ROWS
    return "ROWTYPE_" in map(str.upper, names) or spss.GetCaseCount() <= most_rows


@contextlib.contextmanager
def open_cursor(
    indexes: Sequence[int], access: str = "r"
) -> Iterator[tuple[Any, Iterator[tuple[Any, ...]]]]:
    """A cursor, and the cases that it fetches."""
    is_split = bool(spss.GetSplitVariableNames())
    # The binary cursor copies the data to files in the system's temporary folder.
    cursor = spss.Cursor(list(indexes), accessType=access, isBinary=False)
    with contextlib.closing(cursor):
        yield cursor, _cases(cursor, is_split)


def _cases(cursor: Any, is_split: bool) -> Iterator[tuple[Any, ...]]:
    """The cases of all split groups. None ends a group, and a second None the data."""
    while True:
        group = iter(cursor.fetchone, None)
        first = next(group, None)
        if first is None:
            return
        yield first
        yield from group
        # Without groups, the cursor is no longer valid after its first None.
        if not is_split:
            return


def read_dataset(wanted: Collection[str]) -> dict[str, Any]:
    """These variables, and those that filter, weight or split, for the cases that SPSS passes."""
    names = variable_names()
    spelled = {name.casefold(): name for name in names}
    source, filter_name = _source_and_filter()
    dataset: dict[str, Any] = {
        "source": source if Path(source).is_absolute() else None,
        "filter": spelled.get(filter_name.casefold()),
        "weight": spelled.get((spss.GetWeightVar() or "").casefold()),
        "split": [spelled[name.casefold()] for name in spss.GetSplitVariableNames()],
    }
    needed = {*wanted, dataset["filter"], dataset["weight"], *dataset["split"]}
    indexes = [index for index, name in enumerate(names) if name in needed]
    variables = dataset["variables"] = [_describe(index) for index in indexes]
    # The cursor comes first: TEMPORARY holds for one pass over the data, and a data step is one.
    for variable, values in zip(variables, _columns(indexes)):
        variable["values"] = values
    with spss.DataStep():
        active = spss.Dataset()
        lasting = variable_names()
        for variable in variables:
            if variable["kind"] == "number" and variable["name"] in lasting:
                labels = active.varlist[variable["name"]].valueLabels.data
                variable.update(codes=list(labels), labels=list(labels.values()))
        dataset.update(hidden_cases.account_for(active, dataset, lasting))
    return dataset


def is_unchanged(dataset: dict[str, Any]) -> bool:
    """Whether another pass gives the same cases, which it does not after TEMPORARY."""
    indexes = {name: index for index, name in enumerate(variable_names())}
    variables = dataset["variables"]
    if any(variable["name"] not in indexes for variable in variables):
        return False
    again = _columns([indexes[variable["name"]] for variable in variables])
    # As bytes, since NaN does not equal itself.
    return all(
        old.tobytes() == new.tobytes() if isinstance(new, array) else old == new
        for old, new in zip((variable["values"] for variable in variables), again)
    )


def _source_and_filter() -> tuple[str, str]:
    shown = spss.GetSetting("TVARS")
    # Otherwise the filter may be given by its label.
    spss.Submit("SET TVARS=NAMES.")
    try:
        return spssaux.getDatasetInfo("Data"), spssaux.getDatasetInfo("Filter")
    finally:
        spss.Submit(f"SET TVARS={shown}.")


def _describe(index: int) -> dict[str, Any]:
    is_date = _is_date(index)
    kind = "date" if is_date or _TIME_FORMAT.match(spss.GetVariableFormat(index)) else "number"
    return {
        "name": spss.GetVariableName(index),
        "label": spss.GetVariableLabel(index),
        "kind": "text" if spss.GetVariableType(index) else kind,
        "unix_time": is_date,
    }


def _is_date(index: int) -> bool:
    return bool(_DATE_FORMAT.match(spss.GetVariableFormat(index)))


def _columns(indexes: Sequence[int]) -> list[Any]:
    columns: list[Any] = [[] if spss.GetVariableType(index) else array("d") for index in indexes]
    with open_cursor(indexes) as (_, remaining):
        while batch := list(itertools.islice(remaining, _CASES_AT_A_TIME)):
            for column, cells in zip(columns, zip(*batch)):
                if isinstance(column, array):
                    column.fromlist([math.nan if cell is None else cell for cell in cells])
                else:
                    column.extend((cell or "").rstrip() or None for cell in cells)
    return [
        array("d", [seconds - _START_OF_1970 for seconds in column]) if _is_date(index) else column
        for index, column in zip(indexes, columns)
    ]
