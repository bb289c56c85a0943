"""The options of principal component analysis."""

from dataclasses import dataclass
from typing import Literal

from hullfire.options.declare import option
from hullfire.options.shared import FamilyOptions, MatrixOptions, VariableOptions


@dataclass(frozen=True, kw_only=True)
class PcaOptions(FamilyOptions, MatrixOptions, VariableOptions):
    rotation: Literal["none", "varimax"] = option(
        "choice",
        "Rotation",
        "How to rotate the chosen components.",
        section="method",
        default="none",
        choices=("none", "varimax"),
    )
