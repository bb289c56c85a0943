"""The short cuts for large samples, against the plain computation on the same resamples.

A confidence limit from 10,000 resamples has a Monte Carlo error of about 0.03 standard errors.
"""

from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from scipy import linalg, special
from sklearn.metrics import roc_auc_score

import hullfire
from hullfire.api.result import as_dataset
from hullfire.kernels import moments, product_sums
from hullfire.kernels.logistic import area_under_curve
from hullfire.kernels.moments import Moments
from hullfire.kernels.random_variable import beside_redrawn
from hullfire.kernels.regression import Regression
from hullfire.kernels.resampling import draw_counts, joined
from hullfire.kernels.terms import Layout, inverse_factors
from hullfire.methods.fire.options import FireOptions
from hullfire.methods.shared.estimates import regression_of
from hullfire.sample.builder import build_sample
from hullfire.sample.cases import select_cases
from support import assert_same_tables, simulated, with_gaps

pytestmark = pytest.mark.filterwarnings("ignore::hullfire.HullfireWarning")

N, RESAMPLES = 3000, 120


def study(design):
    random = np.random.default_rng(5)
    frame = simulated(N, np.linspace(0.3, 0, 14))
    noise, row = random.standard_normal(N), np.arange(N)
    common = random.integers(4, size=N)
    a, b = 1000 + frame["x1"], 500 + frame["x2"]
    return {
        "plain": (frame, {}),
        "collinear": (frame.assign(x2=frame["x1"] + 0.15 * noise), {}),
        "nearly singular": (frame.assign(x2=frame["x1"] + 1e-4 * noise), {}),
        "raw product": (frame.assign(x1=a, x2=b, x3=a * b), {}),
        "interaction": (frame.assign(x1=a / 200), {"interactions": ["x1:x2", "x3^2"]}),
        "rare value": (frame.assign(x1=1.0 * (row < 3)), {}),
        "few tell apart": (frame.assign(x2=frame["x1"] + 9.0 * (row < 3)), {}),
        "rare category": (frame.assign(x1=np.where(row < 2, 9, common)), {"categorical": ["x1"]}),
        "rare reference": (frame.assign(x1=np.where(row < 2, -1, common)), {"categorical": ["x1"]}),
        "shared rare category": (
            frame.assign(x1=np.where(row < 5, 9, common), x2=np.where(row < 7, 9, row % 3)),
            {"categorical": ["x1", "x2"]},
        ),
        "many categories": (
            frame.iloc[:, :4].assign(x1=np.minimum(random.geometric(0.06, N), 80)),
            {"categorical": ["x1"]},
        ),
        "long tails": (frame.assign(x1=np.exp(3 * frame["x1"]), x2=noise / frame["x3"]), {}),
        "wild value": (frame.assign(x1=np.where(row == 0, 8642.5, frame["x1"])), {}),
        "reliabilities": (frame, {"reliability": {"x1": 0.33, "x2": 0.8}}),
        "weights and clusters": (
            frame.assign(w=np.exp(noise), c=np.minimum(row, 2400 + row % 50)),
            {"weight": "w", "cluster": "c"},
        ),
        "strong effect": (frame.assign(y=frame["y"] + 12 * frame["x1"]), {}),
        "gaps": (with_gaps(frame, 0.1), {}),
    }[design]


def regression_for(frame, **options):
    return regression_of(build_sample(select_cases(as_dataset(frame), FireOptions(**options))))


def statistics(draws):
    return draws.fit() | draws.estimates()


def assert_short_cuts_agree(regression, standard_errors, resamples=RESAMPLES):
    counts = draw_counts(np.random.default_rng(0), resamples, regression.n_units)
    plain = statistics(regression.draw(counts))
    short = joined([statistics(draws) for _, draws in regression.resamples(counts)])
    valid = plain["valid"]
    assert valid.mean() > 0.5
    assert_array_equal(short["valid"], valid)
    assert_array_equal(short["estimable"][valid], plain["estimable"][valid])
    assert_array_equal(short.get("separated"), plain.get("separated"))
    for own in (plain, short):
        own["b"][~own["estimable"]] = own["beta"][~own["estimable"][:, 1:]] = 0
    for name in ("r2", "r2_corrected", "weights", "b", "beta"):
        expected = plain[name][valid]
        # The quartiles, because a few resamples of awkward data lie very far out.
        lower, middle, upper = np.percentile(expected, [25, 50, 75], axis=0)
        spread = np.maximum((upper - lower) / 1.35, np.abs(expected - middle))
        assert (np.abs(short[name][valid] - expected) <= standard_errors * spread).all(), name
    return np.abs(short["weights"] - plain["weights"]).max()


DESIGNS = [
    *("plain", "collinear", "nearly singular", "raw product", "interaction", "rare value"),
    *("few tell apart", "rare category", "rare reference", "shared rare category"),
    *("many categories", "long tails", "wild value", "weights and clusters", "strong effect"),
]


@pytest.mark.parametrize("design", [*DESIGNS, "reliabilities", "gaps"])
def test_linear_resamples_are_right_to_a_thousandth_of_a_standard_error(design):
    frame, options = study(design)
    assert_short_cuts_agree(regression_for(frame, **options), 1e-3)


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("rate", [0.5, 0.05])
def test_logistic_resamples_are_right_to_a_tenth_of_the_monte_carlo_error(design, rate):
    frame, options = study(design)
    frame = frame.assign(y=frame["y"] > frame["y"].quantile(1 - rate))
    assert_short_cuts_agree(regression_for(frame, model="logistic", **options), 3e-3)


