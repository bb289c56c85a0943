"""R² and its tests in one sample."""

import numpy as np
from scipy import special

from hullfire.core.arrays import Floats
from hullfire.kernels.logistic import area_under_curve, likelihood_ratio
from hullfire.kernels.sandwich import Sandwich
from hullfire.methods.shared.estimates import Estimates
from hullfire.sample.sample import Sample

# Closer to 1, what remains is rounding.
_PERFECT_R2 = 1 - 1e-12


def sandwich_of(sample: Sample) -> Sandwich:
    return Sandwich(
        sample.case_products,
        sample.covariance,
        np.ptp(sample.values, axis=0) > 0,
        sample.layout,
        sample.case_weights,
        sample.units,
        sample.strata,
        sample.inflation,
    )


def f_ratio(r2: float, df1: float, df2: float) -> float:
    """Undefined for a perfect fit."""
    return r2 / df1 / ((1 - r2) / df2) if r2 < _PERFECT_R2 else np.nan


def adjusted(r2: float, n: float, rank: float) -> float:
    """Never above `r2`, although gaps can make `n` smaller than the number of parameters."""
    return 1 - (1 - r2) * max(n - 1, rank + 1) / max(n - rank - 1, 1)


def _p_value(r2: float, df1: float, df2: float) -> float:
    return float(special.betainc(df2 / 2, df1 / 2, 1 - r2)) if r2 < _PERFECT_R2 else 0.0


def linear_predictor(sample: Sample, coefficients: Floats) -> Floats:
    values: Floats = coefficients[0] + sample.x @ coefficients[1:]
    return values


def model_fit(sample: Sample, estimates: Estimates, sandwich: Sandwich | None) -> dict[str, float]:
    """A row of the table `model`. `sandwich` is None for a correlation matrix.

    With weights, clusters, strata or gaps the textbook tests do not hold, and `f` and `p` are the
    robust ones.
    """
    n, r2 = sample.n, float(estimates["r2"])
    rank = sandwich.rank if sandwich else len(sample.columns)
    df: tuple[float, float] = rank, n - rank - 1
    # The mean R² of imputations would count their noise as explained variance.
    tested = sandwich.r2 if sandwich and (sample.outcomes or sample.imputations) else r2
    robust_df = sandwich.null_degrees_of_freedom() if sandwich else None
    textbook = sample.plain
    adjusted_r2 = adjusted(r2, n * sample.information, rank)
    if robust_df and not textbook:
        df = robust_df
    fit = {
        "n": n,
        "r": np.sqrt(r2),
        "r2": r2,
        "adjusted_r2": adjusted_r2,
        "r2_corrected": float(estimates["r2_corrected"]) if sample.layout.corrected else np.nan,
        "sigma": np.sqrt(sample.covariance[-1, -1] * (1 - adjusted_r2)),
        "f": f_ratio(tested, *df),
        "df1": float(df[0]),
        "df2": float(df[1]),
        "p": _p_value(tested, *df),
        "p_robust": _p_value(tested, *robust_df) if robust_df else np.nan,
    }
    if sample.outcomes:
        weights, once = sample.case_weights, np.ones((1, sample.n))
        areas = [
            area_under_curve(linear_predictor(copy, estimates["b"]), copy.y, weights, once)[0]
            for copy in sample.copies()
        ]
        fit |= {"sigma": np.nan, "auc": np.mean(areas), "chi2": np.nan}
        if textbook:
            chi2 = likelihood_ratio(linear_predictor(sample, estimates["b"]), sample.y)
            fit |= {"f": np.nan, "df2": np.nan, "chi2": chi2, "p": special.chdtrc(rank, chi2)}
    return fit


def perfect_fit_warnings(sample: Sample, r2: float) -> list[str]:
    if r2 < _PERFECT_R2 or sample.outcomes:
        return []
    return [
        f"The fit is perfect: {sample.criterion} can be computed exactly from the predictors. F is "
        "infinite and is not shown, and all residuals are zero. Is the criterion a total or a "
        "copy of them?"
    ]
