"""Incomplete cases are used by maximum likelihood."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import hullfire
from hullfire.api.result import as_dataset
from hullfire.catalog import ANALYSES
from hullfire.kernels.influence import pseudo_products
from hullfire.kernels.likelihood import Likelihood
from hullfire.kernels.resampling import draw_counts
from hullfire.methods.shared.estimates import regression_of
from hullfire.sample.builder import build_sample
from hullfire.sample.cases import select_cases
from r_support import needs, run_r
from support import assert_same_tables, outside, simulated, with_gaps

BANK = {
    "criterion": "Overall",
    "predictors": ["Fees", "Interest", "Phone", "Branch", "Online", "ATM"],
}
QUICK = {"fire": {"resamples": 400}, "dominance": {"resamples": 200}}
USING_ALL = ("fire", "relative_weights", "dominance", "subsets", "pls", "pca", "factors")


@pytest.fixture(scope="module")
def gappy():
    return with_gaps(simulated(400, (0.6, 0.4, 0.2, 0.0), correlation=0.4), 0.2)


def moments(result):
    """The means and the covariances with the divisor N, the criterion last."""
    described = result.tables["descriptives"].query("sample == 'all'")
    pairs = result.tables["correlations"].query("sample == 'all'")
    matrix = np.zeros((len(described),) * 2)
    matrix[np.triu_indices(len(matrix), 1)] = pairs["r"]
    deviations = described["sd"].to_numpy() * np.sqrt(1 - 1 / described["n"].max())
    covariance = (matrix + matrix.T + np.eye(len(matrix))) * np.outer(deviations, deviations)
    return described["mean"].to_numpy(), covariance


def plain_em(values, weights, steps=150):
    """Case by case, as textbooks have it."""
    means, covariance = np.nanmean(values, axis=0), np.diag(np.nanvar(values, axis=0))
    for _ in range(steps):
        filled, spread = values.copy(), np.zeros_like(covariance)
        for row, weight in zip(filled, weights, strict=True):
            gap = np.isnan(row)
            if gap.any():
                slopes = np.linalg.solve(covariance[~gap][:, ~gap], covariance[~gap][:, gap])
                row[gap] = means[gap] + (row[~gap] - means[~gap]) @ slopes
                left = covariance[gap][:, gap] - covariance[gap][:, ~gap] @ slopes
                spread[np.ix_(gap, gap)] += weight * left
        means = np.average(filled, axis=0, weights=weights)
        covariance = np.cov(filled.T, aweights=weights, ddof=0) + spread / weights.sum()
    return means, covariance


def test_means_and_covariances_equal_those_of_lavaan(gappy, tmp_path):
    needs("lavaan", "jsonlite")
    gappy[[*gappy.columns[1:], "y"]].to_csv(tmp_path / "data.csv", index=False)
    code = """
    fit <- lavaan::lavCor(read.csv("data.csv"), missing = "fiml", output = "fit",
                          meanstructure = TRUE, em.h1.tol = 1e-10, em.h1.iter.max = 5000)
    found <- lapply(lavaan::lavInspect(fit, "h1"), unclass)
    cat(jsonlite::toJSON(found, digits = NA))
    """
    lavaan = json.loads(run_r(code, tmp_path))
    means, covariance = moments(hullfire.relative_weights(gappy))
    assert_allclose(means, lavaan["mean"], atol=1e-6)
    assert_allclose(covariance, lavaan["cov"], atol=1e-6)


def test_weights_and_categories_give_what_plain_em_does():
    random = np.random.default_rng(1)
    frame = simulated(90).assign(site=pd.Categorical(random.choice(list("abc"), 90)))
    frame = with_gaps(frame, 0.12).assign(w=random.uniform(0.5, 2, 90))
    coded = pd.get_dummies(frame["site"], drop_first=True, dtype=float).where(frame["site"].notna())
    values = np.column_stack([frame[["x1", "x2", "x3"]], coded, frame["y"]])
    found = moments(hullfire.relative_weights(frame, weight="w"))
    for ours, plain in zip(found, plain_em(values, frame["w"].to_numpy()), strict=True):
        assert_allclose(ours, plain, atol=1e-7)


def test_the_bank_survey_ranks_branch_first():
    result = hullfire.relative_weights(outside("real-files", "bank_tidied.sav"), **BANK)
    assert result.tables["model"]["n"].item() == 896
    assert result.tables["model"]["r2"].item() == pytest.approx(0.49939233, abs=1e-7)
    assert_allclose(
        result.tables["weights"]["percent"], [23.5, 15.5, 17.1, 27.8, 8.4, 7.6], atol=0.05
    )
    assert result.tables["listwise"]["first"].tolist() == ["Branch", "Phone"]
    assert "Listwise deletion (N = 267) would have ranked" in result.outcome.report.conclusion[-1]


@pytest.mark.parametrize("name", USING_ALL)
def test_listwise_is_the_analysis_of_the_complete_cases(name, gappy):
    analyse, options = getattr(hullfire, name), QUICK.get(name, {})
    deleting, complete = (
        analyse(gappy, missing="listwise", **options),
        analyse(gappy.dropna(), **options),
    )
    assert_same_tables(deleting, complete, *set(complete.tables) - {"accounting", "cases"})
    lost = len(gappy) - len(gappy.dropna())
    assert f"{lost} of the 400 cases" in " ".join(deleting.outcome.report.conclusion)
    assert "gaps" not in complete.tables


@pytest.mark.parametrize("name", USING_ALL)
def test_every_analysis_uses_all_cases_and_says_so(name, gappy):
    options = {"resamples": 200 if name in QUICK else 5} if name != "relative_weights" else {}
    result = getattr(hullfire, name)(gappy, **options)
    report = result.outcome.report
    assert result.tables["accounting"]["n"].iloc[-1] == len(gappy.dropna(how="all"))
    assert "Maximum likelihood" in " ".join(report.conclusion)
    assert "missing at random" in report.methods and "complete case" not in report.methods
    assert (
        result.tables["gaps"].set_index("variable")["missing"].to_dict()
        == gappy.isna().sum().to_dict()
    )


@pytest.mark.parametrize("name", ["dominance", "subsets", "pca"])
def test_other_analyses_start_from_the_same_moments(name, gappy):
    covariance = moments(hullfire.relative_weights(gappy))[1]
    names = [*gappy.columns[1:], "y"]
    deviations = np.sqrt(np.diag(covariance))
    matrix = pd.DataFrame(covariance / np.outer(deviations, deviations), names, names)
    table, column = {"dominance": ("weights", "weight"), "subsets": ("path", "r2")}.get(
        name, ("eigenvalues", "eigenvalue")
    )
    roles = {} if name == "pca" else {"criterion": "y"}
    analyse = getattr(hullfire, name)
    assert_allclose(
        analyse(gappy, **roles).tables[table][column],
        analyse(matrix, n=400, **roles).tables[table][column],
    )


def test_pls_with_all_components_is_the_regression(gappy):
    equation = hullfire.pls(gappy, components=4).tables["equation"]
    assert_allclose(
        equation["b"], hullfire.relative_weights(gappy).tables["equation"]["b"], atol=1e-9
    )


def test_nothing_passes_from_one_half_to_the_other(gappy):
    # Cases without any predictor are all alike to the split.
    gappy = gappy.dropna(how="all", subset=gappy.columns[1:])
    first = hullfire.fire(gappy, resamples=300)
    held_out = (first.tables["cases"]["sample"] == "prediction").to_numpy()
    second = hullfire.fire(
        gappy.assign(y=gappy["y"].where(~held_out, 9 - gappy["y"])), resamples=300
    )
    pd.testing.assert_series_equal(
        first.tables["cases"]["sample"], second.tables["cases"]["sample"]
    )
    columns = ["weight", "lower", "upper"]
    assert_allclose(first.tables["selection"][columns], second.tables["selection"][columns])
    alone = hullfire.relative_weights(gappy[held_out])
    assert_allclose(first.tables["weights"]["weight"], alone.tables["weights"]["weight"], atol=1e-8)


@pytest.mark.parametrize(("n", "share"), [(200, 0.15), (60, 0.08), (70, 0.3)])
def test_resamples_are_those_of_repeating_em(n, share):
    frame = with_gaps(simulated(n, (0.6, 0.4, 0.0), correlation=0.4), share)
    sample = build_sample(select_cases(as_dataset(frame), ANALYSES["fire"].options()))
    counts = draw_counts(np.random.default_rng(0), 60, sample.n)
    fast = regression_of(sample).draw(counts).estimates()["b"]
    slow = []
    for weights in counts:
        means, covariance = plain_em(sample.recorded[weights > 0], weights[weights > 0], steps=25)
        slopes = np.linalg.solve(covariance[:-1, :-1], covariance[:-1, -1])
        slow.append([means[-1] - slopes @ means[:-1], *slopes])
    spread = np.std(slow, axis=0)
    assert np.mean(fast.std(axis=0) / spread) == pytest.approx(1, abs=0.05)
    assert (np.median(np.abs(fast - slow), axis=0) < 0.2 * spread).all()


def test_the_influence_of_a_case_is_the_change_that_its_weight_makes(gappy):
    likelihood = Likelihood(gappy.to_numpy(), np.ones(400))
    estimate, upper = likelihood.estimate.moments, np.triu_indices(6)
    products = pseudo_products(likelihood, np.empty((0, 6)))
    for case in range(6):
        weights = np.ones(400)
        weights[case] += 0.01
        change = likelihood.maximize(weights, estimate, 1e-13).moments - estimate
        assert_allclose(change[upper] * 400 / 0.01, products[:, case] - estimate[upper], atol=5e-3)


def test_the_order_of_the_rows_does_not_matter(gappy):
    shuffled = gappy.sample(frac=1, random_state=2)
    assert_same_tables(hullfire.fire(gappy, resamples=300), hullfire.fire(shuffled, resamples=300))


def test_frequency_weights_equal_the_expanded_file(gappy):
    counts = np.random.default_rng(0).integers(1, 4, len(gappy))
    weighted = hullfire.fire(
        gappy.assign(f=counts), weight="f", weight_type="frequency", resamples=300
    )
    expanded = hullfire.fire(gappy.loc[gappy.index.repeat(counts)], resamples=300)
    assert_same_tables(weighted, expanded, "model", "selection", "weights", "coefficients")


@pytest.mark.parametrize("rare", [1, 2, 5])
@pytest.mark.parametrize("reference", ["rare", "north"])
def test_a_rare_category_among_gaps_does_not_stop_the_run(rare, reference):
    frame = simulated(300, (0.8, 0.8, 0.0), correlation=0, seed=rare)
    sites = np.random.default_rng(rare).choice(["north", "south"], 300).astype(object)
    levels = sorted(["rare", "north", "south"], key=lambda level: level != reference)
    frame = with_gaps(frame.assign(site=pd.Categorical(sites, levels)), 0.15)
    frame.loc[frame["y"].dropna().index[:rare], "site"] = "rare"
    result = hullfire.fire(frame, resamples=500)
    assert result.tables["selection"]["selected"].tolist() == [True, True, False, False]
    assert min(len(values) for values in result.replicates.values()) > 490


def test_a_logistic_model_uses_its_incomplete_cases():
    frame = simulated(4000, (1.0, 0.5, 0.0))
    frame["y"] = (frame["y"] > 0) * 1.0
    truth = smf.logit("y ~ x1 + x2 + x3", frame).fit(disp=0).params
    # Cases with the outcome and a low x2 skip x1, which deletion takes for an effect of x2.
    skips = (frame["y"] == 1) & (frame["x2"] < 0) & (np.arange(4000) % 4 > 0)
    frame.loc[skips, "x1"] = np.nan
    used = hullfire.relative_weights(frame, model="logistic")
    deleted = hullfire.relative_weights(frame, model="logistic", missing="listwise")
    assert used.tables["model"]["n"].item() == 4000
    assert_allclose(used.tables["equation"]["b"], truth, atol=0.1)
    assert np.abs(deleted.tables["equation"]["b"] - truth.to_numpy()).max() > 0.4
    assert "20 imputations" in used.outcome.report.methods


def test_cases_that_lack_a_predictor_get_no_prediction(gappy):
    result = hullfire.fire(gappy, resamples=200)
    assert_allclose(result.tables["cases"]["predicted"], result.predict(gappy))
    assert_allclose(result.tables["cases"]["observed"], gappy["y"])
    assert result.tables["cases"]["cook"].notna().equals(gappy.notna().all(axis=1))


def test_a_planned_design_without_complete_cases_is_analysed():
    frame = simulated(600)
    for form, name in enumerate(["x1", "x2", "x3"]):
        frame.loc[form::3, name] = np.nan
    result = hullfire.fire(frame, resamples=300)
    assert result.tables["selection"]["selected"][0]
    assert "could not have been analysed" in repr(result).replace("\n", " ").replace("  ", " ")


@pytest.mark.parametrize(("overlap", "message"), [(0, "none of the"), (4, "only 4 of the")])
def test_variables_that_are_hardly_seen_together_are_named(overlap, message):
    frame = simulated(200)
    frame.loc[100:, "x1"] = frame.loc[: 99 - overlap, "x3"] = np.nan
    with pytest.raises(hullfire.HullfireError, match=f"x1 and x3 are seen together in {message}"):
        hullfire.relative_weights(frame)


def test_a_total_with_its_parts_is_named():
    frame = with_gaps(simulated(200), 0.1).eval("total = x1 + x2")
    with pytest.raises(hullfire.HullfireError, match="Linear dependence among x1, x2 and total"):
        hullfire.relative_weights(frame)


def test_a_fit_that_does_not_converge_is_named():
    frame = with_gaps(simulated(30, [0.3] * 14), 0.25)
    with pytest.raises(hullfire.HullfireError, match=r"does not converge: .*x\d.*listwise"):
        hullfire.relative_weights(frame)


@pytest.mark.parametrize("width", [26, 60])
@pytest.mark.parametrize(("analysis", "table"), [("pls", "path"), ("pca", "eigenvalues")])
def test_wide_data_get_means_in_their_gaps(analysis, table, width):
    analyse, frame = getattr(hullfire, analysis), simulated(30, [0.3] * width, correlation=0.6)
    frame.iloc[:, 1:] = with_gaps(frame.iloc[:, 1:], 0.03)
    result = analyse(frame)
    expected = analyse(frame.fillna(frame.mean())).tables[table]
    assert_allclose(result.tables[table], expected, atol=1e-9)
    assert "was given its variable's mean" in result.outcome.report.conclusion[-1]
    assert analyse(frame, missing="listwise").tables["sample"]["n"][0] == len(frame.dropna())
    with pytest.raises(hullfire.HullfireError, match="x7 has a value for none of the 30 cases"):
        analyse(
            frame.assign(x7=np.nan), **{"predictors" if analysis == "pls" else "variables": ["x*"]}
        )


def test_only_the_gaps_that_cost_a_case_are_blamed_for_the_loss():
    frame = simulated(200)
    frame.loc[:19, "y"] = frame.loc[100:159, "x1"] = np.nan
    result = hullfire.relative_weights(frame, event="> 0")
    assert (
        "were deleted as incomplete; the gaps are in y (20)."
        in result.outcome.report.conclusion[-1]
    )


def test_maximum_likelihood_is_advised_only_where_it_can_be_had():
    frame, advice = with_gaps(simulated(200), 0.1), "incomplete cases are used too"
    options = {"missing": "listwise", "resamples": 200}
    assert advice in " ".join(str(hullfire.fire(frame, **options)).split())
    published = hullfire.fire(frame, procedure="published", **options)
    assert advice not in " ".join(str(published).split())


def test_an_outlier_is_judged_among_the_observed_values():
    frame = simulated(120)
    frame.loc[0, "x1"], frame.loc[60:, "x1"] = 9, np.nan
    squares = (frame["x1"] - frame["x1"].mean()) ** 2
    with pytest.warns(hullfire.HullfireWarning, match=f"{squares[0] / squares.sum():.0%} of its"):
        hullfire.relative_weights(frame)
    frame.loc[20:, "x1"] = np.nan
    assert not hullfire.relative_weights(frame).warnings


def test_under_frequency_weights_rows_are_not_called_cases():
    frame = with_gaps(simulated(60), 0.1).assign(count=3)
    result = hullfire.relative_weights(frame, weight="count", weight_type="frequency")
    complete = len(frame.dropna())
    assert result.tables["listwise"]["n"].tolist() == [180, 3 * complete]
    assert f"in {60 - complete} of the 60 rows" in " ".join(result.outcome.report.conclusion)
