"""`hullfire.factors`, and the parts that the pipeline calls."""

from hullfire.api.function import run, with_keywords
from hullfire.api.result import Data, Result
from hullfire.methods.factors import ANALYSIS
from hullfire.methods.factors.fit import fit, require_variables, saved_columns
from hullfire.methods.factors.options import FactorsOptions
from hullfire.methods.factors.report import describe
from hullfire.pipeline.method import CaseMethod

METHOD = CaseMethod(fit=fit, describe=describe, saved=saved_columns, check=require_variables)


@with_keywords(FactorsOptions)
def factors(data: Data, options: FactorsOptions) -> Result:
    """Fit common factors and select their number with the Hull method.

    Parameters
    ----------
    {parameters}

    Returns
    -------
    Result
        `models` has a row per number of factors, `criteria` every rule's choice, `loadings` a row
        per variable, `factor_correlations` and `proposed_scales` a row per factor, and `cases`
        the scores.

    References
    ----------
    Lorenzo-Seva, Timmerman & Kiers (2011), Multivariate Behavioral Research, 46, 340-364.

    Examples
    --------
    >>> import hullfire, numpy as np
    >>> random = np.random.default_rng(0)
    >>> traits = random.normal(size=(300, 2))
    >>> items = {f"item{i}": traits[:, i % 2] + random.normal(size=300) for i in range(8)}
    >>> result = hullfire.factors(items)
    >>> result.tables["models"].query("selected")["label"].item()
    '2 factors'
    """
    return run(ANALYSIS, data, options)
