"""How reliable the scales are, and how each item fits its scale."""

import dataclasses
from typing import Any

import numpy as np

from hullfire.core.arrays import Array, Columns, Floats
from hullfire.core.errors import HullfireError
from hullfire.core.options.levels import LevelOptions
from hullfire.core.options.shared import ImportanceOptions
from hullfire.core.tables import from_rows, stacked, table
from hullfire.core.wording import mention
from hullfire.kernels import reliability
from hullfire.kernels.intervals import percentile
from hullfire.kernels.moments import Moments
from hullfire.kernels.resampling import Statistic
from hullfire.sample.builder import build_sample
from hullfire.sample.cases import Cases
from hullfire.sample.checks import require_variation
from hullfire.sample.resampling import resample
from hullfire.sample.sample import Sample
from hullfire.sample.scales import Scale

RESAMPLES = 1000
"""They put a limit within a tenth of a standard error, or .002 in a sample of 300."""

# Not the user's seed, so that every analysis of the same cases reports the same intervals.
_SEED = 1951
# An item that loads more negatively than this does so by chance only in very small samples.
_SUSPECT_LOADING = -0.2
_LEAST_CASES = 5


def scale_tables(cases: Cases[Any]) -> dict[str, Columns]:
    """The tables `scales` and `scale_items`, for the cases of the analysis."""
    if not cases.scales:
        return {}
    options = cases.options
    level = options.level if isinstance(options, LevelOptions) else LevelOptions.level
    rows, items = [], []
    for scale in cases.scales:
        sample = _items(cases, scale)
        row: dict[str, object] = {"scale": scale.name, "items": len(scale.items), "n": sample.n}
        estimates, replicates = _coefficients(sample.covariance[None]), _replicates(sample)
        for name, values in estimates.items():
            lower, upper = percentile(replicates[name], level)
            row |= {name: values[0], f"{name}_lower": lower, f"{name}_upper": upper}
        rows.append(row | {"level": level, "least_answers": scale.least_answers})
        items.append(_item_table(scale, sample))
    return {"scales": from_rows(rows), "scale_items": stacked(items)}


def _items(cases: Cases[Any], scale: Scale) -> Sample:
    own = cases.about(scale.items)
    try:
        if len(own.rows) < _LEAST_CASES:
            raise HullfireError(f"Only {len(own.rows)} cases answer its items. Check them.")
        sample = build_sample(own)
        require_variation(sample)
    except HullfireError as error:
        raise HullfireError(f"In the scale {scale.name}: {error.text}", "scales") from None
    return sample


def _coefficients(covariances: Floats) -> dict[str, Array]:
    return {"alpha": reliability.alpha(covariances), "omega": reliability.omega(covariances)}


def _replicates(sample: Sample) -> dict[str, Array]:
    def statistic_of(imputation: int) -> Statistic:
        copy = sample.copy(imputation)
        moments = copy.resampled_moments() or Moments(copy.values, copy.weights, copy.units)
        scale = np.outer(moments.scale, moments.scale)
        return lambda counts, _: _coefficients(moments.of(counts)[1] * scale)

    return resample(sample, statistic_of, RESAMPLES, (_SEED,))


def _item_table(scale: Scale, sample: Sample) -> Columns:
    return table(
        scale=[scale.name] * len(scale.items),
        item=list(scale.items),
        reversed=[item in scale.reversed for item in scale.items],
        mean=sample.means,
        sd=np.sqrt(np.diag(sample.covariance)),
        rest_correlation=reliability.rest_correlations(sample.covariance),
        alpha_without=reliability.alphas_without(sample.covariance),
        wrongly_keyed=reliability.keyed_loadings(sample.correlation) < _SUSPECT_LOADING,
    )


def with_scale_reliabilities(cases: Cases[Any], scales: Columns) -> Cases[Any]:
    """The cases with those reliabilities that the options ask for. A typed one comes first."""
    options, kind = cases.options, cases.design.scale_reliability
    if kind == "none" or not isinstance(options, ImportanceOptions):
        return cases
    found = {}
    for name, value in zip(scales["scale"], scales[kind], strict=True):
        if name not in cases.analysed or name in cases.design.reliability:
            continue
        if not 0 < value <= 1:
            raise HullfireError(
                f"The scale {name} has no positive {kind}, so {mention('scale_reliability')} "
                f"cannot correct for it. Check which of its items {mention('scales')} reverses.",
                "scale_reliability",
            )
        found[name] = float(value)
    options = dataclasses.replace(options, reliability=found | dict(cases.design.reliability))
    return dataclasses.replace(cases, options=options, design=options.design())
