"""The report as plain text."""

import itertools
import re
import textwrap

from rich.cells import cell_len

from hullfire.reports.model import Column, Heading, Note, Report, Table
from hullfire.reports.numbers import cells

_WIDEST_TEXT = 44
_NARROWEST_TEXT = 16
_LOOKUP_ROWS = 40
_GAP = "  "
# Labels come from files, and must not send escape sequences to a terminal.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]+")


def as_text(report: Report, width: int = 88) -> str:
    def paragraph(text: str, bullet: str = "") -> list[str]:
        indent = " " * len(bullet)
        return textwrap.wrap(
            _CONTROL.sub(" ", text), width, initial_indent=bullet, subsequent_indent=indent
        )

    def heading(text: str, rule: str) -> list[str]:
        lines = paragraph(text)
        return [*lines, rule * max(map(cell_len, lines), default=0)]

    parts = [heading(report.title, "=") + paragraph(report.lead)]
    for title, texts in (("Conclusion", report.conclusion), ("Warnings", report.warnings)):
        if texts:
            parts.append(heading(title, "-") + [x for t in texts for x in paragraph(t, "* ")])
    for block in report.blocks:
        if isinstance(block, Heading):
            parts.append(["", *heading(block.text, "=")])
        elif isinstance(block, Note):
            parts.append(paragraph(block.text))
        elif isinstance(block, Table):
            shown = min(block.n_rows, _LOOKUP_ROWS) if block.lookup else block.n_rows
            rest = f"The first {shown} of {block.n_rows:,} rows; a .json file holds them all."
            note = f"{block.note} {rest}" if shown < block.n_rows else block.note
            parts.append(paragraph(block.title) + _table(block, shown, width) + paragraph(note))
    return "\n\n".join("\n".join(part) for part in parts)


def _table(table: Table, shown: int, width: int) -> list[str]:
    texts = {
        column: [_CONTROL.sub(" ", x) for x in cells(table.values(column)[:shown], column.style)]
        for column in table.columns
    }
    widths = {}
    for column, column_texts in texts.items():
        longest_word = max(map(cell_len, column.header.split()), default=1)
        natural = max([longest_word, min(cell_len(column.header), 9), *map(cell_len, column_texts)])
        widths[column] = min(natural, _WIDEST_TEXT) if column.style == "text" else natural
    groups = [
        list(members)
        for _, members in itertools.groupby(table.columns, lambda column: column.spanner or column)
    ]
    for group in groups:
        widths[group[0]] += max(cell_len(group[0].spanner) - _span(group, widths), 0)
    wrappable = [column for column in table.columns if column.style == "text"]
    while wrappable and _span(list(table.columns), widths) > width:
        widest = max(wrappable, key=widths.__getitem__)
        if widths[widest] <= _NARROWEST_TEXT:
            break
        widths[widest] -= 1

    # A table that is still too wide continues below, under the same row headers.
    stub = list(table.columns[: table.row_headers])
    panels = [list(stub)]
    for group in groups:
        if group[0] not in stub:
            if panels[-1] != stub and _span(panels[-1] + group, widths) > width:
                panels.append(list(stub))
            panels[-1] += group
    return [line for panel in panels for line in _panel(panel, texts, widths)]


def _span(columns: list[Column], widths: dict[Column, int]) -> int:
    return sum(widths[column] for column in columns) + len(_GAP) * (len(columns) - 1)


def _panel(
    columns: list[Column], texts: dict[Column, list[str]], widths: dict[Column, int]
) -> list[str]:
    def row(values: list[str], *, at_bottom: bool = False) -> list[str]:
        wrapped = [
            [value] if cell_len(value) <= widths[column] else textwrap.wrap(value, widths[column])
            for column, value in zip(columns, values, strict=True)
        ]
        height = max(map(len, wrapped))
        if at_bottom:
            wrapped = [[""] * (height - len(lines)) + lines for lines in wrapped]
        return [
            _GAP.join(map(padded, columns, line)).rstrip()
            for line in itertools.zip_longest(*wrapped, fillvalue="")
        ]

    def padded(column: Column, text: str) -> str:
        space = " " * (widths[column] - cell_len(text))
        return text + space if column.style == "text" else space + text

    rule = "-" * _span(columns, widths)
    spanners = _GAP.join(
        spanner.center(_span(list(members), widths))
        for spanner, members in itertools.groupby(columns, lambda column: column.spanner)
    ).rstrip()
    header = row([_CONTROL.sub(" ", column.header) for column in columns], at_bottom=True)
    body = [row(list(values)) for values in zip(*(texts[c] for c in columns), strict=True)]
    return [rule, *filter(None, [spanners]), *header, rule, *itertools.chain(*body), rule]
