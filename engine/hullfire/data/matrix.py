"""Recognise a correlation matrix given in place of cases."""

from dataclasses import dataclass

import numpy as np

from hullfire.core.arrays import Floats
from hullfire.core.errors import HullfireError
from hullfire.core.names import folded
from hullfire.core.wording import mention
from hullfire.data.dataset import Variable
from hullfire.data.matrix_table import MatrixRows, square_table
from hullfire.data.numerals import cell_text
from hullfire.data.values import ValueReader


@dataclass(frozen=True)
class Matrix:
    """Without standard deviations, the variables count as z-scores."""

    variables: tuple[Variable, ...]
    correlations: Floats
    means: Floats
    deviations: Floats
    counts: Floats | None
    """The N of each variable, or of each pair."""


def find_matrix(reader: ValueReader) -> Matrix | None:
    """The matrix that the dataset holds in SPSS's layout or as a square table, if it holds one."""
    by_key = reader.dataset.by_folded_name
    if "rowtype_" in by_key:
        return _matrix(*_spss_layout(reader, by_key["rowtype_"], by_key.get("varname_")))
    rows = square_table(reader)
    square = _from_table(rows) if rows else None
    return _matrix(rows, square) if rows and square is not None else None


def _spss_layout(
    reader: ValueReader, row_type: Variable, row_name: Variable | None
) -> tuple[MatrixRows, Floats]:
    dataset = reader.dataset
    dataset.load()
    kinds = np.array([cell_text(cell).upper() for cell in row_type.values], object)
    start = dataset.variables.index(row_name or row_type) + 1
    variables = tuple(v for v in dataset.variables[start:] if v is not row_type)
    kind = "CORR" if "CORR" in kinds else "COV"
    keys = [folded(cell_text(cell)) for cell in row_name.values[kinds == kind]] if row_name else []
    by_key = {folded(variable.name): variable for variable in variables}
    if keys and len(set(keys)) == len(keys) and set(keys) <= set(by_key):
        variables = tuple(by_key[key] for key in keys)
    if not variables or (kinds == kind).sum() != len(variables):
        raise HullfireError(
            f"The data are in SPSS's matrix layout, with {(kinds == kind).sum()} CORR or COV rows "
            f"for {len(variables)} variables. Give one correlation matrix, without split groups."
        )
    numbers = np.column_stack([reader.numbers(variable).numbers for variable in variables])
    square = _symmetric(numbers[kinds == kind], variables)
    if kind == "CORR":
        _require_ones(square, variables)
    return MatrixRows(variables, kinds.tolist(), numbers), square


def _from_table(rows: MatrixRows) -> Floats | None:
    """The correlations or covariances, unless the table could as well hold cases."""
    square = rows.numbers[np.isin(rows.kinds, ("NAMED", "UNNAMED"))]
    diagonal = np.diag(square)
    ones = np.isclose(diagonal, 1)
    if "UNNAMED" in rows.kinds:
        return _symmetric(square, rows.variables) if ones.all() else None
    beside = np.abs(square[~np.eye(len(square), dtype=bool)])
    if not (beside > 1).any() and not (diagonal == 0).all() and not (diagonal > 1).any():
        square = _symmetric(square, rows.variables)
        # Journals leave the diagonal empty, or put a dash there.
        np.fill_diagonal(square, np.where(np.isnan(diagonal), 1, diagonal))
        _require_ones(square, rows.variables)
        return square
    mirrored = np.isclose(square, square.T) | np.isnan(square) | np.isnan(square.T)
    if ones.all() or (mirrored.all() and (diagonal > 0).all()):
        return _symmetric(square, rows.variables)
    return None


def _require_ones(square: Floats, variables: tuple[Variable, ...]) -> None:
    wrong = ~np.isclose(np.diag(square), 1)
    if wrong.any():
        at = wrong.argmax()
        value = "nothing" if np.isnan(square[at, at]) else f"{square[at, at]:g}"
        raise HullfireError(
            f"The correlation matrix has {value} on its diagonal for {variables[at].name}. Put 1 "
            "there. Covariances this small need SPSS's matrix layout, with COV in ROWTYPE_."
        )


def _matrix(rows: MatrixRows, square: Floats) -> Matrix:
    """`square` holds correlations or covariances."""
    size = len(square)

    scale = np.sqrt(np.abs(np.diag(square)))
    means, deviations = _full_row(rows, "MEAN"), _full_row(rows, "STDDEV", "SD")
    if deviations is None:
        deviations = scale
        # Raw means do not go with z-scores.
        if np.allclose(scale, 1):
            means = None
    wrong = ~(deviations > 0) | ~(scale > 0) | np.isinf(scale)
    if wrong.any():
        at = wrong.argmax()
        raise HullfireError(
            f"The matrix gives {rows.variables[at].name} no positive variance. Correct it, or take "
            "the variable out of the matrix."
        )
    counts = rows.numbers[np.isin(rows.kinds, ("N", "N_VECTOR", "N_MATRIX", "N_SCALAR"))]
    return Matrix(
        rows.variables,
        square / np.outer(scale, scale),
        np.zeros(size) if means is None else means,
        deviations,
        _counts(counts, size),
    )


def _full_row(rows: MatrixRows, *kinds: str) -> Floats | None:
    """The first row of these kinds, if it has a number for every variable."""
    found = rows.numbers[np.isin(rows.kinds, kinds)]
    return found[0] if len(found) and np.isfinite(found[0]).all() else None


def _counts(counts: Floats, size: int) -> Floats | None:
    """One N, an N for each variable, or an N for each pair."""
    if len(counts) == 1:
        stated = counts[np.isfinite(counts)]
        return np.broadcast_to(stated if len(stated) == 1 else counts, (size, size))
    return np.fmin(counts, counts.T) if len(counts) == size else None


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
    symmetric: Floats = (filled + filled.T) / 2
    return symmetric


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
