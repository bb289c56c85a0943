"""The exact best subsets of every size, by a compiled search that can be paused.

A node has predictors that are in, predictors that are out, and free ones; its two children decide
on one free predictor. As in Furnival and Wilson (1974) it knows two models: the small one without
the free predictors, from sweeping the correlations, and the large one with them all, from
sweeping the inverse. Sizes one step from either model are solved on the spot. The others are
closed by two bounds on what keeping only t of the free predictors adds to the large model's misfit:

- Dropping a set costs at least as much as dropping any one member.
- Let G be the free predictors' partial covariances, b their slopes in the large model, r = Gb their
  residual covariances with the criterion in the small one, and D a diagonal with G - D positive
  semidefinite. Slopes x cost (x - b)'G(x - b). Replacing the part G - D of this by its tangent at
  x = (1 - θ)b separates the predictors. With u = D^½ b, v = D^-½ r - u and any θ, the cost is at
  least u'u + (2θ - θ²)u'v less the t largest (u + θv)². A D that suits the root suits every node.
"""

import contextlib
import copy
import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

from hullfire.core.arrays import Floats, Integers
from hullfire.core.progress import Tick
from hullfire.kernels.parallel import run_blocks

Function = TypeVar("Function", bound=Callable[..., Any])

_TIE, _RELATIVE_TIE = 1e-13, 1e-11
"""To count as better a subset must leave this much less of the variance, and of another's misfit.
Without that, the many tied subsets of a patterned matrix would all be visited."""
_COMPILING: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract", "nsz"},
}
_ROUNDING = 16 * np.finfo(float).eps
# A turn takes some hundredths of a second, so an interrupt need not wait.
_STEPS_PER_TURN = 200_000
# For the progress bar: about this share of a node's work lies below its first child.
_FIRST_CHILD_SHARE = 0.7
# A long search goes on in this many parts. It is fixed, so that ties fall alike on any machine.
_PARTS = 8

_SMALL, _LARGE = 0, 1
# What is known of each model, by the number of predictors that were swept to reach it.
_VECTOR, _DIAGONAL, _FACTOR = range(3)
# What is known of each node on the path.
_CHILDREN_SEEN, _N_IN, _IN, _FREE, _OPEN_SIZES = range(5)


class Search:
    """Of one matrix, the criterion last. Call `finish`, or `advance` until it has `ended`.

    `unexplained` and `subsets` have a row per size and `keep` columns, the best first.
    """

    def __init__(self, matrix: Floats, keep: int) -> None:
        self.matrix, p = np.array(matrix, order="C"), len(matrix) - 1
        inverse_root = np.linalg.inv(np.linalg.cholesky(matrix[:p, :p]))
        coordinates = inverse_root @ matrix[:p, p]
        slopes, inverse = coordinates @ inverse_root, inverse_root.T @ inverse_root
        # Bounds lose digits among collinear predictors. Near misses are therefore refitted.
        self._relative_slack = 1 + _ROUNDING * np.trace(inverse) - _RELATIVE_TIE
        self._slack = _ROUNDING * float(slopes @ slopes) - _TIE
        self._problem: tuple[Floats, Floats, Floats, float, float] = (
            self.matrix,
            np.stack([matrix[:p, :p], inverse]),
            np.sqrt(_diagonal_part(inverse)),
            self._relative_slack,
            self._slack,
        )
        self._misfits = np.zeros((2, p + 1))
        self._misfits[:, 0] = matrix[p, p], max(matrix[p, p] - coordinates @ coordinates, 0)
        self._models = np.zeros((3, 2, p + 1, p))
        self._models[_VECTOR, :, 0] = matrix[:p, p], slopes
        self._models[_DIAGONAL, :, 0] = np.diag(matrix)[:p], np.diag(inverse)
        self._order = np.tile(np.arange(p), (p + 1, 1))
        self._nodes = np.zeros((p + 1, 5), np.intp)
        self._nodes[0, [_FREE, _OPEN_SIZES]] = 2**p - 1, 2**p - 2
        # The search is at `_depth`, and covers what lies below the path's node at `_top`.
        self._depth = self._top = 0

        self.unexplained: Floats = np.full((p + 1, keep), np.inf)
        self.subsets: Integers = np.zeros((p + 1, keep), np.intp)
        self.unexplained[[0, p], 0], self.subsets[p, 0] = self._misfits[:, 0], 2**p - 1
        self._advance = _compiled_search(tuple(map(numba.typeof, self._arguments())))

    def _arguments(self) -> tuple[Any, ...]:
        path = self._misfits, self._models, self._order, self._nodes, self._depth, self._top
        to_beat = self.unexplained[:, -1] * self._relative_slack + self._slack
        return *self._problem, *path, self.unexplained, self.subsets, to_beat

    @property
    def ended(self) -> bool:
        return self._depth < self._top

    def advance(self) -> None:
        """Search for a moment."""
        self._depth = self._advance(*self._arguments())

    def finish(self, tick: Tick) -> None:
        """Search to the end on all threads. The parts pool their best subsets after each turn."""
        parts = [self]
        while parts:
            run_blocks(Search.advance, parts)
            unexplained, subsets = _pooled([self, *parts])
            for part in (self, *parts):
                part.unexplained[:], part.subsets[:] = unexplained, subsets
            parts = [part for part in parts if not part.ended]
            tick(1 - sum(part.share_left() for part in parts))
            while len(parts) < _PARTS and (able := [part for part in parts if part._waiting()]):
                parts.append(min(able, key=Search._waiting)._split())

    def _waiting(self) -> list[int]:
        """The depths of the nodes on the path whose second child is yet to be visited."""
        return [d for d in range(self._top, self._depth) if self._nodes[d, _CHILDREN_SEEN] == 1]

    def _split(self) -> "Search":
        """Leave the highest branch that is waiting to a new search."""
        other = copy.deepcopy(self)
        other._depth = other._top = self._waiting()[0]
        self._top = other._top + 1
        return other

    def share_left(self) -> float:
        """Roughly, of the whole tree."""
        first = self._nodes[: self._depth, _CHILDREN_SEEN] == 1
        spans = np.cumprod([1, *np.where(first, _FIRST_CHILD_SHARE, 1 - _FIRST_CHILD_SHARE)])
        return float(spans[self._waiting()].sum() * (1 - _FIRST_CHILD_SHARE) + spans[-1])


