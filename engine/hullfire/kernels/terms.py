"""From covariances to correlations in which a term of several columns acts as one predictor."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from hullfire.core.arrays import Flags, Floats, Integers
from hullfire.kernels.matrix_root import Eigenbasis
from hullfire.kernels.parallel import even_slices

SINGULAR = 1e-11
"""A share of variance below this is rounding."""
# The variance added along a dependence among categories: well above rounding, far below any data.
_TRACE = 1e-9
NEGLIGIBLE = 1e-6
"""Of a projection or a standardized coefficient that is zero but for rounding."""
# Rounding can take a perfect fit this far; a higher R² comes from impossible correlations.
_MOST_R2 = 1 + 1e-7
# A thousand times the rounding of single precision.
_LEAST_OWN_VARIANCE = 1e-4
# Smaller matrices are inverted faster whole.
_LEAST_HALF = 4
# In a few wide matrices, going column by column would spend most of its time in Python.
_COLUMNS_AT_ONCE = 8


@dataclass(frozen=True)
class Product:
    """The columns of an interaction or a power, and those of all its lower-order terms."""

    columns: slice
    lower: Integers


@dataclass(frozen=True)
class Layout:
    """Term t holds the adjacent predictor columns `starts[t]` up to `starts[t + 1]`."""

    starts: Integers
    indicators: Flags
    """Per column: whether it marks a category, which a sample may lack."""
    reliability: Floats
    """Per column."""
    categories: tuple[slice, ...] = ()
    """The indicators of each categorical variable."""
    products: tuple[Product, ...] = ()

    @classmethod
    def plain(cls, columns: int) -> "Layout":
        return cls(np.arange(columns + 1), np.zeros(columns, bool), np.ones(columns))

    @cached_property
    def sizes(self) -> Integers:
        return np.diff(self.starts)

    @cached_property
    def slices(self) -> list[slice]:
        return [slice(*self.starts[term : term + 2].tolist()) for term in range(len(self.sizes))]

    @cached_property
    def blocks(self) -> list[slice]:
        """The terms that are more than one numeric column."""
        return [s for s in self.slices if s.stop - s.start > 1 or self.indicators[s.start]]

    @property
    def corrected(self) -> bool:
        return bool((self.reliability < 1).any())

    def observed(self) -> "Layout":
        return replace(self, reliability=np.ones_like(self.reliability))

    @cached_property
    def needs(self) -> Flags:
        """Whether the term of each row enters a model only after the term of each column."""
        term_of = np.repeat(np.arange(len(self.sizes)), self.sizes)
        needs = np.zeros((len(self.sizes), len(self.sizes)), bool)
        for product in self.products:
            needs[term_of[product.columns.start], term_of[product.lower]] = True
        return needs

    def per_term(self, values: Floats) -> Floats:
        """Sum the last axis, which runs over columns, within each term."""
        return np.add.reduceat(values, self.starts[:-1], axis=-1) if self.blocks else values


@dataclass(frozen=True)
class Standardized:
    """A stack of correlation matrices, the criterion last, with each term's columns made
    orthonormal. So nothing computed from them depends on how a term is coded.

    A product is replaced by its residual from its lower-order terms (LeBreton, Tonidandel &
    Krasikova, 2013), so nothing depends on a variable's origin either.
    """

    matrices: Floats
    valid: Flags
    """False where the matrix is not positive definite; the identity then stands in for it."""
    factors: Floats
    """Cholesky factors of the matrices. The last row holds the criterion's coordinates."""
    r2: Floats
    scale: Floats
    """What each variable was multiplied by, before `rotations`."""
    rotations: list[Floats]
    """For each of the layout's blocks, the matrices whose columns made it orthonormal."""
    gaps: list[Floats]
    """For each block, projections on what a sample lacks: absent categories."""
    overlaps: Floats
    """Per column, its part in a linear dependence among categories of different terms, as when the
    same few cases form a rare category in two variables. The sum counts the dependences."""
    validity: Floats
    """Each column's correlation with the criterion, before `rotations`."""
    residualizing: Floats | None
    """With products: the coefficients, by row, that made the variables before `scale`."""
    near: Eigenbasis | None = None
    """That of the sample, if they are resamples of a large one, which allows short cuts."""

    def nearly_singular(self) -> Flags:
        """Where a variable has so little variance of its own that it may have none at all."""
        pivots = np.diagonal(self.factors, 0, 1, 2).min(axis=1)
        stretch = self.scale.max(axis=1)
        for rotation in self.rotations:
            stretch = np.maximum(
                stretch, self.scale.max(axis=1) * np.abs(rotation).max(axis=(1, 2))
            )
        doubtful: Flags = ~self.valid | (pivots**2 < _LEAST_OWN_VARIANCE * stretch**2)
        for gap in self.gaps:
            doubtful |= gap.any(axis=(1, 2))
        doubtful |= (self.scale == 0).any(axis=1) | self.overlaps.any(axis=1)
        return doubtful


