"""The syntax that is written for a run repeats it."""

from pathlib import Path

import pytest

import hullfire
import spss_support
from hullfire.catalog import ANALYSES
from hullfire.core.errors import HullfireError
from hullfire.job.message import decode
from hullfire_spss.syntax_writer import spss_syntax
from support import EXAMPLES

STRESS = EXAMPLES / "stress.sav"


def syntax_of(result, data):
    findings = result.findings
    dataset = findings.provenance.dataset
    return spss_syntax(result.outcome.analysis, findings.options, dataset, Path(data))


def test_it_opens_the_file_and_gives_the_same_numbers(spss):
    result = hullfire.fire(
        STRESS,
        criterion="stress",
        predictors=["pa", "na"],
        blocks={"outlook": ["optimism", "pessimism"]},
        reliability={"pa": 0.87},
        where="neuroticism > 3",
        missing_codes=[-99, "na=10"],
        resamples=200,
        seed=2**53 - 1,
    )
    spss.run(syntax_of(result, STRESS), files=[STRESS], quick=True).assert_shows(result)


def test_long_lists_and_awkward_texts_arrive_as_they_were(spss, survey, monkeypatch):
    names = [f"question_{number}" for number in range(60)]
    frame = survey.assign(**dict.fromkeys(names, 1.0))
    analysis = ANALYSES["pca"]
    options = analysis.options(
        variables=names,
        where='town = "it\'s. /SAVE"',
        answer_order=['No|"Maybe", once.|Yes', "x1=a|b", ["<1", "1-4", ">=5"]],
        missing_codes=[-1e-07, "n/a.", "x2=6,9"],
    )
    dataset = hullfire.read(STRESS)
    syntax = spss_syntax(analysis, options, dataset, Path("a.\nGET FILE='x'.\n.csv"))
    assert max(map(len, syntax.splitlines())) < 130
    requests, serve = [], spss_support.serve
    monkeypatch.setattr(
        spss_support, "serve", lambda job: serve(requests.append(decode(job)) or b"")
    )
    assert spss.run(syntax, frame, quick=True, as_lists=True).of_type("error") == []
    assert analysis.options.build(requests[0]["options"]) == options


def test_a_name_that_spss_would_change_is_refused_only_if_it_is_used(survey):
    frame = survey.rename(columns={"x1": "net pay"})
    syntax_of(hullfire.relative_weights(frame, criterion="y", predictors=["x2", "x3"]), "a.csv")
    for roles in ({"criterion": "net pay"}, {"criterion": "y", "where": "`net pay` > 0"}):
        result = hullfire.relative_weights(frame, predictors=["x2", "x3"], **roles)
        with pytest.raises(HullfireError, match=r"'net pay'.*net_pay"):
            syntax_of(result, "a.csv")
