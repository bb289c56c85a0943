"""The report as one HTML file that works offline, and as a fragment for notebooks."""

import functools
import itertools
from collections.abc import Callable
from dataclasses import dataclass
from importlib import resources
from pathlib import Path

import jinja2
from markupsafe import Markup

from hullfire.core.report import Figure, Heading, Note, Outcome, Report, Table
from hullfire.render import apa, html_table, svg
from hullfire.render.html_table import TablePart
from hullfire.render.letters import printable
from hullfire.version import __version__

# A row adds about 12 bytes to the page. This many make one that can still be mailed.
_MOST_EMBEDDED_ROWS = 2_000_000
# However many long tables share those, each keeps enough rows to be worth a search.
_FEWEST_EMBEDDED_ROWS = 2_000


@dataclass(frozen=True)
class ShownTable:
    number: int
    part: TablePart


@dataclass(frozen=True)
class ShownFigure:
    number: int
    figure: Figure
    wide: list[svg.Plot]
    narrow: list[svg.Plot]
    legend: list[tuple[str, int, list[svg.Stroke]]]
    linked: ShownTable | None


@dataclass(frozen=True)
class Section:
    heading: str
    items: list[Note | ShownTable | ShownFigure]


def write(outcome: Outcome, path: Path) -> None:
    path.write_text(page(outcome), encoding="utf-8")


def page(outcome: Outcome) -> str:
    """The whole page, with its scripts."""
    return _render("page.html", outcome.report, interactive=True)


def fragment(outcome: Outcome) -> str:
    """The report without scripts. Its styles apply inside it only."""
    return _render("report.html", outcome.report, interactive=False)


@functools.cache
def _environment() -> jinja2.Environment:
    folder = resources.files("hullfire.render") / "templates"
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(lambda name: (folder / name).read_text("utf-8")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    for italics in (apa.header, apa.prose, apa.reference):
        environment.filters[italics.__name__] = functools.partial(_marked_up, italics)
    return environment


def _marked_up(italics: Callable[[str], apa.Pieces], text: str) -> Markup:
    pieces = italics(text)
    pieces[1::2] = map(Markup("<i>{}</i>").format, pieces[1::2])
    return Markup().join(pieces)


def _render(template: str, report: Report, *, interactive: bool) -> str:
    layout = _Layout(report, interactive)
    headline, blocks = apa.headline_and_rest(report)
    shown_first = layout.figure(headline) if headline else None
    sections = [Section("Results", [])]
    for block in blocks:
        if isinstance(block, Heading):
            sections.append(Section(block.text, []))
        else:
            sections[-1].items.extend(layout.items(block))
    return (
        _environment()
        .get_template(template)
        .render(
            report=report,
            headline=shown_first,
            sections=[section for section in sections if section.items],
            interactive=interactive,
            version=__version__,
        )
    )


class _Layout:
    """Numbers the tables and figures, and moves each linked table next to its figure."""

    def __init__(self, report: Report, interactive: bool) -> None:
        self.interactive = interactive
        self.tables = {table.name: table for table in report.tables()}
        self.linked = {figure.linked_table for figure in report.figures() if interactive}
        long = sum(t.lookup and t.n_rows > _FEWEST_EMBEDDED_ROWS for t in report.tables())
        self.most_rows = max(_MOST_EMBEDDED_ROWS // (long or 1), _FEWEST_EMBEDDED_ROWS)
        self.figure_numbers, self.table_numbers = itertools.count(1), itertools.count(1)

    def items(self, block: Note | Table | Figure) -> list[Note | ShownTable | ShownFigure]:
        if isinstance(block, Note):
            return [block]
        if isinstance(block, Figure):
            return [self.figure(block)]
        if block.name in self.linked:
            return []
        number = next(self.table_numbers)
        parts = html_table.parts(block, self.most_rows if self.interactive else None)
        return [ShownTable(number, part) for part in parts]

    def figure(self, figure: Figure) -> ShownFigure:
        wide = svg.plots(figure, svg.WIDE)
        narrow = svg.plots(figure, svg.NARROW) if self.interactive else []
        linked = None
        if self.interactive and figure.linked_table:
            part = html_table.linked(self.tables[figure.linked_table], wide[0], self.most_rows)
            linked = ShownTable(next(self.table_numbers), part)
        number = next(self.figure_numbers)
        return ShownFigure(number, figure, wide, narrow, svg.legend(figure), linked)
