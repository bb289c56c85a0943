"""Options that several analyses share."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from hullfire import limits
from hullfire.errors import HullfireError
from hullfire.options.declare import ANY_VARIABLE, Options, option
from hullfire.wording import mention


@dataclass(frozen=True, kw_only=True)
class AnalysisOptions(Options):
    where: str | None = option(
        "text",
        "Filter",
        "Use only the rows that meet this condition: comparisons joined by and/or, such as "
        "age >= 18 and site = 'north'.",
        section="cases",
    )
    missing_codes: tuple[float, ...] = option(
        "numbers",
        "Missing-value codes",
        "Numbers that stand for a missing value in every variable, such as -99.",
        section="cases",
        default=(),
    )
    detail: Literal["brief", "full"] = option(
        "choice",
        "Amount of detail",
        "How much the report shows: the main tables (brief) or all of them (full).",
        section="output",
        default="brief",
        choices=("brief", "full"),
    )


@dataclass(frozen=True, kw_only=True)
class CaseOptions(AnalysisOptions):
    """For analyses of cases, as opposed to a table of models."""

    exclude: tuple[str, ...] = option(
        "variables", "Exclude", "Variables to leave out.", section="variables", default=()
    )
    answer_order: Mapping[str, tuple[str, ...]] | None = option(
        "named_lists",
        "Order of answers",
        "Score answer wording as 1, 2, 3 and so on, from lowest to highest: "
        "support=Disagree|Neutral|Agree. Without a name the order serves every variable it fits.",
        section="cases",
    )
    weight: str | None = option(
        "variable",
        "Case weight",
        "The variable that weights the cases. Default: the weight switched on in SPSS data.",
        section="cases",
    )
    weight_type: Literal["sampling", "frequency"] = option(
        "choice",
        "Kind of weight",
        "Sampling weights set each case's share; frequency weights count identical cases.",
        section="cases",
        default="sampling",
        choices=("sampling", "frequency"),
    )


@dataclass(frozen=True, kw_only=True)
class _RegressionRoles(Options):
    criterion: str | None = option(
        "variable",
        "Criterion",
        "The variable to predict. Default: the first usable variable.",
        section="variables",
    )
    predictors: tuple[str, ...] | None = option(
        "variables",
        "Predictors",
        "The candidate predictors. Default: all other usable variables.",
        section="variables",
    )


@dataclass(frozen=True, kw_only=True)
class RegressionOptions(CaseOptions, _RegressionRoles):
    """For analyses with a criterion and predictors."""


@dataclass(frozen=True, kw_only=True)
class _VariableRoles(Options):
    variables: tuple[str, ...] | None = option(
        "variables",
        "Variables",
        "The variables to analyse. Default: all usable variables.",
        section="variables",
    )


@dataclass(frozen=True, kw_only=True)
class VariableOptions(CaseOptions, _VariableRoles):
    """For analyses of one set of variables."""


@dataclass(frozen=True, kw_only=True)
class CategoryOptions(RegressionOptions):
    """For regressions in which several columns can form one predictor."""

    categorical: tuple[str, ...] = option(
        "variables",
        "Categorical",
        "Predictors whose values are categories. Each counts as one predictor.",
        section="variables",
        default=(),
    )
    blocks: Mapping[str, tuple[str, ...]] | None = option(
        "named_lists",
        "Blocks",
        "Variables that count as one predictor: service=Phone,Branch,Online.",
        section="variables",
    )

    def check(self) -> None:
        super().check()
        if ANY_VARIABLE in (self.blocks or ()):
            raise HullfireError(
                f"{mention('blocks')} needs a name for each block, as in service=Phone,Branch.",
                "blocks",
            )


@dataclass(frozen=True, kw_only=True)
class TermOptions(CategoryOptions):
    controls: tuple[str, ...] = option(
        "variables",
        "Controls",
        "Predictors that are always kept in the model.",
        section="variables",
        default=(),
    )


@dataclass(frozen=True, kw_only=True)
class ReliabilityOptions(Options):
    reliability: Mapping[str, float] | None = option(
        "number_per_variable",
        "Reliabilities",
        "Reliabilities of predictors, above 0 and at most 1, to correct their correlations for "
        "attenuation: pa=0.87. Other predictors count as perfectly reliable.",
        section="variables",
    )

    def check(self) -> None:
        super().check()
        for name, value in (self.reliability or {}).items():
            if not 0 < value <= 1:
                raise HullfireError(
                    f"{mention('reliability')} of {name} must be above 0 and at most 1, "
                    f"not {value:g}.",
                    "reliability",
                )


@dataclass(frozen=True, kw_only=True)
class ClusterOptions(Options):
    cluster: str | None = option(
        "variable",
        "Cluster",
        "The variable that marks rows which belong together, such as a respondent's stacked rows.",
        section="cases",
    )


@dataclass(frozen=True, kw_only=True)
class GroupOptions(Options):
    by: tuple[str, ...] = option(
        "variables",
        "Groups",
        "Analyse each group of these variables separately, and compare the groups.",
        section="cases",
        default=(),
    )


@dataclass(frozen=True, kw_only=True)
class MatrixOptions(Options):
    """For analyses that can start from a correlation matrix."""

    n: int | None = option(
        "integer",
        "N of a matrix",
        "The number of cases, when the data are a correlation matrix that does not state it.",
        section="cases",
        minimum=3,
    )


@dataclass(frozen=True, kw_only=True)
class ModelOptions(Options):
    model: Literal["linear", "logistic"] = option(
        "choice",
        "Model",
        "Linear regression, or logistic regression for a criterion with two values.",
        section="method",
        default="linear",
        choices=("linear", "logistic"),
    )

    def check(self) -> None:
        super().check()
        if self.model == "logistic" and isinstance(self, ReliabilityOptions) and self.reliability:
            raise HullfireError(
                f"{mention('reliability')} cannot be combined with {mention('model', 'logistic')}: "
                "the correction for attenuation holds for linear regression only. Leave one out.",
                "reliability",
            )


@dataclass(frozen=True, kw_only=True)
class SeedOptions(Options):
    seed: int = option(
        "integer",
        "Seed",
        "Starts the random numbers. The same seed gives the same results.",
        section="method",
        default=1,
        minimum=0,
        maximum=2**53 - 1,
    )


@dataclass(frozen=True, kw_only=True)
class GainOptions(Options):
    min_gain_percent: float = option(
        "number",
        "Minimum gain (%)",
        "A hull model is removed when its fit is less than this percentage better than that of "
        "the hull model before it.",
        section="method",
        default=1.0,
        minimum=0,
        maximum=100,
    )


@dataclass(frozen=True, kw_only=True)
class FamilyOptions(SeedOptions, GainOptions):
    """For CHull on models that hullfire fits."""

    rule: Literal["guarded", "published"] = option(
        "choice",
        "Selection rule",
        "Guarded can also choose the models at the ends of the hull; published is CHull exactly.",
        section="method",
        default="guarded",
        choices=("guarded", "published"),
    )
    resamples: int = option(
        "integer",
        "Bootstrap samples",
        "Repeat the choice in this many bootstrap samples, to show how often each model wins.",
        section="method",
        default=0,
        minimum=0,
        maximum=limits.RESAMPLES,
    )
