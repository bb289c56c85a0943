"""What release 0.1 wrote, from simulated data. Users keep such files: never write these again."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import hullfire
import hullfire_excel
from excel.books import assert_identical
from support import cli

STORED = Path(__file__).with_name("release-0.1")
ROLES = {"criterion": "stress", "predictors": ["pa", "na", "neuroticism"]}


def stored(name):
    return json.loads((STORED / name).read_text("utf-8"))


@pytest.mark.parametrize("name", sorted(path.name for path in STORED.glob("*.json")))
def test_json_still_has_every_key_table_and_column(name, tmp_path):
    old = stored(name)
    if old["analysis"] == "chull":
        result = hullfire.chull(data=STORED / "models.csv", **old["options"])
    else:
        data = STORED / ("clusters.csv" if old["analysis"] == "rkm" else "cases.csv")
        result = getattr(hullfire, old["analysis"])(data, **old["options"])
    result.save(tmp_path / name)
    new = json.loads((tmp_path / name).read_text("utf-8"))
    assert new["format"] == old["format"] == 1
    assert {key: type(new.get(key)) for key in old} == {key: type(old[key]) for key in old}
    assert {option: new["options"][option] for option in old["options"]} == old["options"]
    assert set(old["tables"]) <= set(new["tables"])
    for table, rows in old["tables"].items():
        if rows:
            assert set(rows[0]) <= set(new["tables"][table][0]), table


def test_a_results_workbook_runs_from_its_own_data_under_today_s_other_defaults():
    result = hullfire_excel.run(STORED / "fire.xlsx")
    old = stored("fire.json")
    assert_identical(result, hullfire.fire(STORED / "cases.csv", **old["options"]))
    for table, column in (("accounting", "n"), ("equation", "b"), ("cases", "predicted")):
        expected = pd.DataFrame(old["tables"][table])[column].tolist()
        assert result.tables[table][column].tolist() == pytest.approx(expected, nan_ok=True)


def test_a_workbook_of_models_selects_as_it_did():
    old = pd.DataFrame(stored("chull.json")["tables"]["models"])
    new = cli("run", STORED / "chull.xlsx", "--json").table("models")
    pd.testing.assert_frame_equal(new[old.columns], old)


def test_a_template_runs_and_its_results_run_again(tmp_path):
    book = shutil.copy(STORED / "template.xlsx", tmp_path)
    assert cli("run", book).status == 0
    again = hullfire_excel.run(tmp_path / "template-results.xlsx")
    predictors = ["pa", "na", "neuroticism", "optimism", "pessimism", "consent"]
    expected = hullfire.relative_weights(
        STORED / "cases.csv", criterion="stress", predictors=predictors
    )
    assert_identical(again, expected)


def test_its_outputs_are_replaced_and_its_inputs_are_not(tmp_path):
    result = hullfire.relative_weights(STORED / "cases.csv", **ROLES)
    refused = set()
    for path in STORED.iterdir():
        try:
            result.save(shutil.copy(path, tmp_path))
        except hullfire.HullfireError:
            refused.add(path.name)
    # Its .sav files name no maker, so they cannot be told from a user's own.
    assert refused == {"cases.csv", "clusters.csv", "models.csv", "template.xlsx", "fire.sav"}
