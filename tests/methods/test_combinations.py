"""Any mix of options on small, incomplete data gives a sound report or a clear refusal."""

import re

import numpy as np
import pandas as pd
import pytest

import hullfire
from hullfire.catalog import ANALYSES
from support import simulated, with_gaps

REGRESSIONS = ("fire", "relative_weights", "dominance", "subsets")
QUICK = {
    "fire": {"resamples": 200},
    "dominance": {"resamples": 0},
    "pca": {"permutations": 100},
    "factors": {"permutations": 100},
    "rkm": {"starts": 3, "max_clusters": 3},
}
CHOICES = [
    {"by": "group"},
    {"weight": "share"},
    {"weight": "count", "weight_type": "frequency"},
    {"missing": "listwise"},
    {"detail": "full"},
    {"scales": {"mood": ["x3", "-x4"]}},
    {"blocks": {"pair": ["x2", "x3"]}},
    {"interactions": "x1:site"},
    {"controls": "x1^2"},
    {"force": "x1:x2"},
    {"event": "> 0.5"},
    {"cluster": "school"},
    {"strata": "region"},
    {"reliability": {"x4": 0.8}},
    {"drop_nonsignificant": True},
    {"second_opinion": True},
    {"random_variable": "fixed"},
    {"rule": "published"},
]
CITATION = re.compile(r"(\w+)(?: et al\.| & [\w ]+)?, (\d{4})")


