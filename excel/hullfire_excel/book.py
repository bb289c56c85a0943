"""A workbook being written: its sheets, its cell formats and Excel's limits."""

import contextlib
import io
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from rich.cells import cell_len
from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.worksheet import Worksheet

from hullfire.arrays import Array
from hullfire.version import __version__
from hullfire.wording import counted

MOST_ROWS = 1_048_576
MOST_COLUMNS = 16_384
LONGEST_TEXT = 32_767
LARGEST_NUMBER = 9.99999999999999e307
_LONGEST_SHEET_NAME = 31
_TEXT_WAS_CUT = -2
_ROWS_AT_A_TIME = 2_000
_LINE_HEIGHT = 15
_TALLEST_ROW = 409

Format = Any
TITLE = {"bold": True, "font_size": 16}
HEADING = {"bold": True, "font_size": 12}
WRAPPED = {"text_wrap": True, "valign": "top"}
QUIET = {"font_color": "#595959"}
HEADER = {"bold": True, "text_wrap": True, "bg_color": "#F2F2F2"}


class Sheet(Worksheet):  # type: ignore[misc]
    """Rows must be written from the top down: each goes to disk when the next begins."""

    cut_texts = 0

    def put(self, row: int, column: int, value: object, format: Format = None) -> None:
        """Write a number, or text that stays text whatever it looks like."""
        if isinstance(value, int | float) and math.isfinite(value):
            self.write_number(row, column, value, format)
        elif isinstance(value, str) and value:
            self.cut_texts += self.write_string(row, column, value, format) == _TEXT_WAS_CUT
        else:
            self.write_blank(row, column, None, format)

    def put_row(self, row: int, values: Iterable[object], format: Format = None) -> None:
        for column, value in enumerate(values):
            self.put(row, column, value, format)

    def put_columns(self, top: int, columns: Sequence[Array], formats: Sequence[Any]) -> None:
        """Write columns side by side. Each has one format, or an array with a format per cell."""
        for start in range(0, len(columns[0]), _ROWS_AT_A_TIME):
            part = slice(start, start + _ROWS_AT_A_TIME)
            cells = [
                zip(
                    values[part].tolist(),
                    format[part] if isinstance(format, np.ndarray) else itertools.repeat(format),
                    strict=False,
                )
                for values, format in zip(columns, formats, strict=True)
            ]
            for row, line in enumerate(zip(*cells, strict=True), top + start):
                for column, (value, format) in enumerate(line):
                    self.put(row, column, value, format)

    def make_room(self, row: int, *cells: tuple[object, float]) -> None:
        """Fit a row to wrapped texts of these widths, which not every spreadsheet does itself."""
        lines = max(math.ceil(cell_len(str(text)) / (width - 1)) for text, width in cells)
        self.set_row(row, min(_LINE_HEIGHT * max(lines, 1) + 3, _TALLEST_ROW))

    def put_across(self, row: int, first: int, last: int, text: str, format: Format) -> None:
        if last > first:
            self.merge_range(row, first, row, last, "", format)
        self.put(row, first, text, format)

    def _xml_number_element(self, number: float, attributes: Any = ()) -> None:
        # XlsxWriter's own 16 digits change about four in ten doubles, and a rerun's numbers too.
        settings = "".join([f' {name}="{value}"' for name, value in attributes])
        self.fh.write(f"<c{settings}><v>{number}</v></c>")


class Book:
    def __init__(self, workbook: Workbook, reserved: Iterable[str]) -> None:
        self.workbook = workbook
        self.losses: list[str] = []
        """Sentences on what Excel could not hold."""
        self._formats: dict[frozenset[tuple[str, object]], Format] = {}
        # Excel keeps the name History for itself.
        self._taken = {name.casefold() for name in ("History", *reserved)}

    def format(self, *styles: dict[str, Any], **more: object) -> Format:
        properties = {key: value for style in (*styles, more) for key, value in style.items()}
        key = frozenset(properties.items())
        if key not in self._formats:
            self._formats[key] = self.workbook.add_format(properties)
        return self._formats[key]

    def free_name(self, wanted: str) -> str:
        """Claim a sheet name that is short enough and not yet taken."""
        endings = itertools.chain([""], (f" ({number})" for number in itertools.count(2)))
        names = (wanted[: _LONGEST_SHEET_NAME - len(end)].rstrip() + end for end in endings)
        name = next(name for name in names if name.casefold() not in self._taken)
        self._taken.add(name.casefold())
        return name

    def hold_place(self, name: str) -> None:
        """Add a sheet that is filled later."""
        with self.sheet(name):
            pass

    @contextlib.contextmanager
    def sheet(self, name: str) -> Iterator[Sheet]:
        sheet: Sheet = self.workbook.get_worksheet_by_name(name)
        if sheet is None:
            sheet = self.workbook.add_worksheet(name, Sheet)
            sheet.fit_to_pages(1, 0)
            sheet.set_footer("&C&A, page &P")
        # Each sheet has a temporary file, and macOS lets a program keep only 256 open.
        sheet._opt_reopen()
        try:
            yield sheet
        finally:
            sheet._opt_close()
        if sheet.cut_texts:
            self.losses.append(
                f"The sheet {name} has {counted(sheet.cut_texts, 'text')} cut to Excel's limit of "
                f"{LONGEST_TEXT:,} characters."
            )


@contextlib.contextmanager
def new_book(path: Path, title: str, reserved: Iterable[str] = ()) -> Iterator[Book]:
    """`reserved` are the sheet names that `free_name` must not hand out."""
    packed = io.BytesIO()
    # Temporary files hold the data, so they stay beside the draft and are removed with it.
    settings = {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True}
    workbook = Workbook(packed, settings)
    workbook.set_properties({"title": title, "comments": f"Written by hullfire {__version__}"})
    workbook.set_size(1800, 1100)
    yield Book(workbook, reserved)
    try:
        workbook.close()
    except FileCreateError as error:
        raise error.args[0] from None
    path.write_bytes(packed.getbuffer())
