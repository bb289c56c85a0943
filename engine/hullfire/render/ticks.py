"""Round values along an axis, and their labels."""

import math

import numpy as np

from hullfire.core.arrays import Array
from hullfire.render.figure_text import text_width
from hullfire.render.geometry import Axis

# In font sizes: closer ticks look crowded even where their labels fit.
_LEAST_SPACING, _LEAST_UPRIGHT_SPACING = 3.6, 2.2
# More ticks make a scale no easier to read.
_MOST_TICKS = 10


def ticks(axis: Axis, length: float, *, upright: bool) -> Array:
    """Ticks whose labels stay apart on an axis that is `length` times their font size long."""
    spacing = _LEAST_UPRIGHT_SPACING if upright else _LEAST_SPACING
    most = min(max(length / spacing, 2), _MOST_TICKS)
    span = axis.end - axis.start
    unit = 10.0 ** (math.floor(math.log10(span)) - 1)
    least = 1 if axis.whole else 0
    steps = [unit * m for m in (1, 2, 5, 10, 20, 50) if unit * m >= least] or [1.0]
    # From fine to coarse. A lone tick would show no scale, so the last pair stands at worst.
    best: Array = np.empty(0)
    for step in steps:
        multiples = np.arange(math.ceil(axis.start / step), math.floor(axis.end / step) + 1)
        if len(multiples) < 2 <= len(best):
            return best[:: len(best) // 2 if len(best) > 3 else len(best) - 1]
        best = step * multiples
        widest = 0 if upright else max(map(text_width, labels(best)), default=0)
        if span / step <= most and length * step / span >= widest + 1:
            break
    return best


def labels(values: Array) -> list[str]:
    """The values with as few digits as show them all truly."""
    largest = float(np.abs(values).max(initial=0)) or 1.0
    kind = "f" if 1e-5 <= largest < 1e10 else "e"
    slack = 1e-3 * float(np.abs(np.diff(values)).min(initial=largest))
    for digits in range(17):
        form = f"z.{digits}{kind}"
        if all(abs(float(f"{value:{form}}") - value) <= slack for value in values.tolist()):
            break
    form = f"z,.{digits}{kind}"
    return [f"{value:{form}}".replace("-", "−") for value in values.tolist()]
