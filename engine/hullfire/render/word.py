"""The report as a Word document, with APA tables that can be edited."""

import datetime
import functools
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import resources
from pathlib import Path

import docx
import jinja2
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from hullfire.core.labelled_report import RIGHT_TO_LEFT
from hullfire.core.report import Block, Figure, Heading, Note, Outcome, Table
from hullfire.render import apa, html_table
from hullfire.render.description import description
from hullfire.render.figure_text import text_width
from hullfire.render.html_table import TablePart
from hullfire.render.letters import printable, without_isolates
from hullfire.version import __version__

_FONT = "Times New Roman"
# A4 with margins that leave a journal's 170 mm, which also fits on letter paper.
_PAGE, _MARGIN, _TEXT_WIDTH = (Mm(210), Mm(297)), Mm(20), Mm(170)
# In points: small enough for a regression table's ten columns.
_TABLE_SIZE = 9
# In twips, the twentieths of a point in which Word measures tables. The margin is about half of
# Word's own, again for ten columns, and a table of less than half the page looks lost on it.
_CELL_MARGIN, _LEAST_TABLE_WIDTH = 60, 5000
# Where there is room, columns are this much wider than their contents. Longer words may break.
_ROOMY, _LONG_WORD = 1.25, 16
# A longer table may continue on the next page, under its headers.
_UNBROKEN_ROWS = 36
_PAGE_NUMBER = f'<w:fldSimple {nsdecls("w")} w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'
_SCRIPT = re.compile(f"([{RIGHT_TO_LEFT}](?:[^A-Za-z\u200e]*[{RIGHT_TO_LEFT}])?)")


@dataclass(frozen=True)
class _Style:
    size: float
    before: float = 0
    after: float = 6
    bold: bool = False
    with_next: bool = False


_STYLES = {
    "Normal": _Style(11),
    "Report Title": _Style(16, after=8, bold=True),
    "Heading 1": _Style(13, before=18, bold=True, with_next=True),
    "Caption": _Style(11, before=14, after=4, with_next=True),
    "Table Text": _Style(_TABLE_SIZE, before=1.5, after=1.5),
    "Note": _Style(9, before=4, after=10),
    "Reference": _Style(11),
}


@dataclass(frozen=True)
class _Run:
    text: str
    italic: bool
    right_to_left: bool


def write(outcome: Outcome, path: Path) -> None:
    report = outcome.report
    writer = _Writer(_new_document(report.title))
    headline, blocks = apa.headline_and_rest(report)
    writer.paragraph([report.title], "Report Title")
    writer.paragraph([report.lead])
    writer.section("Conclusion", report.conclusion)
    # A tall figure goes to the next page, and must not take the warnings with it.
    writer.section("Warnings", report.warnings)
    if headline:
        writer.block(headline)
    if blocks and not isinstance(blocks[0], Heading):
        writer.block(Heading("Results"))
    for block in blocks:
        writer.block(block)
    writer.section("Method", (report.methods,))
    if report.references:
        writer.block(Heading("References"))
    for reference in report.references:
        writer.paragraph(apa.reference(reference), "Reference")
    writer.document.save(str(path))


def _new_document(title: str) -> Document:
    document = docx.Document()
    properties = document.core_properties
    properties.title, properties.comments = title, ""
    properties.author = properties.last_modified_by = f"hullfire {__version__}"
    properties.created = properties.modified = datetime.datetime.now(datetime.UTC)
    page = document.sections[0]
    page.page_width, page.page_height = _PAGE
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = _MARGIN
    for name, own in _STYLES.items():
        if name not in document.styles:
            added = document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
            added.base_style = document.styles["Normal"]
        style = document.styles[name]
        # The template's headings name its theme's font, which would outrank ours.
        for fonts in style.element.xpath("w:rPr/w:rFonts"):
            fonts.attrib.clear()
        style.font.name, style.font.size, style.font.bold = _FONT, Pt(own.size), own.bold
        style.font.cs_bold = own.bold
        style.font.color.rgb = RGBColor(0, 0, 0)
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after = Pt(own.before), Pt(own.after)
        spacing.line_spacing, spacing.keep_with_next = 1, own.with_next
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer.paragraph_format.element.append(parse_xml(_PAGE_NUMBER))
    # APA style indents the later lines of a reference by half an inch.
    hanging = document.styles["Reference"].paragraph_format
    hanging.left_indent, hanging.first_line_indent = Pt(36), Pt(-36)
    return document


