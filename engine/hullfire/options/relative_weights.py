"""The options of relative weights without resampling."""

from dataclasses import dataclass

from hullfire.options.shared import MatrixOptions, ModelOptions, ReliabilityOptions, TermOptions


@dataclass(frozen=True, kw_only=True)
class RelativeWeightsOptions(ModelOptions, MatrixOptions, ReliabilityOptions, TermOptions):
    pass
