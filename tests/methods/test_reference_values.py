"""FIRE and its parts against R, PSPP, SciPy and NIST."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import hullfire
from hullfire.kernels.bca import acceleration, bca_intervals
from hullfire.kernels.duplex import deal
from hullfire.kernels.regression import Regression
from hullfire.kernels.resampling import jackknife
from hullfire.kernels.terms import Layout
from support import expected, outside, reference_frame


def whole_sample(case, **options):
    roles = {"criterion": case["criterion"], "predictors": case["predictors"]}
    return hullfire.fire(reference_frame(case), holdout=0, resamples=200, **roles, **options).tables


def test_least_squares_and_residuals_equal_lm():
    for case in expected("ols")["cases"]:
        tables = whole_sample(case)
        for name in ("coefficients", "equation"):
            assert_allclose(tables[name].b, case["b"], rtol=1e-9)
        assert_allclose(tables["coefficients"].beta[1:], case["beta"], rtol=1e-9)
        for ours, theirs in {"r2": "r2", "adjusted_r2": "adj_r2", "f": "f", "p": "f_p"}.items():
            assert_allclose(tables["model"][ours], case[theirs], rtol=1e-9)
        names = {"predicted": "fitted", "zresid": "zresid", "sresid": "rstandard"}
        for ours, theirs in (names | {"leverage": "hat", "cook": "cooks"}).items():
            assert_allclose(tables["cases"][ours], case[theirs], rtol=1e-9)


def test_fit_equals_pspp():
    for case in expected("ols_pspp")["cases"]:
        model = whole_sample(case)["model"]
        for name in ("r", "r2", "sigma", "f"):
            assert_allclose(model[name], case[name], rtol=1e-9)


def test_structure_coefficients():
    for case in expected("structure_coefficients")["cases"]:
        assert_allclose(whole_sample(case)["coefficients"].structure[1:], case["structure"], 1e-9)


@pytest.mark.parametrize("kind", ["", "_weighted", "_disattenuated", "_logistic"])
def test_relative_weights(kind):
    for case in expected(f"relative_weights{kind}")["cases"]:
        options = {"weight": case.get("weight"), "model": "logistic" if "log" in kind else None}
        if "reliability" in case:
            options["reliability"] = dict(zip(case["predictors"], case["reliability"], strict=True))
        roles = {"criterion": case["criterion"], "predictors": case["predictors"]}
        tables = hullfire.relative_weights(reference_frame(case), **roles, **options).tables
        tolerance = 1e-6 if "log" in kind else 1e-9
        assert_allclose(tables["weights"].weight, case["raw"], atol=tolerance, rtol=0)
        r2 = tables["model"]["r2_corrected" if "reliability" in case else "r2"]
        assert_allclose(r2, case["r2"], rtol=tolerance)
        if "beta" in case:
            assert_allclose(tables["coefficients"].beta[1:], case["beta"], rtol=1e-9)
        else:
            found = whole_sample(case, **options)["weights"].weight
            assert_allclose(found, case["raw"], atol=tolerance, rtol=0)


@pytest.mark.parametrize("name", ["longley", "norris", "wampler1"])
def test_nine_digits_of_nist(name):
    case = next(case for case in expected("nist_strd")["cases"] if case["name"] == name)
    frame = reference_frame(case)
    if name == "wampler1":
        frame = frame[["y"]].assign(**{f"x{k}": frame.x.astype(float) ** k for k in range(1, 6)})
    roles = {"criterion": "y", "predictors": list(frame.columns.drop("y"))}
    tables = hullfire.fire(frame, holdout=0, resamples=200, **roles).tables
    assert_allclose(tables["equation"].b, case["b"], rtol=1e-9 if name != "wampler1" else 1e-8)
    assert_allclose(tables["model"].r2, case["r2"], rtol=1e-11)
    if name != "wampler1":
        assert_allclose(tables["coefficients"].b, case["b"], rtol=1e-9)


def test_duplex():
    for case in expected("duplex")["cases"]:
        x = reference_frame(case)[case["predictors"]].to_numpy(float)
        points = x - x.mean(axis=0)
        if case["space"] == "zscore":
            second = hullfire.duplex(x).prediction
        else:
            second = deal(
                points if case["space"] == "raw" else np.linalg.qr(points)[0], 2
            ).nonzero()[0]
        assert list(second) == sorted(case["second"])


def test_bca_on_the_stored_resamples():
    case = expected("bca")
    values = reference_frame(case)[[*case["predictors"], "random", "lpsa"]].to_numpy(float)
    drawn = pd.read_csv(outside("reference", case["resamples"]), header=None).to_numpy()
    regression = Regression(values, Layout.plain(9))

    def differences(counts):
        weights = regression.draw(counts).estimates()["weights"]
        return {"all": weights[:, :-1] - weights[:, -1:]}

    replicates = differences(np.array([np.bincount(row, minlength=67) for row in drawn], float))[
        "all"
    ]
    skews = acceleration(jackknife(differences, 67, 10)["all"])
    assert_allclose(skews, case["acceleration"]["jackknife"], rtol=1e-8)
    for wanted in case["intervals"]:
        found = bca_intervals(replicates, np.array(case["estimate"]), skews, wanted["level"])
        assert_allclose(np.column_stack([found.lower, found.upper]), wanted["bca_scipy"], atol=1e-9)