def study(random):
    n = random.choice([20, 60, 200])
    complete = simulated(n, (0.8, 0.5, 0, 0), correlation=0.4)
    complete["site"] = random.choice(list("abc"), n, p=[0.5, 0.45, 0.05])
    frame = complete.mask(random.random(complete.shape) < random.choice([0, 0.05, 0.2]))
    school = random.integers(n // 4, size=n)
    frame = frame.assign(
        group=random.choice(list("mfx"), n, p=[0.5, 0.45, 0.05]),
        school=school,
        region=school % 2,
        share=random.uniform(0.3, 3, n),
        count=random.integers(4, size=n),
    )
    if random.random() < 0.7:
        return frame
    return [
        frame.fillna(complete.sample(frac=1, random_state=random, ignore_index=True))
        for _ in range(3)
    ]


def options_for(analysis, random):
    offered = {option.name for option in ANALYSES[analysis].options.declared()}
    numeric = ["x1", "x2", "x3", "x4"]
    options = {"criterion": "y", "predictors": numeric, "variables": ["y", *numeric]}
    if analysis in REGRESSIONS:
        options |= {"predictors": [*numeric, "site"], "categorical": "site"}
    for choice in CHOICES:
        if random.random() < 0.2:
            options |= choice
    options |= QUICK.get(analysis, {})
    return {name: value for name, value in options.items() if name in offered}


@pytest.mark.filterwarnings("error::RuntimeWarning", "ignore::hullfire.HullfireWarning")
@pytest.mark.parametrize("analysis", [*REGRESSIONS, "pls", "pca", "factors", "rkm"])
def test_a_report_has_no_holes_and_lists_what_it_cites(analysis, tmp_path):
    random, finished = np.random.default_rng(5), 0
    for _ in range(10):
        data, options = study(random), options_for(analysis, random)
        try:
            result = getattr(hullfire, analysis)(data, **options)
        except hullfire.HullfireError:
            continue
        finished += 1
        report = result.outcome.report
        assert not re.search(r"\b(nan|inf|None(?!\sof))\b", str(result)), options
        assert not re.search(r" –\W", " ".join(report.conclusion)), options
        citations = set(CITATION.findall(report.methods))
        listed = {
            re.match(r"[^,]*?(\w+),.*?\((\d{4})\)", work).groups() for work in report.references
        }
        assert citations == listed, options
        result.save(tmp_path / "result.json")
    assert finished >= 3


@pytest.mark.filterwarnings("ignore::hullfire.HullfireWarning")
def test_a_final_model_without_the_unreliable_predictor_is_not_called_corrected():
    frame = simulated(400, (0.8, 0.6, 0), correlation=0)
    result = hullfire.fire(frame, reliability={"x3": 0.8}, drop_nonsignificant=True, resamples=200)
    assert result.selected == ["x1", "x2"]
    assert "corrected" not in " ".join(result.outcome.report.conclusion)


def test_groups_share_one_lead_and_one_methods_paragraph():
    frame = with_gaps(simulated(300, (0.8, 0.6, 0)), 0.05).assign(group=["a"] * 100 + ["b"] * 200)
    report = hullfire.subsets(frame, by="group").outcome.report
    assert report.methods.count("CHull procedure") == 1
    assert "(N = 100–200)" in report.methods
    assert "3 predictors, 100–200 cases." in report.lead
    assert "Rows by group: a (100) and b (200)." in report.lead


@pytest.mark.filterwarnings("ignore::hullfire.HullfireWarning")
@pytest.mark.parametrize("analyse", [hullfire.relative_weights, hullfire.dominance])
def test_groups_stand_beside_a_total_of_all_cases(analyse):
    frame = simulated(200, (0.8, 0.6, 0))
    result = analyse(frame.assign(group=["a"] * 99 + ["b"] * 99 + ["c"] * 2), by="group")
    alone = analyse(frame).tables["weights"]["weight"]
    pd.testing.assert_series_equal(result.tables["total_weights"]["weight"], alone)
    assert "x1 (" in result.outcome.report.conclusion[1]
    assert "(N = 200)" in result.outcome.report.methods


@pytest.mark.filterwarnings("ignore::hullfire.HullfireWarning")
@pytest.mark.parametrize("analysis", REGRESSIONS)
def test_a_group_is_never_called_the_whole_sample(analysis):
    frame = simulated(130, (0.8, 0.6, 0)).assign(group=["a"] * 110 + ["b"] * 20)
    result = getattr(hullfire, analysis)(frame, by="group", **QUICK.get(analysis, {}))
    report = result.outcome.report
    texts = [str(result), report.methods, *(figure.note for figure in report.figures())]
    assert not re.search(r"whole\s+sample", " ".join(texts), re.IGNORECASE)


@pytest.mark.filterwarnings("ignore::hullfire.HullfireWarning")
@pytest.mark.parametrize("analysis", REGRESSIONS)
def test_the_methods_name_the_tests_and_the_r2_that_the_report_shows(analysis):
    frame = simulated(300, (0.8, 0.6, 0)).assign(share=np.resize([0.5, 1, 2], 300))
    options = {"weight": "share", "event": "> 0", **QUICK.get(analysis, {})}
    methods = getattr(hullfire, analysis)(frame, **options).outcome.report.methods
    assert "(Hemerik et al., 2020)" in methods
    assert "F with estimated degrees of freedom" in methods
    assert "squared correlation of the outcome with its fitted probability" in methods
    assert "A direction was stated" in methods


def test_dominance_with_controls_says_that_it_divides_the_gain():
    frame = simulated(300, (0.8, 0.6, 0.3))
    result = hullfire.dominance(frame, event="> 0", controls=["x1"], resamples=0)
    report = result.outcome.report
    conclusion = " ".join(report.conclusion)
    assert "divide McFadden's R²" not in conclusion
    assert f"add {result.tables['weights']['weight'].sum():.3f}".replace("0.", ".") in conclusion
    (weights,) = (table for table in report.tables() if table.name == "weights")
    assert "% of the gain in McFadden's R²" in [column.header for column in weights.columns]


def test_dominance_ranks_nothing_when_r2_is_not_significant():
    result = hullfire.dominance(simulated(100, (0, 0, 0)), resamples=0)
    assert "R² is not significant" in result.outcome.report.conclusion[1]


@pytest.mark.filterwarnings("ignore::hullfire.HullfireWarning")
def test_groups_that_were_not_split_are_not_said_to_fail_the_validation():
    frame = simulated(40).assign(group=["a", "b"] * 20)
    conclusion = hullfire.fire(frame, by="group", resamples=200).outcome.report.conclusion
    assert conclusion[-1].endswith("No group has enough cases to be split in two.")


@pytest.mark.filterwarnings("error::RuntimeWarning", "ignore::hullfire.HullfireWarning")
def test_imputations_that_leave_no_information_do_not_raise_the_adjusted_r2():
    frame = simulated(12)
    copies = [frame.assign(y=sign * frame["x1"] + 0.05 * frame["y"]) for sign in (1, -1, 1)]
    model = hullfire.relative_weights(copies).tables["model"]
    assert model["adjusted_r2"][0] < model["r2"][0]
