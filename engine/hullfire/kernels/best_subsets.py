"""The exact best subsets of each complexity, for a stack of correlation matrices."""

from dataclasses import dataclass

import numpy as np

from hullfire.arrays import Floats, Integers
from hullfire.kernels.all_subsets import batches, outer_terms, pieces, totals
from hullfire.kernels.parallel import run_blocks
from hullfire.progress import Tick, silent

_ENUMERATED = 12 * 2**20
"""Enumerating this many subsets takes less time than loading the compiled search."""
_ALWAYS_ENUMERATED_TERMS = 12
_SEARCHES_AT_ONCE = 64


@dataclass(frozen=True)
class Best:
    """By matrix, complexity (from 0) and rank. Where there is no such subset, infinity."""

    unexplained: Floats
    subsets: Integers
    """Numbered as in `all_subsets`."""


def best_subsets(
    matrices: Floats, sizes: Integers, keep: int = 1, tick: Tick = silent, repeats: int = 1
) -> Best:
    """The `keep` best subsets for each number of columns; `sizes` holds each term's columns.

    `repeats` is the number of calls like this one that the caller will make.
    """
    terms = len(sizes)
    few = terms <= 20 and (repeats * len(matrices)) << terms <= _ENUMERATED
    if few or terms <= _ALWAYS_ENUMERATED_TERMS or (sizes > 1).any():
        return enumerated(matrices, sizes, keep, tick)
    return searched(matrices, keep, tick)


def enumerated(matrices: Floats, sizes: Integers, keep: int = 1, tick: Tick = silent) -> Best:
    outer = outer_terms(len(sizes))
    outer_columns, inner_columns = totals(sizes[:outer]), totals(sizes[outer:])
    by_columns = np.argsort(inner_columns.astype(np.int16), kind="stable")
    groups = np.split(by_columns, np.cumsum(np.bincount(inner_columns))[:-1])
    shape = len(matrices), int(sizes.sum()) + 1, keep
    best = Best(np.full(shape, np.inf), np.zeros(shape, np.intp))
    runs, done = batches(len(matrices), len(sizes)), 0
    for run in runs:
        for leading, table in pieces(matrices[run], sizes):
            values = np.full((table.shape[1], len(groups), keep), np.inf)
            subsets = np.zeros(values.shape, np.intp)
            for columns, group in enumerate(groups):
                if len(group):
                    found = group[_smallest(table.take(group, axis=0), keep)]
                    values[:, columns, : len(found)] = np.take_along_axis(table, found, 0).T
                    subsets[:, columns, : len(found)] = found.T << outer | leading
            place = run, slice(outer_columns[leading], outer_columns[leading] + len(groups))
            values = np.concatenate([best.unexplained[place], values], axis=-1)
            subsets = np.concatenate([best.subsets[place], subsets], axis=-1)
            order = np.lexsort((subsets, values))[..., :keep]
            best.unexplained[place] = np.take_along_axis(values, order, -1).clip(0)
            best.subsets[place] = np.take_along_axis(subsets, order, -1)
            done += 1
            tick(done / (len(runs) << outer))
    return best


def _smallest(values: Floats, keep: int) -> Integers:
    if keep == 1:
        return values.argmin(axis=0, keepdims=True)
    return np.argpartition(values, min(keep, len(values)) - 1, axis=0)[:keep]


def searched(matrices: Floats, keep: int = 1, tick: Tick = silent) -> Best:
    """By branch and bound. The searches run in short turns, so an interrupt need not wait."""
    from hullfire.kernels.branch_and_bound import Search

    unexplained, subsets = [], []
    for start in range(0, len(matrices), _SEARCHES_AT_ONCE):
        searches = [Search(matrix, keep) for matrix in matrices[start : start + _SEARCHES_AT_ONCE]]
        done = np.zeros(len(searches))
        while len(running := np.flatnonzero(done < 1)):
            done[running] = run_blocks(Search.advance, [searches[i] for i in running])
            tick((start + done.sum()) / len(matrices))
        unexplained += [search.unexplained for search in searches]
        subsets += [search.subsets for search in searches]
    return Best(np.stack(unexplained), np.stack(subsets))
