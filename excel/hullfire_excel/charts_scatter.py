"""A figure of points and lines as a scatter chart."""

import dataclasses
from types import MappingProxyType
from typing import Any

import numpy as np

from hullfire.core.arrays import Floats
from hullfire.core.report import Figure
from hullfire.core.wording import sentences
from hullfire.render import geometry
from hullfire.render.geometry import Axis, Marks
from hullfire.render.tags import Tag, place_tags
from hullfire_excel.charts_series import (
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

_POINTS = 0.75
"""In a pixel."""
# In pixels.
_PLOT_HEIGHT, _LINE, _Y_AXIS_ROOM, _NAMES_ROOM = 330, 18, 80, 195
_NAME_LETTERS = 26
# Dense points are thinned on this grid, whose cells are about as large as a mark.
_GRID = (240, 140)
_MOST_SERIES = 255
"""Excel's limit."""
_DASHES = {"solid": "solid", "dashed": "dash", "dotted": "round_dot", "dashdot": "dash_dot"}
_GUIDE_LINE = {"color": "#7F7F7F", "width": 0.75, "dash_type": "dash"}
# XlsxWriter leaves this side unsaid for a single label, which then follows its series.
_USUAL_SIDE = "right"
_NO_MARKER = {"type": "none"}


class ScatterPlot:
    kind = MappingProxyType({"type": "scatter", "subtype": "straight_with_markers"})
    columns = ("x", "y")
    """Of the chart data: XlsxWriter's categories and values."""

    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        names = geometry.category_lines(figure, _NAME_LETTERS)
        self.scene = geometry.arrange(figure, _GRID, _POINTS * WIDTH / LABEL_SIZE, names)
        self.x = round_scale(self.scene.x, [geometry.x_values(figure)])
        self.y = round_scale(self.scene.y, [figure.y_guides, *(own.y for own in figure.layers)])
        self.left = _NAMES_ROOM if figure.categories else _Y_AXIS_ROOM
        self.plot_height = round(_PLOT_HEIGHT * geometry.stretch(figure))
        if figure.corners and self.y["min"] > self.scene.y.start:
            # Rounding must not take away the line that the lower quadrants' names stand in.
            self.y["min"] -= self.y["major_unit"]
        self.series = self._guides()
        if figure.categories:
            self._name_categories(names)
        if figure.corners:
            self._name_corners()

        x, y = (Axis(scale["min"], scale["max"], False) for scale in (self.x, self.y))
        size = _POINTS * (WIDTH - self.left - RIGHT_MARGIN), _POINTS * self.plot_height
        as_drawn = dataclasses.replace(self.scene, x=x, y=y)
        tags = place_tags(as_drawn, *size, LABEL_SIZE, sides_only=True)
        self.tags: dict[tuple[float, float], list[Tag]] = {}
        for tag in tags.placed:
            self.tags.setdefault((tag.x, tag.y), []).append(tag)

        shown = [marks for marks in self.scene.marks if len(marks.shown)]
        room = _MOST_SERIES - len(self.series)
        legend = [members[-1] for members in self.scene.legend().values()]
        self.series += [self._series(m, any(m is entry for entry in legend)) for m in shown[:room]]
        notes = [figure.note, f"{tags.key}." if tags.key else ""]
        if len(shown) > room:
            notes.append(f"Excel has room for only {room} of the {len(shown)} series.")
        if any(len(marks.shown) < len(marks.layer.x) > geometry.DENSE for marks in shown):
            notes.append("Points that others would cover are left out.")
        self.note = sentences(*notes)

    def _upward(self, y: Floats) -> Floats:
        """Categories run from the top down."""
        return self.scene.y.start - y if self.figure.categories else y

    def _guides(self) -> list[Series]:
        if self.figure.categories:
            self.y = {"min": 0, "max": self.scene.y.start - self.scene.y.end}
        across, up = (np.array([scale["min"], scale["max"]]) for scale in (self.x, self.y))
        lines = [(np.full(2, x, float), up) for x in self.figure.x_guides]
        lines += [(across, self._upward(np.full(2, y, float))) for y in self.figure.y_guides]
        style = {"line": _GUIDE_LINE, "marker": _NO_MARKER}
        return [Series("Reference line", x, y, style) for x, y in lines]

    def _unseen(self, name: str, x: Floats, y: Floats, labels: list[dict[str, Any]]) -> None:
        style = {
            "line": HIDDEN,
            "marker": _NO_MARKER,
            "data_labels": data_labels(labels, _USUAL_SIDE),
        }
        self.series.append(Series(name, x, y, style))

    def _name_categories(self, names: list[list[str]]) -> None:
        """A scatter chart has no category axis, so unseen points on its edge carry the names."""
        self.plot_height = max(round(_LINE * self.scene.y.start), 150)
        y = self._upward(self.scene.rows)
        labels = [label_of(lines) | {"position": "left"} for lines in names]
        self._unseen("Names", np.full(len(y), self.x["min"]), y, labels)

    def _name_corners(self) -> None:
        inset = 0.6 * _LINE / self.plot_height * (self.y["max"] - self.y["min"])
        x, y, labels = [], [], []
        for lines, (right, top) in self.scene.corners():
            x.append(self.x["max" if right else "min"])
            y.append(self.y["max"] - inset if top else self.y["min"] + inset)
            font = FONT | {"size": LABEL_SIZE, "bold": True}
            side = "left" if right else "right"
            labels.append(label_of(lines) | {"position": side, "font": font})
        self._unseen("Quadrants", np.array(x), np.array(y), labels)

    def _series(self, marks: Marks, in_legend: bool) -> Series:
        layer, look, shown = marks.layer, marks.look, marks.shown
        x, y = layer.x[shown].astype(float), layer.y[shown].astype(float)
        style: dict[str, Any] = {"line": HIDDEN, "marker": _NO_MARKER}
        if layer.kind == "line":
            style["line"] = {"color": look.colour, "width": 1.25, "dash_type": _DASHES[look.dash]}
        else:
            style["marker"] = {
                "type": look.shape,
                "size": max(round(look.size + 0.5), 2),
                "border": {"color": look.colour},
                "fill": {"color": look.colour} if look.filled else HIDDEN,
            }
        name = layer.label or layer.kind.capitalize()
        series = Series(name, x, self._upward(y), style, in_legend)
        if layer.texts:
            points = zip(x.tolist(), y.tolist(), strict=True)
            style["data_labels"] = data_labels(list(map(self._tag_label, points)), _USUAL_SIDE)
            series.labels = [layer.texts[row] for row in shown]
        return series

    def _tag_label(self, point: tuple[float, float]) -> dict[str, Any]:
        if not self.tags.get(point):
            return {"delete": True}
        tag = self.tags[point].pop()
        if tag.right:
            return label_of(tag.lines) | {"position": "right" if tag.right > 0 else "left"}
        return label_of(tag.lines) | {"position": "above" if tag.up > 0 else "below"}

    def set_axes(self, chart: Any) -> None:
        figure = self.figure
        chart.set_x_axis(value_axis(figure.x_label, self.x))
        if figure.categories:
            unseen = {"label_position": "none", "major_tick_mark": "none", "line": HIDDEN}
            chart.set_y_axis(value_axis("", self.y) | unseen)
        elif figure.corners and all((layer.y >= 0).all() for layer in figure.layers):
            # Below zero there are only the quadrants' names.
            chart.set_y_axis(value_axis(figure.y_label, self.y) | {"num_format": "General;;0"})
        else:
            chart.set_y_axis(value_axis(figure.y_label, self.y))
