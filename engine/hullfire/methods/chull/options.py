"""The options of CHull on a table of models."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from hullfire.core.options.choosing import GainOptions
from hullfire.core.options.declare import option
from hullfire.core.options.shared import AnalysisOptions


@dataclass(frozen=True, kw_only=True)
class ChullOptions(GainOptions, AnalysisOptions):
    complexity: str | None = option(
        "variable",
        "Complexity",
        "The column with each model's complexity. Default: the one named complexity, or else the "
        "first numeric column.",
        section="variables",
        common=True,
    )
    fit: Sequence[str] | None = option(
        "variables",
        "Fit",
        "The column or columns with each model's fit. Default: the one named fit, or else the "
        "other numeric columns.",
        section="variables",
        common=True,
    )
    label_column: str | None = option(
        "variable",
        "Labels",
        "The column with each model's name. Default: the first text column.",
        section="variables",
        common=True,
    )
    bound: Literal["lower", "upper"] = option(
        "choice",
        "Boundary",
        "Choose lower when smaller values fit better (misfit), upper when larger values do.",
        section="method",
        required=True,
        common=True,
    )
