"""`hullfire.dominance`."""

from collections.abc import Mapping, Sequence
from typing import Literal

from hullfire.api.run import run
from hullfire.options.dominance import DominanceOptions as Defaults
from hullfire.result import Data, Result


def dominance(
    data: Data,
    *,
    criterion: str | None = Defaults.criterion,
    predictors: Sequence[str] | None = Defaults.predictors,
    exclude: Sequence[str] = Defaults.exclude,
    resamples: int | None = Defaults.resamples,
    seed: int = Defaults.seed,
    controls: Sequence[str] = Defaults.controls,
    blocks: Mapping[str, Sequence[str]] | None = Defaults.blocks,
    categorical: Sequence[str] = Defaults.categorical,
    reliability: Mapping[str, float] | None = Defaults.reliability,
    cluster: str | None = Defaults.cluster,
    weight: str | None = Defaults.weight,
    weight_type: Literal["sampling", "frequency"] = Defaults.weight_type,
    n: int | None = Defaults.n,
    where: str | None = Defaults.where,
    missing_codes: Sequence[float] = Defaults.missing_codes,
    answer_order: Mapping[str, Sequence[str]] | Sequence[str] | None = Defaults.answer_order,
    detail: Literal["brief", "full"] = Defaults.detail,
) -> Result:
    """Divide R² among the predictors by exact general, conditional and complete dominance.

    Parameters
    ----------
    data
        A DataFrame, a dict of columns or the path of a file. It may hold a correlation matrix.
    criterion
        The variable to predict. Default: the first usable variable.
    predictors
        Up to 30 besides the controls. Default: all other usable variables, less `exclude`.
    resamples
        The bootstrap samples behind the intervals and the reproducibility; 0 for none.
        Default: 1,000 up to 14 predictors, none above.
    controls
        Predictors that every model holds. The others divide what they add to these.
    blocks, categorical
        Predictors of several columns, which get one weight each.
    exclude, seed, reliability, cluster, weight, weight_type, n, where, missing_codes,
    answer_order, detail
        See the page on options.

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
    return run("dominance", locals())
