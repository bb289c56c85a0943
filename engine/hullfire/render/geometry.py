"""Where a figure's marks go. The image files and the HTML report share these decisions."""

import dataclasses
import itertools
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from rich.cells import cell_len

from hullfire.arrays import Array, Floats, Integers
from hullfire.render.palette import Look, looks
from hullfire.reports.model import Figure, Layer

DENSE = 3_000
"""Beyond this many points, a layer leaves out those that others would cover."""
_CROWDED = 1_000
_MARGIN = 0.06
_DODGE = 0.7
_FINE = 2**24
_MINGLED = ("estimation", "prediction", "series")
# XML cannot hold these, and fonts have nothing to show for them.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]+")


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
    lanes: int
    """The most marks that share one category."""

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


def arrange(figure: Figure, grid: tuple[int, int]) -> Scene:
    """Lay a figure out. A dense layer keeps one point for each cell of `grid`."""
    layers, lanes = _dodged(figure.layers) if figure.categories else (figure.layers, 1)
    layers = [*layers, *_markers_of_lines(layers)]
    ends = [end for layer in layers for end in (layer.lower, layer.upper) if end is not None]
    x = _axis([*(layer.x for layer in layers), *ends, np.array(figure.x_guides)])
    y = _axis([*(layer.y for layer in layers), np.array(figure.y_guides)])
    if figure.categories:
        y = Axis(len(figure.categories) - 0.4, -0.6, True)
    marks = []
    for layer, look in zip(layers, looks(layers), strict=True):
        if len(layer.x) > _CROWDED:
            look = dataclasses.replace(look, size=0.65 * look.size)
        marks.append(Marks(layer, look, _shown(layer, x, y, grid)))
    return Scene(x, y, tuple(marks), lanes)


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
    margin = _MARGIN * (high - low) if high - low > 1e-12 * size else 0.1 * size or 1.0
    return Axis(low - margin, high + margin, whole)


def _dodged(layers: Sequence[Layer]) -> tuple[Sequence[Layer], int]:
    """Move intervals that share a category apart, so that none hides another."""
    sharing: dict[float, list[int]] = {}
    for position, layer in enumerate(layers):
        if layer.kind == "intervals":
            for category in set(np.rint(layer.y).tolist()):
                sharing.setdefault(category, []).append(position)

    def moved(position: int, layer: Layer) -> Layer:
        if layer.kind != "intervals":
            return layer
        categories = np.rint(layer.y)
        lanes = [sharing[category] for category in categories.tolist()]
        shifts = [(lane.index(position) + 0.5) / len(lane) - 0.5 for lane in lanes]
        return dataclasses.replace(layer, y=categories + _DODGE * np.array(shifts))

    most = max(map(len, sharing.values()), default=1)
    return [moved(position, layer) for position, layer in enumerate(layers)], most


def _shown(layer: Layer, x: Axis, y: Axis, grid: tuple[int, int]) -> Integers:
    shown: Integers = np.flatnonzero(np.isfinite(layer.x) & np.isfinite(layer.y))
    across, up = x.share(layer.x[shown]), y.share(layer.y[shown])

    def cells(columns: int, rows: int) -> Array:
        return (across * columns).astype(np.int64) * rows + (up * rows).astype(np.int64)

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


@dataclass(frozen=True)
class Tag:
    """A short name beside the point (x, y), with its centre `right` and `up` of it."""

    text: str
    x: float
    y: float
    right: float
    up: float


def tags(scene: Scene, width: float, height: float, font_size: float) -> list[Tag]:
    """Put each name where it covers least, in a plot of this size in points.

    The top layer chooses first. A name that could only go on top of another is left out.
    """

    def spots(marks: Marks) -> Floats:
        x, y = marks.layer.x[marks.shown], marks.layer.y[marks.shown]
        found = np.column_stack([width * scene.x.share(x), height * scene.y.share(y)])
        if marks.layer.kind == "line" and len(found) < _CROWDED:
            return np.linspace(found[:-1], found[1:], 20).reshape(-1, 2)
        return found

    named = [marks for marks in scene.marks if marks.layer.texts]
    if not named:
        return []
    ink = np.concatenate([spots(marks) for marks in scene.marks])
    sides = np.array([(0, 1), (0, -1), (-1, 1), (-1, -1), (1, 1), (1, -1), (1, 0), (-1, 0)])
    # Each side is tried close by, and then a little further off.
    sides, further = np.tile(sides, (2, 1)), np.repeat([0, 5], len(sides))
    taken = np.empty((0, 4))
    placed = []
    for marks in reversed(named):
        for point in marks.shown[:_CROWDED].tolist():
            text = "".join(wrapped(marks.layer.texts[point], 24, 1))
            x, y = float(marks.layer.x[point]), float(marks.layer.y[point])
            half = np.array([text_width(text), 1.0]) * font_size / 2
            gaps = (marks.look.size / 2 + 2 + further) / np.hypot(*sides.T)
            shifts = sides * (half + gaps[:, None])
            centres = shifts + np.array([width * scene.x.share(x), height * scene.y.share(y)])
            apart = np.abs(centres[:, None] - taken[:, :2]) >= half + taken[:, 2:] + 1
            free = apart.any(axis=2).all(axis=1)
            # A name close to another point could be taken for that point's.
            clearance = (np.abs(centres[:, None] - ink) - half).max(axis=2)
            covered = np.exp(-clearance.clip(0, 100) / 3).sum(axis=1)
            outside = ((centres < half) | (centres + half > (width, height))).any(axis=1)
            if text and free.any():
                best = np.argmin(
                    np.where(free, covered + 0.6 * further + len(ink) * outside, np.inf)
                )
                taken = np.vstack([taken, [*centres[best], *half]])
                placed.append(Tag(text, x, y, *shifts[best].tolist()))
    return placed


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def text_width(text: str) -> float:
    """About how many times its font size a line of text is wide."""
    return 0.54 * cell_len(text) + 0.2 * sum(letter.isupper() or letter in "mw" for letter in text)


def wrapped(text: str, width: int, most_lines: int) -> list[str]:
    """Lines of about `width` letters. Too long a text loses its middle, since questionnaire items
    often differ at the end only.
    """
    text = " ".join(printable(text).split())
    width = max(round(width * min(0.6 * len(text) / (text_width(text) or 1), 1)), 4)
    lines = textwrap.wrap(text, width)
    if len(lines) <= most_lines:
        return lines
    if most_lines == 1:
        return [f"{text[: width // 2]}…{text[1 - width // 2 :]}"]
    return [*lines[: most_lines - 1], f"…{text[1 - width :].split(' ', 1)[-1]}"]


def category_lines(figure: Figure) -> list[list[str]]:
    """Each category's name in as many lines as their number leaves room for."""
    count = len(figure.categories)
    most_lines = 3 if count <= 20 else 2 if count <= 100 else 1
    return [wrapped(name, 40, most_lines) for name in figure.categories]


def rules(figure: Figure, scene: Scene) -> Floats:
    """Heights of the faint lines that lead from each category to its marks, or enclose them."""
    rows = np.arange(len(figure.categories), dtype=float)
    return rows[1:] - 0.5 if scene.lanes > 1 else rows


def row_height(scene: Scene, names: Sequence[Sequence[str]]) -> float:
    """The height of one category, in lines of text."""
    lanes = min(0.8 * scene.lanes, 300 / len(names))
    return max(lanes, *map(len, names), 1) + (0.8 if len(names) <= 20 else 0.3)
