"""The regression on all cases: the directions, and what is left to say where a split fails."""

from dataclasses import dataclass

import numpy as np

from hullfire.core.arrays import Columns, Counts
from hullfire.core.errors import HullfireError
from hullfire.core.progress import Progress
from hullfire.core.tables import from_rows
from hullfire.kernels.regression import Draws
from hullfire.methods.fire.assessment import Replicates, model_row, weight_limits
from hullfire.methods.fire.options import FireOptions
from hullfire.methods.shared.point_estimates import regression_tables
from hullfire.methods.shared.resampling import Subsample

_DIRECTIONS = ("r", "direction", "direction_reason", "unique")
_LIMITS = ("lower", "upper", "percent_lower", "percent_upper")


@dataclass(frozen=True)
class WholeSample:
    """With all predictors, and not validated."""

    tables: dict[str, Columns]
    replicates: Replicates | None

    def directions(self, terms: Columns) -> Columns:
        """The table with the directions of its terms."""
        weights = self.tables["whole_weights"]
        rows = np.isin(weights["term"], terms["term"])
        return terms | {name: weights[name][rows] for name in _DIRECTIONS}


def resample_weights(
    whole: Subsample, options: FireOptions, progress: Progress
) -> Replicates | None:
    """None, with a warning, if too many resamples fail."""
    try:
        return whole.resample([_measure_weights], options.resamples, options.seed, progress)
    except HullfireError as failure:
        whole.warnings.append(f"The weights of all cases have no intervals. {failure.text}")
        return None


def _measure_weights(draws: Draws, counts: Counts, _: np.random.Generator) -> Replicates:
    return {"weights": draws.weights()}


def whole_sample(
    whole: Subsample, replicates: Replicates | None, options: FireOptions
) -> WholeSample:
    """Without replicates, R² and the weights have no limits."""
    found = regression_tables(whole.sample, whole.estimates, options.level, whole.sandwich)
    limits = {name: np.full(len(whole.sample.terms), np.nan) for name in _LIMITS}
    if replicates:
        limits = weight_limits(whole, replicates, options)
    tables = {
        "whole_model": from_rows([model_row(whole, replicates, options)]),
        "whole_weights": found["weights"] | limits,
        "whole_coefficients": found["coefficients"],
    }
    if "control_gain" in found:
        tables["control_gain"] = found["control_gain"]
    return WholeSample(tables, replicates)
