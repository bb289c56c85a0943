"""`hullfire.pca`, and the parts that the pipeline calls."""

from hullfire.api.function import run, with_keywords
from hullfire.api.result import Data, Result
from hullfire.methods.pca import ANALYSIS
from hullfire.methods.pca.fit import fit, saved_columns
from hullfire.methods.pca.options import PcaOptions
from hullfire.methods.pca.report import describe
from hullfire.methods.shared.components import require_size
from hullfire.pipeline.method import CaseMethod

METHOD = CaseMethod(fit=fit, describe=describe, saved=saved_columns, check=require_size)


@with_keywords(PcaOptions)
def pca(data: Data, options: PcaOptions) -> Result:
    """Fit principal components of the correlations and select their number with CHull.

    Parameters
    ----------
    {parameters}

    Returns
    -------
    Result
        `criteria` holds every rule's choice, `eigenvalues` and `models` a row per component,
        `loadings` a row per variable, and `cases` the scores.

    References
    ----------
    Wilderjans, Ceulemans & Meers (2013), Behavior Research Methods, 45, 1-15.

    Examples
    --------
    >>> import hullfire, numpy as np
    >>> random = np.random.default_rng(0)
    >>> traits = random.normal(size=(300, 2))
    >>> items = {f"item{i}": traits[:, i % 2] + random.normal(size=300) for i in range(8)}
    >>> result = hullfire.pca(items, rotation="varimax")
    >>> result.tables["models"].query("selected")["label"].item()
    '2 components'
    """
    return run(ANALYSIS, data, options)