def slopes_of(factors: Floats) -> Floats:
    """Of the criterion on each column, by back-substitution in `Standardized.factors`."""
    count, width, _ = factors.shape
    # With -1 for the criterion, the sum of products with each other column of a factor is zero.
    slopes = np.full((count, width), -1.0)
    for own in reversed(even_slices(width - 1, _COLUMNS_AT_ONCE if width > count else 1)):
        later = np.vecdot(factors[:, own.stop :, own].mT, slopes[:, None, own.stop :])
        slopes[:, own] = -_solved(factors[:, own, own].mT, later[..., None])[..., 0]
    return slopes[:, :-1]


def _solved(matrices: Floats, right: Floats) -> Floats:
    """As `np.linalg.solve`, which is slow for matrices of a single cell."""
    if matrices.shape[-1] == 1:
        return right / matrices
    return np.asarray(np.linalg.solve(matrices, right))


def standardize(covariances: Floats, layout: Layout, *, by_factors: bool = False) -> Standardized:
    """`covariances` is a stack, of variables whose variances are near one, the criterion last.

    `by_factors` makes the terms orthonormal in another way, which is quicker for large ones.
    """
    last = covariances.shape[-1] - 1
    diagonal = np.arange(last + 1)
    residualizing = None
    if layout.products:
        residualizing = _residualizing(covariances, layout)
        covariances = residualizing @ covariances @ residualizing.mT
    variances = np.diagonal(covariances, 0, 1, 2) * np.append(layout.reliability, 1)
    varies = variances > SINGULAR
    valid = (varies | np.append(layout.indicators, False)).all(axis=1)
    scale = varies / np.sqrt(np.where(varies, variances, 1))
    matrices = np.einsum("bi,bj->bij", scale, scale)
    matrices *= covariances
    matrices[:, diagonal, diagonal] = varies
    validity = matrices[:, :last, last].copy()
    rotations, gaps = [], []
    for block in layout.blocks:
        orthonormalize = _by_factors if by_factors else _by_eigenvectors
        rotation, gap, definite = orthonormalize(matrices[:, block, block])
        numeric_gaps = np.diagonal(gap, 0, 1, 2)[:, ~layout.indicators[block]]
        valid &= definite & (numeric_gaps < NEGLIGIBLE).all(axis=1)
        matrices[:, block] = rotation.mT @ matrices[:, block]
        matrices[:, :, block] = matrices[:, :, block] @ rotation
        # An absent category becomes a variable that correlates with nothing, and gets no weight.
        matrices[:, block, block] = np.eye(block.stop - block.start)
        rotations.append(rotation)
        gaps.append(gap)

    # Extra variance lets a perfect fit through; it shows in the last pivot only.
    matrices[:, last, last] = 2
    matrices[~valid] = np.eye(last + 1)
    overlaps = np.zeros((len(matrices), last))
    factors = _clear_factors(matrices)
    if factors is None:
        if sum(layout.indicators[block].any() for block in layout.blocks) > 1:
            overlaps = _part_overlaps(matrices[:, :last, :last], layout, rotations)
        valid &= np.linalg.eigvalsh(matrices)[:, 0] > SINGULAR / 100
        matrices[~valid] = np.eye(last + 1)
        factors = np.linalg.cholesky(matrices)
    r2 = np.einsum("bi,bi->b", factors[:, last, :last], factors[:, last, :last])
    valid &= (factors[:, diagonal, diagonal].min(axis=1) ** 2 > SINGULAR) & (r2 < _MOST_R2)
    matrices[~valid] = factors[~valid] = np.eye(last + 1)
    r2 = np.minimum(r2, 1)
    matrices[:, last, last] = 1
    factors[:, last, last] = np.sqrt(1 - r2)
    return Standardized(
        matrices, valid, factors, r2, scale, rotations, gaps, overlaps, validity, residualizing
    )


def _by_eigenvectors(correlations: Floats) -> tuple[Floats, Floats, Flags]:
    """A block's `Standardized.rotations` and `gaps`, and where it has no negative eigenvalue."""
    values, vectors = np.linalg.eigh(correlations)
    present = values > SINGULAR
    rotation = vectors * (present / np.sqrt(np.where(present, values, 1)))[:, None] @ vectors.mT
    gap = vectors * ~present[:, None] @ vectors.mT
    return rotation, gap, values[:, 0] > -SINGULAR


