"""What APA style sets in italics, and the order in which a page shows a report's blocks."""

import re

from hullfire.core.report import Block, Figure, Report
from hullfire.render.letters import printable

_HEADER_SYMBOL = re.compile(r"\b([BFMNRbnprtz]|SD|SE|df|st)(?=²|\b|(?<=df)\d)")
# In a sentence a lone letter may be a name, so it needs its sign.
_PROSE_SYMBOL = re.compile(r"(?<![\w.-])(R(?=²)|F(?=\(\d)|(?:[Nnpr]|st)(?= [=<>] [\d.]))")
_JOURNAL = re.compile(r"(.*[.?] )([^.?]+, \d+)((?:\([^)]*\))?, [^ ]+\.)")
_CHAPTER = re.compile(r"(.*\(Eds?\.\), )(.+)( \(pp\. .*)")
_BOOK = re.compile(r"(.*\(\d{4}\)\. )([^.(]+[^.( ])((?: \([^)]*\))?\. [^.\d]+\.)")

Pieces = list[str]
"""Upright and italic text in turn, starting upright."""


def header(text: str) -> Pieces:
    return _HEADER_SYMBOL.split(printable(text))


def prose(text: str) -> Pieces:
    return _PROSE_SYMBOL.split(printable(text))


def reference(text: str) -> Pieces:
    """With the journal and its volume in italics, or a book's title."""
    found = _JOURNAL.fullmatch(text) or _CHAPTER.fullmatch(text) or _BOOK.fullmatch(text)
    return list(found.groups()) if found else [text]


def headline_and_rest(report: Report) -> tuple[Figure | None, list[Block]]:
    """The figure that goes with the conclusion, and the other blocks."""
    headline = next((f for f in report.figures() if f.name == report.headline), None)
    return headline, [block for block in report.blocks if block is not headline]
