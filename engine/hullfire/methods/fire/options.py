"""The options of FIRE."""

from dataclasses import dataclass
from typing import Literal

from hullfire.core import limits
from hullfire.core.errors import HullfireError
from hullfire.core.options.choosing import SeedOptions
from hullfire.core.options.declare import Exclusion, option
from hullfire.core.options.levels import HIGHEST_LEVEL, LOWEST_LEVEL, LevelOptions
from hullfire.core.options.shared import ImportanceOptions, ModelOptions
from hullfire.core.wording import mention

_SET_BY_PROCEDURE = Exclusion("procedure", "published", "the paper settles it", harmless=True)
# Duplex deals the cases to at most 20 sets, of which each sample needs one.
_LEAST_SHARE, _MOST_SHARE = 0.05, 0.95


@dataclass(frozen=True, kw_only=True)
class FireOptions(LevelOptions, SeedOptions, ModelOptions, ImportanceOptions):
    procedure: Literal["revised", "published"] = option(
        "choice",
        "Procedure",
        "Revised has hullfire's corrections; published is FIRE exactly as in its paper, on the "
        "complete cases.",
        section="method",
        default="revised",
    )
    selection_level: float = option(
        "number",
        "Selection level",
        "The confidence level of the intervals that select predictors. A lower one selects more.",
        section="method",
        default=0.99,
        minimum=LOWEST_LEVEL,
        maximum=HIGHEST_LEVEL,
    )
    holdout: float = option(
        "number",
        "Prediction share",
        f"The share of cases kept for the prediction sample: {_LEAST_SHARE} to {_MOST_SHARE}, or 0 "
        "for no split.",
        section="method",
        default=0.5,
        common=True,
    )
    split: Literal["duplex", "random"] = option(
        "choice",
        "Split",
        "Duplex makes two alike subsamples and ignores the seed; random follows the seed.",
        section="method",
        default="duplex",
        exclusions=(Exclusion("holdout", 0, "the cases are not split", harmless=True),),
    )
    resamples: int = option(
        "integer",
        "Bootstrap samples",
        "The number of bootstrap samples behind every interval.",
        section="method",
        default=10_000,
        minimum=200,
        maximum=limits.RESAMPLES,
    )
    drop_nonsignificant: bool = option(
        "flag",
        "Drop non-significant predictors",
        "Leave the predictors that were not selected out of the final model.",
        section="method",
        default=False,
        common=True,
        needs_cases=True,
    )
    random_variable: Literal["redrawn", "fixed"] = option(
        "choice",
        "Random variable",
        "Draw the comparison variable anew for every resample, or once, as published.",
        section="method",
        default="redrawn",
        exclusions=(_SET_BY_PROCEDURE,),
    )
    intervals: Literal["corrected", "percentile"] = option(
        "choice",
        "Intervals",
        "Intervals that allow for bias, or plain percentile intervals, as published.",
        section="method",
        default="corrected",
        exclusions=(_SET_BY_PROCEDURE,),
    )
    r2_test: Literal["robust", "classical"] = option(
        "choice",
        "Test of R²",
        "Robust goes on to the selection only if a test that tolerates heavy tails and unequal "
        "variances agrees with the F test; classical asks the F test alone, as published.",
        section="method",
        default="robust",
        exclusions=(_SET_BY_PROCEDURE,),
    )
    second_opinion: bool = option(
        "flag",
        "Second opinion",
        "Also choose predictors with CHull's best subsets, and compare the models on the "
        "prediction sample.",
        section="method",
        default=False,
        needs_cases=True,
        exclusions=(
            Exclusion("holdout", 0, "it compares models on the prediction sample"),
            Exclusion("model", "logistic", "it searches linear models"),
        ),
    )
    residual_plot: bool = option(
        "flag", "Residual plots", "Plot the residuals.", section="output", default=True
    )

    @property
    def published(self) -> bool:
        return self.procedure == "published"

    @property
    def redraws(self) -> bool:
        return self.random_variable == "redrawn" and not self.published

    @property
    def corrects_intervals(self) -> bool:
        return self.intervals == "corrected" and not self.published

    @property
    def tests_robustly(self) -> bool:
        return self.r2_test == "robust" and not self.published

    def check(self) -> None:
        super().check()
        if self.holdout != 0 and not _LEAST_SHARE <= self.holdout <= _MOST_SHARE:
            raise HullfireError(
                f"{mention('holdout')} must be a share from {_LEAST_SHARE} to {_MOST_SHARE}, or 0 "
                f"for no split, not {self.holdout:g}.",
                "holdout",
            )
