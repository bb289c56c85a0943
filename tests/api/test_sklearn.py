"""hullfire.sklearn."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import hullfire
from hullfire.sklearn import Duplex, FireSelector, HullSelector
from support import simulated

FRAME = simulated(300, (0.7, 0.0, 0.6, 0.0), correlation=0)
X, Y = FRAME.drop(columns="y"), FRAME.y
SELECTORS = pytest.mark.parametrize(
    "selector", [FireSelector(resamples=200), HullSelector()], ids=str
)


@SELECTORS
@pytest.mark.filterwarnings("ignore:No features were selected")
def test_scikit_learns_own_checks_pass(selector):
    check_estimator(selector, on_skip=None)


@SELECTORS
def test_a_pipeline_fits_the_selected_features(selector):
    features = X.rename(columns={"x1": "y"}).assign(constant=1.0)
    pipeline = make_pipeline(selector, LinearRegression()).fit(features, Y)
    assert list(selector.get_feature_names_out()) == ["y", "x3"]
    reference = LinearRegression().fit(X[["x1", "x3"]], Y)
    np.testing.assert_allclose(pipeline.predict(features), reference.predict(X[["x1", "x3"]]))


def test_further_options_reach_the_analysis():
    options = {"force": ["x4"], "blocks": {"pair": ["x1", "x2"]}}
    assert HullSelector(options=options).fit(X, Y).get_support().all()
    selector = FireSelector(model="logistic", resamples=1000)
    make_pipeline(selector, LogisticRegression()).fit(X.to_numpy(), np.where(Y > 0, "yes", "no"))
    assert list(selector.get_support(indices=True)) == [0, 2]


def test_duplex_splits_for_a_search():
    halves = hullfire.duplex(X, 0.25)
    model = LinearRegression().fit(X.iloc[halves.estimation], Y[halves.estimation])
    expected = model.score(X.iloc[halves.prediction], Y[halves.prediction])
    assert cross_val_score(LinearRegression(), X, Y, cv=Duplex(0.25)) == pytest.approx([expected])
    pipeline = make_pipeline(HullSelector(), LinearRegression())
    search = GridSearchCV(pipeline, {"hullselector__min_gain_percent": [1, 5]}, cv=Duplex())
    assert search.fit(X, Y).best_score_ > 0.3


@pytest.mark.parametrize(
    ("names", "options"),
    [
        (["Q1: pay", "m^2"], {"interactions": ["Q1: pay:m^2"]}),
        (["x1", "x2"], {"interactions": ["one:x2"], "blocks": {"one": ["x1"]}}),
    ],
)
def test_a_selected_product_keeps_its_features_whatever_they_are_called(names, options):
    features = X.set_axis([*names, "x3", "x4"], axis=1)
    target = X.x1 * X.x2 + np.random.default_rng(1).normal(0, 0.5, len(X))
    selector = FireSelector(resamples=200, options=options).fit(features, target)
    assert selector.result_.selected == options["interactions"]
    assert list(selector.get_feature_names_out()) == names
