"""The options of partial least squares regression."""

from dataclasses import dataclass

from hullfire.options.declare import option
from hullfire.options.shared import FamilyOptions, RegressionOptions


@dataclass(frozen=True, kw_only=True)
class PlsOptions(FamilyOptions, RegressionOptions):
    max_components: int | None = option(
        "integer",
        "Most components",
        "The largest number of components to fit.",
        section="method",
        minimum=1,
    )
    standardize: bool = option(
        "flag",
        "Standardize",
        "Scale the predictors to unit variance.",
        section="method",
        default=True,
    )