def _pooled(searches: list[Search]) -> tuple[Floats, Integers]:
    """The best subsets of each size that any of them knows, each once."""
    keep = searches[0].subsets.shape[1]
    values = np.hstack([search.unexplained for search in searches])
    subsets = np.hstack([search.subsets for search in searches])
    sizes, order = np.arange(len(values))[:, None], np.lexsort((values, subsets))
    values, subsets = values[sizes, order], subsets[sizes, order]
    values[:, 1:][subsets[:, 1:] == subsets[:, :-1]] = np.inf
    best = np.argsort(values, kind="stable")[:, :keep]
    return values[sizes, best], subsets[sizes, best]


def _diagonal_part(inverse: Floats) -> Floats:
    """A large diagonal that can be taken from the matrix with this inverse and leave it valid."""
    diagonal = np.diag(inverse)
    largest = np.linalg.eigvalsh(inverse / np.sqrt(np.outer(diagonal, diagonal)))[-1]
    part: Floats = 1 / (largest * diagonal)
    return part


@functools.cache
def _compiled_search(types: tuple[Any, ...]) -> Callable[..., int]:
    """numba caches it beside this file, or else in the user's cache folder."""
    cached: Any = None
    try:
        cached = numba.njit(cache=True, **_COMPILING)(_advance)
        cached.compile(types)
        return cast(Callable[..., int], cached)
    except Exception:
        # A damaged, full or unwritable cache fails in many ways, and may only cost time.
        with contextlib.suppress(Exception):
            # This empties it, so that the next run can fill it anew.
            cached.recompile()
        return cast(Callable[..., int], numba.njit(**_COMPILING)(_advance))


def _compiled(function: Function) -> Function:
    return cast(Function, numba.njit(**_COMPILING)(function))


@_compiled
def _refit(matrix: Floats, subset: int, columns: Integers, factor: Floats) -> float:
    """The unexplained variance, from a Cholesky factor of the subset's own correlations."""
    p, count = len(matrix) - 1, 0
    for column in range(p + 1):
        if column == p or subset >> column & 1:
            columns[count] = column
            count += 1
    rest = 0.0
    for i in range(count):
        for j in range(i + 1):
            rest = matrix[columns[i], columns[j]]
            for k in range(j):
                rest -= factor[i, k] * factor[j, k]
            factor[i, j] = rest / factor[j, j] if j < i else np.sqrt(max(rest, 1e-300))
    return max(rest, 0.0)


