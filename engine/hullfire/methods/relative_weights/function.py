"""`hullfire.relative_weights`, and the parts that the pipeline calls."""

from hullfire.api.function import run, with_keywords
from hullfire.api.result import Data, Result
from hullfire.methods.relative_weights import ANALYSIS
from hullfire.methods.relative_weights.fit import fit, fit_total
from hullfire.methods.relative_weights.options import RelativeWeightsOptions
from hullfire.methods.relative_weights.report import describe, describe_groups
from hullfire.pipeline.method import CaseMethod

METHOD = CaseMethod(fit=fit, describe=describe, compare=fit_total, describe_groups=describe_groups)


@with_keywords(RelativeWeightsOptions)
def relative_weights(data: Data, options: RelativeWeightsOptions) -> Result:
    """Divide R² among the predictors by Johnson's relative weights: point estimates only.

    Parameters
    ----------
    {parameters}

    Returns
    -------
    Result
        With the tables `weights`, `coefficients`, `model` and `equation`.

    References
    ----------
    Johnson (2000), Multivariate Behavioral Research, 35, 1-19.

    Examples
    --------
    >>> import hullfire
    >>> weights = hullfire.relative_weights("examples/stress.sav").tables["weights"]
    >>> round(float(weights["percent"].sum()))
    100
    """
    return run(ANALYSIS, data, options)
