"""The options of CHull on a table of models."""

from dataclasses import dataclass
from typing import Literal

from hullfire.options.declare import option
from hullfire.options.shared import AnalysisOptions, GainOptions


@dataclass(frozen=True, kw_only=True)
class ChullOptions(GainOptions, AnalysisOptions):
    complexity: str | None = option(
        "variable",
        "Complexity",
        "The column with each model's complexity. Default: the one named complexity, or else the "
        "first numeric column.",
        section="variables",
    )
    fit: tuple[str, ...] | None = option(
        "variables",
        "Fit",
        "The column or columns with each model's fit. Default: the one named fit, or else the "
        "other numeric columns.",
        section="variables",
    )
    label_column: str | None = option(
        "variable",
        "Labels",
        "The column with each model's name. Default: the first text column.",
        section="variables",
    )
    bound: Literal["lower", "upper"] = option(
        "choice",
        "Boundary",
        "Choose lower when smaller values fit better (misfit), upper when larger values do.",
        section="method",
        choices=("lower", "upper"),
        required=True,
    )
