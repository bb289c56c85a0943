"""`hullfire.pls`, and the parts that the pipeline calls."""

from hullfire.api.function import run, with_keywords
from hullfire.api.result import Data, Result
from hullfire.methods.pls import ANALYSIS
from hullfire.methods.pls.fit import fit, saved_columns
from hullfire.methods.pls.options import PlsOptions
from hullfire.methods.pls.report import describe
from hullfire.methods.shared.components import require_size
from hullfire.pipeline.method import CaseMethod

METHOD = CaseMethod(fit=fit, describe=describe, saved=saved_columns, check=require_size)


@with_keywords(PlsOptions)
def pls(data: Data, options: PlsOptions) -> Result:
    """Fit partial least squares regression and select the number of components with CHull.

    Parameters
    ----------
    {parameters}

    Returns
    -------
    Result
        `criteria` holds every rule's choice, `path` and `models` a row per number of components,
        `coefficients` and `loadings` a row per variable, and `cases` the predictions and scores.
        Its method `predict` applies the equation to new cases.

    References
    ----------
    Wilderjans, Ceulemans & Meers (2013), Behavior Research Methods, 45, 1-15.

    Examples
    --------
    >>> import hullfire, numpy as np
    >>> random = np.random.default_rng(0)
    >>> trait = random.normal(size=60)
    >>> data = {f"x{i}": trait + random.normal(size=60) for i in range(100)}
    >>> result = hullfire.pls(data | {"y": trait + random.normal(size=60)}, criterion="y")
    >>> result.tables["models"].query("selected")["label"].item()
    '1 component'
    """
    return run(ANALYSIS, data, options)
