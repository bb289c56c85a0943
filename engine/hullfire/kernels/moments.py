"""Means and covariances of a sample and of its resamples."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from hullfire.core.arrays import Counts, Flags, Floats, Integers
from hullfire.kernels.ordering import unit_sums
from hullfire.kernels.parallel import cached_count, even_slices
from hullfire.kernels.product_sums import ProductSums, sparse_pays

# From this many products in a resample, single precision saves time that a user would notice.
_LARGE_PRODUCTS = 250_000
# Single precision errs by 1e-6 of the resamples' spread, over the correlations' least eigenvalue.
_LEAST_EIGENVALUE = 5e-3
# A column with fewer values other than zero, such as a category's, loses no accuracy uncentred.
_SPARSE_SHARE = 0.25


def mean_and_covariance(values: Floats, weights: Floats | None = None) -> tuple[Floats, Floats]:
    """Of the columns of `values`. The covariance divides by n - 1, with weights of mean 1."""
    n = len(values)
    means = np.average(values, axis=0, weights=weights)
    centred = values - means
    if weights is not None:
        centred *= np.sqrt(weights * (n / weights.sum()))[:, None]
    return means, centred.T @ centred / max(n - 1, 1)


def correlations(covariance: Floats) -> Floats:
    """Of one covariance matrix or a stack. A variable without variance gets NaN."""
    variances = np.diagonal(covariance, axis1=-2, axis2=-1)
    scale = 1 / np.sqrt(np.where(variances > 0, variances, np.nan))
    return covariance * scale[..., :, None] * scale[..., None, :]


def packed_cells(width: int) -> Integers:
    """For each cell of a symmetric matrix, its place in the upper triangle, row by row."""
    rows, columns = np.triu_indices(width)
    cell = np.empty((width, width), np.intp)
    cell[rows, columns] = cell[columns, rows] = np.arange(len(rows))
    return cell


class Moments:
    """The cross-products of a sample, from which one matrix product gives any resample's moments.

    Rows that share one of the `units` 0, 1, 2 ... are resampled together. The moments are those
    of the variables less `centre` and divided by `scale`, which keeps them accurate. These
    are the means and standard deviations, unless `frame` gives others.

    `products` holds, in that frame, what stands for each row's cross-products in incomplete data.
    """

    def __init__(
        self,
        values: Floats,
        weights: Floats | None = None,
        units: Integers | None = None,
        frame: tuple[Floats, Floats] | None = None,
        products: Floats | None = None,
    ) -> None:
        n, width = values.shape
        self.centre: Floats = frame[0] if frame else np.average(values, axis=0, weights=weights)
        columns = np.ones((width + 1, n))
        scores = np.subtract(values.T, self.centre[:, None], out=columns[1:])
        varies = np.ptp(scores, axis=1) > 0
        spread = frame[1] if frame else np.sqrt(np.einsum("ij,ij->i", scores, scores) / n)
        self.scale: Floats = np.where(varies, spread, 1)
        # Products of indicators are nearly all zero, as long as these are not centred.
        uncentred = _sparse_columns(values) if products is None else np.zeros(width, bool)
        scores[uncentred] = values.T[uncentred]
        scores *= (varies / self.scale)[:, None]
        self._shifts = np.where(uncentred & varies, self.centre / self.scale, 0)
        if weights is not None:
            columns *= np.sqrt(weights)
        if products is not None:
            products = unit_sums((products if weights is None else products * weights).T, units).T
        self._units = units
        self._cell = packed_cells(width + 1)
        self._sums = ProductSums(columns, self._cell, units, products, sparse=bool(uncentred.any()))
        self.is_large = self._sums.size >= _LARGE_PRODUCTS
        """Whether its resamples are worth computing in single precision."""

    def cross_products(self, counts: Counts) -> Floats:
        """Sums of products of a constant and the variables, in that order."""
        sums = self._sums.exact(counts).take(self._cell, axis=1)
        if self._shifts.any():
            sums[:, 1:] -= self._shifts[:, None] * sums[:, :1]
            sums[:, :, 1:] -= self._shifts * sums[:, :, :1]
        return sums

    def of(self, counts: Counts) -> tuple[Floats, Floats]:
        """Means and covariances (divisor n) of resamples, given how often each holds each unit."""
        return self._unpacked(self._sums.exact(counts))

    def in_stacks(self, counts: Counts) -> Iterator[tuple[slice, Floats, Floats]]:
        """As `of`, for as many rows at a time as fit in the processor's cache.

        If it `allows_rough`, they cannot show that a resample is exactly singular.
        """
        if self.allows_rough:
            sums = self._sums.rough(counts)
            for rows in self._stacks(len(counts)):
                yield rows, *self._unpacked(sums[rows])
        else:
            means, covariances = self.of(counts)
            for rows in self._stacks(len(counts)):
                yield rows, means[rows], covariances[rows]

    def _stacks(self, count: int) -> list[slice]:
        return even_slices(count, cached_count(len(self.scale)))

    @cached_property
    def allows_rough(self) -> bool:
        """Whether single precision saves time, and the sample is far enough from singular."""
        if not (self.is_large and self._sums.has_rough):
            return False
        covariance = self._unpacked(self._sums.total[None].copy())[1][0]
        return bool(np.linalg.eigvalsh(covariance)[0] > _LEAST_EIGENVALUE)

    def _unpacked(self, sums: Floats) -> tuple[Floats, Floats]:
        width = len(self._shifts)
        sums *= 1 / sums[:, :1]
        means = sums[:, 1 : width + 1]
        covariances = sums.take(self._cell[1:, 1:], axis=1)
        for rows in self._stacks(len(sums)):
            covariances[rows] -= np.einsum("bi,bj->bij", means[rows], means[rows])
        return means - self._shifts, covariances


def _sparse_columns(values: Floats) -> Flags:
    """Those that are mostly zero, if enough are for a sparse table of products to pay."""
    nonzero = values != 0
    sparse: Flags = nonzero.mean(axis=0) < _SPARSE_SHARE
    if sparse.any():
        per_case = np.count_nonzero(nonzero | ~sparse, axis=1) + 1
        sparse &= sparse_pays(per_case, len(sparse) + 1)
    return sparse
