"""A figure of bars as a bar chart.

Excel has no panels, and would write a bar's value across its interval. So the bars are stacked
with unseen ones, which keep the panels apart and carry the texts.
"""

import math
from types import MappingProxyType
from typing import Any

import numpy as np

from hullfire.core.arrays import Floats
from hullfire.core.report import Figure, Layer
from hullfire.core.wording import sentences
from hullfire.render import geometry
from hullfire.render.figure_text import text_width, wrapped
from hullfire.render.palette import Look
from hullfire_excel.charts_series import (
    AXIS_LINE,
    FONT,
    HIDDEN,
    LABEL_SIZE,
    RIGHT_MARGIN,
    WIDTH,
    Series,
    data_labels,
    label_of,
    round_scale,
    value_axis,
)

# In pixels.
_FONT_SIZE, _LINE = 12, 13
# Every row is as high as the highest, so a name has one line, or two beside panels.
_NAME_LETTERS, _LETTERS_BESIDE_PANELS = 60, 30
_GAP_PERCENT = 50
_COLOURS = {"positive": "blue", "negative": "orange", "unsigned": "grey"}


def _legend(figure: Figure) -> str:
    """In words, since Excel and LibreOffice count a bar chart's entries from opposite ends, and
    so disagree on which are those of the unseen bars."""
    entries = {}
    for layer in figure.layers:
        if layer.label and layer.role in _COLOURS:
            look = f"{_COLOURS[layer.role]} outline" if layer.hollow else _COLOURS[layer.role]
            entries[look] = f"{look.capitalize()}: {layer.label.lower()}."
    return sentences(*entries.values())


class BarPlot:
    kind = MappingProxyType({"type": "bar", "subtype": "stacked"})
    columns = ("label", "x")
    """Of the chart data: XlsxWriter's categories and values."""

    def __init__(self, figure: Figure) -> None:
        self.figure, self.note = figure, sentences(figure.note, _legend(figure))
        letters = _LETTERS_BESIDE_PANELS if figure.panels else _NAME_LETTERS
        names = [wrapped(name, letters, 2) for name in figure.categories]
        widest = max(text_width(line) for lines in names for line in lines)
        self.left = round(_FONT_SIZE * widest) + 30
        room = (WIDTH - self.left - RIGHT_MARGIN) / _FONT_SIZE
        self.scene = geometry.arrange(figure, (1, 1), room, names)
        self.headings = geometry.panel_lines(figure, room)
        # Excel gives each name its own row only, and wraps it there.
        lines = max(max(map(len, names)) + 0.1, 1.7)
        self.heading_rows = math.ceil(max(map(len, self.headings), default=0) / lines)
        self.categories = [" "] * self.heading_rows + list(figure.categories)
        self.plot_height = max(round(_LINE * lines * len(self.categories)), 100)

        self.series: list[Series] = []
        styled = geometry.styled_layers(figure)
        for panel in range(max(len(figure.panels), 1)):
            own = [(layer, look) for layer, look in styled if layer.panel == panel]
            self.series += [self._bars(layer, look) for layer, look in own]
            self._spacers(panel, [layer for layer, _ in own])

    def _by_row(self, layer: Layer, values: Floats) -> Floats:
        spread = np.full(len(self.categories), np.nan)
        spread[layer.y.astype(int) + self.heading_rows] = values
        return spread

    def _new_series(self, name: str, values: Floats, style: dict[str, Any]) -> Series:
        blank = np.full(len(values), np.nan)
        return Series(name, values, blank, style | {"gap": _GAP_PERCENT}, labels=self.categories)

    def _bars(self, layer: Layer, look: Look) -> Series:
        style = {
            "fill": {"color": look.tint if look.filled else "#FFFFFF"},
            "border": {"color": look.colour},
        }
        series = self._new_series(layer.label or "Bars", self._by_row(layer, layer.x), style)
        if layer.lower is not None and layer.upper is not None:
            lower, upper = (self._by_row(layer, limit) for limit in (layer.lower, layer.upper))
            lengths = {"minus": series.x - lower, "plus": upper - series.x}
            series.error_bars = {
                side: np.where(np.isfinite(n), n, 0) for side, n in lengths.items()
            }
        return series

    def _spacers(self, panel: int, layers: list[Layer]) -> None:
        """One reaches to the end of each interval, and one from there to the next panel."""
        size, axis = len(self.categories), self.scene.x
        bars, ends = np.zeros(size), np.zeros(size)
        labels = [label_of([])] * size
        for layer in layers:
            bars = np.fmax(bars, self._by_row(layer, layer.x))
            if layer.upper is not None:
                ends = np.fmax(ends, self._by_row(layer, layer.upper))
            for row, text in zip(layer.y.astype(int), layer.texts, strict=False):
                labels[row + self.heading_rows] = label_of([text])
        if self.headings:
            labels[(self.heading_rows - 1) // 2] = label_of(self.headings[panel])
        ends = np.fmax(ends, bars)
        unseen = {"fill": HIDDEN, "border": HIDDEN}
        if (ends > bars).any():
            self.series.append(self._new_series("Spacer", ends - bars, unseen))
        span = (axis.end - axis.start) / len(self.scene.baselines)
        texts = {"data_labels": data_labels(labels, "inside_base")}
        self.series.append(self._new_series("Spacer", span - ends, unseen | texts))

    def set_axes(self, chart: Any) -> None:
        figure, axis = self.figure, self.scene.x
        scale: dict[str, Any] = round_scale(axis, [geometry.x_values(figure)])
        if figure.panels:
            span = (axis.end - axis.start) / len(figure.panels)
            scale = {"min": 0, "max": axis.end - axis.start, "major_unit": span}
        values = value_axis(figure.x_label, scale) | {"crossing": 0}
        if figure.panels:
            lines = {"visible": True, "line": AXIS_LINE}
            values |= {"label_position": "none", "major_tick_mark": "none"}
            values["major_gridlines"] = lines
        chart.set_x_axis(values)
        chart.set_y_axis(
            {
                "reverse": True,
                "crossing": "max",
                "interval_unit": 1,
                "label_position": "low",
                "major_tick_mark": "none",
                "num_font": FONT | {"size": LABEL_SIZE},
                "line": AXIS_LINE,
            }
        )
