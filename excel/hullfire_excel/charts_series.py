"""What scatter charts and bar charts share: series, axes and labels as XlsxWriter takes them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from hullfire.core.arrays import Columns, Floats
from hullfire.core.tables import table
from hullfire.render.figure_text import wrapped
from hullfire.render.geometry import Axis
from hullfire.render.letters import printable, without_isolates

WIDTH, RIGHT_MARGIN = 720, 20
"""Of a chart, in pixels."""
FONT = {"size": 10, "bold": False, "color": "#262626"}
LABEL_SIZE = 9
HIDDEN = {"none": True}
AXIS_LINE = {"color": "#595959"}


@dataclass
class Series:
    name: str
    x: Floats
    y: Floats
    style: dict[str, Any]
    in_legend: bool = False
    error_bars: dict[str, Floats] = field(default_factory=dict)
    """Their lengths: `minus` and `plus`."""
    labels: Sequence[str] = ()
    """Each point's category or name."""

    def points(self, figure: str) -> Columns:
        size = len(self.x)
        blank = np.full(size, np.nan)
        return table(
            figure=[figure] * size,
            series=[self.name] * size,
            x=self.x,
            y=self.y,
            minus=self.error_bars.get("minus", blank),
            plus=self.error_bars.get("plus", blank),
            label=list(self.labels) or [""] * size,
        )


def round_scale(axis: Axis, values: Sequence[Floats | tuple[float, ...]]) -> dict[str, float]:
    """Round ends and steps, because Excel counts its ticks from the axis's start."""
    low, high = sorted((axis.start, axis.end))
    if not (np.concatenate(values) < 0).any():
        # Rounding the margin down would show -2 components.
        low = max(low, 0)
    rough = max((high - low) / 10, float(axis.whole))
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    ends = {"min": math.floor(low / step), "max": math.ceil(high / step), "major_unit": 1}
    return {key: float(f"{steps * step:.15g}") for key, steps in ends.items()}


def value_axis(label: str, scale: dict[str, float]) -> dict[str, Any]:
    return {
        **scale,
        "name": literal(" ".join(wrapped(label, 50, 2))) or None,
        "name_font": FONT,
        "num_font": FONT,
        "num_format": "General",
        "line": AXIS_LINE,
        "crossing": "min",
        "major_gridlines": {"visible": False},
    }


def data_labels(custom: list[dict[str, Any]], position: str) -> dict[str, Any]:
    font = FONT | {"size": LABEL_SIZE}
    custom = [{"font": font} | label for label in custom]
    return {"value": True, "position": position, "font": font, "custom": custom}


def literal(text: str) -> str:
    """XlsxWriter takes text such as Now!A1 for a cell reference; a word joiner prevents that."""
    return without_isolates(printable(text)).replace("!", "!\u2060")


def label_of(lines: Sequence[str]) -> dict[str, Any]:
    """A data label with this text, or none. XlsxWriter would take =1+1 for a formula."""
    text = "\n".join(map(literal, lines))
    if text.startswith("="):
        text = f"\u2060{text}"
    return {"value": text} if text else {"delete": True}
