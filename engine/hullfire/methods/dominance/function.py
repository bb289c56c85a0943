"""`hullfire.dominance`, and the parts that the pipeline calls."""

from hullfire.api.function import run, with_keywords
from hullfire.api.result import Data, Result
from hullfire.methods.dominance import ANALYSIS
from hullfire.methods.dominance.fit import fit, fit_total
from hullfire.methods.dominance.options import DominanceOptions
from hullfire.methods.dominance.report import describe, describe_groups
from hullfire.pipeline.method import CaseMethod

METHOD = CaseMethod(fit=fit, describe=describe, compare=fit_total, describe_groups=describe_groups)


@with_keywords(DominanceOptions)
def dominance(data: Data, options: DominanceOptions) -> Result:
    """Divide R² among the predictors by exact general, conditional and complete dominance.

    Parameters
    ----------
    {parameters}

    Returns
    -------
    Result
        `weights` holds general dominance (Shapley values, LMG), `conditional` each predictor's
        mean gain by model size, and `dominance` the verdict on every pair.

    References
    ----------
    Budescu (1993), Psychological Bulletin, 114, 542-551.
    Azen & Budescu (2003), Psychological Methods, 8, 129-148.

    Examples
    --------
    >>> import hullfire
    >>> weights = hullfire.dominance("examples/stress.sav").tables["weights"]
    >>> round(float(weights["percent"].sum()))
    100
    """
    return run(ANALYSIS, data, options)
