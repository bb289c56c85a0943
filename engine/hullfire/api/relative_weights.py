"""`hullfire.relative_weights`."""

from collections.abc import Mapping, Sequence
from typing import Literal

from hullfire.api.run import run
from hullfire.options.relative_weights import RelativeWeightsOptions as Defaults
from hullfire.result import Data, Result


def relative_weights(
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
    n: int | None = Defaults.n,
    model: Literal["linear", "logistic"] = Defaults.model,
    detail: Literal["brief", "full"] = Defaults.detail,
) -> Result:
    """Divide R² among the predictors by Johnson's relative weights: point estimates only.

    The options are those of `hullfire.fire`. `data` may also be a correlation matrix.

    Returns
    -------
    Result
        With the tables `weights`, `coefficients`, `model` and `equation`.

    References
    ----------
    Johnson (2000), Multivariate Behavioral Research, 35, 1-19.

    Examples
    --------
    >>> import hullfire
    >>> weights = hullfire.relative_weights("examples/stress.sav").tables["weights"]
    >>> round(float(weights["percent"].sum()))
    100
    """
    return run("relative_weights", locals())
