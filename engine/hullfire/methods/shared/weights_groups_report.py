"""The groups' weights side by side, beside those of the total."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from hullfire.core.arrays import Columns, Flags
from hullfire.core.charts import group_bars
from hullfire.core.findings import Findings, Settings
from hullfire.core.report import Block, Column, Figure, Heading, Note, Report, Table
from hullfire.core.tables import stacked, table, take
from hullfire.core.wording import counted, mention, sentences, variable, variables
from hullfire.methods.shared.model_fit_report import (
    divided_r2,
    estimated_share,
    model_block,
    variance_explained,
)
from hullfire.methods.shared.regression_report import ranking_if_significant
from hullfire.methods.shared.weights_report import (
    DIRECTION_NOTE,
    PREDICTOR,
    as_shares,
    by_weight,
)
from hullfire.pipeline.group_report import one_after_the_other
from hullfire.sample.report import accounting

GROUPS_HEADLINE = "group_weights_plot"
NOT_COMPARED = "Groups can differ in their weights by chance. FIRE tests that."

# With more, the groups' own tables would bury their comparison.
_GROUPS_IN_BRIEF = 4
_TOTAL = "Total"
# Beside the total; more columns of bars leave no room for the bars.
_GROUPS_IN_CHART = 8
_SIGNS = {"positive": "+", "negative": "−", "mixed": "m"}


@dataclass(frozen=True)
class Comparison:
    """The tables `model` and `weights` of the total, and those of the groups by name."""

    total_model: Columns
    total_weights: Columns
    models: Mapping[str, Columns]
    weights: Mapping[str, Columns]
    divided: str
    """What the weights add up to."""
    kind: str = "Relative weights"

    @classmethod
    def of(cls, tables: Mapping[str, Columns], model: str, weights: str) -> "Comparison":
        """From `total_model`, `total_weights` and the two named tables, which hold all groups."""

        def by_group(data: Columns) -> dict[str, Columns]:
            return {
                name: take(data, data["group"] == name) for name in dict.fromkeys(data["group"])
            }

        total = tables["total_model"], tables["total_weights"]
        groups = by_group(tables[model]), by_group(tables[weights])
        return cls(*total, *groups, divided_r2(tables["total_model"]))

    @property
    def total_name(self) -> str:
        return "All groups together" if _TOTAL in self.weights else _TOTAL

    def overview(self, criterion: str | None, by: Sequence[str]) -> list[str]:
        """The sentences that open a conclusion."""
        model, groups = self.total_model, counted(len(self.models), "group")
        subject = f"In the total (N = {model['n'][0]:,}), the model"
        ranked = sorted(self.models, key=lambda name: self.models[name]["adjusted_r2"][0])
        lowest, highest = (
            f"{estimated_share(self.models[name], 0)} in group {name}"
            for name in (ranked[0], ranked[-1])
        )
        analysed = f"{groups} of {variables(by)}"
        spread = f"In the {analysed} analysed, estimates range from {lowest} to {highest}."
        if len(ranked) == 1:
            spread = f"Only {analysed} could be analysed: the estimate is {lowest}."
        return [
            sentences(variance_explained(model, criterion, subject), spread),
            ranking_if_significant(model, self.total_weights, self.divided),
        ]

    def blocks(self, criterion: str | None, differing: Flags | None = None) -> list[Block]:
        """`differing` flags the total's terms whose weight differs between the groups."""
        names = [self.total_name, *self.models]
        models = stacked([self.total_model, *self.models.values()]) | table(group=names)
        return [
            Heading("The groups side by side"),
            *self._charts(criterion),
            self._table(differing),
            model_block(models, "group_models", "Fit in each group", "On all of a group's cases."),
        ]

    def _charts(self, criterion: str | None) -> list[Figure]:
        title = f"Shares of the explained variance in {variable(criterion)}, by group"
        x_label = f"% of {self.divided}"
        names = list(self.weights)
        figures: list[Figure] = []
        for part in np.array_split(np.arange(len(names)), -(-len(names) // _GROUPS_IN_CHART)):
            panels = {self.total_name: as_shares(self.total_weights)}
            panels |= {names[place]: as_shares(self.weights[names[place]]) for place in part}
            name = f"{GROUPS_HEADLINE}_{len(figures) + 1}" if figures else GROUPS_HEADLINE
            figures.append(group_bars(name, title, x_label, panels, "On all of a group's cases."))
        return figures

    def _table(self, differing: Flags | None) -> Table:
        data = {key: self.total_weights[key] for key in ("term", "weight")}
        columns = [PREDICTOR]
        everything = {self.total_name: self.total_weights, **self.weights}
        for number, (name, own) in enumerate(everything.items()):
            signs = [_SIGNS.get(direction) for direction in own["direction"]]
            data[f"weight_{number}"] = own["weight"]
            data[f"sign_{number}"] = np.array(signs, object)
            columns.append(Column(f"weight_{number}", "Weight", "proportion", name))
            columns.append(Column(f"sign_{number}", "±", "text", name))
        if differing is not None:
            data["differing"] = differing
            columns.append(Column("differing", "Differ", "flag"))
        note = f"Each column of weights adds up to {self.divided}. {DIRECTION_NOTE}"
        if any("mixed" in own["direction"] for own in everything.values()):
            note += " With m, for mixed, they have opposite signs."
        title = f"{self.kind} in the total and in each group"
        return Table("group_weights", title, tuple(columns), by_weight(data), note)


def group_sections(
    findings: Findings[Settings], describe: Callable[[Findings[Settings]], Report]
) -> list[Block]:
    """Each group's own conclusion, tables and figures, and then what became of the rows."""
    if len(findings.groups) > _GROUPS_IN_BRIEF and findings.options.detail == "brief":
        hint = Note(f"{mention('detail', 'full')} adds each group's own tables.", hint=True)
        return [hint, Heading("The cases"), *accounting(findings)]
    return list(one_after_the_other(findings, describe).blocks)
