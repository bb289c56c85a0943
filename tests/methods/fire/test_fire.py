import json
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import linalg, stats

import hullfire
from hullfire.api.result import as_dataset
from hullfire.kernels import product_sums, resampling
from hullfire.kernels.bca import acceleration
from hullfire.kernels.parallel import stream
from hullfire.kernels.regression import Regression
from hullfire.kernels.terms import Layout
from hullfire.methods.shared.resampling import RANDOM_COLUMNS
from hullfire.sample.builder import build_sample
from hullfire.sample.cases import select_cases
from support import EXAMPLES, assert_same_tables, cli, outside, simulated


def fire(frame, **options):
    return hullfire.fire(frame, **{"resamples": 1000} | options)


def johnson(values):
    """The criterion is the last column."""
    correlation = np.corrcoef(values, rowvar=False)
    root = linalg.sqrtm(correlation[:-1, :-1])
    return root**2 @ np.linalg.solve(root, correlation[:-1, -1]) ** 2


def test_each_step_uses_its_own_sample():
    frame = simulated(400, (0.6, 0.4, 0.0), correlation=0)
    tables = fire(frame, drop_nonsignificant=True).tables
    estimation, prediction = (
        frame[tables["cases"]["sample"] == s] for s in tables["model"]["sample"]
    )
    assert list(prediction.index) == list(hullfire.duplex(frame.iloc[:, 1:]).prediction)
    assert_allclose(tables["selection"].weight, johnson(estimation[["x1", "x2", "x3", "y"]]))
    assert list(tables["selection"].selected) == [True, True, False]
    assert_allclose(tables["weights"].weight, johnson(prediction[["x1", "x2", "y"]]))

    first, second, whole = (
        sm.OLS(part.y, sm.add_constant(part[["x1", "x2"]])).fit()
        for part in (estimation, prediction, frame)
    )
    assert_allclose(tables["coefficients"].b, second.params)
    assert_allclose(tables["equation"].b, whole.params)
    errors = prediction.y - first.predict(sm.add_constant(prediction[["x1", "x2"]]))
    validation = tables["validation"].iloc[0]
    assert_allclose(validation.frozen_r2, 1 - (errors**2).sum() / second.centered_tss)
    assert_allclose(validation.estimation_adjusted_r2, first.rsquared_adj)


def test_published_intervals_agree_with_scipy():
    frame = simulated(120)
    tables = fire(frame, holdout=0, intervals="percentile", resamples=20_000).tables
    values = frame[["x1", "x2", "x3", "y"]].to_numpy()

    def statistic(rows):
        weights = johnson(values[rows])
        b = np.linalg.lstsq(sm.add_constant(values[rows, :-1]), values[rows, -1])[0]
        return np.array([*weights, weights.sum(), weights[0] - weights[1], *b])

    settings = {"method": "percentile", "n_resamples": 4000, "random_state": 0}
    peer = stats.bootstrap((np.arange(120),), statistic, vectorized=False, **settings)
    for side, limits in zip(("lower", "upper"), peer.confidence_interval, strict=True):
        ours = [*tables["weights"][side], *tables["model"][f"r2_{side}"]]
        ours += [tables["differences"][side][0], *tables["coefficients"][f"b_{side}"]]
        assert (np.abs(ours - limits) < 0.2 * peer.standard_error).all()


def test_a_redrawn_variable_acts_like_a_generated_column():
    values = simulated(40, (0.8, 0.5))[["x1", "x2", "y"]].to_numpy()
    result = fire(pd.DataFrame(values), criterion="2", holdout=0, resamples=20_000)
    random = np.random.default_rng(0)
    slow = []
    for _ in range(3000):
        rows = values[random.integers(40, size=40)]
        weights = johnson(np.column_stack([random.standard_normal(40), rows]))
        slow.append(weights[1:] - weights[0])
    assert (stats.ks_2samp(result.replicates["selection"], slow).pvalue > 0.001).all()


def test_grouped_jackknife_gives_the_full_acceleration():
    values = np.exp(0.4 * simulated(1500)[["x1", "x2", "x3", "y"]].to_numpy())
    regression = Regression(values, Layout.plain(3))
    grouped = resampling.jackknife(lambda c: regression.draw(c).estimates(), 1500, 4)["weights"]
    full = np.array([johnson(np.delete(values, row, axis=0)) for row in range(1500)])
    assert_allclose(acceleration(grouped), acceleration(full), atol=0.012)


