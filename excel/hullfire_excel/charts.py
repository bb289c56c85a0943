"""The report's figures as Excel's own charts, which users can restyle."""

import math
from collections.abc import Sequence
from typing import Any

from xlsxwriter.utility import quote_sheetname, xl_range_abs

from hullfire.core.arrays import Array
from hullfire.core.report import Figure
from hullfire.core.tables import stacked
from hullfire.render.description import description
from hullfire.render.geometry import has_bars
from hullfire.render.palette import WHISKER
from hullfire_excel.book import HEADING, QUIET, WRAPPED, Book
from hullfire_excel.charts_bars import BarPlot
from hullfire_excel.charts_scatter import ScatterPlot
from hullfire_excel.charts_series import FONT, HIDDEN, RIGHT_MARGIN, WIDTH, literal
from hullfire_excel.table_sheet import as_stored, write_table

FIGURES, CHART_DATA = "Figures", "Chart data"
CHART_DATA_TITLE = "The points that the charts show"

# In pixels.
_ROW_HEIGHT, _PAGE_HEIGHT, _TOP, _X_AXIS_ROOM, _LEGEND_LINE = 20, 960, 10, 60, 24
# In letters: a line of the legend, and the symbol and gap that go with each name in it.
_LEGEND_LETTERS, _KEY_LETTERS = 90, 8
# What a figure's title, heading, note and gap usually take.
_ROWS_AROUND_A_CHART = 6
_CHARACTERS = 84
"""The width of titles and notes. LibreOffice cuts off a column that is wider than the page."""

Plot = BarPlot | ScatterPlot


def write_charts(book: Book, figures: Sequence[tuple[Figure, str]]) -> list[int]:
    """`figures` come with the headings above them. Returns the row at which each starts."""
    plots = [BarPlot(figure) if has_bars(figure) else ScatterPlot(figure) for figure, _ in figures]
    points = [s.points(plot.figure.name) for plot in plots for s in plot.series]
    data = as_stored("chart_data", CHART_DATA_TITLE, stacked(points))
    first = write_table(book, CHART_DATA, data)
    with book.sheet(FIGURES) as sheet:
        sheet.hide_gridlines(2)
        sheet.set_column(0, 0, _CHARACTERS + 1)
        row, filled, breaks, starts = 0, 0, [], []
        for plot, (figure, section) in zip(plots, figures, strict=True):
            height = _height(plot) + _ROWS_AROUND_A_CHART * _ROW_HEIGHT
            if filled and filled + height > _PAGE_HEIGHT:
                breaks.append(row)
                filled = 0
            filled += height
            starts.append(row)
            sheet.make_room(row, (figure.title, 0.85 * _CHARACTERS))
            sheet.put(row, 0, figure.title, book.format(HEADING, WRAPPED))
            if section:
                row += 1
                sheet.put(row, 0, section, book.format(QUIET))
            chart = _chart(book, plot, first, list(data.data))
            sheet.insert_chart(row + 1, 0, chart, {"description": description(figure)})
            first += sum(len(series.x) for series in plot.series)
            row += 1 + math.ceil(_height(plot) / _ROW_HEIGHT)
            if plot.note:
                sheet.make_room(row, (f"Note. {plot.note}", _CHARACTERS))
                sheet.put(row, 0, f"Note. {plot.note}", book.format(WRAPPED))
            row += 2
        sheet.set_h_pagebreaks(breaks)
    return starts


def _height(plot: Plot) -> int:
    letters = sum(len(series.name) + _KEY_LETTERS for series in plot.series if series.in_legend)
    legend = _LEGEND_LINE * math.ceil(letters / _LEGEND_LETTERS)
    return _TOP + plot.plot_height + _X_AXIS_ROOM + legend


def _chart(book: Book, plot: Plot, first: int, columns: list[str]) -> Any:
    """The points of its series start in row `first` of the chart data, which has `columns`."""
    chart = book.workbook.add_chart(dict(plot.kind))
    for series in plot.series:
        last = first + len(series.x) - 1
        cells = {
            key: f"={quote_sheetname(CHART_DATA)}!{xl_range_abs(first, column, last, column)}"
            for column, key in enumerate(columns)
        }
        first = last + 1
        settings: dict[str, Any] = series.style | {"name": literal(series.name)}
        points = series.points(plot.figure.name)
        for role, key in zip(("categories", "values"), plot.columns, strict=True):
            settings |= {role: cells[key], f"{role}_data": _copy(points[key])}
        if series.error_bars:
            bars: dict[str, Any] = {"type": "custom", "line": {"color": WHISKER, "width": 1.25}}
            for side, lengths in series.error_bars.items():
                bars |= {f"{side}_values": cells[side], f"{side}_data": _copy(lengths)}
            # XlsxWriter calls the direction of the values y, even where the bars lie flat.
            settings["y_error_bars"] = bars
        chart.add_series(settings)

    height = _height(plot)
    chart.set_size({"width": WIDTH, "height": height})
    chart.set_title(HIDDEN)
    chart.set_chartarea({"border": HIDDEN})
    plot.set_axes(chart)
    across = {"x": plot.left / WIDTH, "width": 1 - (plot.left + RIGHT_MARGIN) / WIDTH}
    down = {"y": _TOP / height, "height": plot.plot_height / height}
    chart.set_plotarea({"layout": across | down})
    unlisted = [position for position, series in enumerate(plot.series) if not series.in_legend]
    legend = {"position": "bottom", "font": FONT, "delete_series": unlisted}
    chart.set_legend(HIDDEN if len(unlisted) == len(plot.series) else legend)
    return chart


def _copy(values: Array) -> list[Any]:
    """The values that a chart keeps for viewers that do not recalculate."""
    if values.dtype == object:
        return list(map(literal, values))
    return [value if math.isfinite(value) else None for value in values.tolist()]
