"""A figure as the pieces of an inline SVG, so that the HTML report needs no matplotlib.

Every length is a whole number of tenths of a pixel, which keeps long paths short.
"""

from dataclasses import dataclass

import numpy as np

from hullfire.core.arrays import Array, Integers
from hullfire.core.report import Figure, Role
from hullfire.render import geometry, tags, ticks
from hullfire.render.figure_text import text_width, wrapped
from hullfire.render.geometry import Marks, Scene
from hullfire.render.palette import WHISKER, Look
from hullfire.render.pieces import pieces

# The font sizes that templates/figure.html sets. The other lengths suit them.
_FONT, _SMALL_FONT = 130, 120
# A line of text with its leading, and an average letter's width.
_LINE, _LETTER = 155, 68
# Markers then have the size beside the text that they have in the image files.
_POINT = 14
# Between the picture's edge and the axis, beside what the labels themselves take.
_LEFT_PADDING = 240
# Half a bar's thickness: a bar takes four fifths of a line, as in the image files.
_HALF_BAR = 62
_DASHES = {"solid": "none", "dashed": "70 40", "dotted": "15 35", "dashdot": "80 30 15 30"}


@dataclass(frozen=True)
class Format:
    """A figure is laid out anew for a phone, since shrinking it would shrink its text."""

    width: int
    plot_height: int
    name_letters: int
    most_panels: int
    grid: tuple[int, int]
    """On which dense points are thinned. Its cells are about half a marker wide."""


# As wide as a printed page's text, and as a small phone's screen.
WIDE = Format(6400, 3400, 40, geometry.MOST_PANELS, (240, 140))
NARROW = Format(3500, 2800, 21, 3, (100, 90))


@dataclass(frozen=True)
class Frame:
    """The area inside the axes."""

    scene: Scene
    left: int
    top: int
    right: int
    bottom: int

    def across(self, x: Array) -> Integers:
        return np.rint(self.left + self.scene.x.share(x) * (self.right - self.left)).astype(int)

    def down(self, y: Array) -> Integers:
        return np.rint(self.bottom - self.scene.y.share(y) * (self.bottom - self.top)).astype(int)

    def spots(self, x: Array, y: Array) -> tuple[Integers, Integers]:
        return self.across(x), self.down(y)


@dataclass(frozen=True)
class Text:
    text: str
    x: int
    y: int
    anchor: str = "middle"


@dataclass(frozen=True)
class Stroke:
    path: str
    colour: str
    width: int
    fill: str = "none"
    dashes: str = "none"


@dataclass(frozen=True)
class Plot:
    frame: Frame
    width: int
    height: int
    background: list[Stroke]
    layers: list[tuple[Role, list[Stroke]]]
    texts: list[Text]
    upright_texts: list[Text]
    """Placed in coordinates that are turned a quarter to the left."""
    headings: list[Text]
    """Of panels and quadrants."""
    tags: list[Text]
    key: str

    @property
    def scene(self) -> Scene:
        return self.frame.scene


def plots(figure: Figure, form: Format) -> list[Plot]:
    """The figure in as many pieces as it needs to fit printed pages."""
    names = geometry.category_lines(figure, form.name_letters)
    most_rows = geometry.rows_on_a_page(figure, form.name_letters)
    widest = max((text_width(line) for lines in names for line in lines), default=0)
    return [_plot(piece, form, widest) for piece in pieces(figure, most_rows, form.most_panels)]


