"""`hullfire.pca`."""

from collections.abc import Mapping, Sequence
from typing import Literal

from hullfire.api.run import run
from hullfire.options.pca import PcaOptions as Defaults
from hullfire.result import Data, Result


def pca(
    data: Data,
    *,
    variables: Sequence[str] | None = Defaults.variables,
    exclude: Sequence[str] = Defaults.exclude,
    rotation: Literal["none", "varimax"] = Defaults.rotation,
    components: int | None = Defaults.components,
    permutations: int | None = Defaults.permutations,
    n: int | None = Defaults.n,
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
    """Fit principal components of the correlations and select their number with CHull.

    Parameters
    ----------
    data
        A DataFrame, a dict of columns or the path of a file. It may hold a correlation matrix.
    variables
        The variables to analyse. Default: all usable variables, less those in `exclude`.
    rotation
        "varimax" rotates the kept components.
    components
        Give loadings and scores for this many components, whatever CHull selects.
    permutations
        The number of random data sets in parallel analysis. Default: 1,000, fewer for large data.
    n
        The number of cases behind a correlation matrix that does not state it.
    rule
        "guarded" limits the candidates by parallel analysis, and can select one component or
        none. "published" is CHull on all components.
    resamples
        Repeat the selection in this many bootstrap samples.
    exclude, min_gain_percent, seed, weight, weight_type, where, missing_codes, answer_order, detail
        See the page on options.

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
    return run("pca", locals())
