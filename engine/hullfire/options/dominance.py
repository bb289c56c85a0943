"""The options of dominance analysis."""

from dataclasses import dataclass

from hullfire import limits
from hullfire.options.declare import option
from hullfire.options.shared import (
    ClusterOptions,
    MatrixOptions,
    ReliabilityOptions,
    SeedOptions,
    TermOptions,
)


@dataclass(frozen=True, kw_only=True)
class DominanceOptions(SeedOptions, MatrixOptions, ClusterOptions, ReliabilityOptions, TermOptions):
    resamples: int | None = option(
        "integer",
        "Bootstrap samples",
        "The number of bootstrap samples behind the intervals; 0 for none. Default: 1,000 up "
        "to 14 predictors, none above.",
        section="method",
        minimum=0,
        maximum=limits.RESAMPLES,
    )
