"""One figure of a report, drawn with matplotlib.

Every artist is styled by itself, since matplotlib's settings belong to the caller.
"""

import math
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import Formatter, Locator, NullLocator

from hullfire.core.report import Figure
from hullfire.render import geometry, tags, ticks
from hullfire.render.figure_text import text_width, wrapped
from hullfire.render.geometry import Axis, Marks, Scene
from hullfire.render.letters import printable, without_isolates
from hullfire.render.palette import WHISKER, Look

# In points. APA style asks for at least 8.
_FONT_SIZE, _SMALL_SIZE = 9, 8
# In inches, with the usual leading.
_LINE = 1.25 * _FONT_SIZE / 72
# In points: heavier than the axes, so that the data stand out.
_LINE_WIDTH = 1.2
_BAR = 0.8
"""A bar's thickness, in lines of text."""
# Of ordinary text at the font's size, with a little to spare.
_LETTERS_PER_INCH = 14
NAME_LETTERS = 40
"""In a line of a category's name, which leaves the bars more than half the width."""
# In font sizes: a legend entry's handle and the gaps beside it, as `_legend` sets them.
_HANDLE_ROOM = 2.8
_AXIS_ROOM = 0.8
"""What an axis's ticks and title take, in inches."""
# Keeps a name legible on top of other points.
_TAG_BACKING = {"boxstyle": "round,pad=0.1", "color": "white", "alpha": 0.85, "linewidth": 0}
# Thousands of vector marks would make a PDF slow to open, so larger layers become a bitmap.
_MOST_VECTORS = 500
# Dense points are thinned on this grid, whose cells are smaller than a mark.
_GRID = (600, 400)
# Each shape's code, and the size that makes it as wide as a circle.
_MARKERS = {"circle": ("o", 1), "square": ("s", 1), "triangle": ("^", 1), "diamond": ("D", 0.71)}


def text_style(families: list[str], size: float = _FONT_SIZE, **others: Any) -> dict[str, Any]:
    font = FontProperties(
        family=families, style="normal", variant="normal", weight="normal", size=size
    )
    plain = {"fontproperties": font, "color": "black", "usetex": False, "parse_math": False}
    return plain | others


