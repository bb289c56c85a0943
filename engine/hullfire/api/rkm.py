"""`hullfire.rkm`."""

from collections.abc import Mapping, Sequence
from typing import Literal

from hullfire.api.run import run
from hullfire.options.rkm import RkmOptions as Defaults
from hullfire.result import Data, Result


def rkm(
    data: Data,
    *,
    variables: Sequence[str] | None = Defaults.variables,
    exclude: Sequence[str] = Defaults.exclude,
    standardize: bool = Defaults.standardize,
    max_clusters: int = Defaults.max_clusters,
    max_components: int | None = Defaults.max_components,
    clusters: int | None = Defaults.clusters,
    components: int | None = Defaults.components,
    starts: int = Defaults.starts,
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
    """Fit reduced K-means and select the numbers of clusters and components with CHull.

    Parameters
    ----------
    data
        A DataFrame, a dict of columns or the path of a file.
    variables
        The variables to cluster on. Default: all usable variables, less those in `exclude`.
    standardize
        Scale the variables to unit variance. They are always centred.
    max_clusters, max_components
        The largest numbers to fit. K clusters have K - 1 components at most.
    clusters, components
        Give memberships and scores for this model, whatever CHull selects.
    starts
        The number of random starts for each model.
    rule
        "guarded" can also select the model after which the minimum gain ends the hull.
        "published" is CHull exactly. Neither can select two clusters.
    resamples
        Repeat the selection in this many bootstrap samples.
    exclude, min_gain_percent, seed, weight, weight_type, where, missing_codes, answer_order, detail
        See the page on options.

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
    return run("rkm", locals())
