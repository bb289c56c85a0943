"""Where a figure's marks go. The image files and the HTML report share these decisions."""

import dataclasses
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from hullfire.core.arrays import Array, Floats, Integers
from hullfire.core.report import Figure, Layer
from hullfire.render.figure_text import text_width, wrapped
from hullfire.render.palette import Look, looks

DENSE = 3_000
"""Beyond this many points, a layer leaves out those that others would cover."""
CROWDED = 1_000
"""Beyond this many points, marks of the usual size would merge."""
# Of an axis: keeps the largest marker clear of the frame.
_MARGIN = 0.06
# Half the area, roughly, and still large enough to show a marker's shape.
_CROWDED_SCALE = 0.65
# A grid so fine that sorting by its cells sorts the points by their places.
_FINE = 2**24
# In font sizes: the least room for the value of the longest bar, "12.3% (+)" or in a panel "12".
_VALUE_ROOM, _PANEL_VALUE_ROOM = 5.2, 1.8
MOST_PANELS = 8
"""So many columns of bars fit across a page. Beside more than a few, the names get less room."""
_FEW_PANELS, _LETTERS_BESIDE_PANELS = 4, 24
# What a printed page has room for beside a caption and a note.
_PAGE_LINES = 52
# In lines of text. A short list has the room for wider gaps between its rows.
_FEW_CATEGORIES, _WIDE_GAP, _NARROW_GAP = 12, 0.7, 0.3
# The lines of a category's or a panel's name. Four hold most items of a questionnaire.
_NAME_LINES = 4
# Its width in font sizes, for guessing how many letters fit a line.
_AVERAGE_LETTER = 0.52
# Of the plot's width, so that the names of two quadrants never meet.
_CORNER_WIDTH = 0.4
# However long its value's text is, a bar keeps this share of its panel.
_LEAST_BAR = 0.3
# The roles of clouds of cases, which overlap.
_MINGLED = ("estimation", "prediction", "series")


@dataclass(frozen=True)
class Axis:
    start: float
    """The value at the left or bottom edge."""
    end: float
    whole: bool
    """Every value is a whole number, so the ticks should be too."""

    def share(self, values: Array | float) -> Floats:
        """How far along the axis values lie, from 0 to 1."""
        shares: Floats = (np.asarray(values, float) - self.start) / (self.end - self.start)
        return shares


@dataclass(frozen=True)
class Marks:
    layer: Layer
    look: Look
    shown: Integers
    """The points to draw. Only a line keeps its order, which elsewhere would reveal rows."""


