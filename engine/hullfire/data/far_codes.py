"""Find the numbers that probably stand for a missing value, although nothing declares them.

A genuine high count lies in a tail that thins out. A code lies alone, and either is written like
one or holds more cases than such a tail would put on a single value.
"""

import re

import numpy as np

from hullfire.core.arrays import Floats, Integers
from hullfire.data.numerals import cell_text

_WRITTEN_LIKE_A_CODE = re.compile(r"-?(([6-9])\2+|9+[5-8])|-9+0")
# With fewer cases, gaps between their values say nothing.
_FEWEST_CASES = 10
# Surveys keep up to about this many kinds of non-answer apart.
_MOST_CODES = 9
TOP_OF_RATINGS = 10
# The odds against a heap beyond an empty stretch, if a thinning tail had made it. Counts heap on
# round numbers by themselves, so a number that no survey uses as a code needs longer odds.
_ODDS, _ODDS_FOR_ANY_NUMBER = 50, 10_000


def far_codes(numbers: Floats) -> list[float]:
    lowest, highest = np.fmin.reduce(numbers, initial=0), np.fmax.reduce(numbers, initial=0)
    # Codes are whole numbers at either end, so most measured variables need no closer look.
    if not any(end and float(end).is_integer() for end in (lowest, highest)):
        return []
    values, counts = np.unique(numbers[np.isfinite(numbers)], return_counts=True)
    if counts.sum() < _FEWEST_CASES:
        return []
    codes: list[float] = []
    for find in (_written_like_codes, _below_zero, _above_a_rating):
        rest = ~np.isin(values, codes)
        with np.errstate(over="ignore"):
            codes += find(values[rest], counts[rest])
    return sorted(codes)


def _written_like_codes(values: Floats, counts: Integers) -> list[float]:
    """Such as 99 or -999, far from the values of any kind of variable."""
    ends = {*values[:_MOST_CODES].tolist(), *values[-_MOST_CODES:].tolist()}
    suspects = [value for value in ends if _WRITTEN_LIKE_A_CODE.fullmatch(cell_text(value))]
    others = values[~np.isin(values, suspects)]
    if len(others) < 2:
        return []
    low, high = others[0], others[-1]
    far = 2 * (high - low)
    return [
        code
        for code in suspects
        if not low - far <= code <= high + far or (code < 0 <= low and counts[values == code] > 1)
    ]


def _below_zero(values: Floats, counts: Integers) -> list[float]:
    """Such as -1 and -9, where nothing else is negative."""
    others = values[values >= 0]
    if not 2 <= len(others) < len(values):
        return []
    # Contrasts and scales without a middle reach about as far below zero as above it.
    if abs(values[0] + values[-1]) <= 1 and values[1] < 0:
        return []
    floor = others[0]
    while floor <= TOP_OF_RATINGS and floor - 1 in values:
        floor -= 1
    below = values < min(floor, 0)
    codes = values[below]
    if not 0 < len(codes) <= _MOST_CODES or not _whole(codes) or codes[0] == -values[-1]:
        return []
    from_one = floor == 1 and _is_rating(others)
    # Where the values reach below zero without a break, a tail is to be expected.
    odds = _ODDS if floor >= 0 else _ODDS_FOR_ANY_NUMBER
    heap = counts[below].max()
    heaped = heap > 2 and _beats(odds, floor - codes[counts[below].argmax()], heap)
    return codes.tolist() if from_one or heaped else []


def _above_a_rating(values: Floats, counts: Integers) -> list[float]:
    """Such as 8 and 9 above a scale from 1 to 5."""
    # A small sample may leave a point of the scale unused.
    low = int((values <= 6).sum())
    start = low - 1 if low >= 4 else 0
    size = start + int(np.argmax(np.diff(values[start:], append=np.inf) > 1)) + 1
    scale, above = values[:size], values[size:]
    n_scale, n_above = counts[:size].sum(), counts[size:].sum()
    if not _is_rating(scale) or not 0 < len(above) <= 3 or not _whole(above) or n_above > n_scale:
        return []
    step = above[0] - scale[-1]
    # A count thins out towards its highest values; a rating from 1 stops short.
    stops_short = scale[0] == 1 and size >= 4 and counts[size - 1] >= max(0.08 * n_scale, 4)
    if np.isin(above, (7, 8, 9)).all() and above[-1] > 7:
        heap = n_above if step > 2 else counts[size]
        coded = _beats(_ODDS, step, heap) or (stops_short and step >= 3)
    elif above[0] > 100 * len(scale):
        coded = True
    elif above[0] <= TOP_OF_RATINGS + 2 or size < 4 or 4 * n_above > n_scale:
        coded = False
    else:
        odds = _ODDS if scale[0] == 1 else _ODDS_FOR_ANY_NUMBER
        most = counts[size:].max()
        coded = stops_short or (most > 2 and _beats(odds, step, most))
    return above.tolist() if coded else []


def _is_rating(values: Floats) -> bool:
    return len(values) > 1 and values[0] <= 2 and values[-1] <= TOP_OF_RATINGS and _whole(values)


def _whole(values: Floats) -> bool:
    return not (values % 1).any()


def _beats(odds: float, step: float, n_cases: int) -> bool:
    """A tail that thins out sends a case `step` or more beyond the others once in `step` times."""
    return bool(n_cases * np.log(step) >= np.log(odds))
