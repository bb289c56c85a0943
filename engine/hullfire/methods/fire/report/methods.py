"""The methods paragraph of a FIRE report. It names all that changed the result."""

import numpy as np

from hullfire.core.findings import Findings
from hullfire.core.options.levels import level_text
from hullfire.core.tables import n_rows, take
from hullfire.core.wording import counted, sentences, variable, variables
from hullfire.methods.fire.options import FireOptions
from hullfire.methods.fire.report.conclusion import whole_name
from hullfire.methods.shared.model_fit_report import (
    AS_F,
    ROBUST_TEST,
    is_corrected,
    is_robust,
    r2_definition,
)
from hullfire.methods.shared.regression_report import (
    attenuation_method,
    directions_method,
    products_method,
    weights_method,
)
from hullfire.methods.shared.regression_tests import ALPHA
from hullfire.sample.report import weighting
from hullfire.version import __version__

Found = Findings[FireOptions]


def methods(findings: Found) -> str:
    options, tables = findings.options, findings.tables
    design = options.design()
    how = " as published" if options.published else ""
    texts = [
        f"We analysed the {options.model} regression of {variable(options.criterion)} on "
        f"{counted(len(options.predictors or ()), 'variable')} in "
        f"{counted(_cases(findings, 'all'), 'case')} with FIRE{how} (Lorenzo-Seva & Ferrando, "
        f"2011) in hullfire {__version__}, using {weights_method(design)}.",
        r2_definition(tables["model"]),
        products_method(design),
        attenuation_method(tables["descriptives"]),
        weighting(options),
    ]
    directions = directions_method(design, tables["descriptives"])
    if not n_rows(tables["cases"]):
        return sentences(*texts, "The input was a correlation matrix.", directions)
    if options.by:
        texts.append(f"Each group of {variables(options.by)} was analysed separately.")
    texts += [_split(findings), _gate(findings), _selection(findings), _assessment(findings)]
    texts += [_intervals(options), directions]
    texts.append("Power refers to uncorrelated, normal predictors (Cohen, 1988).")
    if n_rows(tables.get("group_differences", {})):
        texts.append(
            "Groups were compared on all their cases by simultaneous bootstrap intervals (Westfall "
            "& Young, 1993), with standard errors no smaller than the pooled ones, and widened by "
            "the weight that a smaller group gains by chance."
        )
    if "second_opinion" in tables:
        texts.append("A second selection came from CHull's best subsets (Wilderjans et al., 2013).")
    return sentences(*texts)


def _cases(findings: Found, sample: str) -> int:
    """Of all groups together."""
    descriptives = findings.tables["descriptives"]
    own = take(descriptives, descriptives["variable"] == findings.options.criterion)
    return int(own["n"][own["sample"] == sample].sum())


def _split(findings: Found) -> str:
    options = findings.options
    estimation, prediction = _cases(findings, "estimation"), _cases(findings, "prediction")
    if not estimation:
        return "The data were not split."
    splitter = "A random draw"
    if options.split == "duplex":
        splitter = "The duplex algorithm (Snee, 1977)"
        if options.holdout != FireOptions.holdout and not options.published:
            splitter += ", with several equal sets taking turns,"
    text = (
        f"{splitter} split the cases into an estimation sample (n = {estimation:,}) and a "
        f"prediction sample (n = {prediction:,})."
    )
    if estimation + prediction < _cases(findings, "all"):
        text += " Groups that were too small were not split."
    return text


def _gate(findings: Found) -> str:
    options = findings.options
    r2 = "R²"
    if is_corrected(findings.tables["model"], 0):
        r2 = "The corrected R²" if options.published else "The uncorrected R²"
    tests = "the likelihood-ratio test" if options.model == "logistic" else "the F test"
    if is_robust(findings.tables["model"]):
        tests = f"{ROBUST_TEST}, {AS_F}"
    elif options.tests_robustly:
        tests = f"both {tests} and {ROBUST_TEST}, which tolerates heavy tails"
    return f"{r2} had to be significant at the {ALPHA:.0%} level by {tests}."


def _selection(findings: Found) -> str:
    options, selection = findings.options, findings.tables["selection"]
    if not n_rows(selection):
        return ""
    drawn = "anew for every resample" if options.redraws else "once"
    texts = [
        f"A predictor was selected when the {level_text(options.selection_level)} BCa interval "
        f"(Efron & Tibshirani, 1993) for its weight minus that of a random variable, drawn "
        f"{drawn}, lay above zero (Tonidandel et al., 2009)."
    ]
    if options.controls:
        texts.append(f"As controls, {variables(options.controls)} stayed in without a test.")
    if options.redraws:
        texts.append(
            "The random variable's weight was multiplied by the predictor's design effect (Kish, "
            "1965), estimated by the sandwich method, where that exceeded 1."
        )
    if options.redraws and not np.allclose(selection["difference"], selection["weight"], 0, 1e-12):
        texts.append(
            "The weight expected by chance was subtracted for a predictor's columns beyond the "
            "first, and in part for the first where there were fewer than five cases per column."
        )
    texts.append(
        "A selected predictor counted as contributing on its own when its slope was significant "
        f"at the {ALPHA:.0%} level on all cases."
    )
    return sentences(*texts)


def _assessment(findings: Found) -> str:
    options, tables = findings.options, findings.tables
    if not n_rows(tables["weights"]):
        return f"The analysis halted, so we report the {whole_name(options)}, without validation."
    dropped = options.drop_nonsignificant and n_rows(tables["selection"])
    kept = "the selected predictors" if dropped else "all predictors"
    validated = n_rows(tables["validation"])
    place = "prediction sample" if validated else whole_name(options)
    text = (
        f"The final model, with {kept}, was assessed in the {place}, where weights were compared "
        "in pairs (Johnson, 2004)."
    )
    if validated:
        text += (
            " It counted as validated when the estimation sample's equation reached an R² there "
            "whose interval lay above zero."
        )
    return text


def _intervals(options: FireOptions) -> str:
    text = (
        f"Intervals are {level_text(options.level)} percentile bootstrap intervals "
        f"({options.resamples:,} resamples, seed {options.seed})"
    )
    if options.corrects_intervals:
        text += (
            "; those of R², the weights and the structure coefficients allow for the upward bias "
            "of R², as the bootstrap estimates it (Efron & Tibshirani, 1993)"
        )
    return f"{text}."
