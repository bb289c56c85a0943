"""A long text file, which pandas splits, is read as a short one would be."""

import csv

import numpy as np
import pandas as pd
import pytest

import hullfire
from data.saving import notes, numbers
from hullfire import HullfireError
from hullfire.data import text_bulk, text_table

N_ROWS, MIDDLE = 400, 300
NUMERIC = ["score", "rating", "tiny"]


@pytest.fixture
def parsed(monkeypatch):
    """Records whether pandas split the file."""
    accepted = []

    def read_bulk(*arguments):
        found = text_bulk.read_bulk(*arguments)
        accepted.append(found is not None)
        return found

    monkeypatch.setattr(text_table, "read_bulk", read_bulk)
    return accepted


@pytest.fixture(scope="module")
def frame():
    random = np.random.default_rng(5)
    columns = {
        "site": random.choice(["North", 'South; "coast", east'], N_ROWS),
        "score": random.normal(50, 10, N_ROWS).round(2),
        "rating": pd.array(random.integers(0, 6, N_ROWS), "Int64"),
        "tiny": random.normal(size=N_ROWS) * 10.0 ** random.integers(-30, 3, N_ROWS),
    }
    table = pd.DataFrame(columns)
    table.loc[::13, ["score", "rating"]] = None
    return table


def outcome(path, **options):
    try:
        data = hullfire.read(path, **options)
    except HullfireError as error:
        return str(error)
    variables = [(v.name, v.kind, v.fault, repr(v.values.tolist())) for v in data.variables]
    return notes(data), data.row_numbers.tolist(), variables


@pytest.mark.parametrize(
    "form",
    [
        {},
        {"na_rep": "NA", "quoting": csv.QUOTE_NONNUMERIC},
        {"quoting": csv.QUOTE_ALL, "lineterminator": "\r\n"},
        {"sep": ";", "decimal": ","},
        {"sep": "\t", "na_rep": "."},
    ],
    ids=str,
)
def test_every_number_is_exact_and_a_title_and_a_total_are_skipped(form, frame, parsed, tmp_path):
    total = frame.assign(site="Total").groupby("site", as_index=False).sum()
    text = "Survey\n" + pd.concat([frame, total]).to_csv(index=False, **form)
    (tmp_path / "long.csv").write_bytes(text.encode())
    data = hullfire.read(tmp_path / "long.csv")
    assert parsed == [True]
    np.testing.assert_array_equal(numbers(data, *NUMERIC), frame[NUMERIC].astype(float))
    assert data.variable("site").values.tolist() == frame["site"].tolist()
    assert f"Skipped row {N_ROWS + 3} ('Total')" in notes(data)
    assert ("score: 31 cells with" in notes(data)) == ("na_rep" in form)


ODD_CELLS = ["NA", "nan", "inf", "1.250", '"1,250"', "refused", "True", "5%", '"1.5"3']
ODD_LINES = [
    *(f"North,{cell},3,0.5" for cell in ODD_CELLS),
    *(f"North,1.5,{cell},0.5" for cell in ODD_CELLS),
    "",
    ",,,",
    "site,score,rating,tiny",
    "North,1.5,3\nNorth,1.5,3,0.5,7",
    '"Two\nlines",1.5,3,0.5',
    '"Up" north,1.5,3,0.5',
    ' "Up, north",1.5,3,0.5',
    'North, "1.5", , 0.5',
    " , , , ",
    " North, 1.5, NA, 0.5",
]


@pytest.mark.parametrize("line", ODD_LINES)
def test_an_odd_line_in_the_middle_is_read_as_line_by_line(line, frame, monkeypatch, tmp_path):
    lines = frame.to_csv(index=False).splitlines()
    lines[MIDDLE] = line
    monkeypatch.setattr(text_bulk, "_TOP_BYTES", 100)
    path = tmp_path / "long.csv"
    path.write_text("\n".join(lines), "utf-8")
    by_pandas = outcome(path)
    monkeypatch.setattr(text_table, "read_bulk", lambda *_: None)
    assert by_pandas == outcome(path)