@pytest.mark.parametrize("options", [{}, {"random_variable": "fixed"}, {"split": "random"}])
def test_row_order_units_and_threads_do_not_matter(options, monkeypatch):
    frame = simulated(300).round().clip(-2, 2)
    first = fire(frame, **options)
    monkeypatch.setenv("HULLFIRE_THREADS", "5")
    assert_same_tables(first, fire(frame.sample(frac=1, random_state=1), **options), exact=True)
    monkeypatch.setenv("HULLFIRE_THREADS", "1")
    rescaled = fire(frame * [1e-6, 1e8, 0.3, 1] + [5, 0, -40, 1e6], **options)
    assert_same_tables(first, rescaled, "selection", "weights", "differences")
    assert list(rescaled.tables["cases"]["sample"]) == list(first.tables["cases"]["sample"])


def test_the_order_of_the_predictors_does_not_change_the_split():
    frame = simulated(300).round()
    first, second = (fire(frame, predictors=names) for names in (None, ["x3", "x1", "x2"]))
    assert_allclose(first.tables["model"].r2, second.tables["model"].r2)


def test_wide_samples_need_not_store_their_products(monkeypatch):
    frame = simulated(150).assign(person=np.arange(150) // 2)
    stored = fire(frame, cluster="person")
    monkeypatch.setattr(product_sums, "_STORED_BYTES", 0)
    assert_same_tables(stored, fire(frame, cluster="person"))


def test_only_a_random_split_follows_the_seed():
    def samples(**options):
        return list(fire(simulated(), **options).tables["cases"]["sample"])

    assert samples(seed=1) == samples(seed=2)
    assert samples(seed=1, split="random") != samples(seed=2, split="random")
    assert samples(split="random", holdout=0.3).count("prediction") == 60


def test_the_interval_covers_a_weak_r2_with_many_predictors():
    betas = [1 / 3] + [0] * 19
    models = [
        fire(simulated(150, betas, 0, seed), holdout=0, resamples=400).tables["model"].iloc[0]
        for seed in range(100)
    ]
    assert sum(model.r2_lower <= 0.1 <= model.r2_upper for model in models) >= 92


def test_reliabilities_correct_the_slopes_but_not_the_test():
    frame = simulated(300, (0.5,))
    plain, corrected = (fire(frame, holdout=0, reliability=r).tables for r in (None, {"x1": 0.8}))
    assert_allclose(corrected["coefficients"].b[1], plain["coefficients"].b[1] / 0.8)
    assert_allclose(corrected["model"].r2_corrected, plain["model"].r2 / 0.8)
    assert_allclose(corrected["model"][["r2", "f", "p"]], plain["model"][["r2", "f", "p"]])
    assert_allclose(corrected["equation"].b, plain["equation"].b)


def test_failed_resamples_are_counted():
    frame = simulated(100).assign(rare=[1] * 3 + [0] * 97)
    result = fire(frame, holdout=0)
    failed = 1000 - len(result.replicates["r2"])
    assert 20 < failed < 80
    assert f"{failed} of the 1,000 resamples were singular" in " ".join(result.warnings)


def test_a_non_significant_r2_halts_unless_there_is_no_split():
    frame = simulated(200, (0, 0, 0))
    halted, whole = fire(frame), fire(frame, holdout=0)
    assert "halts" in halted.warnings[0]
    assert "no good evidence" in str(halted)
    assert list(halted.tables["model"]["sample"]) == ["estimation"]
    assert all(halted.tables[name].empty for name in ("selection", "weights", "equation"))
    assert whole.tables["selection"].empty
    assert len(whole.tables["weights"]) == 3


def test_dropping_every_predictor_halts():
    result = fire(simulated(150, (0.22, 0.1), 0, seed=3), holdout=0, drop_nonsignificant=True)
    assert not result.tables["selection"].selected.any()
    assert len(result.tables["selection"]) == 2
    assert result.tables["weights"].empty
    assert "no model is left" in " ".join(str(result).split())


def test_one_wild_case_does_not_pass_the_test_of_r2():
    frame = simulated(200, (0, 0, 0))
    frame.loc[0] = 12
    robust, classical = (fire(frame, holdout=0, r2_test=test) for test in ("robust", "classical"))
    assert robust.tables["model"].p[0] < 0.001
    assert robust.tables["selection"].empty
    assert not classical.tables["selection"].empty


def test_a_predictor_that_only_shares_variance_is_marked():
    selection = fire(simulated(1500, (1, 0), 0.6)).tables["selection"]
    assert list(selection.selected) == [True, True]
    assert list(selection["unique"]) == [True, False]


def test_decisions_that_depend_on_the_seed_are_marked_borderline():
    frame = simulated(280, (0.7, *np.linspace(0.25, 0.35, 11)), 0, seed=4)
    frame["y"] -= 0.028 * frame["x10"]
    runs = [fire(frame, holdout=0, seed=seed).tables["selection"] for seed in range(8)]
    selected, borderline = (
        np.array([run[key] for run in runs]) for key in ("selected", "borderline")
    )
    unstable = selected.any(axis=0) & ~selected.all(axis=0)
    assert unstable.any()
    assert borderline.any(axis=0)[unstable].all()
    assert not borderline[:, 0].any()


def test_a_perfect_fit_is_put_in_words():
    frame = simulated(100)
    result = fire(frame.assign(y=frame.x1 + 2 * frame.x2 - frame.x3))
    assert "fit is perfect" in result.warnings[0]
    assert "nan" not in str(result).casefold()
    assert (result.tables["cases"][["zresid", "sresid", "cook"]] == 0).all(axis=None)
    assert_allclose(result.tables["model"][["r2", "r2_lower"]], 1)


def test_predict_applies_the_whole_sample_equation():
    frame = simulated().assign(site=pd.Categorical(list("abcd") * 50)).set_axis(range(500, 700))
    frame.loc[503, "x1"] = np.nan
    result = fire(frame)
    pd.testing.assert_series_equal(result.predict(frame), result.tables["cases"].predicted)
    with pytest.raises(hullfire.HullfireError, match="does not know: e"):
        result.predict(frame.assign(site="e"))


def test_a_real_survey_gives_a_full_report():
    names = ["Fees", "Interest", "Phone", "Branch", "Online", "ATM"]
    path = outside("real-files", "satisfaction.sav")
    ran = cli("fire", path, "--criterion", "overall", "--predictors", *names, "--detail", "full")
    assert ran.status == 0
    landmarks = [
        "“Overall satisfaction” (Overall)",
        "Conclusion",
        "Step 1",
        "Step 2",
        "Step 3",
        "Step 4",
    ]
    places = [ran.out.index(landmark) for landmark in landmarks]
    assert places == sorted(places)
    assert "Satisfaction with fees" in ran.out
    assert max(map(len, ran.out.splitlines())) <= 100


def test_json_holds_the_tables_at_full_precision(tmp_path):
    out = tmp_path / "result.json"
    ran = cli("fire", EXAMPLES / "stress.sav", "--resamples", "1000", "--json", "--out", out)
    assert json.loads(out.read_text("utf-8")) == ran.json()
    assert ran.json()["tables"]["coefficients"][0]["beta"] is None
    weights = fire(pd.read_csv(EXAMPLES / "stress.csv")).tables["weights"]
    pd.testing.assert_frame_equal(ran.table("weights"), weights, check_exact=True)


def test_the_selection_interval_is_scipys_bca_interval():
    """Skewed data, so that an acceleration with the wrong sign would move the limits."""
    frame = np.exp(0.7 * simulated(80, (0.9, 0.5), seed=2))
    settings = {"holdout": 0, "resamples": 3000, "selection_level": 0.9, "r2_test": "classical"}
    result = fire(frame, random_variable="fixed", **settings)
    sample = build_sample(select_cases(as_dataset(frame), result.options))
    noise = stream(result.options.seed, RANDOM_COLUMNS, 1).standard_normal(80)
    values = np.column_stack([noise, sample.values])

    def differences(rows):
        weights = johnson(values[rows])
        return weights[1:] - weights[0]

    earlier = SimpleNamespace(bootstrap_distribution=result.replicates["selection"].T)
    given = {"n_resamples": 0, "bootstrap_result": earlier, "confidence_level": 0.9}
    peer = stats.bootstrap((np.arange(80),), differences, vectorized=False, **given)
    assert_allclose(result.tables["selection"][["lower", "upper"]].T, peer.confidence_interval)
