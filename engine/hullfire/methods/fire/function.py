"""`hullfire.fire`, and the parts that the pipeline calls."""

from hullfire.api.function import run, with_keywords
from hullfire.api.result import Data, Result
from hullfire.methods.fire import ANALYSIS
from hullfire.methods.fire.fit import fit, verdict_tables
from hullfire.methods.fire.groups import compare_groups
from hullfire.methods.fire.options import FireOptions
from hullfire.methods.fire.report import describe, describe_groups
from hullfire.methods.fire.residuals import saved_columns
from hullfire.pipeline.method import CaseMethod

METHOD = CaseMethod(
    fit=fit,
    describe=describe,
    saved=saved_columns,
    verdict=verdict_tables,
    compare=compare_groups,
    describe_groups=describe_groups,
)


@with_keywords(FireOptions)
def fire(data: Data, options: FireOptions) -> Result:
    """Select predictors by relative weights, and validate them on held-out cases.

    Parameters
    ----------
    {parameters}

    Returns
    -------
    Result
        Its main tables are `model`, `selection`, `weights`, `coefficients`, `validation`,
        `equation` and `cases`. `whole_model` and `whole_weights` describe all cases, also after
        a halt.

    References
    ----------
    Lorenzo-Seva & Ferrando (2011), Behavior Research Methods, 43, 1-7.

    Examples
    --------
    >>> import hullfire
    >>> result = hullfire.fire("examples/stress.sav", criterion="stress")
    >>> list(result.tables["selection"].query("selected")["term"])
    ['pa', 'na', 'neuroticism']
    """
    return run(ANALYSIS, data, options)
