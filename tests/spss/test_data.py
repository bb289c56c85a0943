"""The commands obey the active dataset: filter, missing values, weight, split and TEMPORARY."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import hullfire
from hullfire_spss.keywords import COMMANDS
from support import EXAMPLES, outside

FIRE = "HULLFIRE FIRE DEPENDENT=y PREDICTORS=x1 TO x3 /OPTIONS RESAMPLES=200"
WEIGHTS = "HULLFIRE RELATIVE WEIGHTS DEPENDENT=y PREDICTORS=x1 TO x3"
ROLES = {"criterion": "y", "predictors": ["x1", "x2", "x3"]}


def fire(frame, **options):
    return hullfire.fire(frame, **ROLES, resamples=200, **options)


def least_squares_fit(frame):
    x = np.column_stack([np.ones(len(frame)), frame[ROLES["predictors"]]])
    return pd.Series(x @ np.linalg.lstsq(x, frame["y"])[0], frame.index)


def test_saved_values_land_on_their_rows_under_a_filter_and_with_missing_data(spss, survey):
    survey.loc[[3, 50], "x1"], survey.loc[8, "y"], survey.loc[9, "keep"] = 99, np.nan, np.nan
    setup = 'MISSING VALUES x1 (99).\nVARIABLE LABELS keep "Adults".\nFILTER BY keep.\n'
    ran = spss.run(
        f"{setup}{FIRE} /CASES MISSING=LISTWISE /SAVE PREDICTED=YES.", survey, quick=True
    )
    used = survey[(survey["keep"] == 1) & (survey["x1"] != 99)].dropna()
    expected = least_squares_fit(used).reindex(survey.index)
    np.testing.assert_allclose(ran.data["hf_predicted"], expected)
    pd.testing.assert_frame_equal(ran.data[list(survey)], survey)
    assert "19 of the 120 cases before they were read: 19 by the filter keep" in ran.text
    assert (ran.filter, ran.tvars) == ("keep", "Labels")


@pytest.mark.parametrize("name", [None, "study"])
def test_the_dataset_keeps_its_name_or_stays_without(spss, name):
    source = EXAMPLES / "stress.sav"
    naming = f"DATASET NAME {name}.\n" if name else ""
    syntax = f"{naming}HULLFIRE RELATIVE WEIGHTS.\n"
    assert spss.run(syntax, source, quick=True).name == name
    ran = spss.run(f'{syntax}GET FILE="{source}".', source, files=[source], quick=True)
    assert ran.kept_open == ([name] if name else [])


@pytest.mark.parametrize("more", ["", ' /CASES WHERE="x1 < 9" MISSINGCODES=-99 "x2=98"'])
def test_a_wide_file_is_read_in_the_columns_that_count(spss, survey, more):
    wide = pd.concat(
        [survey, survey[["y"] * 200].set_axis(range(200), axis=1).add_prefix("v")], axis=1
    )
    tall = pd.concat([wide] * 6, ignore_index=True)
    ran = spss.run(f"FILTER BY keep.\nWEIGHT BY w.\n{WEIGHTS}{more}.", tall, quick=True)
    assert "108 by the filter keep" in ran.text
    assert ran.cells_fetched <= 15 * len(tall)
    assert (ran.filter, ran.weight) == ("keep", "w")


def test_a_temporary_filter_is_explained_and_does_not_last(spss, survey):
    ran = spss.run(f"TEMPORARY.\nFILTER BY keep.\n{WEIGHTS}.", survey, quick=True)
    assert "18 by the filter keep" in ran.text and ran.filter is None


def test_a_range_of_cases_still_holds_after_the_command(spss, survey):
    ran = spss.run(f"USE 11 THRU 90.\nWEIGHT BY w.\n{WEIGHTS}.\n{WEIGHTS}.", survey, quick=True)
    expected = hullfire.relative_weights(survey[10:90], **ROLES, weight="w")
    ran.assert_shows(expected, expected)


def test_cases_are_numbered_as_in_the_data_editor(spss, survey):
    survey.loc[100, "y"] += 7
    ran = spss.run(f"FILTER BY keep.\n{FIRE} HOLDOUT=0.", survey, quick=True)
    assert any("row 101" in table["caption"] for table in ran.of_type("table"))


def test_a_bare_command_takes_the_first_variable_and_passes_over_filter_and_weight(spss, survey):
    survey = survey.drop(columns="grp")
    ran = spss.run("FILTER BY keep.\nWEIGHT BY w.\nHULLFIRE FIRE.", survey, quick=True)
    ran.assert_shows(hullfire.fire(survey[survey["keep"] == 1], **ROLES, weight="w"))


def test_saving_never_overwrites_a_variable(spss, survey):
    survey["HF_Cook"] = 7.0
    command = f"{FIRE} /SAVE PREDICTED=YES RESIDUALS=YES SAMPLE=YES.\n"
    ran = spss.run(command * 2, survey, quick=True)
    assert (ran.data["HF_Cook"] == 7).all()
    cases = fire(survey).tables["cases"]
    for name in ("predicted", "zresid", "sresid", "leverage", "cook"):
        np.testing.assert_array_equal(ran.data[f"hf_{name}_2"], cases[name])
        np.testing.assert_array_equal(ran.data[f"hf_{name}_3"], cases[name])
    sample = next(variable for variable in ran.variables if variable["name"] == "hf_sample_2")
    assert sample["level"] == "nominal"
    labels = [sample["value_labels"][code].lower() for code in sample["values"]]
    assert all(map(str.startswith, labels, cases["sample"]))


def test_only_what_is_asked_for_is_saved(spss, survey):
    ran = spss.run(f"{FIRE} /SAVE PREDICTED=NO SAMPLE=YES.", survey, quick=True)
    assert list(ran.data) == [*survey, "hf_sample"]


def test_weight_by_is_a_sampling_weight_unless_frequencies_are_asked_for(spss, survey):
    survey["w"] *= 2
    ran = spss.run(f"WEIGHT BY w.\n{FIRE}.", survey, quick=True)
    ran.assert_shows(fire(survey, weight="w"))
    assert any("/CASES WEIGHTTYPE=FREQUENCY" in warning for warning in ran.warnings)
    ran = spss.run(f"WEIGHT BY w.\n{FIRE} /CASES WEIGHTTYPE=FREQUENCY.", survey, quick=True)
    ran.assert_shows(fire(survey, weight="w", weight_type="frequency"))


@pytest.mark.parametrize("missing", ["-9", "-99 THRU -1"])
def test_zero_and_missing_weights_are_accounted_for(spss, survey, missing):
    survey.loc[[1, 2, 4], "w"] = 0, np.nan, -9
    setup = f"MISSING VALUES w ({missing}).\nWEIGHT BY w.\n"
    ran = spss.run(f"{setup}{FIRE} /SAVE PREDICTED=YES.", survey, quick=True)
    assert "3 for a zero or missing weight in w" in ran.text
    expected = fire(survey[survey["w"] > 0], weight="w").tables["cases"]["predicted"]
    np.testing.assert_array_equal(ran.data["hf_predicted"], expected.reindex(survey.index))


def test_a_negative_weight_is_an_error_unless_its_case_is_filtered_out(spss, survey):
    survey.loc[7, "w"] = -2
    refusal = spss.run(f"WEIGHT BY w.\n{FIRE}.", survey, quick=True).refusal
    assert refusal.startswith("WEIGHT BY w gives case 8 the weight -2.")
    ran = spss.run(f"WEIGHT BY w.\nFILTER BY keep.\n{WEIGHTS}.", survey, quick=True)
    ran.assert_shows(hullfire.relative_weights(survey[survey["keep"] == 1], **ROLES, weight="w"))


def test_split_file_gives_groups_and_saves_across_them(spss, survey):
    setup = "FILTER BY keep.\nSPLIT FILE BY grp.\n"
    ran = spss.run(f"{setup}{FIRE} HOLDOUT=0 /SAVE PREDICTED=YES.", survey, quick=True)
    kept = survey[survey["keep"] == 1]
    ran.assert_shows(fire(kept, by="grp", holdout=0))
    expected = pd.concat(least_squares_fit(group) for _, group in kept.groupby("grp"))
    np.testing.assert_allclose(ran.data["hf_predicted"], expected.reindex(survey.index))
    assert ran.split == ["grp"]


def test_split_file_still_holds_when_groups_are_named(spss, survey):
    survey["sex"] = ["f", "m"] * 60
    ran = spss.run(f"SPLIT FILE BY grp.\n{FIRE} HOLDOUT=0 /CASES GROUPS=sex.", survey, quick=True)
    ran.assert_shows(fire(survey, by=["grp", "sex"], holdout=0))


@pytest.mark.parametrize(
    "command",
    [c for c in COMMANDS if not c.analysis.offers("by")],
    ids=lambda command: command.module,
)
def test_split_file_is_refused_by_name_elsewhere(spss, survey, command):
    bound = " BOUND=LOWER" if command.analysis.offers("bound") else ""
    refusal = spss.run(f"SPLIT FILE BY grp.\n{command.name}{bound}.", survey, quick=True).refusal
    assert "does not support SPLIT FILE" in refusal and "grp" in refusal


@pytest.mark.parametrize(
    "command",
    [c for c in COMMANDS if c.analysis.offers("weight")],
    ids=lambda command: command.module,
)
def test_weight_by_reaches_every_analysis_of_cases(spss, survey, command):
    frame = survey[["y", "x1", "x2", "x3", "w"]]
    ran = spss.run(f"WEIGHT BY w.\n{command.name}.", frame, quick=True)
    ran.assert_shows(getattr(hullfire, command.analysis.name)(frame, weight="w"))


def test_chull_says_that_a_weight_plays_no_part(spss):
    models = pd.DataFrame({"k": [1, 2, 3, 4], "sse": [9, 4, 3, 2.8], "w": [1, 2, 1, 2]})
    ran = spss.run("WEIGHT BY w.\nHULLFIRE CHULL BOUND=LOWER.", models, quick=True)
    assert "the weight w plays no part" in ran.text


def test_temporary_holds_for_the_command_and_cannot_be_saved_under(spss, survey):
    setup = "TEMPORARY.\nSELECT IF (grp = 2).\n"
    ran = spss.run(f"{setup}{FIRE}.", survey, quick=True)
    ran.assert_shows(fire(survey[survey["grp"] == 2]))
    assert "SPSS left out 60 of the 120 cases" in ran.text
    ran = spss.run(f"{setup}{FIRE} /SAVE PREDICTED=YES.", survey, quick=True)
    assert "/SAVE cannot follow TEMPORARY" in ran.refusal
    pd.testing.assert_frame_equal(ran.data, survey)


def test_pending_transformations_are_run(spss, survey):
    syntax = "COMPUTE high=(x1 > 0).\nHULLFIRE RELATIVE WEIGHTS DEPENDENT=y PREDICTORS=high x2."
    survey_after = survey.assign(high=(survey["x1"] > 0) * 1.0)
    expected = hullfire.relative_weights(survey_after, criterion="y", predictors=["high", "x2"])
    spss.run(syntax, survey, quick=True).assert_shows(expected)


def test_a_correlation_matrix_in_spss_layout(spss, survey):
    names = ["y", "x1", "x2", "x3"]
    matrix = pd.DataFrame([[120] * 4, *survey[names].corr().to_numpy()], columns=names)
    matrix.insert(0, "ROWTYPE_", ["N", *["CORR"] * 4])
    matrix.insert(1, "VARNAME_", ["", *names])
    ran = spss.run(f"{WEIGHTS}.", matrix, quick=True)
    expected = hullfire.relative_weights(survey, **ROLES).tables["weights"].set_index("term")
    shown = ran.table("Weights")["Weight"]
    np.testing.assert_allclose(shown, expected["weight"][shown.index])


@pytest.mark.parametrize("spacing", [0, 2])
def test_a_typed_matrix_with_more_rows_than_columns(spss, survey, spacing):
    cases = survey[["y", "x1", "x2", "x3"]]
    rows = []
    for name, correlations in cases.corr().iterrows():
        rows += [[name, *correlations], *[["", *[np.nan] * 4]] * spacing]
    rows += [["Mean", *cases.mean()], ["SD", *cases.std()], ["N", *[120] * 4], ["", *[np.nan] * 4]]
    ran = spss.run(f"{WEIGHTS}.", pd.DataFrame(rows, columns=["name", *cases]), quick=True)
    expected = hullfire.relative_weights(survey, **ROLES).tables["weights"].set_index("term")
    shown = ran.table("Weights")["Weight"]
    np.testing.assert_allclose(shown, expected["weight"][shown.index])


def test_scores_and_memberships_become_variables(spss, survey):
    syntax = """FILTER BY keep.
        HULLFIRE PCA VARIABLES=y TO x3 /OPTIONS COMPONENTS=2 /SAVE SCORES=YES.
        HULLFIRE PLS DEPENDENT=y PREDICTORS=x1 TO x3 /OPTIONS COMPONENTS=2 /SAVE SCORES=YES.
        HULLFIRE RKM VARIABLES=y TO x3 /OPTIONS MAXCLUSTERS=3 CLUSTERS=3 STARTS=5
          /SAVE MEMBERSHIP=YES SCORES=YES."""
    ran = spss.run(syntax, survey, quick=True)
    kept = survey.loc[survey["keep"] == 1, "y":"x3"]
    results = (
        hullfire.pca(kept, components=2),
        hullfire.pls(kept, components=2),
        hullfire.rkm(kept, max_clusters=3, clusters=3, starts=5),
    )
    saved = [c for result in results for c in result.findings.saved if c.set != "predicted"]
    assert list(ran.data) == [*survey, *(column.name for column in saved)] and len(saved) == 7
    for column in saved:
        expected = pd.Series(column.values, kept.index).reindex(survey.index)
        np.testing.assert_array_equal(ran.data[column.name], expected)
    assert set(ran.data["hf_cluster"].dropna()) == {1, 2, 3}


def test_residuals_go_to_a_sav_with_text_labels_and_dates(spss, survey, tmp_path):
    survey = survey.assign(town=["Zürich", "Léon"] * 60, born=pd.Timestamp("1980-02-29").date())
    source, copy = tmp_path / "in.sav", tmp_path / f"résidus {'of-the study ' * 7}1.sav"
    labels = {"grp": {1: "Before", 2: "After"}}
    pyreadstat.write_sav(survey, source, column_labels={"y": "Joy"}, variable_value_labels=labels)
    ran = spss.run(f'{FIRE} /OUTFILE DATA="{copy}".', source, quick=True)
    assert f"Wrote {copy}" in ran.text
    written, meta = pyreadstat.read_sav(copy)
    pd.testing.assert_frame_equal(written[list(survey)], pyreadstat.read_sav(source)[0])
    np.testing.assert_array_equal(written["hf_zresid"], fire(survey).tables["cases"]["zresid"])
    assert meta.column_names_to_labels["y"] == "Joy"
    assert meta.variable_value_labels["grp"] == labels["grp"]


@pytest.mark.parametrize("name", ["02_user_missing.sav", "03_weight_on.sav", "bank_tidied.sav"])
def test_an_open_file_gives_the_same_result_as_its_path(spss, name):
    path = next(outside().rglob(name))
    ran = spss.run("HULLFIRE RELATIVE WEIGHTS.", path, quick=True)
    expected = hullfire.relative_weights(path).tables
    assert list(ran.table("Coefficients")["B"]) == list(expected["coefficients"]["b"])
