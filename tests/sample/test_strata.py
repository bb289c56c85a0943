"""Stratified samples."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import hullfire
from r_support import needs, run_r
from support import assert_same_tables, simulated


def test_standard_errors_are_those_of_svyglm(tmp_path):
    needs("survey", "jsonlite")
    code = """
    data(api, package = "survey")
    used <- c("api00", "ell", "meals", "mobility", "pw", "stype")
    write.csv(apistrat[used], "api.csv", row.names = FALSE)
    design <- survey::svydesign(~1, strata = ~stype, weights = ~pw, data = apistrat)
    fit <- survey::svyglm(api00 ~ ell + meals + mobility, design)
    set.seed(1)
    replicates <- survey::as.svrepdesign(design, type = "subbootstrap", replicates = 1000)
    drawn <- survey::svyglm(api00 ~ ell + meals + mobility, replicates)
    cat(jsonlite::toJSON(unname(rbind(survey::SE(fit), survey::SE(drawn))), digits = NA))
    """
    linearized, resampled = json.loads(run_r(code, tmp_path))
    options = {"weight": "pw", "strata": "stype"}
    exact = hullfire.relative_weights(tmp_path / "api.csv", **options)
    assert_allclose(exact.tables["coefficients"]["b_se"], linearized, rtol=0.03)
    drawn = hullfire.fire(tmp_path / "api.csv", holdout=0, **options)
    assert_allclose(drawn.tables["coefficients"]["b_se"], resampled, rtol=0.08)


@pytest.fixture(scope="module")
def survey():
    frame = simulated(480).assign(stratum=np.arange(480) // 16, unit=np.arange(480) // 4 % 4)
    return frame.assign(y=frame["y"] + frame["stratum"] % 5)


def test_differences_between_strata_are_no_sampling_error(survey):
    roles = {"predictors": ["x1", "x2"], "holdout": 0, "resamples": 1000}
    errors = [
        hullfire.fire(survey, **roles, **design).tables["coefficients"]["b_se"][0]
        for design in ({}, {"strata": "stratum"})
    ]
    assert errors[1] == pytest.approx(1 / np.sqrt(480), rel=0.15)
    assert errors[0] > 1.5 * errors[1]


def test_clusters_may_be_numbered_anew_in_each_stratum(survey):
    design = {"strata": "stratum", "cluster": "unit", "resamples": 300}
    apart = survey.assign(unit=np.arange(480) // 4, stratum=pd.Categorical(99 - survey["stratum"]))
    assert_same_tables(hullfire.fire(survey, **design), hullfire.fire(apart, **design))


def test_strata_of_one_case_are_merged(survey):
    alone = survey.assign(stratum=np.arange(480) + 0.5).drop(columns="unit")
    merged = hullfire.fire(alone, strata="stratum", resamples=300)
    assert_same_tables(
        merged, hullfire.fire(alone.assign(stratum=1), strata="stratum", resamples=300)
    )


@pytest.mark.parametrize("role", ["criterion", "predictors", "weight"])
def test_the_strata_may_have_another_role_too(role, survey):
    frame = survey.assign(share=(survey["stratum"] % 4 + 1) / 5)
    roles = {"criterion": "y", "predictors": ["x1"], role: "share"}
    assert_same_tables(
        hullfire.relative_weights(frame, strata="share", **roles),
        hullfire.relative_weights(frame.assign(copy=frame["share"]), strata="copy", **roles),
    )
