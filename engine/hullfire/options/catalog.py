"""The analyses that every front end offers."""

from collections.abc import Mapping
from dataclasses import dataclass

from hullfire.errors import HullfireError
from hullfire.names import find_name
from hullfire.options.chull import ChullOptions
from hullfire.options.dominance import DominanceOptions
from hullfire.options.fire import FireOptions
from hullfire.options.pca import PcaOptions
from hullfire.options.pls import PlsOptions
from hullfire.options.relative_weights import RelativeWeightsOptions
from hullfire.options.rkm import RkmOptions
from hullfire.options.shared import AnalysisOptions
from hullfire.options.subsets import SubsetsOptions
from hullfire.wording import listed, mention


@dataclass(frozen=True)
class Analysis:
    """`name` is also that of its module in `analyses`, `reports` and `api`."""

    name: str
    title: str
    summary: str
    options: type[AnalysisOptions]
    main_table: str
    """The table that a .csv output holds."""
    saves: tuple[str, ...] = ()
    """The sets of variables that it can add to a data file; see `SavedColumn.set`."""

    def offers(self, option: str) -> bool:
        return any(declared.name == option for declared in self.options.declared())

    def refuse_foreign(self, option: str) -> None:
        """Refuse, by name, an option that only other analyses have."""
        if self.offers(option):
            return
        others = [analysis.name for analysis in ANALYSES.values() if analysis.offers(option)]
        if others:
            raise HullfireError(
                f"{self.title} does not support {mention(option)}. It is an option of "
                f"{listed(others)} only.",
                option,
            )

    def build(self, values: Mapping[str, object]) -> AnalysisOptions:
        for name in values:
            self.refuse_foreign(name)
        return self.options.build(values)


ANALYSES = {
    analysis.name: analysis
    for analysis in (
        Analysis(
            "fire",
            "FIRE",
            "Select predictors by relative weights and validate them on held-out cases",
            FireOptions,
            "cases",
            saves=("sample", "predicted", "residuals"),
        ),
        Analysis(
            "chull",
            "CHull",
            "Select the model at the elbow of the convex hull of fit and complexity",
            ChullOptions,
            "models",
            saves=("selection",),
        ),
        Analysis(
            "subsets",
            "Best subsets",
            "Find the best regression of every size and select one with CHull",
            SubsetsOptions,
            "models",
            saves=("predicted", "residuals"),
        ),
        Analysis(
            "pls",
            "PLS regression",
            "Fit partial least squares and select the number of components with CHull",
            PlsOptions,
            "models",
            saves=("predicted", "scores"),
        ),
        Analysis(
            "pca",
            "Principal components",
            "Fit principal components and select their number with CHull",
            PcaOptions,
            "models",
            saves=("scores",),
        ),
        Analysis(
            "rkm",
            "Reduced K-means",
            "Fit reduced K-means and select the clusters and components with CHull",
            RkmOptions,
            "models",
            saves=("membership", "scores"),
        ),
        Analysis(
            "dominance",
            "Dominance analysis",
            "Divide R² among the predictors by general, conditional and complete dominance",
            DominanceOptions,
            "weights",
        ),
        Analysis(
            "relative_weights",
            "Relative weights",
            "Divide R² among the predictors by Johnson's weights, without resampling",
            RelativeWeightsOptions,
            "weights",
        ),
    )
}


def find_analysis(name: str) -> Analysis:
    return ANALYSES[find_name(name.replace("-", "_"), ANALYSES, "analysis")]
