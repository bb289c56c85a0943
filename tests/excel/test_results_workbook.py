"""What a results workbook holds, as another library reads it."""

import errno
import itertools
import re
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from openpyxl.utils import range_to_tuple

import hullfire
import hullfire_excel
from excel.books import QUICK, data_for, direct, rows, survey
from hullfire.catalog import ANALYSES
from hullfire_excel.sheet import Sheet
from support import EXAMPLES, cli, simulated


def saved(result, folder):
    result.save(folder / "out.xlsx", with_cases=True)
    return openpyxl.load_workbook(folder / "out.xlsx")


def body(sheet):
    """The cells below the frozen header."""
    return list(sheet.iter_rows(min_row=sheet[sheet.freeze_panes].row))


def text_of(sheet):
    return " ".join(str(value) for row in rows(sheet) for value in row if value is not None)


def cells(book, source):
    name, (left, top, _, bottom) = range_to_tuple(source.numRef.f)
    return np.array([book[name].cell(row, left).value for row in range(top, bottom + 1)])


def series_of(chart):
    return {series.tx.v: series for series in chart.series}


@pytest.fixture(scope="module")
def fire(tmp_path_factory):
    frame = survey().assign(secret="private remark")
    options = {"predictors": ["x1", "x2"], "missing": "listwise", "resamples": 200}
    result = hullfire.fire(frame, criterion="y", **options)
    folder = tmp_path_factory.mktemp("fire")
    return result, saved(result, folder), folder / "out.xlsx"


@pytest.mark.parametrize("analysis", ANALYSES)
def test_the_whole_report_is_there_with_real_numbers(analysis, tmp_path):
    result = direct(analysis, data_for(analysis), detail="full", **QUICK.get(analysis, {}))
    book, report = saved(result, tmp_path), result.outcome.report
    assert book.sheetnames[0] == "Summary"
    summary = text_of(book["Summary"])
    for text in (*report.conclusion, *report.warnings, report.methods, *report.references):
        assert text in summary
    links = [row[0].hyperlink.location for row in book["Summary"].iter_rows() if row[0].hyperlink]
    assert {link.partition("!")[0].strip("'") for link in links} == set(book.sheetnames[1:])
    for table in report.tables():
        sheet = book[table.name.replace("_", " ").capitalize()[:31]]
        assert sheet["A1"].value == table.title
        assert table.note in text_of(sheet)
        for position, column in enumerate(table.columns):
            if column.style not in ("text", "flag"):
                found = [row[position] for row in body(sheet)[: table.n_rows]]
                values = [value if np.isfinite(value) else None for value in table.values(column)]
                assert [cell.value for cell in found] == values
                assert all(c.number_format != "General" for c in found if c.value is not None)
    n_charts = len(book["Figures"]._charts) if "Figures" in book else 0
    assert n_charts == len(result.figures)


def test_the_cases_and_the_options_used(fire):
    result, book, path = fire
    cases = pd.read_excel(path, "Cases", header=1, engine="openpyxl")
    for name in ("predicted", "zresid", "sresid", "leverage", "cook"):
        np.testing.assert_array_equal(cases[name], result.tables["cases"][name].dropna())
    settings = {row[4]: row[1] for row in rows(book["Options"])}
    assert (settings["resamples"], settings["seed"], settings["analysis"]) == (200, 1, "fire")


def test_it_holds_only_the_analysed_variables_and_says_so(fire):
    _, book, path = fire
    assert rows(book["Data"])[0] == ["hf_row", "y", "x1", "x2"]
    assert "the data that were analysed: 158 rows" in text_of(book["Summary"])
    with zipfile.ZipFile(path) as archive:
        content = b"".join(map(archive.read, archive.namelist()))
    for word in (b"secret", b"private remark", b"south", path.parent.name.encode()):
        assert word not in content


def test_the_chart_of_residuals_points_at_the_results(fire):
    result, book, _ = fire
    residuals = book["Figures"]._charts[result.figures.index("residuals")]
    held_out = result.tables["cases"].query("sample == 'prediction'")
    series = series_of(residuals)["Prediction"]
    points = zip(cells(book, series.xVal), cells(book, series.yVal), strict=True)
    assert sorted(points) == sorted(zip(held_out["predicted"], held_out["zresid"], strict=True))


def test_the_hull_chart_marks_the_selected_model(tmp_path):
    result = direct("chull", data_for("chull"), bound="lower")
    book = saved(result, tmp_path)
    series = series_of(book["Figures"]._charts[0])["Selected"]
    chosen = result.tables["models"].query("selected")
    assert cells(book, series.xVal).tolist() == chosen["complexity"].tolist()
    assert cells(book, series.yVal).tolist() == chosen["fit"].tolist()


def test_an_axis_holds_its_points_and_counts_nothing_below_zero(tmp_path):
    result = hullfire.chull([0, 1, 2, 12], [-9, -4, -3, -2.5], bound="upper")
    chart = saved(result, tmp_path)["Figures"]._charts[0]
    x, y = chart.x_axis.scaling, chart.y_axis.scaling
    assert x.min == 0 < 12 <= x.max
    assert y.min < -9 < -2.5 < y.max


