"""`hullfire.rkm`, and the parts that the pipeline calls."""

from hullfire.api.function import run, with_keywords
from hullfire.api.result import Data, Result
from hullfire.methods.rkm import ANALYSIS
from hullfire.methods.rkm.fit import fit, saved_columns
from hullfire.methods.rkm.options import RkmOptions
from hullfire.methods.rkm.report import describe
from hullfire.methods.shared.components import require_size
from hullfire.pipeline.method import CaseMethod

METHOD = CaseMethod(fit=fit, describe=describe, saved=saved_columns, check=require_size)


@with_keywords(RkmOptions)
def rkm(data: Data, options: RkmOptions) -> Result:
    """Fit reduced K-means and select the numbers of clusters and components with CHull.

    Parameters
    ----------
    {parameters}

    Returns
    -------
    Result
        `models` has a row per fitted model, `clusters` a row per cluster, `loadings` and
        `profiles` a row per variable, and `cases` the memberships and scores.

    References
    ----------
    Wilderjans, Ceulemans & Meers (2013), Behavior Research Methods, 45, 1-15.

    Examples
    --------
    >>> import hullfire, numpy as np
    >>> centres = np.repeat([[0, 0, 0], [8, 0, 0], [0, 8, 0]], 40, axis=0)
    >>> values = centres + np.random.default_rng(0).normal(size=(120, 3))
    >>> result = hullfire.rkm(dict(zip("abc", values.T)))
    >>> result.tables["clusters"]["n"].tolist()
    [40, 40, 40]
    """
    return run(ANALYSIS, data, options)
