"""Where the names of a figure's points go. Lengths are in points."""

from dataclasses import dataclass

import numpy as np

from hullfire.core.arrays import Flags, Floats
from hullfire.core.labelled_report import isolated
from hullfire.render.figure_text import text_width, wrapped
from hullfire.render.geometry import CROWDED, Marks, Scene

LINE = 1.15
"""The height of a name's line, in font sizes."""
# A name that needs a larger box would cover its neighbours' points.
_LETTERS, _MOST_LINES = 26, 3
_SIDES = np.array([(0, 1), (0, -1), (1, 0), (-1, 0)])
_CORNERS = np.array([(-1, 1), (-1, -1), (1, 1), (1, -1)])
# The gaps to try. Further off than the second, a name needs a line to its point.
_DISTANCES = (0, 5, 14, 26, 40, 56)
# The ring that marks a chosen point must not touch its number.
_RING = 8.5
# Nearer than this to another point, a name could be taken for that point's.
_CLEARANCE = 3
# Among more points than can have names, the few that do cannot keep clear of the others.
_FEW_POINTS = 150
# The least gap between a name and its point, or another name.
_GAP = 1.5
# Counted in covered points: a place 10 further off is as bad as one, and a crossed name as three.
_DISTANCE_COST, _CROSSING_COST = 0.1, 3


@dataclass(frozen=True)
class Tag:
    """A name beside the point (x, y), with its centre `right` and `up` of it."""

    lines: tuple[str, ...]
    x: float
    y: float
    right: float
    up: float
    leader: tuple[float, float] | None = None
    """Where a line from the point ends, measured from the point."""


@dataclass(frozen=True)
class Tags:
    placed: list[Tag]
    key: str = ""
    """What the numbers stand for, where names had no room."""


@dataclass(frozen=True)
class _Point:
    text: str
    x: float
    y: float
    radius: float


def place_tags(
    scene: Scene, width: float, height: float, font_size: float, *, sides_only: bool = False
) -> Tags:
    """Put each name where it covers least. One that has no room becomes a number with a key.

    With `sides_only`, names stand right beside their points, as Excel's data labels must.
    """
    points = _named_points(scene)
    if not points:
        return Tags([])
    board = _Board(scene, width, height, font_size, sides_only)
    # Every point first takes room for a number, which it gives up if its name fits.
    tags = {}
    for position, point in enumerate(points):
        number = point.text if point.text.isdecimal() else "00"
        tags[position] = board.place(position, point, (number,), clear=False)
    numbered: list[str] = []
    for position, point in enumerate(points):
        if point.text.isdecimal():
            continue
        lines = tuple(wrapped(point.text, _LETTERS, _MOST_LINES))
        tag = board.place(position, point, lines, clear=True)
        if tag is None:
            number = str(len(numbered) + 1)
            tag = board.place(position, point, (number,), clear=False)
            if tag:
                numbered.append(f"{number} = {isolated(point.text)}")
        tags[position] = tag
    return Tags([tag for tag in tags.values() if tag], "; ".join(numbered))


def _named_points(scene: Scene) -> list[_Point]:
    """In the order in which they choose: the top layer's numbers first, names from the top down."""
    points = [
        _Point(
            marks.layer.texts[row],
            float(marks.layer.x[row]),
            float(marks.layer.y[row]),
            _RING if marks.layer.rows is not None else marks.look.size / 2,
        )
        for marks in reversed(scene.marks)
        if marks.layer.texts and marks.layer.kind != "bars"
        for row in marks.shown[:CROWDED].tolist()
        if marks.layer.texts[row].strip()
    ]
    return sorted(points, key=lambda point: -np.inf if point.text.isdecimal() else -point.y)


