"""Scale scores, their reliabilities, and events."""

import json

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from numpy.testing import assert_allclose

import hullfire
from r_support import needs, run_r
from support import assert_same_tables, with_gaps

SCALES = {"worry": ["w1", "w2", "-w3", "w4"], "sleep": ["s1", "s2", "s3"]}


@pytest.fixture(scope="module")
def items():
    random = np.random.default_rng(6)
    worry, sleep = random.multivariate_normal([0, 0], [[1, -0.3], [-0.3, 1]], 400).T
    sources = {"w1": worry, "w2": 0.7 * worry, "w3": -worry, "w4": 1.3 * worry}
    sources |= {"s1": sleep, "s2": sleep, "s3": 0.8 * sleep}
    ratings = {
        k: np.clip(np.round(3 + v + random.normal(0, 0.8, 400)), 1, 5) for k, v in sources.items()
    }
    return pd.DataFrame({"y": worry - 0.5 * sleep + random.normal(size=400), **ratings})


def by_hand(items, least=(2, 2)):
    parts = items.filter(like="w").assign(w3=6 - items["w3"]), items.filter(like="s")
    worry, sleep = (
        own.mean(axis=1).where(own.count(axis=1) >= k) for own, k in zip(parts, least, strict=True)
    )
    return pd.DataFrame({"y": items["y"], "worry": worry, "sleep": sleep})


@pytest.mark.parametrize(("min_answers", "least"), [(None, (2, 2)), (4, (4, 3))])
@pytest.mark.parametrize("name", ["relative_weights", "subsets", "pca"])
def test_scores_are_the_means_of_enough_answers(name, min_answers, least, items):
    gappy, analyse = with_gaps(items, 0.2), getattr(hullfire, name)
    scored, typed = (
        analyse(gappy, scales=SCALES, min_answers=min_answers),
        analyse(by_hand(gappy, least)),
    )
    assert_same_tables(scored, typed, "weights" if name == "relative_weights" else "models")
    assert_allclose(scored.tables["cases"]["worry"], by_hand(gappy, least)["worry"])


def test_alpha_omega_and_items_equal_psych_and_lavaan(items, tmp_path):
    needs("psych", "lavaan", "jsonlite")
    items.filter(like="w").assign(w3=6 - items["w3"]).to_csv(tmp_path / "items.csv", index=False)
    code = """
    items <- read.csv("items.csv")
    found <- psych::alpha(items)
    fit <- lavaan::cfa("f =~ w1 + w2 + w3 + w4", items, std.lv = TRUE)
    parts <- lavaan::lavInspect(fit, "est")
    common <- sum(parts$lambda)^2
    cat(jsonlite::toJSON(digits = NA, list(
      alpha = found$total$raw_alpha, se = found$total$ase, rest = found$item.stats$r.drop,
      without = found$alpha.drop$raw_alpha, omega = common / (common + sum(parts$theta))
    )))
    """
    theirs = json.loads(run_r(code, tmp_path))
    tables = hullfire.relative_weights(items, scales=SCALES).tables
    worry, own = tables["scales"].iloc[0], tables["scale_items"].query("scale == 'worry'")
    assert_allclose(worry["alpha"], theirs["alpha"])
    assert_allclose(worry["omega"], theirs["omega"], atol=1e-5)
    assert_allclose(worry["alpha_upper"] - worry["alpha_lower"], 3.92 * theirs["se"][0], rtol=0.2)
    assert worry["omega_lower"] < worry["omega"] < worry["omega_upper"]
    assert_allclose(own["rest_correlation"], theirs["rest"])
    assert_allclose(own["alpha_without"], theirs["without"])


@pytest.mark.parametrize("kind", ["alpha", "omega"])
def test_reliabilities_reach_the_correction(kind, items):
    fed = hullfire.fire(items, scales=SCALES, scale_reliability=kind, resamples=300)
    reliability = fed.tables["scales"].set_index("scale")[kind].to_dict()
    typed = hullfire.fire(by_hand(items), reliability=reliability, resamples=300)
    assert_same_tables(fed, typed, "model", "selection", "weights")
    assert fed.options.reliability == reliability


def test_a_wrongly_keyed_item_is_pointed_out(items):
    assert not hullfire.relative_weights(items, scales=SCALES).warnings
    result = hullfire.relative_weights(items, scales={"worry": ["w1 TO w4"]})
    assert result.tables["scale_items"]["wrongly_keyed"].tolist() == [False, False, True, False]
    assert "In the scale worry, w3 runs against the other items" in result.warnings[0]


def test_an_item_of_a_pattern_can_be_reversed(items):
    result = hullfire.relative_weights(items, scales=["worry=w*,-w3", "sleep=s1 TO s3"])
    assert {name: list(own) for name, own in result.options.scales.items()} == SCALES


def test_new_cases_are_reversed_between_the_same_ends(items):
    result = hullfire.fire(items, scales=SCALES, resamples=200)
    middling = items[items.filter(like="w").isin([2, 3]).all(axis=1)].drop(columns="y")
    assert_allclose(result.predict(middling), result.tables["cases"]["predicted"][middling.index])


