"""Show the neutral report as pivot tables and text in the Viewer."""

from __future__ import annotations

import math
import re
import textwrap
from pathlib import Path
from typing import Any, Iterable, Sequence

import spss

# For every cell, IBM's module searches all the row labels, and the Viewer lays it out.
_MOST_LOOKUP_ROWS = 200
_MOST_ROWS = 500
_MOST_CELLS = 20_000
# The Viewer does not wrap a text block.
_TEXT_WIDTH = 90
_LONGEST_SUBTYPE = 64
# The Viewer would draw a box for the marks that isolate a right-to-left name. The older mark for
# left-to-right text keeps the numbers beside the name in their place too.
_OLDER_MARKS = str.maketrans("\u2068\u2069", "\u200e\u200e")
_FORMATS = {
    "count": "Count",
    "number": "GeneralStat",
    "fixed": "Coefficient",
    "proportion": "Correlation",
    "percent": "PercentNoSign",
    "p": "Significance",
}


class _Distinct:
    """Numbers repeated labels: SPSS finds an item or a cell by its label, and would merge them."""

    def __init__(self) -> None:
        self._seen: set[str] = set()

    def __call__(self, label: str) -> str:
        base = label = label.strip() or "(none)"
        number = 1
        while label.casefold() in self._seen:
            number += 1
            label = f"{base} ({number})"
        self._seen.add(label.casefold())
        return label


def for_viewer(item: Any) -> Any:
    """A part of a reply, with every text in characters that the Viewer can draw."""
    if isinstance(item, str):
        return item.translate(_OLDER_MARKS)
    if isinstance(item, list):
        return [for_viewer(member) for member in item]
    if isinstance(item, dict):
        return {key: for_viewer(value) for key, value in item.items()}
    return item


def show_warnings(command: str, warnings: Sequence[str]) -> None:
    # Unlike StartProcedure, this also works while transformations are pending.
    with spss.Procedure(command, command):
        _warnings_table(warnings)


def show_progress(command: str, text: str) -> None:
    """The Viewer has no progress bar, and shows output only once its procedure has ended."""
    with spss.Procedure(command, command):
        _text("Progress", [text])


def show_report(
    command: str, title: str, report: dict[str, Any], warnings: Sequence[str], files: Iterable[Path]
) -> None:
    with spss.Procedure(f"hullfire: {title}", command):
        summary = _text("Summary", [report["lead"], *report["conclusion"]])
        for path in files:
            # On one line however long it is, so that it can be copied.
            summary.append(" ")
            summary.append(f"Wrote {path}")
        if warnings:
            _warnings_table(warnings)
        outlines, titles, outline = _Distinct(), _Distinct(), ""
        for block in report["blocks"]:
            if block["type"] == "heading":
                outline, titles = outlines(block["text"]), _Distinct()
            elif block["type"] == "note":
                _text(titles("Note"), [block["text"]], outline)
            elif block["type"] == "table":
                _table(block, titles(block["title"]), outline)
        _text("Methods and references", [report["methods"], *report["references"]])


def _text(name: str, paragraphs: Sequence[str], outline: str = "") -> Any:
    # A DOI stays in one piece, so that it can be copied.
    wrapper = textwrap.TextWrapper(_TEXT_WIDTH, break_long_words=False, break_on_hyphens=False)
    text = "\n\n".join(map(wrapper.fill, paragraphs))
    first, *others = text.split("\n")
    block = spss.TextBlock(name, first, outline)
    for line in others:
        block.append(line or " ")
    return block


def _warnings_table(warnings: Sequence[str]) -> None:
    # SPSS needs this title to differ from the subtype.
    table = spss.BasePivotTable("Warnings ", "Warnings", isSplit=False)
    table.Append(spss.Dimension.Place.row, "Warning", hideName=True, hideLabels=True)
    table.Append(spss.Dimension.Place.column, "Text", hideName=True, hideLabels=True)
    text = spss.CellText.String
    for number, warning in enumerate(warnings, 1):
        table[text(str(number)), text("Message")] = text(warning)


def _table(block: dict[str, Any], title: str, outline: str) -> None:
    columns = block["columns"]
    n_rows = len(columns[0]["values"])
    most = _MOST_LOOKUP_ROWS if block["lookup"] else _MOST_ROWS
    shown = min(n_rows, most, _MOST_CELLS // len(columns) + 1)
    if not shown:
        return
    caption = block["note"]
    if shown < n_rows:
        caption += f" The first {shown:,} of {n_rows:,} rows; /OUTFILE WORKBOOK writes the table."
    n_stub, stub = _stub(columns[: min(block["row_headers"], len(columns) - 1)], shown)
    row_name = ", ".join(filter(None, map(_header, columns[:n_stub])))
    subtype = re.sub(r"(_\d+)+$", "", block["name"]).replace("_", " ").title()[:_LONGEST_SUBTYPE]

    table = spss.BasePivotTable(title, subtype, outline, isSplit=False, caption=caption.strip())
    table.Append(spss.Dimension.Place.row, row_name or "Row", hideName=not row_name)
    table.Append(spss.Dimension.Place.column, "Statistics", hideName=True)
    rows = list(map(spss.CellText.String, map(_Distinct(), stub)))
    headers = map(spss.CellText.String, map(_Distinct(), _headers(columns[n_stub:])))
    for header, column in zip(headers, columns[n_stub:]):
        for row, value in zip(rows, column["values"]):
            table[row, header] = _cell(value, column)


def _stub(columns: Sequence[dict[str, Any]], shown: int) -> tuple[int, list[str]]:
    """The fewest leading columns that tell the rows apart, and the rows' labels from them."""
    labels = [str(number + 1) for number in range(shown)]
    texts: list[list[str]] = []
    for column in columns:
        texts.append([_as_text(value, column) for value in column["values"][:shown]])
        labels = [", ".join(filter(None, cells)) for cells in zip(*texts)]
        if len(set(labels)) == shown:
            break
    return len(texts), labels


def _headers(columns: Sequence[dict[str, Any]]) -> list[str]:
    """Where two estimates each have an interval, its limits are named after their estimate."""
    plain = [_header(column) for column in columns]
    headers, estimate = [], ""
    for column, header in zip(columns, plain):
        if not column["spanner"]:
            estimate = header
        elif estimate and plain.count(header) > 1:
            header = f"{estimate}: {header}"
        headers.append(header)
    return headers


def _header(column: dict[str, Any]) -> str:
    spanner, header = column["spanner"], column["header"]
    # Not "Relative weight Weight".
    if header.casefold() in spanner.casefold().split():
        header = ""
    return f"{spanner} {header}".strip()


def _as_text(value: Any, column: dict[str, Any]) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if column["style"] == "flag":
        return "Yes" if value else "No"
    return f"{value:.{column['decimals']}f}" if isinstance(value, float) else str(value)


def _cell(value: Any, column: dict[str, Any]) -> Any:
    style = column["style"]
    if style not in _FORMATS:
        return spss.CellText.String(_as_text(value, column))
    format_name = _FORMATS[style if column["decimals"] else "count"]
    number = value if value is not None and math.isfinite(value) else None
    return spss.CellText.Number(number, getattr(spss.FormatSpec, format_name))
