"""Bootstrap and jackknife samples, each given as how often it holds every unit."""

import functools
import itertools
import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from hullfire.core.arrays import Array, Counts
from hullfire.core.progress import Tick, silent
from hullfire.kernels.parallel import cached_count, run_blocks, stream
from hullfire.kernels.strata import Strata

Statistic = Callable[[Counts, np.random.Generator], Mapping[str, Array]]
"""From counts (resamples × units) and a random stream to arrays with a row per resample."""

# In double precision the counts of a block, and its matrices, each take at most 32 MB.
_BLOCK_CELLS = 4_000_000
# With fewer resamples in a block, most of the time goes to fetching the products from memory.
_AMPLE_BLOCK = 512
# Leaves several blocks for the threads to share.
_LARGEST_BLOCK = 1500
# The random bits and counts of this many draws stay in the processor's cache.
_CACHED_DRAWS = 250_000
# Enough for the acceleration, which is itself a small correction.
_JACKKNIFE_GROUPS = 300


def draw_counts(random: np.random.Generator, resamples: int, n_units: int) -> Counts:
    """How often each of `resamples` bootstrap samples holds each unit."""
    counts = np.empty((resamples, n_units), np.int8)
    # Given their total, Poisson counts are a bootstrap sample of that size, and they take a third
    # of the time. So draw those with a mean a little below 1, then the cases still missing.
    poisson = _poisson_table(max(1 - 2 / math.sqrt(n_units), 0))
    step = max(_CACHED_DRAWS // n_units, 1)
    for start in range(0, resamples, step):
        part = counts[start : start + step]
        bits = random.bit_generator.random_raw(part.size // 4 + 1).view(np.uint16)[: part.size]
        # Nothing wraps, but in this mode numpy writes straight to `out`.
        poisson.take(bits, out=part.ravel(), mode="wrap")
        missing = n_units - part.sum(axis=1, dtype=np.int32)
        too_many = missing < 0
        part[too_many], missing[too_many] = 0, n_units
        cells = np.repeat(np.arange(0, part.size, n_units), missing)
        cells += random.integers(n_units, size=len(cells))
        np.add.at(part.ravel(), cells, np.int8(1))
    return counts


@functools.lru_cache(8)
def _poisson_table(rate: float) -> Counts:
    """The entry that 16 random bits pick has a Poisson distribution."""
    shares = itertools.accumulate(math.exp(-rate) * rate**k / math.factorial(k) for k in range(10))
    lengths = np.diff([0, *(round(share * 2**16) for share in shares)])
    return np.repeat(np.arange(len(lengths), dtype=np.int8), lengths)


def bootstrap(
    statistic: Statistic,
    n_units: int,
    width: int,
    resamples: int,
    seed: tuple[int, ...],
    tick: Tick = silent,
    strata: Strata | None = None,
) -> dict[str, Array]:
    """`statistic` on bootstrap samples of the units. `width`, the number of variables, sizes the
    blocks; `seed` is the user's seed and a path that names the purpose."""

    def work(block: range) -> Mapping[str, Array]:
        random = stream(*seed, block.start)
        if strata:
            return statistic(strata.draw_counts(random, len(block)), random)
        return statistic(draw_counts(random, len(block), n_units), random)

    return joined(run_blocks(work, _blocks(resamples, n_units, width, _AMPLE_BLOCK), tick))


def jackknife(
    statistic: Callable[[Counts], Mapping[str, Array]], n_units: int, width: int
) -> dict[str, Array]:
    """`statistic` with each unit left out in turn; in a large sample, each of 300 groups of them.

    Groups estimate the same acceleration, because a sum's skewness scales as BCa needs.
    """
    groups = min(n_units, _JACKKNIFE_GROUPS)
    group_of = np.arange(n_units) % groups

    def work(block: range) -> Mapping[str, Array]:
        return statistic((group_of != np.array(block)[:, None]).view(np.int8))

    # There are so few that an ample block would leave the second thread idle.
    return joined(run_blocks(work, _blocks(groups, n_units, width, _JACKKNIFE_GROUPS // 2)))


def _blocks(resamples: int, n_units: int, width: int, ample: int) -> list[range]:
    fitting = max(min(_BLOCK_CELLS // n_units, _BLOCK_CELLS // width**2), 8)
    largest = min(fitting, max(cached_count(width), ample), _LARGEST_BLOCK)
    count = -(-resamples // largest)
    # An even number keeps two threads busy to the end.
    if count > 1:
        count += count % 2
    edges = [resamples * block // count for block in range(count + 1)]
    return [range(edges[block], edges[block + 1]) for block in range(count)]


def joined(parts: Sequence[Mapping[str, Array]]) -> dict[str, Array]:
    if len(parts) == 1:
        return dict(parts[0])
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
