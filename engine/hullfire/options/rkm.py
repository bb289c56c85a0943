"""The options of reduced K-means."""

from dataclasses import dataclass
from typing import Literal

from hullfire.options.declare import option
from hullfire.options.shared import FamilyOptions, VariableOptions


@dataclass(frozen=True, kw_only=True)
class RkmOptions(FamilyOptions, VariableOptions):
    rule: Literal["published"] = option(
        "choice",
        "Selection rule",
        "Reduced K-means has only the published rule.",
        section="method",
        default="published",
        choices=("published",),
    )
    max_clusters: int = option(
        "integer",
        "Most clusters",
        "The largest number of clusters to fit.",
        section="method",
        default=6,
        minimum=2,
        maximum=30,
    )
    starts: int = option(
        "integer",
        "Random starts",
        "The number of random starts for each model.",
        section="method",
        default=100,
        minimum=1,
        maximum=10_000,
    )
    standardize: bool = option(
        "flag",
        "Standardize",
        "Scale the variables to unit variance. They are always centred.",
        section="method",
        default=False,
    )