def _plot(figure: Figure, form: Format, widest_name: float) -> Plot:
    names = geometry.category_lines(figure, form.name_letters)
    # The last tick's label reaches past the axis. Panels have no ticks.
    right = form.width - (20 if figure.panels else 200)
    room = (right - _LEFT_PADDING) / _FONT - widest_name
    scene = geometry.arrange(figure, form.grid, room, names)
    if names:
        height = max(round(_LINE * scene.y.start), 500)
        y_ticks = scene.rows
    else:
        height = round(form.plot_height * geometry.stretch(figure))
        y_ticks = ticks.ticks(scene.y, height / _FONT, upright=True)
        names = [[label] for label in ticks.labels(y_ticks)]
        widest_name = max((text_width(label) for (label,) in names), default=0)
    y_title = wrapped(figure.y_label, height // _LETTER, 3)
    left = round(_FONT * widest_name) + _LINE * len(y_title) + _LEFT_PADDING
    panels = geometry.panel_lines(figure, (right - left) / _SMALL_FONT)
    top = 100 + _LINE * max(map(len, panels), default=0)
    frame = Frame(scene, left, top, right, top + height)

    # Bars in panels carry their values, so they need no scale.
    x_ticks = np.empty(0)
    if not panels:
        x_ticks = ticks.ticks(scene.x, (right - left) / _FONT, upright=False)
    xs, ys = frame.across(x_ticks).tolist(), frame.down(y_ticks).tolist()
    texts = [
        Text(label, x, frame.bottom + 160)
        for label, x in zip(ticks.labels(x_ticks), xs, strict=True)
    ]
    for lines, y in zip(names, ys, strict=True):
        texts += _stacked(lines, left - 90, y - _LINE * (len(lines) - 1) // 2, "end")
    x_title = wrapped(figure.x_label, (right - left) // _LETTER, 3)
    title_top = frame.bottom + (160 if panels else 380)
    texts += _stacked(x_title, (left + right) // 2, title_top)
    placed = tags.place_tags(scene, (right - left) / _POINT, height / _POINT, _SMALL_FONT / _POINT)
    return Plot(
        frame,
        form.width,
        title_top - 50 + _LINE * len(x_title),
        [*_background(figure, frame, xs, ys), _leaders(placed.placed, frame)],
        [(marks.layer.role, _layer(marks, frame)) for marks in scene.in_drawing_order()],
        texts,
        _stacked(y_title, -(frame.top + frame.bottom) // 2, 90),
        _headings(panels, frame),
        [*_tag_texts(placed.placed, frame), *_bar_values(frame)],
        placed.key,
    )


def _stacked(lines: list[str], x: int, y: int, anchor: str = "middle") -> list[Text]:
    return [Text(line, x, y + _LINE * position, anchor) for position, line in enumerate(lines)]


def _background(figure: Figure, frame: Frame, xs: list[int], ys: list[int]) -> list[Stroke]:
    def level(heights: Array) -> str:
        return "".join(f"M{frame.left} {y}H{frame.right}" for y in frame.down(heights).tolist())

    def upright(places: Array) -> str:
        return "".join(f"M{x} {frame.top}V{frame.bottom}" for x in frame.across(places).tolist())

    axes = upright(frame.scene.baselines) + f"M{frame.left} {frame.bottom}H{frame.right}"
    axes += "".join(f"M{x} {frame.bottom}v50" for x in xs)
    if not figure.categories:
        axes += "".join(f"M{frame.left} {y}h-50" for y in ys)
    guides = level(np.array(figure.y_guides)) + upright(np.array(figure.x_guides))
    return [
        Stroke(level(frame.scene.rules), "#e3e3e3", 8),
        Stroke(guides, "#595959", 10, dashes="50 35"),
        Stroke(axes, "#000", 10),
    ]


def _headings(panels: list[list[str]], frame: Frame) -> list[Text]:
    texts = []
    for lines, x in zip(panels, frame.across(frame.scene.baselines).tolist(), strict=False):
        texts += _stacked(lines, x, frame.top + 60 - _LINE * len(lines), "start")
    for lines, (right, top) in frame.scene.corners():
        x, anchor = (frame.right - 40, "end") if right else (frame.left + 60, "start")
        y = frame.top + 100 if top else frame.bottom + 35 - _LINE * len(lines)
        texts += _stacked(lines, x, y, anchor)
    return texts


def _layer(marks: Marks, frame: Frame) -> list[Stroke]:
    layer, look, shown = marks.layer, marks.look, marks.shown
    x, y = frame.spots(layer.x[shown], layer.y[shown])
    if layer.kind == "line":
        corners = " ".join(map("{} {}".format, x.tolist(), y.tolist()))
        return [_line(f"M{corners}", look)] if corners else []
    if layer.kind == "points":
        return [_markers(x, y, look)]
    intervals = ""
    if layer.lower is not None and layer.upper is not None:
        lower, upper = layer.lower[shown], layer.upper[shown]
        known = np.isfinite(lower) & np.isfinite(upper)
        ends = frame.across(lower[known]), y[known], frame.across(upper[known])
        intervals = "".join(map("M{} {}H{}".format, *ends))
    start = int(frame.across(frame.scene.baselines)[layer.panel])
    return [_bars(start, x, y, look), Stroke(intervals, WHISKER, 14)]


def _line(path: str, look: Look) -> Stroke:
    return Stroke(path, look.colour, 17, dashes=_DASHES[look.dash])


def _bars(start: int, x: Integers, y: Integers, look: Look) -> Stroke:
    path = "".join(
        f"M{start} {middle - _HALF_BAR}H{end}v{2 * _HALF_BAR}H{start}z"
        for end, middle in zip(x.tolist(), y.tolist(), strict=True)
    )
    return Stroke(path, look.colour, 12, look.tint if look.filled else "#fff")


def _markers(x: Integers, y: Integers, look: Look) -> Stroke:
    """One path for all points. Each marker starts at its top and closes there."""
    r = round(look.size * _POINT / 2)
    outline = {
        "circle": f"a{r} {r} 0 1 0 .5 0z",
        "square": f"h{r}v{2 * r}h{-2 * r}v{-2 * r}z",
        "triangle": f"l{r} {2 * r}h{-2 * r}z",
        "diamond": f"l{r} {r} {-r} {r} {-r} {-r}z",
    }[look.shape]
    steps = np.diff(x, prepend=0).tolist(), np.diff(y - r, prepend=0).tolist()
    path = "".join([f"m{right} {down}{outline}" for right, down in zip(*steps, strict=True)])
    return Stroke(path, look.colour, min(11, r // 3), look.colour if look.filled else "none")


def _tag_texts(placed: list[tags.Tag], frame: Frame) -> list[Text]:
    texts, line = [], tags.LINE * _SMALL_FONT
    for tag in placed:
        x, y = frame.spots(np.array(tag.x), np.array(tag.y))
        first = y - _POINT * tag.up - line * (len(tag.lines) - 1) / 2
        texts += [
            Text(text, int(x + _POINT * tag.right), int(first + line * position))
            for position, text in enumerate(tag.lines)
        ]
    return texts


def _leaders(placed: list[tags.Tag], frame: Frame) -> Stroke:
    path = ""
    for tag in placed:
        if tag.leader:
            x, y = frame.spots(np.array(tag.x), np.array(tag.y))
            path += f"M{x} {y}l{_POINT * tag.leader[0]:.0f} {-_POINT * tag.leader[1]:.0f}"
    return Stroke(path, "#808080", 7)


def _bar_values(frame: Frame) -> list[Text]:
    return [
        Text(text, int(frame.across(np.array(x))) + 45, int(frame.down(np.array(y))), "start")
        for text, x, y in frame.scene.bar_values()
    ]


def legend(figure: Figure) -> list[tuple[str, int, list[Stroke]]]:
    """Each label, the position of its last layer, and a sample drawn around the origin."""
    entries: dict[str, tuple[int, list[Stroke]]] = {}
    origin = np.zeros(1, int)
    for position, (layer, look) in enumerate(geometry.styled_layers(figure)):
        if not layer.label:
            continue
        _, strokes = entries.get(layer.label, (0, []))
        if layer.kind == "bars":
            strokes = [_bars(-110, origin + 110, origin, look)]
        elif layer.kind == "line":
            strokes.append(_line("M-130 0h260", look))
        else:
            strokes.append(_markers(origin, origin, look))
        entries[layer.label] = position, strokes
    return [(label, position, strokes) for label, (position, strokes) in entries.items()]
