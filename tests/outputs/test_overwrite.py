"""Our own earlier outputs are replaced. Any other file is replaced only on request."""

import zipfile

import docx
import matplotlib.figure
import openpyxl
import pandas as pd
import pyreadstat
import pytest

import hullfire
import hullfire_excel
from excel.books import QUICK, data_for, direct, editing, template
from hullfire.catalog import ANALYSES
from hullfire.data import files
from support import EXAMPLES, cli, simulated


@pytest.fixture(scope="module")
def result():
    return hullfire.relative_weights(simulated(40))


def users_own(path):
    frame = simulated(10).assign(hf_admissions=1)
    match path.suffix:
        case ".csv":
            frame.to_csv(path)
        case ".json":
            frame.to_json(path)
        case ".html":
            path.write_text("<p>A report made with hullfire 0.1.0</p>")
        case ".xlsx":
            frame.to_excel(path, sheet_name="Summary", engine="xlsxwriter")
        case ".sav":
            pyreadstat.write_sav(frame, path)
        case ".docx":
            docx.Document().save(path)
        case _:
            matplotlib.figure.Figure().savefig(path)
    return path.read_bytes()


def assert_protected(path, result):
    before = path.read_bytes()
    with pytest.raises(hullfire.HullfireError, match="overwrite=True"):
        result.save(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("suffix", files.writable())
def test_in_every_format(suffix, result, tmp_path):
    path = tmp_path / f"study{suffix}"
    path.write_bytes(b"\xff\x00 of no format")
    assert_protected(path, result)
    before = users_own(path)
    assert_protected(path, result)
    result.save(path, overwrite=True)
    assert path.read_bytes() != before
    result.save(path)


def test_the_csv_file_of_any_analysis_is_ours_to_any_other(result, tmp_path):
    path = tmp_path / "table.csv"
    path.touch()
    for analysis in ANALYSES:
        direct(analysis, data_for(analysis), **QUICK.get(analysis, {})).save(path)
        result.save(path)
    assert list(pd.read_csv(path)["term"]) == ["x1", "x2", "x3"]


def test_an_output_that_the_user_has_worked_in_is_theirs(result, tmp_path):
    paths = [tmp_path / f"out.{suffix}" for suffix in ("csv", "xlsx", "sav", "docx")]
    result.save(*paths)
    table, book, cases, report = paths
    pd.read_csv(table).assign(remark="check").to_csv(table, index=False)
    openpyxl.load_workbook(book).save(book)
    pyreadstat.write_sav(pyreadstat.read_sav(cases)[0], cases)
    document = docx.Document(report)
    document.core_properties.last_modified_by = "A user"
    document.save(report)
    for path in paths:
        assert_protected(path, result)


def test_a_sav_file_that_was_cleaned_with_its_labels_is_the_user_s(result, tmp_path):
    path = tmp_path / "scored.sav"
    labels = {"hf_predicted": "FIRE: Predicted value"}
    pyreadstat.write_sav(simulated(10).assign(hf_predicted=1), path, column_labels=labels)
    assert_protected(path, result)


def test_a_workbook_that_excel_has_saved_since_is_the_user_s(result, tmp_path):
    ours, theirs = tmp_path / "ours.xlsx", tmp_path / "theirs.xlsx"
    result.save(ours)
    with zipfile.ZipFile(ours) as first, zipfile.ZipFile(theirs, "w") as second:
        for name in first.namelist():
            date = b'<dcterms:modified xsi:type="dcterms:W3CDTF">2'
            second.writestr(name, first.read(name).replace(date, date[:-1] + b"3"))
    assert_protected(theirs, result)


def test_the_command_line_refuses_before_any_work_and_never_replaces_its_input(tmp_path):
    raw, other = tmp_path / "survey.csv", tmp_path / "report.json"
    before = users_own(raw)
    ran = cli("fire", "unread.sav", "--out", other, raw)
    assert ran.status == 2
    assert ran.err.endswith("replace that file with --overwrite.\n")
    assert "is an input" in cli("fire", raw, "--out", raw, "--overwrite").err
    assert (raw.read_bytes(), other.exists()) == (before, False)
    ran = cli("relative-weights", EXAMPLES / "stress.sav", "--out", raw, "--overwrite")
    assert ran.status == 0
    assert "weight" in pd.read_csv(raw)


def test_the_input_is_known_after_the_working_folder_has_changed(tmp_path, monkeypatch):
    simulated().to_csv(tmp_path / "survey.csv", index=False)
    monkeypatch.chdir(tmp_path)
    result = hullfire.relative_weights("survey.csv")
    monkeypatch.chdir(tmp_path.parent)
    with pytest.raises(hullfire.HullfireError, match="is an input"):
        result.save(tmp_path / "survey.csv", overwrite=True)


def test_from_a_workbook(result, tmp_path):
    book, raw = template(tmp_path, "relative_weights"), tmp_path / "survey.csv"
    users_own(raw)
    assert "--overwrite" in cli("run", book, "--out", raw).err
    assert_protected(raw, hullfire_excel.run(book))
    with editing(book) as editor:
        editor.set(overwrite="yes")
    assert cli("run", book, "--no-overwrite", "--out", raw).status == 2
    assert cli("run", book, "--out", raw, tmp_path / "results.xlsx").status == 0
    # Whoever gets the results has not agreed to it.
    with editing(tmp_path / "results.xlsx") as editor:
        assert editor.setting("overwrite").value == "no"
    hullfire_excel.template("fire", tmp_path / "new.xlsx")
    assert_protected(tmp_path / "new.xlsx", result)
