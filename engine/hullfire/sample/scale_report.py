"""Sentences and tables on the scales."""

import math
from collections.abc import Mapping

from hullfire.core.arrays import Columns
from hullfire.core.numbers import number
from hullfire.core.options.levels import interval_name
from hullfire.core.report import Block, Column, Heading, Table, defined, interval_columns
from hullfire.core.tables import take
from hullfire.core.wording import listed, mention, sentences, variable, variables


def keying_warnings(tables: Mapping[str, Columns]) -> list[str]:
    if "scale_items" not in tables:
        return []
    suspects = take(tables["scale_items"], tables["scale_items"]["wrongly_keyed"])
    warnings = []
    for scale in dict.fromkeys(suspects["scale"]):
        items = suspects["item"][suspects["scale"] == scale]
        runs, it = ("runs", "it looks") if len(items) == 1 else ("run", "they look")
        warnings.append(
            f"In the scale {scale}, {variables(items)} {runs} against the other items, so {it} "
            f"wrongly keyed. A minus before an item in {mention('scales')} reverses it."
        )
    return warnings


def scale_blocks(tables: Mapping[str, Columns]) -> list[Block]:
    if "scales" not in tables:
        return []
    scales, items = tables["scales"], tables["scale_items"]
    spanner = interval_name(scales["level"][0])
    scale_columns = defined(
        scales,
        Column("scale", "Scale", "variable"),
        Column("items", "Items", "count"),
        Column("n", "N", "count"),
        Column("alpha", "Alpha", "proportion"),
        *interval_columns("alpha_", "proportion", spanner),
        Column("omega", "Omega", "proportion"),
        *interval_columns("omega_", "proportion", spanner),
    )
    item_columns = defined(
        items,
        Column("scale", "Scale", "variable"),
        Column("item", "Item", "variable"),
        Column("reversed", "Reversed", "flag"),
        Column("mean", "M", unit="answer"),
        Column("sd", "SD", unit="answer"),
        Column("rest_correlation", "r with rest", "proportion"),
        Column("alpha_without", "Alpha without", "proportion"),
    )
    return [
        Heading("The scales"),
        Table(
            "scales",
            "Reliability of the scales",
            scale_columns,
            scales,
            "Omega is that of one common factor. The intervals are bootstrap percentile intervals.",
        ),
        Table(
            "scale_items",
            "Items of the scales",
            item_columns,
            items,
            "All values are those after reversing.",
            row_headers=2,
        ),
    ]


def scale_methods(tables: Mapping[str, Columns], correction: str) -> str:
    if "scales" not in tables:
        return ""
    scales, items = tables["scales"], tables["scale_items"]
    described = []
    for row, name in enumerate(scales["scale"]):
        size = f"{scales['items'][row]} items"
        if reversed_items := int(items["reversed"][items["scale"] == name].sum()):
            size += f", {reversed_items} reversed"
        coefficients = f"α = {number(scales['alpha'][row], 'proportion')}"
        if not math.isnan(scales["omega"][row]):
            coefficients += f", ω = {number(scales['omega'][row], 'proportion')}"
        least = f"at least {scales['least_answers'][row]} answered"
        described.append(f"{variable(name)} ({size}, {least}; {coefficients})")
    text = (
        f"Scale scores were the means of the answered items: {listed(described, most=50)}, with "
        "alpha (Cronbach, 1951) and omega (McDonald, 1999) as reliabilities."
    )
    if correction == "none":
        return text
    return sentences(text, f"The correction for attenuation used each scale's {correction}.")