class Panel:
    """Sizes are in inches."""

    def __init__(
        self, figure: Figure, title: str, width: float, plot_size: tuple[float, float] | None = None
    ) -> None:
        """`plot_size` is that of axes which exist already."""
        self.figure, self.width = figure, width
        self.letters = round(width * _LETTERS_PER_INCH)
        self.title = wrapped(title, self.letters, 3)
        self.names = geometry.category_lines(figure, NAME_LETTERS)
        widest = max((text_width(line) for lines in self.names for line in lines), default=0)
        plot_width = width - (widest * _FONT_SIZE / 72 if self.names else _AXIS_ROOM)
        if plot_size:
            plot_width = plot_size[0]
        self.scene: Scene = geometry.arrange(
            figure, _GRID, 72 * plot_width / _FONT_SIZE, self.names
        )
        self.headings = geometry.panel_lines(figure, 72 * plot_width / _SMALL_SIZE)
        self.legend = {
            label: "".join(wrapped(label, self.letters - 8, 1)) for label in self.scene.legend()
        }
        widths = [text_width(text) + _HANDLE_ROOM for text in self.legend.values()]
        room = (width - 0.05) * 72 / _FONT_SIZE
        fits = len(widths) if sum(widths) <= room else int(room / max(widths))
        self.legend_columns = max(fits, 1)
        self.plot_height = (0.5 * width + 0.25) * geometry.stretch(figure)
        if self.names:
            self.plot_height = max(_LINE * self.scene.y.start, 0.5)
        if plot_size:
            self.plot_height = plot_size[1]
        self.tags = tags.place_tags(self.scene, 72 * plot_width, 72 * self.plot_height, _SMALL_SIZE)
        self.key = textwrap.wrap(without_isolates(printable(self.tags.key)), self.letters + 8)

    @property
    def height(self) -> float:
        lines = len(self.title) + len(self.key) + max(map(len, self.headings), default=0)
        legend = 1.3 * math.ceil(len(self.legend) / self.legend_columns)
        return self.plot_height + _LINE * (lines + legend) + _AXIS_ROOM

    def draw(self, area: SubFigure, title_lines: int, families: list[str]) -> None:
        """Neighbours get the same `title_lines`, so that their plots start level."""
        self._plot(area.add_subplot(facecolor="white"), families)
        if self.title:
            title = "\n".join(self.title) + "\n" * (title_lines - len(self.title))
            area.suptitle(title, x=0.01, ha="left", **text_style(families, weight="bold"))
        self._legend(area, families, "outside lower center", self.legend_columns)

    def draw_on(self, axes: Axes, families: list[str]) -> None:
        """In the caller's axes, with the legend inside them."""
        self._plot(axes, families)
        self._legend(axes, families, "lower right" if self.names else "best", 1)

    def _plot(self, axes: Axes, families: list[str]) -> None:
        self._frame(axes, families)
        self._guides(axes)
        crowded = sum(len(marks.shown) for marks in self.scene.marks) > 2 * geometry.DENSE
        for marks in self.scene.in_drawing_order():
            if marks.layer.kind == "bars":
                self._bars(axes, marks)
            else:
                _draw_marks(axes, marks, rasterized=crowded and len(marks.layer.x) > _MOST_VECTORS)
        self._annotate(axes, text_style(families, _SMALL_SIZE, textcoords="offset points"))

    def _frame(self, axes: Axes, families: list[str]) -> None:
        figure, scene = self.figure, self.scene
        axes.set_xlim(scene.x.start, scene.x.end)
        axes.set_ylim(scene.y.start, scene.y.end)
        axes.grid(False)
        axes.set_axisbelow("line")
        for side, spine in axes.spines.items():
            shown = side == "bottom" or (side == "left" and not geometry.has_bars(figure))
            spine.set(visible=shown, color="black", linewidth=0.8)
        across = self.letters // 2 if self.names else self.letters - 8
        x_title = "\n".join(wrapped(figure.x_label, across, 2))
        axes.set_xlabel(x_title, labelpad=4, **text_style(families))
        upward = round(self.plot_height * _LETTERS_PER_INCH) + 4
        y_title = "\n".join(wrapped(figure.y_label, upward, 3))
        axes.set_ylabel(y_title, labelpad=4, **text_style(families))
        axes.tick_params(
            direction="out", length=3.5, width=0.8, pad=3.5, colors="black", top=False, right=False
        )
        axes.tick_params(bottom=True, left=not self.names, labelsize=_FONT_SIZE)
        axes.tick_params(labelfontfamily=families)
        for axis, scale in ((axes.xaxis, scene.x), (axes.yaxis, scene.y)):
            axis.set_major_locator(_RoundValues(axes, scale.whole, upright=axis is axes.yaxis))
            axis.set_major_formatter(_Labels())
            axis.set_minor_locator(NullLocator())
            # Ticks that are made later copy the first.
            axis.get_major_ticks(1)[0].label1.set(usetex=False)
        if self.names:
            names = ["\n".join(lines) for lines in self.names]
            axes.set_yticks(scene.rows, names, **text_style(families))
        if figure.panels:
            axes.set_xticks([])

    def _guides(self, axes: Axes) -> None:
        figure, x = self.figure, self.scene.x
        if self.names:
            rows = self.scene.rules
            axes.hlines(rows, x.start, x.end, color="0.9", linewidth=0.5, zorder=0)
        guide: dict[str, Any] = {"color": "0.35", "linewidth": 0.7, "dashes": (5, 3), "zorder": 1}
        for place in figure.x_guides:
            axes.axvline(place, **guide)
        for place in figure.y_guides:
            axes.axhline(place, **guide)
        if geometry.has_bars(figure):
            for place in self.scene.baselines:
                axes.axvline(place, color="black", linewidth=0.8, clip_on=False)

    def _bars(self, axes: Axes, marks: Marks) -> None:
        layer, shown = marks.layer, marks.shown
        start = self.scene.baselines[layer.panel]
        axes.barh(layer.y[shown], layer.x[shown] - start, _BAR, start, **_bar(marks.look))
        if layer.lower is not None and layer.upper is not None:
            limits = layer.lower[shown], layer.upper[shown]
            axes.hlines(layer.y[shown], *limits, color=WHISKER, linewidth=1)

    def _annotate(self, axes: Axes, style: dict[str, Any]) -> None:
        inside: dict[str, Any] = style | {"va": "center_baseline", "in_layout": False}
        centred: dict[str, Any] = inside | {"va": "center"}
        for text, x, y in self.scene.bar_values():
            axes.annotate(text, (x, y), (3, 0), ha="left", **inside)
        for tag in self.tags.placed:
            if tag.leader:
                line = {"arrowstyle": "-", "color": "0.5", "linewidth": 0.5, "shrinkA": 0}
                axes.annotate("", (tag.x, tag.y), tag.leader, arrowprops=line, **inside)
            axes.annotate(
                "\n".join(tag.lines),
                (tag.x, tag.y),
                (tag.right, tag.up),
                ha="center",
                # Among models every point counts, and none may be covered.
                bbox=None if self.figure.linked_table else _TAG_BACKING,
                **centred,
            )
        heading: dict[str, Any] = style | {"weight": "bold", "color": "0.27"}
        for lines, x in zip(self.headings, self.scene.baselines, strict=False):
            on_top = axes.get_xaxis_transform()
            axes.annotate("\n".join(lines), (x, 1), (0, 3), on_top, va="bottom", **style)
        for lines, (right, top) in self.scene.corners():
            shift = (-3 if right else 4, -3 if top else 4)
            sides: dict[str, Any] = {
                "ha": "right" if right else "left",
                "va": "top" if top else "bottom",
            }
            corner = int(right), int(top)
            axes.annotate("\n".join(lines), corner, shift, "axes fraction", **heading | sides)
        if self.key:
            key = "\n".join(self.key)
            axes.annotate(key, (0.5, 0), (0, -5), axes.xaxis.label, ha="center", va="top", **style)

    def _legend(
        self, area: SubFigure | Axes, families: list[str], place: Any, columns: int
    ) -> None:
        if not self.legend:
            return
        handles = [_handle(members) for members in self.scene.legend().values()]
        legend = area.legend(
            handles,
            ["-"] * len(handles),
            loc=place,
            ncols=columns,
            prop=text_style(families)["fontproperties"],
            frameon=False,
            handlelength=1.5,
            handletextpad=0.3,
            columnspacing=0.9,
            borderaxespad=0.2,
        )
        # Given to `legend` itself, a label that starts with an underscore may be dropped.
        for text, label in zip(legend.get_texts(), self.legend.values(), strict=True):
            text.set(text=label, **text_style(families))