class _Writer:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.figure_numbers, self.table_numbers = itertools.count(1), itertools.count(1)

    def paragraph(self, pieces: apa.Pieces, style: str = "Normal") -> Paragraph:
        paragraph = self.document.add_paragraph(style=style)
        _add_runs(paragraph, pieces)
        return paragraph

    def section(self, heading: str, texts: tuple[str, ...]) -> None:
        if texts:
            self.block(Heading(heading))
        for text in texts:
            self.paragraph(apa.prose(text))

    def block(self, block: Block) -> None:
        if isinstance(block, Heading):
            self.paragraph([block.text], "Heading 1")
        elif isinstance(block, Table):
            self._table(block)
        elif isinstance(block, Figure):
            self._figure(block)
        elif isinstance(block, Note) and not block.hint:
            self.paragraph(apa.prose(block.text)).paragraph_format.space_before = Pt(6)

    def _caption(self, number: str, title: str) -> Paragraph:
        paragraph = self.document.add_paragraph(style="Caption")
        run = paragraph.add_run(number)
        run.bold = True
        run.add_break()
        _add_runs(paragraph, ["", title])
        return paragraph

    def _note(self, note: str) -> None:
        if note:
            self.paragraph(["", "Note.", *apa.prose(f" {note}")], "Note")

    def _table(self, table: Table) -> None:
        number = f"Table {next(self.table_numbers)}"
        for part in html_table.parts(table, None):
            self._caption(f"{number} (continued)" if part.continued else number, table.title)
            # python-docx has no calls for rules, and takes seconds to fill a large table.
            xml = _table_template().render(
                part=part,
                widths=_widths(part),
                margin=_CELL_MARGIN,
                style=self.document.styles["Table Text"].style_id,
                unbroken=len(part.rows) <= _UNBROKEN_ROWS,
            )
            self.document.element.body.sectPr.addprevious(parse_xml(xml))
            self._note(part.note)

    def _figure(self, figure: Figure) -> None:
        from hullfire.render.figures import page_images

        self._caption(f"Figure {next(self.figure_numbers)}", figure.title)
        for image in page_images(figure):
            paragraph = self.document.add_paragraph()
            run = paragraph.add_run()
            run.add_picture(image, _TEXT_WIDTH)
            # python-docx has no call for a picture's alternative text.
            (picture,) = run.element.xpath(".//wp:docPr")
            picture.set("descr", description(figure))
        paragraph.paragraph_format.keep_with_next = bool(figure.note)
        self._note(figure.note)


def _runs(pieces: apa.Pieces) -> Iterator[_Run]:
    """Word orders the letters of a right-to-left script only in a run that is marked as such."""
    for position, piece in enumerate(pieces):
        for place, text in enumerate(_SCRIPT.split(without_isolates(printable(piece)))):
            if text:
                yield _Run(text, italic=position % 2 == 1, right_to_left=place % 2 == 1)


def _add_runs(paragraph: Paragraph, pieces: apa.Pieces) -> None:
    for own in _runs(pieces):
        font = paragraph.add_run(own.text).font
        # None leaves it to the style.
        font.italic, font.rtl = own.italic or None, own.right_to_left or None


@functools.cache
def _table_template() -> jinja2.Template:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(runs=_runs, header=apa.header)
    source = resources.files("hullfire.render") / "templates" / "word_table.xml"
    return environment.from_string(source.read_text("utf-8"))


def _widths(part: TablePart) -> list[int]:
    """Of the columns, in twips. Numbers get what they need, and text wraps in what is left."""

    def needed(texts: list[str]) -> float:
        return 20 * _TABLE_SIZE * max(map(text_width, texts), default=0) + 2 * _CELL_MARGIN

    headers = [column.header for column in part.columns]
    least, whole = [], []
    for wraps, (header, *cells) in zip(
        part.wrapping, zip(headers, *part.rows, strict=True), strict=True
    ):
        unbroken = [word[:_LONG_WORD] for word in " ".join(cells).split()] if wraps else cells
        least.append(needed([*(word[:_LONG_WORD] for word in header.split()), *unbroken]))
        whole.append(max(needed([header[:_LONG_WORD], *cells]), least[-1]))
    start = 0
    for spanner, span in part.spanners:
        own = range(start, start + span)
        longest = needed([word[:_LONG_WORD] for word in spanner.split()])
        lacking = max(longest - sum(least[column] for column in own), 0)
        for column in own:
            least[column] += lacking / span
            whole[column] = max(whole[column], least[column])
        start += span
    room = min(max(_ROOMY * sum(whole), _LEAST_TABLE_WIDTH), _TEXT_WIDTH.twips)
    if sum(least) < room < sum(whole):
        share = (room - sum(least)) / (sum(whole) - sum(least))
        return [round(low + share * (high - low)) for low, high in zip(least, whole, strict=True)]
    widths = least if room <= sum(least) else whole
    return [round(width * room / sum(widths)) for width in widths]