def test_scores_can_be_saved_and_be_the_criterion(items, tmp_path):
    result = hullfire.relative_weights(items, scales=SCALES, criterion="sleep", predictors="worry")
    result.save(tmp_path / "scores.sav")
    assert_allclose(
        pyreadstat.read_sav(tmp_path / "scores.sav")[0]["hf_sleep"], by_hand(items)["sleep"]
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scales": {"y": ["w1", "w2"]}}, "name of a variable"),
        ({"scales": {"a": ["w1"]}}, "two items or more"),
        ({"scales": {"a": ["w1", "w9"]}}, "no variable named 'w9'"),
        ({"scales": {"a": ["w1", "w1"]}}, "names w1 twice"),
        ({"scales": ["w1", "w2"]}, "a name for each scale"),
        ({"scales": SCALES, "scale_range": "5"}, "lowest and the highest"),
        ({"scales": {"a": ["w1", "w3"]}, "scale_reliability": "alpha"}, "no positive alpha"),
        ({"scale_reliability": "alpha"}, "needs scales"),
    ],
)
def test_bad_scales_get_one_message(options, message, items):
    with pytest.raises(hullfire.HullfireError, match=message):
        hullfire.relative_weights(items, criterion="y", **options)


@pytest.mark.parametrize("event", [">= 4", "≥4", "> 3", "4,5", "= 4|5"])
def test_an_event_is_a_binary_criterion(event, items):
    roles = {"criterion": "w1", "predictors": ["y", "s1"]}
    recoded = hullfire.relative_weights(
        items.assign(w1=items["w1"] >= 4), model="logistic", **roles
    )
    assert_same_tables(
        hullfire.relative_weights(items, event=event, **roles), recoded, "model", "equation"
    )


@pytest.mark.parametrize("event", ["often, always", ">= Often"])
def test_an_event_can_name_answers(event, items):
    answers = ["never", "rarely", "at times", "often", "always"]
    worded = items.assign(w1=pd.Categorical.from_codes(items["w1"].astype(int) - 1, answers, True))
    roles = {"criterion": "w1", "predictors": ["y", "s1"]}
    numbered = hullfire.relative_weights(items, event=">= 4", **roles)
    assert_same_tables(
        hullfire.relative_weights(worded, event=event, **roles), numbered, "equation"
    )


def test_an_event_that_never_occurs_is_refused(items):
    with pytest.raises(hullfire.HullfireError, match="No value of w1 meets event"):
        hullfire.fire(items, criterion="w1", event=">= 9")


def test_a_comparison_needs_an_order_in_which_non_answers_have_no_place(items):
    answers = ["never", "rarely", "at times", "often", "always", "Don't know"]
    codes = items["w1"].astype(int).mask(items.index < 40, 6) - 1
    worded = items.assign(w1=pd.Categorical.from_codes(codes, answers, True))
    roles = {"criterion": "w1", "predictors": ["y", "s1"]}
    result = hullfire.relative_weights(worded, event=">= often", **roles)
    numbered = hullfire.relative_weights(items[40:], event=">= 4", **roles)
    assert_same_tables(result, numbered, "equation")
    assert "“Don't know” was counted as missing" in " ".join(result.outcome.report.conclusion)
    alphabetical = worded.astype({"w1": str}).astype({"w1": "category"})
    with pytest.raises(hullfire.HullfireError, match=r"w1 is categorical.*answer_order"):
        hullfire.relative_weights(alphabetical, event=">= often", **roles)


@pytest.mark.parametrize("code", [9, "not asked"])
def test_filtered_rows_play_no_part_in_a_scale(code, items):
    gappy = with_gaps(items, 0.1).assign(kept=items.index < 150)
    coded = gappy.assign(w3=gappy["w3"].astype(object).where(gappy["kept"], code))
    result = hullfire.relative_weights(coded, scales=SCALES, where="kept = 1")
    assert_same_tables(result, hullfire.relative_weights(by_hand(gappy)[:150]), "weights")


def test_an_undefined_omega_stays_out_of_the_methods(items):
    copied = items.assign(again=items["s1"])
    result = hullfire.relative_weights(copied, scales={"sleep": ["s1", "s2", "again"]})
    alpha = f"{result.tables['scales']['alpha'][0]:.3f}".lstrip("0")
    assert f"α = {alpha})" in result.outcome.report.methods


@pytest.mark.parametrize("scales", [None, SCALES])
def test_new_cases_are_scored_by_the_levels_of_the_analysis(scales, items):
    answers = ["never", "rarely", "at times", "often", "always"]
    worded = items.assign(w1=pd.Categorical.from_codes(items["w1"].astype(int) - 1, answers, True))
    result = hullfire.pls(worded, scales=scales)
    new = worded[worded["w1"] >= "often"]
    new = new.assign(w1=new["w1"].cat.remove_unused_categories())
    assert_allclose(result.predict(new), result.tables["cases"]["predicted"][new.index])
