"""The options of best-subset regression."""

from dataclasses import dataclass

from hullfire.options.declare import option
from hullfire.options.shared import CategoryOptions, FamilyOptions, MatrixOptions


@dataclass(frozen=True, kw_only=True)
class SubsetsOptions(FamilyOptions, MatrixOptions, CategoryOptions):
    force: tuple[str, ...] = option(
        "variables",
        "Forced in",
        "Predictors that every subset holds.",
        section="variables",
        default=(),
    )
    runners_up: int | None = option(
        "integer",
        "Runners-up per size",
        "How many subsets to list after the best of each size. Default: all up to 10 predictors, "
        "four up to 20, none above.",
        section="method",
        minimum=0,
        maximum=1000,
    )
