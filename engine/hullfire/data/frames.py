"""Datasets from data frames, arrays and other Python containers."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from hullfire.core.errors import HullfireError
from hullfire.core.options.design import IMPUTATION_VARIABLES, PERSON_VARIABLE
from hullfire.core.wording import listed
from hullfire.data.dataset import Dataset, Measure, Variable

# rpy2 and reticulate hand it to pandas as this number.
_R_INTEGER_NA = -(2**31)
# Copying a column of this length takes less time than making a Series of it.
_SHORT_COLUMN = 2_000


def from_frame(data: Any) -> Dataset:
    """A dataset from a data frame, an array, a mapping of columns, or a list of imputed frames."""
    if isinstance(data, list | tuple) and data and all(map(is_frame, data)):
        data = _stacked_imputations(data)
    columns = _columns(data)
    variables = tuple(from_values(str(name), values) for name, values in columns)
    return Dataset(variables, index=data.index if isinstance(data, pd.DataFrame) else None)


def is_frame(data: Any) -> bool:
    """Whether it is a data frame of pandas, polars, Arrow or another library."""
    if isinstance(data, pd.DataFrame):
        return True
    import narwhals.stable.v2 as nw

    return isinstance(nw.from_native(data, pass_through=True), nw.DataFrame | nw.LazyFrame)


def _columns(data: Any) -> list[tuple[Any, Any]]:
    if isinstance(data, Mapping):
        _require_one_order(data)
        return list(data.items())
    if isinstance(data, pd.DataFrame):
        if len(data) <= _SHORT_COLUMN and set(data.dtypes) == {np.dtype(float)}:
            return list(zip(data.columns.tolist(), data.to_numpy().T, strict=True))
        return list(data.items())
    if isinstance(data, np.ndarray):
        return _array_columns(data)
    if not is_frame(data):
        raise HullfireError(
            "The data must be a data frame (pandas, polars or Arrow), a numpy array, a dict of "
            f"columns, a list of imputed frames or the path of a file, not a {type(data).__name__}."
        )
    import narwhals.stable.v2 as nw

    frame = nw.from_native(data).lazy().collect()
    return [(column.name, _foreign_values(column)) for column in frame.iter_columns()]


def _array_columns(array: np.ndarray[Any, Any]) -> list[tuple[str, Any]]:
    if array.dtype.names:
        return [(name, array[name]) for name in array.dtype.names]
    if array.ndim != 2:
        raise HullfireError(
            "An array must have a row for each case and a column for each variable, but its "
            f"shape is {array.shape}."
        )
    if isinstance(array, np.matrix):
        array = np.asarray(array)
    return [(f"x{number}", column) for number, column in enumerate(array.T, 1)]


def _foreign_values(column: Any) -> Any:
    """A narwhals series as pandas holds it. Its own `to_pandas` would need pyarrow."""
    import narwhals.stable.v2 as nw

    if column.dtype.is_numeric() or column.dtype == nw.Boolean:
        return column.cast(nw.Float64).to_numpy()
    cells = column.to_list()
    if column.dtype == nw.Categorical and column.implementation.is_polars():
        # These have no order of their own, so polars sorts them by their text, as pandas does.
        return pd.Categorical(cells)
    if column.dtype in (nw.Categorical, nw.Enum):
        return pd.Categorical(cells, column.cat.get_categories().to_list())
    return cells


def _stacked_imputations(frames: Sequence[Any]) -> pd.DataFrame:
    """In the long format of mice: `.imp` numbers the copies, and `.id` the cases."""
    copies = [
        frame if isinstance(frame, pd.DataFrame) else pd.DataFrame(dict(_columns(frame)))
        for frame in frames
    ]
    first = copies[0]
    for number, copy in enumerate(copies, 1):
        unshared = [
            str(name) for name in first.columns.symmetric_difference(copy.columns, sort=False)
        ]
        if unshared or not copy.index.equals(first.index):
            difference = f"the columns {listed(unshared)}" if unshared else "their rows"
            raise HullfireError(
                "A list of frames is taken as imputed copies of one dataset, but frames 1 and "
                f"{number} differ in {difference}. Give each the same columns and the same rows, "
                "in the same order."
            )
    stacked = pd.concat(copies)
    stacked[IMPUTATION_VARIABLES[-1]] = np.repeat(np.arange(1, len(copies) + 1), len(first))
    stacked[PERSON_VARIABLE] = np.tile(np.arange(1, len(first) + 1), len(copies))
    return stacked


def as_series(values: Any) -> "pd.Series[Any]":
    """Text that Arrow cannot hold, such as half an emoji, stays as Python's own strings."""
    try:
        return pd.Series(values)
    except UnicodeEncodeError:
        return pd.Series(values, dtype=object)


def _require_one_order(data: Mapping[Any, Any]) -> None:
    """Columns are paired by position, where pandas would pair these by their index."""
    indexes = [(name, own.index) for name, own in data.items() if isinstance(own, pd.Series)]
    for (first, one), (second, other) in itertools.pairwise(indexes):
        if not one.equals(other) and set(one) == set(other):
            raise HullfireError(
                f"{second} and {first} hold the same rows in different orders. Join them in a "
                "DataFrame first."
            )


def from_values(name: str, values: Any) -> Variable:
    if type(values) is np.ndarray and values.ndim == 1 and values.dtype.kind == "f":
        return Variable(name, values.astype(float))
    if not pd.api.types.is_list_like(values, allow_sets=False) or getattr(values, "ndim", 1) != 1:
        raise HullfireError(f"{name} must be one column of values.")
    column = values if isinstance(values, pd.Series) else as_series(values)
    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        codes = column.cat.codes.to_numpy()
        levels = {float(code): str(level) for code, level in enumerate(dtype.categories, 1)}
        numbers = np.where(codes < 0, np.nan, codes + 1.0)
        measure: Measure = "ordinal" if dtype.ordered else "unknown"
        return Variable(name, numbers, "category", "", levels, measure=measure)
    if dtype == np.int32 and (absent := column == _R_INTEGER_NA).any():
        note = f"{name}: {_R_INTEGER_NA}, which is R's NA, was read as missing."
        return Variable(name, np.where(absent, np.nan, column), notes=(note,))
    if dtype.kind in "biuf":
        return Variable(name, column.to_numpy(dtype=float, na_value=np.nan))
    content = pd.api.types.infer_dtype(column)
    cells = np.where(column.isna(), np.array(None), column.to_numpy(dtype=object))
    if content.startswith(("date", "time", "period")):
        return Variable(name, cells, "date")
    if content != "string":
        cells = np.array([_cell(value) for value in cells], dtype=object)
    return Variable(name, cells, "text")


def _cell(value: object) -> str | float | None:
    if value is None or (isinstance(value, int) and value == _R_INTEGER_NA):
        return None
    return float(value) if isinstance(value, int | float | np.bool_) else str(value)