class _RoundValues(Locator):
    """The HTML report's ticks, which follow when the user zooms or resizes."""

    def __init__(self, axes: Axes, whole: bool, *, upright: bool) -> None:
        self.axes, self.whole, self.upright = axes, whole, upright

    def __call__(self) -> Sequence[float]:
        axes, upright = self.axes, self.upright
        start, end = sorted(axes.get_ylim() if upright else axes.get_xlim())
        inches = axes.bbox.size[int(upright)] / axes.figure.dpi
        axis = Axis(start, end, self.whole and end - start > 1)
        return list(ticks.ticks(axis, 72 * inches / _FONT_SIZE, upright=upright))


class _Labels(Formatter):
    def __call__(self, x: float, pos: int | None = None) -> str:
        return f"{x:g}"

    def format_ticks(self, values: list[float]) -> list[str]:
        return ticks.labels(np.array(values))


def _marker(look: Look) -> dict[str, Any]:
    code, scale = _MARKERS[look.shape]
    return {
        "marker": code,
        "markersize": scale * look.size,
        "markerfacecolor": look.colour if look.filled else "none",
        "markeredgecolor": look.colour,
        "markeredgewidth": min(0.8, look.size / 6),
    }


def _bar(look: Look) -> dict[str, Any]:
    fill = look.tint if look.filled else "white"
    return {"facecolor": fill, "edgecolor": look.colour, "linewidth": 0.8}


def _draw_marks(axes: Axes, marks: Marks, *, rasterized: bool) -> None:
    layer, look, shown = marks.layer, marks.look, marks.shown
    x, y = layer.x[shown], layer.y[shown]
    if layer.kind == "line":
        axes.plot(x, y, color=look.colour, linestyle=look.dash, linewidth=_LINE_WIDTH)
        return
    axes.plot(x, y, color=look.colour, linestyle="none", rasterized=rasterized, **_marker(look))


def _handle(members: list[Marks]) -> Line2D | Patch:
    if members[0].layer.kind == "bars":
        return Patch(**_bar(members[0].look))
    style: dict[str, Any] = {"color": members[0].look.colour, "linestyle": "none"}
    for marks in members:
        if marks.layer.kind == "line":
            style["linestyle"] = marks.look.dash
        else:
            style |= _marker(marks.look)
    return Line2D([], [], linewidth=_LINE_WIDTH, **style)