def test_rounding_stays_far_below_the_small_standard_errors_of_a_huge_sample():
    x, noise = np.random.default_rng(0).standard_normal((2, 400_000))
    values = np.column_stack([x, 5 * x + noise > 4.3])
    assert_short_cuts_agree(Regression(values, Layout.plain(1), logistic=True), 3e-3, resamples=24)


@pytest.mark.parametrize("n", [200, 450, 2000])
def test_wide_samples_with_few_or_many_cases_for_each_predictor(n):
    frame = simulated(n, np.linspace(0.3, 0, 60), correlation=0.7)
    assert assert_short_cuts_agree(regression_for(frame), 1e-3) > 1e-10


def test_the_short_cuts_are_taken_in_large_samples_only():
    frame = study("plain")[0]
    for own, options in ((frame, {}), (frame.assign(y=frame["y"] > 0), {"model": "logistic"})):
        assert assert_short_cuts_agree(regression_for(own, **options), 3e-3) > 1e-10
        assert assert_short_cuts_agree(regression_for(own[:600], **options), 3e-3) < 1e-12


def test_a_small_sample_with_gaps_repeats_em_however_many_products_it_has(monkeypatch):
    monkeypatch.setattr(moments, "_LARGE_PRODUCTS", 0)
    assert_short_cuts_agree(regression_for(with_gaps(simulated(60), 0.2)), 1e-3)


def test_logistic_resamples_agree_with_statsmodels():
    frame = study("plain")[0]
    x, y = frame.iloc[:, 1:].to_numpy(), 1.0 * (frame["y"] > 0).to_numpy()
    weights = np.random.default_rng(0).uniform(0.5, 1.5, N)
    regression = Regression(np.column_stack([x, y]), Layout.plain(14), weights, logistic=True)
    counts = draw_counts(np.random.default_rng(0), 4, N)
    ((_, draws),) = regression.resamples(counts)
    for own, b, r2 in zip(counts * weights, draws.estimates()["b"], draws.fit()["r2"], strict=True):
        peer = sm.GLM(y, sm.add_constant(x), sm.families.Binomial(), freq_weights=own).fit()
        assert np.abs((b - peer.params) / peer.bse).max() < 1e-3
        covariance = np.cov(y, peer.fittedvalues, aweights=own)
        assert r2 == pytest.approx(covariance[0, 1] ** 2 / np.diag(covariance).prod(), abs=2e-5)


@pytest.mark.parametrize("size", [1, 40])
def test_the_weights_beside_a_random_variable_lose_nothing_in_single_precision(size):
    regression = regression_for(study("collinear")[0])
    ((_, draws),) = regression.resamples(draw_counts(np.random.default_rng(0), 50, N))
    standardized = draws.standardized
    plain, short = (
        beside_redrawn(own, regression.layout, size, N, np.random.default_rng(1))
        for own in (replace(standardized, near=None), standardized)
    )
    assert 0 < (np.abs(short - plain) / plain.std(axis=0)).max() < 1e-3


@pytest.mark.parametrize("table", ["dense", "sparse", "none"])
@pytest.mark.parametrize("clustered", [False, True])
def test_moments_agree_with_numpy_however_the_products_are_held(table, clustered, monkeypatch):
    random = np.random.default_rng(0)
    values = np.column_stack([random.normal(50, 2, 400), np.eye(41)[random.integers(40, size=400)]])
    monkeypatch.setattr(product_sums, "_SPARSE_COST", 1 if table == "sparse" else 1e9)
    if table == "none":
        monkeypatch.setattr(product_sums, "_STORED_BYTES", 0)
    weights, units = random.uniform(0.5, 2, 400), np.arange(400) // (1 + 2 * clustered)
    ours = Moments(values, weights, units if clustered else None)
    counts = draw_counts(random, 5, units.max() + 1)
    scores = np.column_stack([np.ones(400), (values - ours.centre) / ours.scale])
    found = zip(
        counts[:, units] * weights, *ours.of(counts), ours.cross_products(counts), strict=True
    )
    for own, means, covariance, products in found:
        assert_allclose(means, np.average(scores[:, 1:], axis=0, weights=own), atol=1e-12)
        assert_allclose(covariance, np.cov(scores[:, 1:].T, aweights=own, ddof=0), atol=1e-12)
        assert_allclose(products, scores.T * own @ scores, atol=1e-9)


@pytest.mark.parametrize("size", [1, 15, 16, 37])
def test_triangular_inverses_agree_with_scipy(size):
    scores = np.random.default_rng(size).standard_normal((3, size, 80))
    factors = np.linalg.cholesky(scores @ scores.mT)
    assert_allclose(inverse_factors(factors), [linalg.inv(own) for own in factors], atol=1e-13)


def test_areas_under_the_curve_agree_with_scikit_learn_when_scores_tie():
    random = np.random.default_rng(0)
    scores = random.standard_normal(300).round(1)
    y = 1.0 * (random.random(300) < special.expit(scores))
    counts, weights = draw_counts(random, 5, 300), random.uniform(0.5, 2, 300)
    expected = [roc_auc_score(y, scores, sample_weight=own) for own in counts * weights]
    assert_allclose(area_under_curve(scores, y, weights, counts), expected)


@pytest.mark.parametrize("model", ["linear", "logistic"])
def test_a_large_run_gives_the_same_bits_on_any_number_of_threads(model, monkeypatch):
    frame, options = study("rare category")
    if model == "logistic":
        frame, options = study("plain")[0].assign(y=frame["y"] > 0), {}
    results = []
    for threads in ("1", "3"):
        monkeypatch.setenv("HULLFIRE_THREADS", threads)
        results.append(hullfire.fire(frame, model=model, holdout=0, resamples=1000, **options))
    assert_same_tables(*results, exact=True)