@dataclass(frozen=True)
class Scene:
    x: Axis
    y: Axis
    marks: tuple[Marks, ...]
    baselines: Floats
    """Where the upright axis stands: at the left edge, or at the zero of each panel's bars."""
    corner_names: list[list[str]]
    rows: Floats
    """The middle of each category's row. With categories, y counts lines of text from the top."""
    rules: Floats
    """Heights of the faint lines that lead from each category to its marks, or enclose them."""

    def corners(self) -> list[tuple[list[str], tuple[bool, bool]]]:
        """The lines of each quadrant's name, and whether it is on the right and at the top."""
        places = [(False, True), (True, True), (False, False), (True, False)]
        return list(zip(self.corner_names, places, strict=False))

    def bar_values(self) -> Iterator[tuple[str, float, float]]:
        """Each bar's text, and the point beyond its interval from which it is written."""
        for marks in self.marks:
            layer = marks.layer
            if layer.kind == "bars" and layer.texts:
                ends = np.fmax(_bar_ends(layer), self.baselines[layer.panel])
                for row in marks.shown.tolist():
                    yield layer.texts[row], float(ends[row]), float(layer.y[row])

    def legend(self) -> dict[str, list[Marks]]:
        entries: dict[str, list[Marks]] = {}
        for marks in self.marks:
            if marks.layer.label:
                entries.setdefault(marks.layer.label, []).append(marks)
        return entries

    def in_drawing_order(self) -> Iterator[Marks]:
        """The marks from the bottom up. Clouds of cases take turns, so that none hides another."""

        def is_cloud(marks: Marks) -> bool:
            return marks.layer.kind == "points" and marks.layer.role in _MINGLED

        for cloud, run in itertools.groupby(self.marks, is_cloud):
            members = list(run)
            most = max(len(marks.shown) for marks in members)
            # Each turn has half the points of the one before, down to a hundred or so on top.
            turns = max((most // 100).bit_length(), 1) if cloud and len(members) > 1 else 1
            for turn in range(turns):
                for marks in members[:: -1 if turn % 2 else 1]:
                    step = 2 ** min(turn + 1, turns - 1)
                    yield dataclasses.replace(marks, shown=marks.shown[2**turn - 1 :: step])


def arrange(
    figure: Figure, grid: tuple[int, int], room: float, names: Sequence[Sequence[str]]
) -> Scene:
    """Lay a figure out, `room` font sizes wide, beside the lines of its categories' `names`.

    A dense layer keeps one point for each cell of `grid`.
    """
    styled = styled_layers(figure)
    x = _axis([x_values(figure)])
    y = _axis([*(layer.y for layer in figure.layers), np.array(figure.y_guides)])
    baselines = np.array([x.start])
    edges = np.cumsum([0, *_row_heights(names)])
    rows = (edges[:-1] + edges[1:]) / 2
    if names:
        y = Axis(float(edges[-1]) + 0.2, -0.2, False)
        at_edges = np.arange(len(edges)) - 0.5
        styled = [
            (dataclasses.replace(layer, y=np.interp(layer.y, at_edges, edges)), look)
            for layer, look in styled
        ]
    if figure.corners:
        # The names of the quadrants need a line above and below the points.
        spare = _MARGIN * (y.end - y.start)
        y = Axis(y.start - spare, y.end + spare, y.whole)
    if has_bars(figure):
        x, baselines = _bar_axis(figure, room)
        styled = [(_shifted(layer, baselines[layer.panel]), look) for layer, look in styled]
    marks = tuple(Marks(layer, look, _shown(layer, x, y, grid)) for layer, look in styled)
    rules = rows[:0] if has_bars(figure) else rows
    if figure.panels:
        rules = edges[1:-1]
    corner_letters = int(_CORNER_WIDTH * room / _AVERAGE_LETTER)
    corners = [wrapped(name, corner_letters, 2) for name in figure.corners]
    return Scene(x, y, marks, baselines, corners, rows, rules)


def has_bars(figure: Figure) -> bool:
    return any(layer.kind == "bars" for layer in figure.layers)


def styled_layers(figure: Figure) -> list[tuple[Layer, Look]]:
    layers = [*figure.layers, *_markers_of_lines(figure.layers)]
    styled = []
    for layer, look in zip(layers, looks(layers), strict=True):
        size = _CROWDED_SCALE * look.size if len(layer.x) > CROWDED else look.size
        styled.append((layer, dataclasses.replace(look, size=size)))
    return styled


def x_values(figure: Figure) -> Floats:
    """All that the x axis must show."""
    parts = [part for layer in figure.layers for part in (layer.x, layer.lower, layer.upper)]
    given = [part for part in parts if part is not None]
    values = np.concatenate([*given, figure.x_guides, figure.x_extent]).astype(float)
    return values.compress(np.isfinite(values))


def _bar_axis(figure: Figure, room: float) -> tuple[Axis, Floats]:
    """One axis along all panels, with room for the bars' values, and each panel's zero on it."""
    values, count = x_values(figure), max(len(figure.panels), 1)
    low, high = float(values.min(initial=0)), float(values.max(initial=0))
    for_values = _PANEL_VALUE_ROOM if figure.panels else _VALUE_ROOM
    needs = [(high, for_values)]
    for layer in figure.layers:
        widths = (text_width(text) + 0.3 for text in layer.texts)
        needs += zip(np.nan_to_num(_bar_ends(layer)).tolist(), widths, strict=False)
    spans = [(end - low) / max(1 - width * count / room, _LEAST_BAR) for end, width in needs]
    span = max(spans) or 1.0
    return Axis(low, low + span * count, False), span * np.arange(count, dtype=float)


def _bar_ends(layer: Layer) -> Floats:
    return layer.x if layer.upper is None else np.fmax(layer.x, layer.upper)


def _shifted(layer: Layer, by: float) -> Layer:
    return dataclasses.replace(
        layer,
        x=layer.x + by,
        lower=None if layer.lower is None else layer.lower + by,
        upper=None if layer.upper is None else layer.upper + by,
    )


def _markers_of_lines(layers: Sequence[Layer]) -> list[Layer]:
    """Points on each series that is only a line, since there are fewer dashes than colours."""
    marked = {layer.label for layer in layers if layer.kind != "line"}
    return [
        dataclasses.replace(layer, kind="points", texts=())
        for layer in layers
        if layer.role == "series" and layer.label and layer.label not in marked
    ]


def _axis(parts: Sequence[Array]) -> Axis:
    values = np.concatenate(parts).astype(float)
    values = values[np.isfinite(values)]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    size = max(abs(low), abs(high))
    whole = bool((values == np.rint(values)).all())
    margin = _MARGIN * (high - low)
    # Values that differ by rounding only would leave the axis without a length.
    if high - low <= 1e-12 * size:
        margin = 0.1 * size or 1.0
    return Axis(low - margin, high + margin, whole)


def _shown(layer: Layer, x: Axis, y: Axis, grid: tuple[int, int]) -> Integers:
    shown: Integers = np.flatnonzero(np.isfinite(layer.x) & np.isfinite(layer.y))
    across, up = x.share(layer.x[shown]), y.share(layer.y[shown])

    def cells(columns: int, rows: int) -> Array:
        return (across * columns).astype(np.int64) * rows + (up * rows).astype(np.int64)

    if layer.kind == "bars":
        return shown
    if layer.kind == "line":
        if len(shown) <= DENSE:
            return shown
        moves = np.diff(cells(*grid), prepend=-1, append=-1) != 0
        return shown.compress(moves[:-1] | moves[1:])
    order: Integers = np.argsort(cells(_FINE, _FINE))
    if len(shown) > DENSE:
        # Taking the same corner of every cell would draw a lattice.
        shuffled = np.random.default_rng(0).permutation(len(order))
        keeper = np.full(grid[0] * grid[1], -1)
        np.maximum.at(keeper, cells(*grid)[order[shuffled]], np.arange(len(order)))
        order = order[np.sort(shuffled[keeper[keeper >= 0]])]
    return shown[order]


def category_lines(figure: Figure, letters: int) -> list[list[str]]:
    """Each category's name in lines of so many letters, or fewer beside many panels."""
    if len(figure.panels) > _FEW_PANELS:
        letters = min(letters, _LETTERS_BESIDE_PANELS)
    return [wrapped(name, letters, _NAME_LINES) for name in figure.categories]


def panel_lines(figure: Figure, room: float) -> list[list[str]]:
    """Each panel's heading, in a plot that is `room` font sizes wide."""
    letters = room / max(len(figure.panels), 1) / _AVERAGE_LETTER
    return [wrapped(name, int(letters), _NAME_LINES) for name in figure.panels]


def _row_heights(names: Sequence[Sequence[str]]) -> list[float]:
    """The height of each category's row, in lines of text."""
    gap = _WIDE_GAP if len(names) <= _FEW_CATEGORIES else _NARROW_GAP
    return [max(len(lines), 1) + gap for lines in names]


def rows_on_a_page(figure: Figure, letters: int) -> int:
    """How many categories always fit on a printed page, with names in lines of so many letters."""
    highest_first = sorted(_row_heights(category_lines(figure, letters)), reverse=True)
    return max(int((np.cumsum(highest_first) <= _PAGE_LINES).sum()), 1)


def stretch(figure: Figure) -> float:
    """How much higher than usual a plot is, to make room for its points' names."""
    names = sum(not text.isdecimal() for layer in figure.layers for text in layer.texts)
    # About nine names fit the usual height, and 1.7 times that still fits a page with its caption.
    return min(max(0.75 + names / 35, 1), 1.7)
