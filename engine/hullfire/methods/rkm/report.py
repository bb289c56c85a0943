"""The report of reduced K-means."""

import numpy as np

from hullfire.core.findings import Findings
from hullfire.core.report import Block, Column, Figure, Heading, Layer, Note, Report, Table
from hullfire.core.tables import n_rows, take
from hullfire.core.wording import counted, listed, mention, sentences
from hullfire.kernels.rkm import SEARCH_POINTS
from hullfire.methods.rkm.choice import DECISIVE, NO_CLUSTERS, SHARP_ELBOW, shape_label
from hullfire.methods.rkm.fit import BOOTSTRAP_STARTS
from hullfire.methods.rkm.options import RkmOptions
from hullfire.methods.shared import components_report as components
from hullfire.methods.shared import family_report as family
from hullfire.methods.shared.hull_report import alternatives, hull_blocks, st_phrase
from hullfire.sample.report import accounting, lead

_NAMES = {"icl": "ICL", "calinski_harabasz": "The Calinski-Harabasz index"}
# More points only hide each other, and swell the page.
_MOST_PLOTTED = 2000
# Its multiples spread points evenly without random numbers.
_GOLDEN_RATIO = (1 + 5**0.5) / 2


def describe(findings: Findings[RkmOptions]) -> Report:
    options = findings.options
    scaling = "standardized" if options.standardize else "centred, not standardized"
    names = _NAMES | {"calinski_harabasz": "Calinski-Harabasz index"}
    limits = (
        "The published rule and the Calinski-Harabasz index cannot find that there are no "
        "clusters, and the published rule cannot select two."
    )
    blocks = (
        Heading("How many clusters and components?"),
        family.criteria_block(findings, names, limits),
        _separation_table(findings),
        # The grid takes the place of the plain table of all models.
        *hull_blocks(
            findings.tables["models"],
            "Parameters",
            "Residual sum of squares",
            min_gain_percent=options.min_gain_percent,
        )[:-1],
        _grid_table(findings),
        *family.stability_blocks(findings),
        *_solution_blocks(findings),
        *accounting(findings),
    )
    subject = components.variables_and_cases(findings, "variable", options.variables)
    return Report(
        "Reduced K-means",
        lead(findings, f"{subject}. The variables are {scaling}."),
        (*_conclusion(findings), *family.second_opinions(findings, _NAMES), *_asked(findings)),
        findings.warnings,
        blocks,
        _methods(findings),
        headline="cluster_plot" if "clusters" in findings.tables else "",
    )


def _conclusion(findings: Findings[RkmOptions]) -> list[str]:
    models, options = findings.tables["models"], findings.options
    if findings.tables["criteria"]["label"][0] == NO_CLUSTERS.label:
        texts = [
            "No clusters are found: no division of the cases gives groups that stand clearly "
            "apart. Groups that are less than about four standard deviations apart go unnoticed."
        ]
        if options.clusters is None:
            texts.append(f"To divide the cases into segments anyway, set {mention('clusters')}.")
        return texts
    if not models["selected"].any():
        return ["No model is selected: the hull has no elbow that CHull can choose."]
    chosen = np.argmax(models["selected"])
    choice = f"CHull selects {models['label'][chosen]}{st_phrase(models)}."
    if np.isnan(models["rank"][chosen]):
        choice = f"The cases are best separated into {models['label'][chosen]}."
    sizes = "" if options.clusters else f"hold {_sizes(findings)} cases and "
    texts = [
        f"{choice} The clusters {sizes}explain {models['explained_percent'][chosen]:.1f}% of the "
        "variance.",
        *alternatives(models),
    ]
    sharper = models["st"] > np.nan_to_num(models["st"][chosen])
    # Two clusters stand at the hull's end, where no elbow could have been theirs.
    if sharper.any() and models["clusters"][chosen] > 2:
        elbow = models["label"][np.nanargmax(models["st"])]
        texts.append(
            f"The sharpest elbow is at {elbow}, but those clusters are less well separated."
        )
    return texts


def _separation_table(findings: Findings[RkmOptions]) -> Table:
    return Table(
        "separation",
        "Are the clusters separated?",
        (
            Column("clusters", "Clusters", "count"),
            Column("icl_equal", "Equal spreads", spanner="Change in ICL", unit="icl"),
            Column("icl", "Own spreads", spanner="Change in ICL", unit="icl"),
        ),
        findings.tables["separation"],
        "ICL is BIC with a further charge for clusters that overlap; here less that of one normal "
        "population with the same correlations. There are clusters if a value for equal spreads "
        "is below zero. The lowest value for their own spreads tells how many.",
    )


def _shown_shape(findings: Findings[RkmOptions]) -> str:
    return shape_label(n_rows(findings.tables["clusters"]), components.kept_components(findings))


def _sizes(findings: Findings[RkmOptions]) -> str:
    return listed((f"{n:,}" for n in findings.tables["clusters"]["n"]), most=30)


def _asked(findings: Findings[RkmOptions]) -> list[str]:
    if findings.options.clusters is None:
        return []
    return [
        f"The solution below has {_shown_shape(findings)}, as {mention('clusters')} asks. They "
        f"hold {_sizes(findings)} cases."
    ]


def _thinning(findings: Findings[RkmOptions]) -> str:
    if findings.tables["sample"]["distinct"][0] <= SEARCH_POINTS:
        return ""
    return (
        f"The random starts ran on a weighted sample of up to {SEARCH_POINTS:,} cases, and the "
        "best were then fitted to all cases."
    )


