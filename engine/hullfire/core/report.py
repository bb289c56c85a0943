"""The neutral report: tables, notes and figures that any front end can show."""

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from hullfire.core.analysis import Analysis
from hullfire.core.arrays import Array, Columns, Floats, Integers
from hullfire.core.findings import Findings
from hullfire.core.names import find_name
from hullfire.core.tables import n_rows

Style = Literal[
    "text",  # str, None or a list of names
    "variable",  # like "text", but codes of variables or terms; worded as their short names
    "flag",  # bool
    "count",  # whole numbers
    "number",  # any size, so shown by significant digits
    "fixed",  # near 1, like beta or st: three decimals
    "proportion",  # within ±1: three decimals, and no leading zero in APA style
    "percent",  # 0 to 100, one decimal
    "p",
]
Role = Literal[
    "plain",
    "hull",
    "selected",
    "estimation",
    "prediction",
    "centre",
    "muted",
    "series",
    "positive",
    "negative",
    "unsigned",
]


@dataclass(frozen=True)
class Column:
    key: str
    header: str
    style: Style = "number"
    spanner: str = ""
    """A heading over adjacent columns, such as "95% CI"."""
    unit: str = ""
    """Columns of the style "number" with the same unit, such as B and its SE, share decimals."""
    limit: bool = False
    """An end of an interval. Its side of zero matters, so it is never rounded to zero."""
    sparse: bool = False
    """Its empty cells are meant to be, as above a diagonal, so they get no dash."""


@dataclass(frozen=True)
class Table:
    name: str
    """Unique in the report; lower case, digits and underscores."""
    title: str
    columns: tuple[Column, ...]
    data: Columns
    note: str = ""
    """A sentence in it that mentions an option is moved out, to a hint below the table."""
    row_headers: int = 1
    """How many leading columns name a row."""
    lookup: bool = False
    """A list for looking things up, of any length. Renderers may shorten, page or move it."""

    @property
    def n_rows(self) -> int:
        return n_rows(self.data)

    def values(self, column: Column) -> Array:
        return self.data[column.key]


@dataclass(frozen=True)
class Layer:
    """Points, a line through them, or horizontal bars from zero to `x`, which can have intervals
    from `lower` to `upper`."""

    kind: Literal["points", "line", "bars"]
    x: Floats
    y: Floats
    role: Role = "plain"
    """Sets colour and marker. Layers with the role "series" take turns through a palette."""
    label: str = ""
    """For the legend; layers without one stay out of it."""
    lower: Floats | None = None
    upper: Floats | None = None
    texts: tuple[str, ...] = ()
    """Short names to write beside the points, or values to write at the ends of the bars."""
    rows: Integers | None = None
    """Each point's row in the figure's linked table."""
    hollow: bool = False
    """Drawn in outline, as what was not selected is."""
    panel: int = 0
    """Which of the figure's `panels` the bars stand in."""


@dataclass(frozen=True)
class Figure:
    name: str
    title: str
    x_label: str
    y_label: str
    layers: tuple[Layer, ...]
    note: str = ""
    categories: tuple[str, ...] = ()
    """Names for y = 0, 1, 2 ..., shown from the top down in place of a numeric axis."""
    x_guides: tuple[float, ...] = ()
    y_guides: tuple[float, ...] = ()
    """Reference lines."""
    linked_table: str | None = None
    """The name of the table that the layers' `rows` point into."""
    panels: tuple[str, ...] = ()
    """Headings of columns of bars that stand side by side, on one scale."""
    corners: tuple[str, ...] = ()
    """Names of the quadrants: top left, top right, bottom left and bottom right."""
    x_extent: tuple[float, ...] = ()
    """Values that the x axis includes, so that several figures share a scale."""


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Note:
    text: str
    hint: bool = False
    """Advice on running the analysis, which a document for other readers leaves out."""


Block = Heading | Note | Table | Figure


@dataclass(frozen=True)
class Report:
    """Shown in this order: title, lead, conclusion, warnings, blocks, methods, references."""

    title: str
    lead: str
    """What was analysed."""
    conclusion: tuple[str, ...]
    warnings: tuple[str, ...]
    blocks: tuple[Block, ...]
    methods: str
    """A paragraph for a paper, with the settings."""
    references: tuple[str, ...] = ()
    """The works that `methods` cites. The pipeline fills them in."""
    headline: str = ""
    """The name of the figure that answers the question. Pages show it with the conclusion."""

    def tables(self) -> Iterator[Table]:
        return (block for block in self.blocks if isinstance(block, Table))

    def figures(self) -> Iterator[Figure]:
        return (block for block in self.blocks if isinstance(block, Figure))


@dataclass(frozen=True)
class Outcome:
    """All that a writer gets. The report's mentions of options are already spelled."""

    analysis: Analysis
    findings: Findings[Any]
    report: Report
    notes: tuple[str, ...]
    """The findings' notes on reading the data, spelled likewise. The report holds them too."""

    def with_one_figure(self, name: str | None) -> "Outcome":
        """With only the figure called `name` in its report. None keeps everything."""
        figures = {figure.name: figure for figure in self.report.figures()}
        if name is None or not figures:
            return self
        blocks = (figures[find_name(name, figures, "figure")],)
        return dataclasses.replace(self, report=dataclasses.replace(self.report, blocks=blocks))


def defined(data: Columns, *columns: Column) -> tuple[Column, ...]:
    """Those of the columns for which the table has any value."""

    def has_values(key: str) -> bool:
        return key in data and not (data[key].dtype.kind == "f" and np.isnan(data[key]).all())

    return tuple(column for column in columns if has_values(column.key))


def interval_columns(
    prefix: str, style: Style, spanner: str, unit: str = ""
) -> tuple[Column, Column]:
    """The columns `prefix`lower and `prefix`upper under one heading."""
    return (
        Column(f"{prefix}lower", "Lower", style, spanner, unit, limit=True),
        Column(f"{prefix}upper", "Upper", style, spanner, unit, limit=True),
    )