def test_labels_stay_text(tmp_path):
    names = ["=1+1", "+A1", "@SUM(A1)", "=Data!$A$1", "{=1+1}", "<r><t>b</t></r>", "mailto:a"]
    frame = simulated(140, [0.4] * 6).set_axis(names, axis=1).assign(kind=names[:2] * 70)
    hullfire.fire(frame, by=["kind"], holdout=0, resamples=200).save(
        tmp_path / "out.xlsx", with_cases=True
    )
    hullfire_excel.template("fire", tmp_path / "template.xlsx", frame)
    for path in tmp_path.iterdir():
        book = openpyxl.load_workbook(path)
        assert rows(book["Data"])[0][1:8] == names
        for cell in (cell for sheet in book for row in sheet.iter_rows() for cell in row):
            assert cell.data_type != "f"
            assert cell.value not in names or not cell.hyperlink
            assert cell.quotePrefix or cell.value not in names[:4]
        with zipfile.ZipFile(path) as archive:
            for name in (name for name in archive.namelist() if "charts/" in name):
                references = re.findall(r"<c:f>(.*?)</c:f>", archive.read(name).decode())
                assert all(re.fullmatch(r"'Chart data'![$A-Z\d:]+", text) for text in references)


def test_text_too_long_for_excel_is_cut_and_named(tmp_path):
    labels = ["😀" * 20_000, "half \ud83d", "c", "d"]
    result = hullfire.chull([1, 2, 3, 4], [9, 4, 3, 2.5], bound="lower", labels=labels)
    with pytest.warns(hullfire.HullfireWarning, match="cut to Excel's limit"):
        book = saved(result, tmp_path)
    assert {"😀" * 16_383, "half ?"} <= {value for row in rows(book["Data"]) for value in row}


def test_data_too_large_for_a_sheet_are_left_out_and_named(tmp_path, monkeypatch):
    monkeypatch.setattr("hullfire_excel.data_writer.MOST_ROWS", 100)
    monkeypatch.setattr("hullfire_excel.table_sheet._MOST_BODY_ROWS", 100)
    source, out = EXAMPLES / "stress.csv", tmp_path / "out.xlsx"
    words = ("--resamples=200", "--no-residual-plot", "--with-cases", "--json")
    first = cli("fire", source, *words, "--out", out)
    assert "The data are too large for Excel" in first.err
    assert "The sheet Cases holds the first 100 rows" in first.err
    assert "Data" not in openpyxl.load_workbook(out)
    assert cli("run", out, "--json").json()["tables"] == first.json()["tables"]
    refused = cli("template", "fire", tmp_path / "new.xlsx", "--data", source)
    assert "more rows or columns than an Excel sheet" in refused.err


def test_long_tables_cross_the_blocks_in_which_they_are_written(tmp_path, monkeypatch):
    monkeypatch.setattr("hullfire_excel.sheet._CELLS_AT_A_TIME", 70)
    monkeypatch.setattr("hullfire_excel.book._MOST_CELLS_IN_MEMORY", 70)
    frame = survey()[["y", "x2", "site"]]
    hullfire_excel.template("fire", tmp_path / "book.xlsx", frame)
    copy = pd.read_excel(tmp_path / "book.xlsx", "Data", engine="openpyxl").drop(columns="hf_row")
    pd.testing.assert_frame_equal(copy, frame, check_exact=True)


@pytest.mark.parametrize("step", [(Sheet, "put_columns"), (zipfile.ZipFile, "write")])
@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
def test_a_failure_leaves_the_old_file_and_no_copy_of_the_data(
    step, failure, tmp_path, monkeypatch
):
    def fail(*_, **__):
        raise failure

    monkeypatch.setattr(*step, fail)
    monkeypatch.setattr("hullfire_excel.book._MOST_CELLS_IN_MEMORY", 0)
    out = tmp_path / "out.xlsx"
    out.write_bytes(b"earlier")
    ran = cli("chull", EXAMPLES / "models.csv", "--bound", "lower", "--overwrite", "--out", out)
    assert ("Free some space" if isinstance(failure, OSError) else "Stopped") in ran.err
    assert list(tmp_path.iterdir()) == [out]
    assert out.read_bytes() == b"earlier"


@pytest.mark.parametrize("n_groups", [7, 24])
def test_a_table_of_many_groups_is_not_shrunk_beyond_reading(n_groups, tmp_path):
    frame = simulated(20 * n_groups).rename(columns={"x1": "How long you had to wait for help"})
    frame["region"] = [f"Region {row % n_groups}" for row in range(len(frame))]
    hullfire.relative_weights(frame, by=["region"]).save(tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx")["Group weights"]
    columns = sheet.column_dimensions.values()
    stub, *widths = [own.width for own in columns for _ in range(own.min, own.max + 1)]
    breaks = [own.id for own in sheet.col_breaks.brk]
    assert bool(breaks) == (n_groups == 24)
    assert bool(sheet.sheet_properties.pageSetUpPr.fitToPage) == (n_groups == 7)
    pages = itertools.pairwise([1, *breaks, len(widths) + 1])
    widest = stub + max(sum(widths[start - 1 : end - 1]) for start, end in pages)
    # Between margins of 0.4 inches, a landscape page has room for 130 digits at 11 points.
    assert sheet.page_margins.left == sheet.page_margins.right == 0.4
    scale = sheet.page_setup.scale / 100 if breaks else 130 / widest
    assert 11 * scale >= 9 and scale * widest <= 130.01
    assert sheet.print_title_cols == "$A:$A"
    # No break cuts through a group's columns or through the note.
    merged = sheet.merged_cells.ranges
    assert len(merged) == n_groups + 2
    assert not any(own.min_col <= at < own.max_col for own in merged for at in breaks)
