"""Sums of the products of all pairs of variables, under many sets of case counts at once."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Generic, TypeVar

import numpy as np

from hullfire.core.arrays import Array, Counts, Floats, Integers
from hullfire.kernels.ordering import unit_sums
from hullfire.kernels.parallel import even_slices

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Value = TypeVar("Value")

# Two or three such tables are held at a time, and a run should fit in a small laptop.
_STORED_BYTES = 320_000_000
# A product in a sparse table costs about as much as this many in a dense one.
_SPARSE_COST = 16
# So few rows of counts do not repay making, or even reading, a table of all products.
_FEW_ROWS = 2
# So many counts, turned into floats, stay in the processor's cache.
_CACHED_COUNTS = 100_000


def sparse_pays(nonzero_per_case: Integers, width: int) -> bool:
    return bool(_SPARSE_COST * np.mean(nonzero_per_case**2.0) < width**2)


class _Once(Generic[Value]):
    """A large value that the first thread to need it makes, while the others wait."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._value: Value | None = None

    def get(self, make: Callable[[], Value]) -> Value:
        with self._lock:
            if self._value is None:
                self._value = make()
            return self._value


class ProductSums:
    """`columns` has a row for each variable. Cases that share one of the `units` share a count.

    `cell` holds each pair's place among the sums. `given` stands in for the units' own products.
    """

    def __init__(
        self,
        columns: Floats,
        cell: Integers,
        units: Integers | None,
        given: Floats | None = None,
        *,
        sparse: bool = False,
    ) -> None:
        self._columns, self._units, self._given, self._sparse = columns, units, given, sparse
        self._cell = cell
        n_units = columns.shape[1] if units is None else int(units.max()) + 1
        self._shape = len(columns) * (len(columns) + 1) // 2, n_units
        self.size = self._shape[0] * n_units
        self._doubles: _Once[Floats] = _Once()
        self._singles: _Once[Array] = _Once()
        self._nonzero: _Once[csr_array] = _Once()
        self._total: _Once[Floats] = _Once()

    @property
    def total(self) -> Floats:
        """The sample's own sums."""
        return self._total.get(lambda: self.exact(np.ones((1, self._shape[1])))[0])

    @property
    def has_rough(self) -> bool:
        """Whether `rough` is a short cut."""
        return not self._sparse and 4 * self.size <= _STORED_BYTES

    def exact(self, counts: Counts) -> Floats:
        """A row of sums for each row of `counts`, none of which is negative."""
        if self._given is not None:
            return counted_sums(counts, self._given.T)
        if len(counts) > _FEW_ROWS and self._sparse:
            return np.ascontiguousarray((self._nonzero.get(self._sparse_table) @ counts.T).T)
        if len(counts) > _FEW_ROWS and 8 * self.size <= _STORED_BYTES:
            return counted_sums(counts, self._doubles.get(lambda: self._table(np.float64)))
        return self._one_by_one(counts)

    def _one_by_one(self, counts: Counts) -> Floats:
        sums = np.empty((len(counts), self._shape[0]))
        for own, own_sums in zip(counts, sums, strict=True):
            case_counts = own if self._units is None else own[self._units]
            held = np.flatnonzero(case_counts)
            drawn = self._columns.take(held, axis=1)
            drawn *= np.sqrt(case_counts[held], dtype=float)
            own_sums[self._cell] = drawn @ drawn.T
        return sums

    def rough(self, counts: Counts) -> Floats:
        """As `exact`, at twice the speed. Only the departure from the sample's own sums is in
        single precision, so the error is about a millionth of the resamples' spread."""
        singles = self._singles.get(lambda: self._table(np.float32))
        sums: Floats = self.total + counted_sums(counts - 1, singles)
        return sums

    def _table(self, precision: type[np.floating]) -> Array:
        """A row for each unit, and a column for each product."""
        if self._given is not None:
            return self._given.T.astype(precision)
        table = np.empty(self._shape[::-1], precision)
        cases = self._columns.T.astype(precision, order="C")
        for first, start in enumerate(np.diag(self._cell)):
            own, later = cases[:, first, None], cases[:, first:]
            products = table[:, start : start + later.shape[1]]
            if self._units is None:
                np.multiply(own, later, out=products)
            else:
                products[:] = unit_sums(own * later, self._units)
        return table

    def _sparse_table(self) -> "csr_array":
        # Loading it takes longer than a small analysis.
        from scipy import sparse

        products, cells, cases = [], [], []
        for first, column in enumerate(self._columns):
            held = np.flatnonzero(column)
            with_later = self._columns[first:, held] * column[held]
            later, places = np.nonzero(with_later)
            products.append(with_later[later, places])
            cells.append(self._cell[first, first] + later)
            cases.append(held[places])
        units = np.concatenate(cases)
        if self._units is not None:
            units = self._units[units]
        entries = np.concatenate(products), (np.concatenate(cells), units)
        return sparse.csr_array(entries, shape=self._shape)


def counted_sums(counts: Counts, table: Array) -> Array:
    """counts @ table, in the precision of the table."""
    n_units, width = table.shape
    sums = np.empty((len(counts), width), table.dtype)
    # Each product reads the whole table, so it should read more counts than that.
    for rows in even_slices(len(counts), max(_CACHED_COUNTS // n_units, 2 * width)):
        np.matmul(counts[rows].astype(table.dtype, copy=False), table, out=sums[rows])
    return sums
