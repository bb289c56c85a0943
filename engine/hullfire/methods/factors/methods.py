"""The methods paragraph of a factor analysis."""

from hullfire.core.findings import Findings
from hullfire.core.wording import counted, sentences
from hullfire.methods.factors.options import FactorsOptions
from hullfire.methods.shared import components_report as components
from hullfire.methods.shared import dimensions_report as dimensions
from hullfire.methods.shared.loadings_report import rotation_method
from hullfire.sample.report import weighting
from hullfire.version import __version__

FIT_LABELS = {"caf": "CAF", "cfi": "CFI", "rmsea": "1 − RMSEA"}

_EXTRACTIONS = {"uls": "unweighted least squares", "ml": "maximum likelihood"}


def methods_paragraph(findings: Findings[FactorsOptions]) -> str:
    options = findings.options
    polychoric = options.correlation == "polychoric"
    fit = FIT_LABELS[options.fit_index]
    if options.fit_index == "caf":
        fit = "the common part accounted for (CAF)"
    parts = [
        f"We fitted common factors by {_EXTRACTIONS[options.extraction]} to the "
        f"{'polychoric' if polychoric else 'Pearson'} correlations of "
        f"{counted(len(options.variables or ()), 'variable')} "
        f"(N = {findings.tables['sample']['n'][0]:,}) in hullfire {__version__}."
    ]
    if polychoric:
        source = ""
        if findings.tables["sample"]["pairwise"][0]:
            source = ", each from the cases that answered both items"
        parts.append(
            f"The correlations were estimated in two steps (Olsson, 1979){source}. For comparisons "
            "with chance, they were scaled back by the information that the categories lose."
        )
    parts.append(
        "We selected their number with the Hull method (Lorenzo-Seva et al., 2011), with "
        f"{fit} as the measure of fit and the number of free parameters as that of complexity."
    )
    if options.rule == "guarded":
        parts.append(dimensions.guard_method("factor"))
        parts.append(
            f"A model had to improve the fit by {options.min_gain_percent:g}%, and the last one "
            "that did could be selected too. As long as fewer than two variables had their "
            "highest oblimin loading on some factor, we took one factor fewer."
        )
    else:
        parts.append(
            "The models ran from no factors to one more than parallel analysis of the reduced "
            "correlations suggested, and to at least three."
        )
    if options.resamples:
        parts.append(f"The selection was repeated in {options.resamples:,} bootstrap samples.")
    parts.append(
        "We also computed the empirical Kaiser criterion (Braeken & van Assen, 2017), the minimum "
        "average partial correlation (Velicer, 1976) and BIC."
    )
    parts.append(dimensions.parallel_method(findings))
    kept = components.kept_components(findings, "factor")
    if kept and kept != findings.tables["criteria"]["factors"][0]:
        parts.append(f"We chose to keep {counted(kept, 'factor')}.")
    return sentences(
        *parts,
        rotation_method(findings, "factor"),
        weighting(options),
        f"The random seed was {options.seed}.",
    )
