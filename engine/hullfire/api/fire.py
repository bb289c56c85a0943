"""`hullfire.fire`."""

from collections.abc import Mapping, Sequence
from typing import Literal

from hullfire.api.run import run
from hullfire.options.fire import FireOptions as Defaults
from hullfire.result import Data, Result


def fire(
    data: Data,
    *,
    criterion: str | None = Defaults.criterion,
    predictors: Sequence[str] | None = Defaults.predictors,
    exclude: Sequence[str] = Defaults.exclude,
    categorical: Sequence[str] = Defaults.categorical,
    blocks: Mapping[str, Sequence[str]] | None = Defaults.blocks,
    controls: Sequence[str] = Defaults.controls,
    reliability: Mapping[str, float] | None = Defaults.reliability,
    where: str | None = Defaults.where,
    missing_codes: Sequence[float] = Defaults.missing_codes,
    answer_order: Mapping[str, Sequence[str]] | Sequence[str] | None = Defaults.answer_order,
    weight: str | None = Defaults.weight,
    weight_type: Literal["sampling", "frequency"] = Defaults.weight_type,
    by: str | Sequence[str] = Defaults.by,
    cluster: str | None = Defaults.cluster,
    n: int | None = Defaults.n,
    holdout: float = Defaults.holdout,
    model: Literal["linear", "logistic"] = Defaults.model,
    seed: int = Defaults.seed,
    split: Literal["duplex", "random"] = Defaults.split,
    resamples: int = Defaults.resamples,
    drop_nonsignificant: bool = Defaults.drop_nonsignificant,
    random_variable: Literal["redrawn", "fixed"] = Defaults.random_variable,
    intervals: Literal["corrected", "percentile"] = Defaults.intervals,
    r2_test: Literal["robust", "classical"] = Defaults.r2_test,
    second_opinion: bool = Defaults.second_opinion,
    detail: Literal["brief", "full"] = Defaults.detail,
    residual_plot: bool = Defaults.residual_plot,
) -> Result:
    """Select predictors by relative weights, and validate them on held-out cases.

    Parameters
    ----------
    data
        A data frame, a dict of columns, the path of a file, or what `hullfire.read` returns.
    criterion, predictors
        Default: the first usable variable, and all the others.
    reliability
        Reliabilities of predictors, such as ``{"pa": 0.87}``, to correct for attenuation.
    holdout
        The share of cases in the prediction sample; 0 runs every step on the whole sample.
    resamples, seed
        The number of bootstrap samples, and the start of the random numbers.
    drop_nonsignificant
        Leave the predictors that were not selected out of the final model.
    weight, cluster, by
        Variables that weight the cases, tie rows together, or form groups.

    docs/options.md describes the other options.

    Returns
    -------
    Result
        Its main tables are `model`, `selection`, `weights`, `coefficients`, `equation` and `cases`.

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
    return run("fire", locals())