def _advance(
    matrix: Floats,
    roots: Floats,
    d_root: Floats,
    relative_slack: float,
    slack: float,
    misfits: Floats,
    models: Floats,
    order: Integers,
    nodes: Integers,
    depth: int,
    top: int,
    best: Floats,
    subsets: Integers,
    to_beat: Floats,
) -> int:
    """Go on from the node at `depth`; return where the turn ended, which is above `top` at the end.

    One body, because numba's calls that pass arrays would cost more than a node does.
    """
    p, last = len(d_root), best.shape[1] - 1
    vector, diagonal, factor = models[_VECTOR], models[_DIAGONAL], models[_FACTOR]
    columns, scratch = np.empty(p + 1, np.intp), np.empty((p + 1, p + 1))
    u, v, costs, row = np.empty(p), np.empty(p), np.empty(p), np.empty(p)
    for _ in range(_STEPS_PER_TURN):
        free, n_in, seen = p - depth, nodes[depth, _N_IN], nodes[depth, _CHILDREN_SEEN]
        n_out, open_sizes = depth - n_in, nodes[depth, _OPEN_SIZES]

        if seen == 0:
            for side in range(2):
                swept, size = (n_in, n_in + 1) if side == _SMALL else (n_out, n_in + free - 1)
                if not open_sizes >> size & 1:
                    continue
                open_sizes ^= 1 << size
                for i in range(free):
                    column = order[depth, i]
                    change = vector[side, swept, column] ** 2 / diagonal[side, swept, column]
                    if misfits[side, swept] + (2 * side - 1) * change >= to_beat[size]:
                        continue
                    subset = (nodes[depth, _IN] | side * nodes[depth, _FREE]) ^ 1 << column
                    value, k = _refit(matrix, subset, columns, scratch), last
                    if value < best[size, last]:
                        while k and best[size, k - 1] > value:
                            best[size, k], subsets[size, k] = (
                                best[size, k - 1],
                                subsets[size, k - 1],
                            )
                            k -= 1
                        best[size, k], subsets[size, k] = value, subset
                        to_beat[size] = best[size, last] * relative_slack + slack

            if open_sizes:
                uu = uv = 0.0
                for i in range(free):
                    column = order[depth, i]
                    slope = vector[_LARGE, n_out, column]
                    costs[i] = slope * slope / diagonal[_LARGE, n_out, column]
                    u[i] = slope * d_root[column]
                    v[i] = vector[_SMALL, n_in, column] / d_root[column] - u[i]
                    uu += u[i] * u[i]
                    uv += u[i] * v[i]
                top_uv, top_vv, steer, first = u[0] * v[0], v[0] * v[0], 0.0, True
                for t in range(2, free - 1):
                    top_uv += u[t - 1] * v[t - 1]
                    top_vv += v[t - 1] * v[t - 1]
                    if not open_sizes >> (n_in + t) & 1:
                        continue
                    room = to_beat[n_in + t] - misfits[_LARGE, n_out]
                    theta = min(max((uv - top_uv) / (abs(uv) + top_vv + 1e-300), 0.0), 1.0)
                    # Whatever the level, t times it plus all excesses over it cover the t largest.
                    level = ((u[t - 1] + theta * v[t - 1]) ** 2 + (u[t] + theta * v[t]) ** 2) / 2
                    largest, droppable = t * level, 0
                    for i in range(free):
                        excess = (u[i] + theta * v[i]) ** 2 - level
                        largest += excess if excess > 0 else 0.0
                        droppable += costs[i] < room
                    if droppable < free - t or uu + (2 - theta) * theta * uv - largest >= room:
                        open_sizes ^= 1 << (n_in + t)
                    elif first:
                        steer, first = theta, False

            if open_sizes:
                for i in range(free):
                    score = (u[i] + steer * v[i]) ** 2
                    column, k = order[depth, i], i
                    while k and row[k - 1] < score:
                        row[k], order[depth, k] = row[k - 1], order[depth, k - 1]
                        k -= 1
                    row[k], order[depth, k] = score, column
                nodes[depth, _OPEN_SIZES] = open_sizes

        if seen == 2 or not open_sizes:
            depth -= 1
            if depth < top:
                break
            continue

        # The first child takes the pivot in, and so finds good subsets early; the second drops it.
        side, swept, pivot = seen, n_out if seen else n_in, order[depth, 0]
        for column in range(p):
            row[column] = roots[side, pivot, column]
        for above in range(swept):
            multiple = factor[side, above, pivot]
            for column in range(p):
                row[column] -= multiple * factor[side, above, column]
        scale = 1 / np.sqrt(diagonal[side, swept, pivot])
        shift = vector[side, swept, pivot] * scale
        misfits[side, swept + 1] = misfits[side, swept] + (2 * side - 1) * shift * shift
        for i in range(1, free):
            column = order[depth + 1, i - 1] = order[depth, i]
            entry = factor[side, swept, column] = row[column] * scale
            vector[side, swept + 1, column] = vector[side, swept, column] - shift * entry
            remaining = diagonal[side, swept, column] - entry * entry
            diagonal[side, swept + 1, column] = max(remaining, 1e-16)
        nodes[depth, _CHILDREN_SEEN] += 1
        depth += 1
        nodes[depth, _CHILDREN_SEEN], nodes[depth, _OPEN_SIZES] = 0, open_sizes
        nodes[depth, _N_IN] = n_in + 1 - side
        nodes[depth, _IN] = nodes[depth - 1, _IN] | (1 - side) << pivot
        nodes[depth, _FREE] = nodes[depth - 1, _FREE] ^ 1 << pivot
    return depth
