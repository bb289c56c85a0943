"""`hullfire.duplex`."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from hullfire.core.arrays import Floats, Integers
from hullfire.core.errors import HullfireError
from hullfire.kernels.ordering import canonical_order, z_scores
from hullfire.kernels.parallel import one_blas_thread
from hullfire.methods.fire.options import FireOptions
from hullfire.methods.fire.split import duplex_split
from hullfire.render.progress_bar import progress_bar


@dataclass(frozen=True)
class Split:
    """Row positions, in ascending order."""

    estimation: Integers
    prediction: Integers


def duplex(x: Any, holdout: float = FireOptions.holdout) -> Split:
    """Split cases into two samples that cover the same ground.

    Parameters
    ----------
    x
        Numbers, a row per case, with none missing. Distances are Euclidean, on z-scores.
    holdout
        The share for the prediction sample. The nearest fraction with a denominator up to 20 is
        used.

    References
    ----------
    Snee (1977), Technometrics, 19, 415-428.

    Examples
    --------
    >>> import hullfire
    >>> hullfire.duplex([[0], [1], [3], [7], [12], [20]]).prediction.tolist()
    [1, 2, 4]
    """
    share = FireOptions(holdout=holdout).holdout
    values = _numbers(x)
    held_out = np.zeros(len(values), bool)
    if share:
        with one_blas_thread(), progress_bar() as progress:
            order = canonical_order(z_scores(values))
            points = z_scores(values[order])
            held_out[order] = duplex_split(points, share, lambda done: progress("Splitting", done))
        if held_out.all() or not held_out.any():
            raise HullfireError(
                f"{len(values)} cases are too few to hold out a share of {share:g}."
            )
    return Split(np.flatnonzero(~held_out), np.flatnonzero(held_out))


def _numbers(x: Any) -> Floats:
    try:
        values = np.asarray(x, float)
    except (TypeError, ValueError) as error:
        raise HullfireError(
            f"x must hold numbers only ({error}). Leave other columns out."
        ) from None
    values = values[:, None] if values.ndim == 1 else values
    if values.ndim != 2 or not values.size:
        raise HullfireError("x must have a row for each case and a column for each variable.")
    if not np.isfinite(values).all():
        row, column = np.argwhere(~np.isfinite(values))[0]
        name = getattr(x, "columns", range(values.shape[1]))[column]
        raise HullfireError(
            f"Column {name} of x is missing or infinite at position {row}. Drop such rows first."
        )
    return values