def _grid_table(findings: Findings[RkmOptions]) -> Table:
    models = findings.tables["models"]
    return Table(
        "models",
        "Every number of clusters and components",
        (
            Column("id", "No.", "count"),
            Column("clusters", "Clusters", "count"),
            Column("components", "Components", "count"),
            Column("complexity", "Parameters", "count"),
            Column("fit", "Residual sum of squares"),
            Column("explained_percent", "% explained", "percent"),
            Column("calinski_harabasz", "CH"),
            Column("best_reached", "Best reached", "count"),
        ),
        take(models, np.argsort(models["id"])),
        sentences(
            "CH: the Calinski-Harabasz index; the higher, the better the clusters are separated. "
            f"Best reached: how many of the {counted(findings.options.starts, 'random start')} "
            "ended in the best solution; with 0, it was found only by refining them.",
            _thinning(findings),
        ),
        row_headers=3,
        lookup=n_rows(models) > components.MOST_ROWS,
    )


def _solution_blocks(findings: Findings[RkmOptions]) -> list[Block]:
    clusters = findings.tables.get("clusters")
    if clusters is None:
        return []
    profiles = findings.tables["profiles"]
    means = (Column(f"cluster{k}", str(k), "number", "Cluster") for k in clusters["cluster"])
    scaling = "standardized" if findings.options.standardize else "centred"
    note = (
        f"A case's score on a component is the sum of its {scaling} values times these loadings. "
        "Variables with loadings near zero hardly separate the clusters."
    )
    remarks = ["Clusters are numbered from low to high on the first component."]
    if findings.options.weight and findings.options.weight_type == "sampling":
        remarks.append("The percentages and means are weighted.")
    return [
        Heading(f"The solution with {_shown_shape(findings)}"),
        _cluster_plot(findings),
        Table(
            "clusters",
            "Sizes and scores of the clusters",
            (
                Column("cluster", "Cluster", "count"),
                Column("n", "N", "count"),
                Column("percent", "%", "percent"),
                *components.component_headers(clusters, "number", "Mean on component"),
            ),
            clusters,
            sentences(*remarks),
        ),
        components.variable_table(findings, "loadings", "Loadings", "fixed", note),
        Table(
            "profiles",
            "Means of the variables in each cluster",
            (Column("variable", "Variable", "variable"), *means, Column("overall", "All cases")),
            profiles,
            "In the variables' own units. The clusters were built to differ on these variables, "
            "so do not test the differences.",
            lookup=n_rows(profiles) > components.MOST_ROWS,
        ),
        Note("Each case's cluster and scores can be saved with the cases.", hint=True),
    ]


def _cluster_plot(findings: Findings[RkmOptions]) -> Figure:
    cases, clusters = findings.tables["cases"], findings.tables["clusters"]
    flat = "component2" not in cases
    step = -(-np.count_nonzero(cases["cluster"] > 0) // _MOST_PLOTTED)
    layers = []
    for number in clusters["cluster"]:
        rows = np.flatnonzero(cases["cluster"] == number)
        rows = rows[np.argsort(cases["component1"][rows])][::step]
        if flat:
            y = number - 1 + (np.arange(len(rows)) * _GOLDEN_RATIO % 1 - 0.5) / 2
        else:
            y = cases["component2"][rows]
        layers.append(Layer("points", cases["component1"][rows], y, "series", f"Cluster {number}"))
    heights = clusters["cluster"] - 1.0 if flat else clusters["component2"]
    numbers = () if flat else tuple(map(str, clusters["cluster"]))
    layers.append(
        Layer("points", clusters["component1"], heights, "centre", "Means", texts=numbers)
    )
    remarks = []
    if flat:
        remarks.append("The cases are spread vertically only to keep them apart.")
    if "component3" in cases:
        remarks.append("Clusters that overlap here may differ on later components.")
    if step > 1:
        remarks.append(f"One case in {step:,} is shown.")
    return Figure(
        "cluster_plot",
        "The cases and their clusters",
        "Component 1",
        "" if flat else "Component 2",
        tuple(layers),
        sentences(*remarks),
        categories=tuple(f"Cluster {number}" for number in clusters["cluster"]) if flat else (),
    )


def _methods(findings: Findings[RkmOptions]) -> str:
    options, models = findings.options, findings.tables["models"]
    scaling = "standardized" if options.standardize else "centred"
    guard = (
        "Departing from the published procedure, we judged each partition by the integrated "
        "completed likelihood (ICL; Biernacki et al., 2000) of its normal mixture on the leading "
        "principal components. There were no clusters unless a mixture with equal spreads beat a "
        "single normal population. With free spreads, an elbow, also at the end of the hull, "
        f"could be selected if its ICL was within {DECISIVE} of the lowest or its st at least "
        f"{SHARP_ELBOW}. If none was, or if two clusters had the lowest ICL, ICL decided."
    )
    parts = [
        f"We fitted reduced K-means (De Soete & Carroll, 1994) to "
        f"{len(options.variables or ()):,} {scaling} variables "
        f"(N = {findings.tables['sample']['n'][0]:,}), with up to {models['clusters'].max()} "
        f"clusters and {counted(models['components'].max(), 'component')}, from "
        f"{counted(options.starts, 'random start')} per model.",
        _thinning(findings),
        family.selection_methods(
            findings, "the number of free parameters", "the residual sum of squares", guard
        ),
    ]
    if options.resamples:
        parts.append(
            "Each bootstrap sample started from the solutions for the data and from "
            f"{counted(min(options.starts, BOOTSTRAP_STARTS), 'random start')} per model."
        )
    parts.append(
        "We also computed the variance ratio index (Caliński & Harabasz, 1974), and the choice of "
        "ICL (Biernacki et al., 2000) on its own."
    )
    if options.clusters:
        parts.append(f"We chose to keep {_shown_shape(findings)}.")
    return sentences(*parts)
