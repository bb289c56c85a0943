"""`hullfire.subsets`, and the parts that the pipeline calls."""

from hullfire.api.function import run, with_keywords
from hullfire.api.result import Data, Result
from hullfire.methods.subsets import ANALYSIS
from hullfire.methods.subsets.fit import fit, saved_columns, verdict_tables
from hullfire.methods.subsets.options import SubsetsOptions
from hullfire.methods.subsets.report import describe
from hullfire.pipeline.method import CaseMethod

METHOD = CaseMethod(fit=fit, describe=describe, saved=saved_columns, verdict=verdict_tables)


@with_keywords(SubsetsOptions)
def subsets(data: Data, options: SubsetsOptions) -> Result:
    """Find the exact best regression of every size, and select one with CHull.

    Parameters
    ----------
    {parameters}

    Returns
    -------
    Result
        `criteria` holds every rule's choice, `models` a row per subset and `path` the best of each
        size. `coefficients`, `weights`, `model` and `cases` describe the selected subset, and the
        method `predict` applies it to new cases.

    References
    ----------
    Wilderjans, Ceulemans & Meers (2013), Behavior Research Methods, 45, 1-15.

    Examples
    --------
    >>> import hullfire, numpy as np
    >>> random = np.random.default_rng(0)
    >>> data = {name: random.normal(size=200) for name in "abcdef"}
    >>> data["y"] = data["b"] - data["e"] + random.normal(size=200)
    >>> hullfire.subsets(data, criterion="y").tables["models"].query("selected")["terms"].item()
    ['b', 'e']
    """
    return run(ANALYSIS, data, options)
