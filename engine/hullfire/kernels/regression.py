"""The statistics of a regression, in a sample and in stacks of its resamples."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from hullfire.core.arrays import Array, Counts, Flags, Floats, Integers
from hullfire.kernels.johnson import relative_weights
from hullfire.kernels.logistic import Fits, Logistic
from hullfire.kernels.matrix_root import Eigenbasis
from hullfire.kernels.moments import Moments
from hullfire.kernels.terms import (
    NEGLIGIBLE,
    SINGULAR,
    Layout,
    Standardized,
    slopes_of,
    standardize,
)

# Keeps slopes that are all zero from being divided by zero.
_LEAST_VARIANCE = 1e-300


@dataclass(frozen=True)
class Draws:
    """A stack of samples. The moments are of the variables less `centre`, over `scale`."""

    layout: Layout
    centre: Floats
    scale: Floats
    means: Floats
    covariances: Floats
    standardized: Standardized
    logistic: Fits | None = None
    imputation: int = 0
    """Which imputed copy of the sample they were drawn from."""

    @classmethod
    def of_matrix(cls, layout: Layout, means: Floats, covariance: Floats) -> "Draws":
        scale = np.sqrt(np.diag(covariance))
        # One part of a split may lack a category.
        scale[scale == 0] = 1
        correlation = (covariance / np.outer(scale, scale))[None]
        standardized = standardize(correlation, layout)
        return cls(layout, means, scale, np.zeros((1, len(means))), correlation, standardized)

    def fit(self) -> dict[str, Array]:
        """R², observed and corrected, and which samples could be computed."""
        corrected = observed = self.standardized
        if self.layout.corrected:
            observed = standardize(self.covariances, self.layout.observed())
        fit = {"valid": corrected.valid, "r2": observed.r2, "r2_corrected": corrected.r2}
        return fit | ({"separated": self.logistic.separated} if self.logistic else {})

    def weights(self) -> Floats:
        return relative_weights(self.standardized.factors, self.layout, self.standardized.near)

    def estimates(self) -> dict[str, Array]:
        """`b` starts with the intercept. `estimable` is false for the entries of `b` that depend
        on a category which the sample lacks, or cannot tell from another.

        `b` and `beta` are those of the ordinary model. `net_beta` and `validity` are those with the
        products residualized, so they do not depend on a variable's origin.
        """
        layout, standardized = self.layout, self.standardized
        beta = net_beta = slopes_of(standardized.factors)
        weights = relative_weights(standardized.factors, layout, standardized.near, net_beta)
        for block, rotation in zip(layout.blocks, standardized.rotations, strict=True):
            net_beta[:, block] = np.einsum("bij,bj->bi", rotation, net_beta[:, block])
        means = self.centre + self.means * self.scale
        x_scale = standardized.scale[:, :-1]
        y_scale = np.maximum(standardized.scale[:, -1:], SINGULAR)
        slopes = net_beta * x_scale / y_scale
        if standardized.residualizing is not None:
            slopes = np.einsum("bi,bij->bj", slopes, standardized.residualizing[:, :-1, :-1])
            variances = np.diagonal(self.covariances, 0, 1, 2)[:, :-1] * layout.reliability
            beta = slopes * np.sqrt(np.abs(variances)) * y_scale
        if self.logistic:
            slopes = self.logistic.coefficients[:, 1:] / self.scale[:-1]
            intercept = self.logistic.coefficients[:, 0] - slopes @ self.centre[:-1]
        else:
            slopes *= self.scale[-1] / self.scale[:-1]
            intercept = means[:, -1] - np.einsum("bi,bi->b", slopes, means[:, :-1])
        return {
            "weights": weights,
            "b": np.column_stack([intercept, slopes]),
            "estimable": self._estimable(means[:, :-1]),
            "beta": beta,
            "net_beta": net_beta,
            "validity": np.where(x_scale > 0, standardized.validity, np.nan),
        }

    def _estimable(self, means: Floats) -> Flags:
        layout, standardized = self.layout, self.standardized
        lacking = np.zeros(means.shape, bool)
        for block, gap in zip(layout.blocks, standardized.gaps, strict=True):
            lacking[:, block] = np.diagonal(gap, 0, 1, 2) > NEGLIGIBLE
        if standardized.residualizing is not None:
            # An empty cell also leaves open the lower-order terms that its column equals.
            involved = np.abs(standardized.residualizing[:, :-1, :-1]) > NEGLIGIBLE
            without_residual = (standardized.scale[:, :-1] == 0)[:, :, None]
            lacking |= (involved & without_residual).any(axis=1)
        overlapping = standardized.overlaps > SINGULAR
        intercept = ((lacking & (np.abs(means) > SINGULAR)) | overlapping).any(axis=1)
        return ~np.column_stack([intercept, lacking | overlapping])


class Regression:
    """Of the last column of `values` on the others. Rows of one unit are resampled together.

    `moments` take the place of those of `values`, if these have gaps.
    """

    def __init__(
        self,
        values: Floats,
        layout: Layout,
        weights: Floats | None = None,
        units: Integers | None = None,
        *,
        logistic: bool = False,
        moments: Moments | None = None,
    ) -> None:
        self.layout = layout
        self.width = values.shape[1]
        self.n_units = len(values) if units is None else int(units.max()) + 1
        # A logistic fit reweights every row, so it cannot sum the units in advance.
        self._row_units = units if logistic else None
        self._moments = moments or Moments(values, weights, None if logistic else units)
        self.logistic: Logistic | None = None
        if logistic:
            self.logistic = Logistic(values, weights, self._moments, layout, units)

    def whole(self) -> Draws:
        return self.draw(np.ones((1, self.n_units)))

    def draw(self, counts: Counts) -> Draws:
        """In double precision, as point estimates need."""
        counts = self._row_counts(counts)
        fits = self.logistic.fit(counts) if self.logistic else None
        return self._draws(*self._moments.of(counts), fits)

    def resamples(self, counts: Counts) -> Iterator[tuple[slice, Draws]]:
        """As `draw`, with the short cuts that a large sample allows, some rows at a time.

        Moments are quickest for many resamples at once, and all that follows for as few as fit in
        the processor's cache.
        """
        counts, moments = self._row_counts(counts), self._moments
        fits = self.logistic.fit(counts, rough=True) if self.logistic else None
        for rows, means, covariances in moments.in_stacks(counts):
            own_fits = fits.part(rows) if fits else None
            draws = self._draws(means, covariances, own_fits, self._basis)
            if moments.allows_rough:
                redone = draws.standardized.nearly_singular()
                if redone.any():
                    means[redone], covariances[redone] = moments.of(counts[rows][redone])
                    draws = self._draws(means, covariances, own_fits, self._basis)
            yield rows, draws

    @cached_property
    def _basis(self) -> Eigenbasis | None:
        if not self._moments.is_large:
            return None
        covariance = self._moments.of(self._row_counts(np.ones((1, self.n_units))))[1]
        correlation = standardize(covariance, self.layout, by_factors=True).matrices[0]
        return Eigenbasis.of(correlation[:-1, :-1], self.n_units)

    def _row_counts(self, counts: Counts) -> Counts:
        return counts if self._row_units is None else counts.take(self._row_units, axis=1)

    def _draws(
        self, means: Floats, covariances: Floats, fits: Fits | None, near: Eigenbasis | None = None
    ) -> Draws:
        if fits:
            # Tonidandel and LeBreton (2010): weights of the fitted logit, scaled to add up to R².
            slopes = fits.coefficients[:, 1:]
            with_logit = np.einsum("bij,bj->bi", covariances[:, :-1, :-1], slopes)
            variance = np.maximum(np.einsum("bi,bi->b", with_logit, slopes), _LEAST_VARIANCE)
            with_logit *= np.sqrt(fits.r2 * np.abs(covariances[:, -1, -1]) / variance)[:, None]
            covariances[:, :-1, -1] = covariances[:, -1, :-1] = with_logit
        standardized = standardize(covariances, self.layout, by_factors=near is not None)
        standardized = replace(standardized, near=near)
        centre, scale = self._moments.centre, self._moments.scale
        return Draws(self.layout, centre, scale, means, covariances, standardized, fits)
