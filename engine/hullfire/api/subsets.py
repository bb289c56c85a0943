"""`hullfire.subsets`."""

from collections.abc import Mapping, Sequence
from typing import Literal

from hullfire.api.run import run
from hullfire.options.subsets import SubsetsOptions as Defaults
from hullfire.result import Data, Result


def subsets(
    data: Data,
    *,
    criterion: str | None = Defaults.criterion,
    predictors: Sequence[str] | None = Defaults.predictors,
    exclude: Sequence[str] = Defaults.exclude,
    force: Sequence[str] = Defaults.force,
    categorical: Sequence[str] = Defaults.categorical,
    blocks: Mapping[str, Sequence[str]] | None = Defaults.blocks,
    runners_up: int | None = Defaults.runners_up,
    rule: Literal["guarded", "published"] = Defaults.rule,
    min_gain_percent: float = Defaults.min_gain_percent,
    resamples: int = Defaults.resamples,
    seed: int = Defaults.seed,
    n: int | None = Defaults.n,
    weight: str | None = Defaults.weight,
    weight_type: Literal["sampling", "frequency"] = Defaults.weight_type,
    where: str | None = Defaults.where,
    missing_codes: Sequence[float] = Defaults.missing_codes,
    answer_order: Mapping[str, Sequence[str]] | Sequence[str] | None = Defaults.answer_order,
    detail: Literal["brief", "full"] = Defaults.detail,
) -> Result:
    """Find the exact best regression of every size, and select one with CHull.

    Parameters
    ----------
    data
        A DataFrame, a dict of columns or the path of a file. It may hold a correlation matrix.
    criterion
        The variable to predict. Default: the first usable variable.
    predictors
        Up to 60 besides those in `force`. Default: all other usable variables, less `exclude`.
    force
        Predictors that every subset holds.
    categorical, blocks
        Predictors of several columns, which enter and leave whole.
    runners_up
        How many subsets to list after the best of each size. Default: all up to 10 predictors,
        four up to 20, none above.
    rule
        "guarded" can also select the first model on the hull, the last, or none. "published" is
        CHull on the table `models`.
    resamples
        Repeat the search and the selection in this many bootstrap samples.
    n
        The number of cases behind a correlation matrix.
    exclude, min_gain_percent, seed, weight, weight_type, where, missing_codes, answer_order, detail
        See the page on options.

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
    return run("subsets", locals())
