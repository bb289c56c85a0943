"""Recognise a correlation matrix given in place of cases."""

from dataclasses import dataclass

import numpy as np

from hullfire.arrays import Floats
from hullfire.data.dataset import Dataset, Variable
from hullfire.data.values import ValueReader
from hullfire.errors import HullfireError
from hullfire.names import folded
from hullfire.wording import mention


@dataclass(frozen=True)
class Matrix:
    """Without means and standard deviations, the variables count as z-scores."""

    variables: tuple[Variable, ...]
    correlations: Floats
    means: Floats
    deviations: Floats
    counts: Floats | None
    """The N of each variable, or of each pair."""


def find_matrix(reader: ValueReader) -> Matrix | None:
    """The matrix that the dataset holds in SPSS's layout or as a square table, if it holds one."""
    by_key = {folded(variable.name): variable for variable in reader.dataset.variables}
    if "rowtype_" in by_key:
        return _spss_layout(reader, by_key["rowtype_"], by_key.get("varname_"))
    return _square_table(reader)


def _spss_layout(reader: ValueReader, row_type: Variable, row_name: Variable | None) -> Matrix:
    dataset = reader.dataset
    kinds = np.array([str(cell).strip().upper() for cell in row_type.values])
    start = dataset.variables.index(row_name or row_type) + 1
    variables = dataset.variables[start:]
    kind = "CORR" if "CORR" in kinds else "COV"
    if not variables or (kinds == kind).sum() != len(variables):
        raise HullfireError(
            f"The data are in SPSS's matrix layout, with {(kinds == kind).sum()} CORR or COV rows "
            f"for {len(variables)} variables. Give one correlation matrix, without split groups."
        )
    table = np.column_stack([reader.numbers(variable).numbers for variable in variables])
    square = table[kinds == kind]
    if row_name is not None:
        square = _in_column_order(square, row_name.values[kinds == kind].tolist(), variables)
    square = _symmetric(square, variables)

    def vector(*names: str) -> Floats | None:
        rows = table[np.isin(kinds, names)]
        return rows[0] if len(rows) and np.isfinite(rows[0]).all() else None

    means, deviations = vector("MEAN"), vector("STDDEV", "SD")
    if kind == "COV":
        deviations = np.sqrt(np.abs(np.diag(square)))
        square = square / np.maximum(np.outer(deviations, deviations), np.finfo(float).tiny)
    counts = table[np.isin(kinds, ("N", "N_VECTOR", "N_MATRIX"))]
    size = len(variables)
    return Matrix(
        variables,
        square,
        np.zeros(size) if means is None else means,
        np.ones(size) if deviations is None else deviations,
        np.broadcast_to(counts, (size, size)) if len(counts) in (1, size) else None,
    )


def _square_table(reader: ValueReader) -> Matrix | None:
    dataset: Dataset = reader.dataset
    size = dataset.n_rows
    if size < 2 or len(dataset.variables) not in (size, size + 1):
        return None
    variables = dataset.variables[-size:]
    if any(v.kind == "date" or v.fault or reader.is_text(v) for v in variables):
        return None
    square = np.column_stack([reader.numbers(variable).numbers for variable in variables])
    if len(dataset.variables) > size:
        square = _in_column_order(square, dataset.variables[0].values.tolist(), variables)
    if not np.allclose(np.diag(square), 1):
        return None
    return Matrix(variables, _symmetric(square, variables), np.zeros(size), np.ones(size), None)


def _in_column_order(square: Floats, rows: list[object], variables: tuple[Variable, ...]) -> Floats:
    keys = [folded(str(row)) for row in rows]
    wanted = [folded(variable.name) for variable in variables]
    if sorted(keys) != sorted(wanted) or len(set(keys)) < len(keys):
        return square
    return square[[keys.index(key) for key in wanted]]


def _symmetric(square: Floats, variables: tuple[Variable, ...]) -> Floats:
    """Fill a triangle's empty half."""
    filled = np.where(np.isnan(square), square.T, square)
    unequal = np.argwhere(~np.isclose(filled, filled.T, rtol=1e-6, atol=1e-8, equal_nan=True))
    if len(unequal):
        row, column = unequal[0]
        raise HullfireError(
            f"The correlation matrix gives {variables[row].name} and {variables[column].name} two "
            f"values, {filled[row, column]:g} and {filled[column, row]:g}. Correct one of them."
        )
    return (filled + filled.T) / 2


def matrix_size(matrix: Matrix, positions: list[int], given: int | None) -> int:
    """The N behind the chosen variables: the one given, or the smallest that the matrix states."""
    if given is not None:
        return given
    if matrix.counts is not None:
        counts = matrix.counts[np.ix_(positions, positions)]
        if np.isfinite(counts).any():
            return round(float(np.nanmin(counts)))
    raise HullfireError(
        "The data are a correlation matrix that does not state its number of cases. "
        f"Give it with {mention('n')}.",
        "n",
    )