def _by_factors(correlations: Floats) -> tuple[Floats, Floats, Flags]:
    """As `_by_eigenvectors`, and several times faster, if only whole columns are lacking."""
    gap = np.eye(correlations.shape[-1]) * (np.diagonal(correlations, 0, 1, 2) == 0)[:, None]
    factors = _clear_factors(correlations + gap, NEGLIGIBLE)
    if factors is None:
        return _by_eigenvectors(correlations)
    return inverse_factors(factors).mT - gap, gap, np.ones(len(gap), bool)


def inverse_factors(factors: Floats) -> Floats:
    """The inverses of lower triangular matrices, by halves. numpy has no routine for a stack."""
    half = factors.shape[-1] // 2
    if half < _LEAST_HALF:
        return np.asarray(np.linalg.inv(factors))
    inverses = np.zeros(factors.shape)
    first = inverses[:, :half, :half] = inverse_factors(factors[:, :half, :half])
    second = inverses[:, half:, half:] = inverse_factors(factors[:, half:, half:])
    inverses[:, half:, :half] = -(second @ factors[:, half:, :half] @ first)
    return inverses


def _residualizing(covariances: Floats, layout: Layout) -> Floats:
    coefficients = np.tile(np.eye(covariances.shape[-1]), (len(covariances), 1, 1))
    for product in layout.products:
        among = covariances[:, product.lower[:, None], product.lower]
        # A sample may lack a category.
        inverse = np.linalg.pinv(among, SINGULAR / 100, hermitian=True)
        coefficients[:, product.columns, product.lower] = (
            -covariances[:, product.columns, product.lower] @ inverse
        )
    return coefficients


def _clear_factors(matrices: Floats, least_pivot: float = SINGULAR) -> Floats | None:
    """Cholesky factors, if all the matrices are clearly positive definite."""
    try:
        # Transposed, they are in the order that LAPACK reads.
        factors: Floats = np.asarray(np.linalg.cholesky(matrices.mT))
    except np.linalg.LinAlgError:
        return None
    return factors if np.diagonal(factors, 0, 1, 2).min() ** 2 > least_pivot else None


def _part_overlaps(matrices: Floats, layout: Layout, rotations: list[Floats]) -> Floats:
    """`Standardized.overlaps`. The matrices get a trace of variance along each, in place, so that
    the terms share what they cannot be told apart by."""
    values, vectors = np.linalg.eigh(matrices)
    null = vectors * (np.abs(values) < SINGULAR)[:, None]
    projections = null @ null.mT
    for block, rotation in zip(layout.blocks, rotations, strict=True):
        null[:, block] = rotation @ null[:, block]
    lengths = np.einsum("bij,bij->bj", null, null)[:, None]
    overlaps: Floats = (null**2 / np.maximum(lengths, SINGULAR)).sum(axis=2)
    among_categories = overlaps[:, ~layout.indicators].sum(axis=1) < SINGULAR
    matrices[among_categories] += _TRACE * projections[among_categories]
    overlaps[~among_categories] = 0
    return overlaps


def offending_columns(correlation: Floats) -> Integers:
    """A smallest set of variables whose correlations are not positive definite; none if all are.

    Leaving out any one of the set would mend it, so no bystander is named.
    """

    def fails(columns: Integers) -> bool:
        return bool(np.linalg.eigvalsh(correlation[np.ix_(columns, columns)])[0] <= SINGULAR)

    columns = np.arange(len(correlation))
    if not fails(columns):
        return columns[:0]
    involvement = np.abs(np.linalg.eigh(correlation)[1][:, 0])
    for column in np.argsort(involvement):
        rest = columns[columns != column]
        if len(rest) and fails(rest):
            columns = rest
    return columns


def independent_columns(products: Floats) -> Flags:
    """Which variables, with these sums of products, do not follow from the earlier ones."""
    remaining, free = products.copy(), np.zeros(len(products), bool)
    for column in range(len(products)):
        pivot = remaining[column, column]
        free[column] = pivot > SINGULAR * products[column, column]
        if free[column]:
            later = slice(column + 1, None)
            remaining[later, later] -= np.outer(
                remaining[later, column] / pivot, remaining[column, later]
            )
    return free


def disattenuate(correlation: Floats, reliability: Floats) -> Floats:
    """Correct the correlations of the leading variables, which have these reliabilities."""
    scale = np.ones(len(correlation))
    scale[: len(reliability)] = reliability**-0.5
    corrected = correlation * np.outer(scale, scale)
    np.fill_diagonal(corrected, np.diag(correlation))
    return corrected
