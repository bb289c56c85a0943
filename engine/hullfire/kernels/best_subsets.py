"""The exact best subsets of each complexity, for a stack of correlation matrices."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from hullfire.core.arrays import Flags, Floats, Integers
from hullfire.core.progress import Tick, silent
from hullfire.kernels import all_subsets, beam_search
from hullfire.kernels.parallel import run_blocks

_ENUMERATED = 12 * 2**20
"""Enumerating this many subsets takes less time than loading the compiled search."""
_ENUMERATED_TERMS = 20
_ALWAYS_ENUMERATED_COLUMNS = 13
"""Terms of one column. Enumerating them takes less time than setting up a search."""
_TURNS_WITHOUT_PROOF = 2
"""They finish most searches. The rest of a long one is nearly all proof."""
_HOPELESS_SHARE = 0.6
"""A search with so much left after a turn will not end in the next."""

Found = tuple[slice, int, Floats, Integers]
"""For a run of matrices: the columns in the leading terms' subset, and the unexplained variances
and numbers of the best subsets that start with it, by matrix, further columns and rank."""


@dataclass(frozen=True)
class Best:
    """By matrix, number of columns (from 0) and rank. Where there is no such subset, infinity."""

    unexplained: Floats
    held: Flags
    """Which terms the subset holds, on a further axis."""


def best_subsets(
    matrices: Floats,
    sizes: Integers,
    keep: int = 1,
    tick: Tick = silent,
    in_all: int = 1,
    needs: Flags | None = None,
    proven: bool = True,
) -> Best:
    """The `keep` best subsets for each number of columns; `sizes` holds each term's columns.

    `in_all` is the number of matrices that the caller will bring, in this call and others. The term
    of each row of `needs` enters only with the terms that are flagged in it. Unless the
    result must be `proven`, a long search is cut short and a beam search improves on what it found.
    """
    needs = np.zeros((len(sizes), len(sizes)), bool) if needs is None else needs
    order = np.lexsort((-sizes, _searchable(sizes, needs)))
    matrices, sizes = all_subsets.reordered(matrices, sizes, order), sizes[order]
    needs = needs[order[:, None], order]
    few = len(sizes) <= _ENUMERATED_TERMS and in_all << len(sizes) <= _ENUMERATED
    if few or not _worth_searching(sizes, needs):
        found = _enumerated(matrices, sizes, needs, keep, tick)
    else:
        found = _searched(matrices, sizes, needs, keep, tick, proven)
    shape = len(matrices), int(sizes.sum()) + 1, keep
    unexplained, subsets = np.full(shape, np.inf), np.zeros(shape, np.intp)
    for run, columns, values, numbers in found:
        place = run, slice(columns, columns + values.shape[1])
        values = np.concatenate([unexplained[place], values], axis=-1)
        numbers = np.concatenate([subsets[place], numbers], axis=-1)
        ranks = np.lexsort((numbers, values))[..., :keep]
        unexplained[place] = np.take_along_axis(values, ranks, -1).clip(0)
        subsets[place] = np.take_along_axis(numbers, ranks, -1)
    return Best(unexplained, all_subsets.members(subsets, len(sizes))[..., np.argsort(order)])


def search_work(sizes: Integers, needs: Flags) -> float:
    """A rough count of multiplications that would take as long as a typical search."""
    if not _worth_searching(sizes, needs):
        return all_subsets.enumeration_work(sizes)
    single = int(_searchable(sizes, needs).sum())
    return float(2.0 ** (len(sizes) - single) * (3e6 + 1e4 * 2 ** (single / 3)))


def _searchable(sizes: Integers, needs: Flags) -> Flags:
    """The terms that branch and bound takes: single columns that enter and leave freely."""
    free: Flags = (sizes == 1) & ~needs.any(axis=0) & ~needs.any(axis=1)
    return free


def _worth_searching(sizes: Integers, needs: Flags) -> bool:
    return bool(_searchable(sizes, needs).sum() > _ALWAYS_ENUMERATED_COLUMNS)


def _enumerated(
    matrices: Floats, sizes: Integers, needs: Flags, keep: int, tick: Tick
) -> Iterator[Found]:
    outer = all_subsets.outer_terms(len(sizes))
    outer_columns, inner_columns = map(all_subsets.totals, (sizes[:outer], sizes[outer:]))
    by_columns = np.argsort(inner_columns.astype(np.int16), kind="stable")
    groups = np.split(by_columns, np.cumsum(np.bincount(inner_columns))[:-1])
    runs, done = all_subsets.batches(len(matrices), len(sizes)), 0
    for run in runs:
        for leading, table in all_subsets.pieces(matrices[run], sizes):
            if needs.any():
                subsets = np.arange(len(table)) << outer | leading
                table = np.where(all_subsets.admissible(subsets, needs)[:, None], table, np.inf)
            values = np.full((table.shape[1], len(groups), keep), np.inf)
            numbers = np.zeros(values.shape, np.intp)
            for columns, group in enumerate(groups):
                if len(group):
                    found = group[_smallest(table.take(group, axis=0), keep)]
                    values[:, columns, : len(found)] = np.take_along_axis(table, found, 0).T
                    numbers[:, columns, : len(found)] = found.T << outer | leading
            yield run, outer_columns[leading], values, numbers
            done += 1
            tick(done / (len(runs) << outer))


def _smallest(values: Floats, keep: int) -> Integers:
    if keep == 1:
        return np.asarray(values.argmin(axis=0, keepdims=True))
    return np.argpartition(values, min(keep, len(values)) - 1, axis=0)[:keep]


def _searched(
    matrices: Floats, sizes: Integers, needs: Flags, keep: int, tick: Tick, proven: bool
) -> Iterator[Found]:
    """Branch and bound among the single columns, for every subset of the other terms."""
    from hullfire.kernels.branch_and_bound import Search

    def cut_short(search: Search) -> tuple[Floats, Integers]:
        for _ in range(_TURNS_WITHOUT_PROOF):
            search.advance()
            if search.ended:
                return search.unexplained, search.subsets
            if search.share_left() > _HOPELESS_SHARE:
                break
        return beam_search.improved(search.matrix, search.unexplained, search.subsets)

    wide = sizes[~_searchable(sizes, needs)]
    wide_columns = all_subsets.totals(wide)

    def tick_within(first: float, span: float) -> Tick:
        """Both count in branches."""
        return lambda done: tick((first + span * done) / len(wide_columns))

    for branch, (leading, stack) in enumerate(all_subsets.branches(matrices, wide)):
        if not all_subsets.admissible(np.array(leading), needs):
            continue
        searches = [Search(matrix, keep) for matrix in np.moveaxis(stack, -1, 0)]
        if proven:
            for number, search in enumerate(searches):
                search.finish(tick_within(branch + number / len(searches), 1 / len(searches)))
            found = [(search.unexplained, search.subsets) for search in searches]
        else:
            found = run_blocks(cut_short, searches, tick_within(branch, 1))
        values, numbers = map(np.stack, zip(*found, strict=True))
        yield slice(None), wide_columns[leading], values, numbers << len(wide) | leading
