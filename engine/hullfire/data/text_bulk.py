"""Let pandas split the cases of a text file, and parse its plain numbers.

A file that pandas might read otherwise than line by line is declined.
"""

import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from hullfire.core import limits
from hullfire.core.arrays import Array, Flags, Integers
from hullfire.core.numerals import number_pattern
from hullfire.data.grid import require_room
from hullfire.data.numerals import POINT, cell_text, is_missing
from hullfire.data.text_column import TextColumn

# Longer whole numbers are codes, whose last digits a double would lose.
_LARGEST = 1e15
# Enough for the header of a wide file and some cases.
_TOP_BYTES = 100_000
_LEADING_ZERO = re.compile(r"0\d")


@dataclass(frozen=True)
class TextLayout:
    """What the first lines of a file show."""

    encoding: str
    separator: str
    mark: str
    """The decimal mark, or "" if there has been none."""
    n_above: int
    """The number of lines above the cases."""
    names: Sequence[str]
    cells: Array
    """The first cases."""


def read_bulk(path: Path, layout: TextLayout) -> list[TextColumn] | None:
    data = path.read_bytes()
    if len(data) > limits.CELLS:
        require_room(data.count(b"\n"), len(layout.names), path.name)
    # Without a decimal mark to go by, 1.250 needs a closer look.
    if b"\0" in data or (not layout.mark and b"." in data):
        return None
    quotes = _places_of('"', data)
    if not _quotes_close_cells(data, quotes, layout):
        return None
    gaps = _gaps_of_numbers(layout)
    texts = {at: object for at in range(len(layout.names)) if at not in gaps}
    spellings = set(gaps.values())
    na_values = (
        {at: [gap] for at, gap in gaps.items()} if texts or len(spellings) > 1 else spellings
    )
    # The last line break ends a row; further ones only add empty rows.
    end = data[-1000:].replace(b"\r", b"")
    n_empty = max(len(end) - len(end.rstrip(b"\n")) - 1, 0)
    # Skipping spaces makes pandas a third slower, also where there are none.
    parse = partial(
        _parse, path, layout, n_empty, skipinitialspace=_pads_cells(data, quotes, layout)
    )
    parsed = parse(dtype=texts or None, na_values=na_values)
    if len(parsed) != len(layout.names):
        return None
    columns = {at: TextColumn(layout.names[at], parsed[at]) for at in texts}
    for at, gap in gaps.items():
        cells = parsed.pop(at)
        if cells.dtype.kind == "f":
            columns[at] = TextColumn.parsed(layout.names[at], cells, layout.mark, gap)
        elif cells.dtype.kind == "i" and cells.max() < _LARGEST:
            columns[at] = TextColumn.parsed(layout.names[at], cells, "", gap)
    # Further down, these columns hold words, or spell a gap in a second way.
    if others := [at for at in gaps if at not in columns]:
        parsed = parse(dtype=object, usecols=others)
        columns |= {at: TextColumn(layout.names[at], cells) for at, cells in parsed.items()}
    found = [columns[at] for at in sorted(columns)]
    if len(found) < len(layout.names) or _has_empty_row(found):
        return None
    return found if _rows_are_full(data, layout, found) else None


def _parse(path: Path, layout: TextLayout, n_empty: int, **settings: Any) -> dict[Any, Array]:
    """Each column by its position; none if a row is too long, or the encoding does not hold."""
    import pandas as pd

    settings |= {"sep": layout.separator, "decimal": layout.mark or POINT, "header": None}
    settings |= {"skiprows": layout.n_above, "encoding": layout.encoding, "compression": None}
    settings |= {"skip_blank_lines": False, "keep_default_na": False}
    # pandas rounds the last digit correctly by default from version 3.1.
    if tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1):
        settings["float_precision"] = "round_trip"
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            frame = pd.read_csv(path.absolute(), **settings)
    except ValueError:
        return {}
    return {at: column.to_numpy()[: len(frame) - n_empty] for at, column in frame.items()}


def _gaps_of_numbers(layout: TextLayout) -> dict[int, str]:
    """For each column of bare numbers, how it spells a gap: pandas would not say."""
    number = re.compile(number_pattern(layout.mark or POINT), re.ASCII)
    columns = [set(cells) for cells in layout.cells.T.tolist()]
    others = {c for c in set().union(*columns) if _LEADING_ZERO.match(c) or not number.fullmatch(c)}
    spelled = {at: cells & others for at, cells in enumerate(columns) if cells - others}
    spelled = {at: own for at, own in spelled.items() if len(own) < 2 and all(map(is_missing, own))}
    usual = next((gap for own in spelled.values() for gap in own), "")
    return {at: next(iter(own), usual) for at, own in spelled.items()}


def _places_of(character: str, data: bytes) -> Integers:
    if character.encode() not in data:
        return np.empty(0, np.intp)
    return np.flatnonzero(np.frombuffer(data, np.uint8) == ord(character))


def _are_among(characters: str, data: bytes, places: Integers) -> Flags:
    among = np.zeros(256, bool)
    among[list(characters.encode())] = True
    return among.take(np.frombuffer(data, np.uint8).take(places, mode="clip"))


def _quotes_close_cells(data: bytes, quotes: Integers, layout: TextLayout) -> bool:
    """pandas would mend a stray quote in silence, and let it swallow lines."""
    closing = _are_among(f'{layout.separator}"\r\n', data, quotes[1::2] + 1)
    return not len(quotes) % 2 and bool(closing.all())


def _pads_cells(data: bytes, quotes: Integers, layout: TextLayout) -> bool:
    """Whether spaces start cells at the top of the file, or would hide a quote anywhere.

    Other stray spaces do no harm, because text is stripped later.
    """
    spaces = _places_of(" ", data[:_TOP_BYTES])
    leading = spaces[_are_among(f"{layout.separator}\r\n", data, spaces - 1)]
    outside_quotes = np.searchsorted(quotes, leading) % 2 == 0
    return bool(outside_quotes.any() or _are_among(" ", data, quotes[::2] - 1).any())


def _rows_are_full(data: bytes, layout: TextLayout, columns: Sequence[TextColumn]) -> bool:
    """Whether each line is one row with all its cells: pandas pads a short row."""
    texts = (column.cells.tolist() for column in columns if column.cells.dtype == object)
    quoted = "".join(map("".join, texts)) if b'"' in data else ""
    if "\n" in quoted or "\r" in quoted:
        return False
    last = columns[-1]
    if "" not in (last.cells if last.cells.dtype == object else last.plain_gaps):
        return True
    start = 0
    for _ in range(layout.n_above):
        start = data.index(b"\n", start) + 1
    n_separators = np.count_nonzero(np.frombuffer(data, np.uint8)[start:] == ord(layout.separator))
    n_separators -= quoted.count(layout.separator)
    return bool(n_separators == len(last.cells) * (len(columns) - 1))


def _has_empty_row(columns: Sequence[TextColumn]) -> bool:
    numbers = [column for column in columns if column.cells.dtype != object]
    if any("" not in column.plain_gaps for column in numbers):
        return False
    rows = (
        np.flatnonzero(np.isnan(numbers[0].cells)) if numbers else np.arange(len(columns[0].cells))
    )
    for column in numbers:
        rows = rows[np.isnan(column.cells[rows])]
    for column in (column for column in columns if column.cells.dtype == object):
        rows = rows[[not cell_text(cell) for cell in column.cells[rows]]]
    return bool(len(rows))
