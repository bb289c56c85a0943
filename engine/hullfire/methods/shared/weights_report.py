"""The table, the charts and the sentences on the predictors' shares of R²."""

import numpy as np

from hullfire.core.arrays import Array, Columns, Flags
from hullfire.core.charts import Shares, quadrants, ranked_bars
from hullfire.core.numbers import number
from hullfire.core.options.levels import interval_name, level_text
from hullfire.core.report import Column, Figure, Table, defined, interval_columns
from hullfire.core.tables import n_rows, table, take
from hullfire.core.wording import listed, sentences, variable

PREDICTOR = Column("term", "Predictor", "variable")
HEADLINE = "weights_plot"
"""The name of the chart of shares."""
DIRECTION_NOTE = (
    "A direction is given where the correlation r and the slope have the same sign, and the data "
    "support both."
)
NOTABLE_PERCENT = 5
"""A smaller share of R² is not worth a place in a sentence."""

# A sentence with more names is no longer read.
_NAMED_IN_RANKING = 5
# Two points do not make quadrants.
_FEWEST_RATINGS = 3
# The ends of rating scales, from three points up to a thermometer's hundred.
_SHORTEST_SCALE, _HIGHEST_RATING = 2, 100
_CORNERS = (
    "Important, rated low",
    "Important, rated high",
    "Less important, rated low",
    "Less important, rated high",
)


def by_weight(weights: Columns) -> Columns:
    return take(weights, np.argsort(-weights["weight"], kind="stable"))


def has_limits(weights: Columns) -> bool:
    return bool(defined(weights, Column("percent_lower", "")))


def as_shares(weights: Columns, selected: Flags | None = None) -> Shares:
    return Shares(
        terms=weights["term"],
        percent=weights["percent"],
        lower=weights["percent_lower"] if has_limits(weights) else None,
        upper=weights["percent_upper"] if has_limits(weights) else None,
        direction=weights["direction"],
        selected=selected,
    )


def shares_block(weights: Columns, level: float, note: str, total: str = "R²") -> Table:
    """`note` says what a weight is; see `weights_note`. The percentages are of the `total`."""
    directions = list(map(_direction_in_short, weights["direction"], weights["direction_reason"]))
    data = weights | table(direction=directions)
    columns = [
        PREDICTOR,
        Column("weight", "Weight", "proportion"),
        *interval_columns("", "proportion", interval_name(level)),
        Column("percent", f"% of {total}", "percent"),
        *interval_columns("percent_", "percent", interval_name(level)),
    ]
    if any(directions):
        columns += [
            Column("r", "r", "proportion", sparse=True),
            Column("direction", "Direction", "text"),
        ]
        note = sentences(note, DIRECTION_NOTE)
    if "mixed" in weights["direction"]:
        note += " Mixed: they have opposite signs."
    if "unclear" in weights["direction"]:
        note += " Unclear: the data do not settle the sign of what stands in brackets."
    return Table("weights", "Relative weights", defined(data, *columns), by_weight(data), note)


def _direction_in_short(direction: str | None, reason: str | None) -> str | None:
    """Write "unclear (slope)" for the reason "positive r, but no clear slope"."""
    if direction != "unclear":
        return direction
    return f"unclear ({str(reason).rpartition('no clear ')[2].replace(' or ', ', ')})"


def weights_note(total: str) -> str:
    """`total` is what the weights add up to, such as "R²"."""
    return (
        "A weight is the share of the criterion's variance that is credited to a predictor; the "
        f"weights add up to {total}."
    )


def shares_chart(
    weights: Columns,
    criterion: str | None,
    level: float,
    *,
    selected: Flags | None = None,
    total: str = "R²",
    note: str = "",
) -> Figure:
    """The first screen: who matters, how much, and in which direction."""
    if has_limits(weights):
        note = sentences(note, f"Lines are {level_text(level)} intervals.")
    title = f"Each predictor's share of the explained variance in {variable(criterion)}"
    return ranked_bars(HEADLINE, title, f"% of {total}", as_shares(weights, selected), note)


def importance_performance(
    weights: Columns, descriptives: Columns, *, selected: Flags | None = None, total: str = "R²"
) -> list[Figure]:
    """Shares against mean ratings, if most numeric predictors are ratings on one scale."""
    whole = take(descriptives, descriptives["sample"] == "all")
    row_of = {name: row for row, name in enumerate(whole["variable"])}
    numeric = np.flatnonzero([term in row_of for term in weights["term"]] & ~np.isnan(weights["r"]))
    ratings = take(whole, np.array([row_of[term] for term in weights["term"][numeric]], int))
    rated = _on_one_scale(ratings["minimum"], ratings["maximum"])
    if rated.sum() < max(_FEWEST_RATINGS, len(rated) / 2):
        return []
    rows = numeric[rated]
    shares = as_shares(take(weights, rows), None if selected is None else selected[rows])
    notes = ["The lines mark the mean rating and the mean share."]
    if "negative" in weights["direction"][rows]:
        notes.append("With a negative predictor, a lower rating goes with a higher criterion.")
    if len(rows) < n_rows(weights):
        notes.append("Predictors on another scale are left out.")
    figure = quadrants(
        "importance_performance",
        "Importance and performance",
        "Mean rating",
        f"Importance (% of {total})",
        shares,
        ratings["mean"][rated],
        corners=_CORNERS,
        note=sentences(*notes),
    )
    return [figure]


def _on_one_scale(lowest: Array, highest: Array) -> Flags:
    """Which variables have about the typical range, if that could be a rating scale's."""
    none = np.zeros(len(lowest), bool)
    if not len(lowest):
        return none
    bottom, top = np.median(lowest), np.median(highest)
    starts_well = bottom >= 0 or bottom == -top
    if not (starts_well and bottom + _SHORTEST_SCALE <= top <= _HIGHEST_RATING):
        return none
    # Nobody may have given the worst rating; the best is seldom unused.
    length = top - bottom
    alike: Flags = (np.abs(lowest - bottom) <= length / 3) & (np.abs(highest - top) <= length / 4)
    return alike


def sized(weights: Columns, total: str = "", *, brief: bool = False) -> list[str]:
    """Write "pay (41%, positive)" for each row, the largest first. The first names the `total`.

    Without a single direction the correlation is given, and if `brief` nothing else.
    """
    ranked = by_weight(weights)
    names: list[str] = []
    for term, percent, direction, r in zip(
        *(ranked[key] for key in ("term", "percent", "direction", "r")), strict=True
    ):
        size = f"{percent:.0f}%" if round(percent, 1) >= 1 else f"{percent:.1f}%"
        if total and not names:
            size += f" of {total}"
        if direction in ("positive", "negative"):
            size += f", {direction}"
        elif direction and brief:
            size += f", r = {number(r, 'proportion')}"
        elif direction:
            size += f", direction {direction}, r = {number(r, 'proportion')}"
        names.append(f"{variable(term)} ({size})")
    return names


def ranking(weights: Columns, total: str = "R²") -> str:
    """A sentence on which predictors carry the most weight. It claims nothing of the population."""
    if n_rows(weights) < 2:
        return ""
    names = sized(weights, total)
    notable = max(int((weights["percent"] >= NOTABLE_PERCENT).sum()), 2)
    followers = listed(names[1 : min(notable, _NAMED_IN_RANKING)])
    return f"In these cases {names[0]} has the largest weight, followed by {followers}."