class _Board:
    """The plot, with what is drawn on it and the room that names have taken."""

    def __init__(
        self, scene: Scene, width: float, height: float, font_size: float, sides_only: bool
    ) -> None:
        self.scene, self.size, self.font_size = scene, np.array([width, height]), font_size
        self.ink = np.concatenate([self._spots(marks) for marks in scene.marks])
        self.sides = _SIDES if sides_only else np.vstack([_SIDES, _CORNERS])
        self.distances = _DISTANCES[:1] if sides_only else _DISTANCES
        self.boxes: dict[int, Floats] = {}
        """The centre and half the size of each name."""
        self.leaders: dict[int, Floats] = {}
        for position, (lines, (right, top)) in enumerate(scene.corners()):
            # In font sizes: a quadrant's name is bold, and stands a little off the frame.
            size = max(map(text_width, lines), default=0) + 1, 1.3 * len(lines) + 0.7
            half = np.array(size) * font_size / 2
            centre = np.where([right, top], self.size - half, half)
            self.boxes[-1 - position] = np.concatenate([centre, half])

    def _spot(self, x: Floats | float, y: Floats | float) -> Floats:
        shares: Floats = np.stack([self.scene.x.share(x), self.scene.y.share(y)], axis=-1)
        spots: Floats = shares * self.size
        return spots

    def _spots(self, marks: Marks) -> Floats:
        spots = self._spot(marks.layer.x[marks.shown], marks.layer.y[marks.shown])
        if marks.layer.kind == "line" and len(spots) < CROWDED:
            return np.linspace(spots[:-1], spots[1:], 20).reshape(-1, 2)
        return spots

    def place(
        self, owner: int, point: _Point, lines: tuple[str, ...], *, clear: bool
    ) -> Tag | None:
        """Take the best free room in place of the owner's. If `clear`, it covers no point."""
        spot = self._spot(point.x, point.y)
        half = np.array([max(map(text_width, lines)), LINE * len(lines)]) * self.font_size / 2
        sides = np.tile(self.sides, (len(self.distances), 1))
        further = np.repeat(self.distances, len(self.sides))
        # Seen from the point: the nearest edge of each possible box, and its centre.
        edges = sides * (point.radius + _GAP + further / np.hypot(*sides.T))[:, None]
        shifts = edges + sides * half
        centres, led = spot + shifts, further > _DISTANCES[1]
        paths = spot + np.linspace(0.2, 1, 8)[:, None, None] * edges

        boxes = np.array([box for key, box in self.boxes.items() if key != owner]).reshape(-1, 4)
        free = _apart(centres, half + _GAP, boxes)
        crosses = led & ~_apart(paths, np.zeros(2), boxes).all(axis=0)
        leaders = [path for key, path in self.leaders.items() if key != owner]
        reach = 2 * half + self.distances[-1] + 30
        ink = np.concatenate([self.ink[(np.abs(self.ink - spot) < reach).all(axis=1)], *leaders])
        ink = ink[(ink != spot).any(axis=1)]
        clearance = (np.abs(centres[:, None] - ink) - half).max(axis=2)
        outside = ((centres < half) | (centres + half > self.size)).any(axis=1)
        if clear:
            free &= ~crosses
        if clear and len(self.ink) <= _FEW_POINTS:
            free &= ~outside & (clearance >= _CLEARANCE).all(axis=1)
        if not free.any():
            return None

        covered = np.exp(-clearance.clip(0, 100) / _CLEARANCE).sum(axis=1)
        # A name across a corner is further from its point than one beside it.
        cost = covered + _DISTANCE_COST * np.hypot(*edges.T) + _CROSSING_COST * crosses
        # A place outside the plot is worse than any inside it.
        best = int(np.argmin(np.where(free, cost + (len(ink) + 20) * outside, np.inf)))
        self.boxes[owner] = np.concatenate([centres[best], half])
        self.leaders[owner] = paths[:, best] if led[best] else np.empty((0, 2))
        right, up = shifts[best].tolist()
        leader = (float(edges[best, 0]), float(edges[best, 1])) if led[best] else None
        return Tag(lines, point.x, point.y, right, up, leader)


def _apart(centres: Floats, half: Floats, boxes: Floats) -> Flags:
    """For each box of this size, whether it overlaps none of `boxes`."""
    gaps = np.abs(centres[..., None, :] - boxes[:, :2]) >= half + boxes[:, 2:]
    flags: Flags = np.all(gaps.any(axis=-1), axis=-1)
    return flags
