"""Two feature selectors and a splitter for scikit-learn."""

import warnings
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Self

import numpy as np

import hullfire
from hullfire.api.result import Result
from hullfire.core.arrays import Flags, Integers
from hullfire.methods.fire.options import FireOptions
from hullfire.methods.subsets.options import SubsetsOptions
from hullfire.sample.interactions import parse_interactions, product_name

try:
    from sklearn.base import BaseEstimator
    from sklearn.feature_selection import SelectorMixin
    from sklearn.model_selection import BaseCrossValidator
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        "hullfire.sklearn needs scikit-learn 1.6 or later. Run: pip install -U scikit-learn"
    ) from error

__all__ = ["Duplex", "FireSelector", "HullSelector"]

# A regression with one predictor has no error left to estimate in fewer cases.
_FEWEST_CASES = 3


class _Selector(SelectorMixin, BaseEstimator):  # type: ignore[misc]
    """Its parameters are options of the analysis, and `options` holds any others."""

    _analysis: str

    def fit(self, X: Any, y: Any) -> Self:
        """Select among the columns of `X`, to predict `y`. A constant column is never selected."""
        X, y = validate_data(
            self, X, y, ensure_all_finite="allow-nan", ensure_min_samples=_FEWEST_CASES
        )
        default_names = [f"x{number}" for number in range(X.shape[1])]
        names = list(getattr(self, "feature_names_in_", default_names))
        columns = {name: X[:, place] for place, name in enumerate(names) if _varies(X[:, place])}
        criterion = "y"
        while criterion in names:
            criterion += "_"

        settings = self.get_params()
        settings |= settings.pop("options") or {}
        analyse: Callable[..., Result] = getattr(hullfire, self._analysis)
        self.result_ = analyse(
            {criterion: y, **columns}, criterion=criterion, predictors=list(columns), **settings
        )
        self.support_ = np.isin(names, self._kept_columns())
        return self

    def _kept_columns(self) -> list[str]:
        """A block or an interaction keeps the columns that it is made of."""
        design = self.result_.options.design()
        terms = [*self.result_.selected, *design.kept]
        for factors in parse_interactions(design.interactions, [*design.analysed, *design.blocks]):
            if product_name(factors) in terms:
                terms += factors
        return [name for term in terms for name in design.blocks.get(term, [term])]

    def _get_support_mask(self) -> Flags:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def _varies(column: Any) -> bool:
    return len(np.unique(column[~np.isnan(column)])) > 1


class FireSelector(_Selector):
    """Keep the features whose relative weight exceeds that of a random variable (FIRE).

    Parameters
    ----------
    model
        "linear", or "logistic" for a target with two values.
    holdout
        The share of cases that take no part in the selection. It is 0 here, because a pipeline
        is validated on other cases anyway.
    resamples
        The number of bootstrap samples.
    seed
        Starts the random numbers.
    options
        Further options of `hullfire.fire`, such as ``{"controls": ["age"]}``.

    Attributes
    ----------
    result_
        The `hullfire.Result`.
    support_
        For each feature, whether it is kept.
    """

    _analysis = "fire"

    def __init__(
        self,
        *,
        model: str = FireOptions.model,
        holdout: float = 0,
        resamples: int | None = FireOptions.resamples,
        seed: int = FireOptions.seed,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        self.model = model
        self.holdout = holdout
        self.resamples = resamples
        self.seed = seed
        self.options = options


class HullSelector(_Selector):
    """Keep the best subset of features at the elbow of fit and complexity (CHull).

    Parameters
    ----------
    rule
        "guarded", or "published" for CHull exactly as in its paper.
    min_gain_percent
        A hull model is removed when it improves on the one before it by less than this.
    options
        Further options of `hullfire.subsets`, such as ``{"force": ["age"]}``.

    Attributes
    ----------
    result_
        The `hullfire.Result`.
    support_
        For each feature, whether it is kept.
    """

    _analysis = "subsets"

    def __init__(
        self,
        *,
        rule: str = SubsetsOptions.rule,
        min_gain_percent: float = SubsetsOptions.min_gain_percent,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        self.rule = rule
        self.min_gain_percent = min_gain_percent
        self.options = options


class Duplex(BaseCrossValidator):  # type: ignore[misc]
    """One split into a training and a test set that cover the same ground.

    Parameters
    ----------
    holdout
        The share of cases in the test set.
    """

    def __init__(self, holdout: float = FireOptions.holdout) -> None:
        self.holdout = holdout

    def split(
        self, X: Any, y: Any = None, groups: Any = None
    ) -> Iterator[tuple[Integers, Integers]]:
        """The positions of the training and the test cases. Only `X` decides."""
        if groups is not None:
            warnings.warn("The groups parameter is ignored by Duplex.", UserWarning, stacklevel=2)
        if not self.holdout:
            raise hullfire.HullfireError("holdout must be above 0, or there is no test set.")
        halves = hullfire.duplex(X, self.holdout)
        yield halves.estimation, halves.prediction

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """Always 1."""
        return 1
