"""The options of FIRE."""

from dataclasses import dataclass
from typing import Literal

from hullfire import limits
from hullfire.errors import HullfireError
from hullfire.options.declare import Options, option
from hullfire.options.shared import (
    ClusterOptions,
    GroupOptions,
    MatrixOptions,
    ModelOptions,
    ReliabilityOptions,
    SeedOptions,
    TermOptions,
)
from hullfire.wording import mention


@dataclass(frozen=True, kw_only=True)
class SplitOptions(Options):
    holdout: float = option(
        "number",
        "Prediction share",
        "The share of cases kept for the prediction sample: 0.05 to 0.95, or 0 for no split.",
        section="method",
        default=0.5,
    )

    def check(self) -> None:
        super().check()
        if self.holdout != 0 and not 0.05 <= self.holdout <= 0.95:
            raise HullfireError(
                f"{mention('holdout')} must be a share from 0.05 to 0.95, or 0 for no split, "
                f"not {self.holdout:g}.",
                "holdout",
            )


@dataclass(frozen=True, kw_only=True)
class FireOptions(
    SeedOptions,
    ModelOptions,
    SplitOptions,
    MatrixOptions,
    ClusterOptions,
    GroupOptions,
    ReliabilityOptions,
    TermOptions,
):
    split: Literal["duplex", "random"] = option(
        "choice",
        "Split",
        "Duplex makes two alike subsamples and ignores the seed; random follows the seed.",
        section="method",
        default="duplex",
        choices=("duplex", "random"),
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
    )
    random_variable: Literal["redrawn", "fixed"] = option(
        "choice",
        "Random variable",
        "Draw the comparison variable anew for every resample, or once, as published.",
        section="method",
        default="redrawn",
        choices=("redrawn", "fixed"),
    )
    intervals: Literal["corrected", "percentile"] = option(
        "choice",
        "Intervals",
        "Intervals that allow for bias, or plain percentile intervals, as published.",
        section="method",
        default="corrected",
        choices=("corrected", "percentile"),
    )
    r2_test: Literal["robust", "classical"] = option(
        "choice",
        "Test of R²",
        "Robust goes on to the selection only if a test that tolerates heavy tails and unequal "
        "variances agrees with the F test; classical asks the F test alone, as published.",
        section="method",
        default="robust",
        choices=("robust", "classical"),
    )
    second_opinion: bool = option(
        "flag",
        "Second opinion",
        "Also choose predictors with CHull's best subsets, and compare the models on the "
        "prediction sample.",
        section="method",
        default=False,
    )
    residual_plot: bool = option(
        "flag", "Residual plots", "Plot the residuals.", section="output", default=True
    )

    def check(self) -> None:
        super().check()
        if self.second_opinion and self.holdout == 0:
            raise HullfireError(
                f"{mention('second_opinion')} compares models on the prediction sample, so it "
                f"cannot be combined with {mention('holdout', 0)}. Leave one out.",
                "second_opinion",
            )
        if self.second_opinion and self.model == "logistic":
            raise HullfireError(
                f"{mention('second_opinion')} searches linear models, so it cannot be combined "
                f"with {mention('model', 'logistic')}. Leave one out.",
                "second_opinion",
            )
