"""`hullfire.pls`."""

from collections.abc import Mapping, Sequence
from typing import Literal

from hullfire.api.run import run
from hullfire.options.pls import PlsOptions as Defaults
from hullfire.result import Data, Result


def pls(
    data: Data,
    *,
    criterion: str | None = Defaults.criterion,
    predictors: Sequence[str] | None = Defaults.predictors,
    exclude: Sequence[str] = Defaults.exclude,
    standardize: bool = Defaults.standardize,
    max_components: int | None = Defaults.max_components,
    components: int | None = Defaults.components,
    rule: Literal["guarded", "published"] = Defaults.rule,
    min_gain_percent: float = Defaults.min_gain_percent,
    resamples: int = Defaults.resamples,
    seed: int = Defaults.seed,
    weight: str | None = Defaults.weight,
    weight_type: Literal["sampling", "frequency"] = Defaults.weight_type,
    where: str | None = Defaults.where,
    missing_codes: Sequence[float] = Defaults.missing_codes,
    answer_order: Mapping[str, Sequence[str]] | Sequence[str] | None = Defaults.answer_order,
    detail: Literal["brief", "full"] = Defaults.detail,
) -> Result:
    """Fit partial least squares regression and select the number of components with CHull.

    Parameters
    ----------
    data
        A DataFrame, a dict of columns or the path of a file.
    criterion
        The variable to predict. Default: the first usable variable.
    predictors
        There may be more than cases. Default: all other usable variables, less those in `exclude`.
    standardize
        Scale the predictors to unit variance. They are always centred.
    max_components
        The largest number of components to fit. Default: all, up to 30.
    components
        Give the equation and scores for this many components, whatever CHull selects.
    rule
        "guarded" selects no more components than cross-validation supports, and can select one or
        none. "published" is CHull on all fitted models.
    resamples
        Repeat the selection in this many bootstrap samples.
    exclude, min_gain_percent, seed, weight, weight_type, where, missing_codes, answer_order, detail
        See the page on options.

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
    return run("pls", locals())
