"""Find a correlation matrix in a table, as statistics programs print it or users type it."""

import dataclasses

import numpy as np

from hullfire.core.arrays import Floats
from hullfire.core.names import folded
from hullfire.data.dataset import Variable
from hullfire.data.numerals import cell_text
from hullfire.data.values import ValueReader

_KINDS = {
    **dict.fromkeys(("m", "mean", "means"), "MEAN"),
    **dict.fromkeys(("sd", "stddev", "std. deviation", "standard deviation"), "SD"),
    "n": "N",
}
# SPSS prints a correlation, a p value and an N for each variable.
_ROWS_PER_VARIABLE, _FURTHER_ROWS = 3, 4


@dataclasses.dataclass(frozen=True)
class MatrixRows:
    """A matrix as SPSS lays it out: each row's kind, and its numbers for each variable."""

    variables: tuple[Variable, ...]
    kinds: list[str]
    numbers: Floats


def square_table(reader: ValueReader) -> MatrixRows | None:
    """The rows of a table that has a row for each variable. It need not hold correlations."""
    dataset = reader.dataset
    if not 2 <= dataset.n_rows <= _ROWS_PER_VARIABLE * len(dataset.variables) + _FURTHER_ROWS:
        return None
    by_key = dataset.by_folded_name
    dataset.load(variable.name for variable in dataset.variables if variable.kind == "text")
    texts = [
        [folded(cell_text(cell)) for cell in variable.values]
        for variable in dataset.variables
        if variable.kind == "text"
    ]
    for keys in texts:
        named = [row for row, key in enumerate(keys) if key in by_key]
        others = dataset.n_rows - _ROWS_PER_VARIABLE * len(named)
        if 1 < len(named) == len({keys[row] for row in named}) and others <= _FURTHER_ROWS:
            of_row = _variables_of_rows(keys, reader)
            named, variables = list(of_row), tuple(of_row.values())
            kinds = [
                next((_KINDS[key] for key in row if key in _KINDS), "")
                for row in zip(*texts, strict=True)
            ]
            for row in named:
                kinds[row] = "NAMED"
            return _with_statistic_columns(reader, _rows(reader, variables, kinds), named)
    size = dataset.n_rows
    if len(dataset.variables) not in (size, size + 1):
        return None
    return _rows(reader, dataset.variables[-size:], ["UNNAMED"] * size)


def _variables_of_rows(keys: list[str], reader: ValueReader) -> dict[int, Variable]:
    """A row whose name is spelled unlike its column's is matched by its place."""
    by_key, known = reader.dataset.by_folded_name, {*_KINDS, *keys}
    rows = [row for row, key in enumerate(keys) if key and key not in by_key and key not in _KINDS]
    columns = [v for key, v in by_key.items() if key not in known and not reader.is_text(v)]
    matched = dict(zip(rows, columns, strict=True)) if len(rows) == len(columns) else {}
    matched |= {row: by_key[key] for row, key in enumerate(keys) if key in by_key}
    return dict(sorted(matched.items()))


def _rows(
    reader: ValueReader, variables: tuple[Variable, ...], kinds: list[str]
) -> MatrixRows | None:
    bare = list(map(_without_stars, variables))
    if any(v.kind == "date" or reader.is_text(v) for v in bare):
        return None
    if "UNNAMED" in kinds and any(v.fault for v in bare):
        return None
    return MatrixRows(variables, kinds, np.column_stack([reader.numbers(v).numbers for v in bare]))


def _without_stars(variable: Variable) -> Variable:
    if variable.kind != "text":
        return variable
    cells = [cell.rstrip("*† ") if isinstance(cell, str) else cell for cell in variable.values]
    return dataclasses.replace(variable, values=np.array(cells, object))


def _with_statistic_columns(
    reader: ValueReader, rows: MatrixRows | None, named: list[int]
) -> MatrixRows | None:
    """Journals put the means and deviations in columns."""
    if rows is None:
        return None
    columns = [
        v for v in reader.dataset.variables if folded(v.name) in _KINDS and v not in rows.variables
    ]
    kinds = [*rows.kinds, *(_KINDS[folded(variable.name)] for variable in columns)]
    further = [reader.numbers(variable).numbers[named] for variable in columns]
    return MatrixRows(rows.variables, kinds, np.vstack([rows.numbers, *further]))
