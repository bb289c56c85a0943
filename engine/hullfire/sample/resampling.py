"""Bootstrap a sample as it was drawn: by cluster, within strata, and over its imputations."""

from collections.abc import Callable

import numpy as np

from hullfire.core.arrays import Array
from hullfire.core.progress import Tick, silent
from hullfire.kernels.resampling import Statistic, bootstrap
from hullfire.sample.sample import Sample


def resample(
    sample: Sample,
    statistic_of: Callable[[int], Statistic],
    resamples: int,
    seed: tuple[int, ...],
    tick: Tick = silent,
) -> dict[str, Array]:
    """`statistic_of` gives the statistic for an imputation's number, or for 0 without any.

    Each imputation gets an equal share of the resamples (Schomaker & Heumann, 2018).
    """
    units, width, strata = sample.n_units, len(sample.names), sample.strata
    if not sample.imputations:
        return bootstrap(statistic_of(0), units, width, resamples, seed, tick, strata)
    count = min(sample.imputations, resamples // 2)
    parts = []
    for number in range(count):
        share = resamples * (number + 1) // count - resamples * number // count
        parts.append(
            bootstrap(statistic_of(number), units, width, share, (*seed, number), strata=strata)
        )
        tick((number + 1) / count)
    valid = [part.get("valid", slice(None)) for part in parts]
    return {name: _pooled([part[name] for part in parts], valid) for name in parts[0]}


def _pooled(parts: list[Array], valid: list[Array | slice]) -> Array:
    """The replicates of m imputations, moved apart so that their variance is Rubin's.

    Mixed as they are, they hold (m − 1) / m of the variance between imputations, where the mean of
    so few imputations has (m + 1) / m of it.
    """
    joined = np.concatenate(parts)
    if joined.dtype.kind != "f":
        return joined
    usable = [part[own] for part, own in zip(parts, valid, strict=True)]
    counts = np.array([np.count_nonzero(~np.isnan(part), axis=0) for part in usable])
    sums = np.array([np.nansum(part, axis=0) for part in usable])
    centre = sums.sum(axis=0) / np.maximum(counts.sum(axis=0), 1)
    offsets = (sums - counts * centre) / np.maximum(counts, 1)
    m = len(parts)
    shifts = np.repeat(offsets, [len(part) for part in parts], axis=0)
    moved: Array = joined + (np.sqrt((m + 1) / (m - 1)) - 1) * shifts
    # Shares of variance stay within their bounds.
    if not ((joined < 0) | (joined > 1)).any():
        moved = moved.clip(0, 1)
    return moved
