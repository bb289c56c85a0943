"""Sentences and a table on incomplete data."""

from collections.abc import Mapping

import numpy as np

from hullfire.core.arrays import Columns
from hullfire.core.options.design import Design
from hullfire.core.report import Block, Column, Note, Table
from hullfire.core.tables import n_rows, take
from hullfire.core.wording import counted, listed, mention, sentences, variable, variables

# A smaller loss hardly moves an estimate, so the table of rows is enough for it.
_NOTABLE_LOSS = 0.05
# The table of gaps has the others, and the table `listwise` the whole selections.
_MOST_NAMED, _MOST_CHANGED = 3, 6
_AT_RANDOM = "that the gaps depend only on values that were observed (missing at random)"
_MEANS = (
    "The variables were too many for maximum likelihood, so each gap was given its variable's "
    "mean, which weakens correlations by about the share that is missing"
)


def gap_conclusion(tables: Mapping[str, Columns], unit: str) -> list[str]:
    """`unit` names what the tables count: "case", or "row" under frequency weights."""
    if "completeness" not in tables:
        return []
    row = {name: values[0] for name, values in tables["completeness"].items()}
    texts = []
    if row["incomplete_used"]:
        used = row["cases"] - row["deleted"]
        texts.append(
            f"{_percent(row['percent_missing'])} of the {_values(tables)} are missing, in "
            f"{row['incomplete_used']:,} of the {counted(used, unit)}."
        )
    if row["treatment"] == "imputed":
        texts.append(
            f"The results are pooled over {row['imputations']} imputations, and rest on the model "
            "that made those."
        )
    elif row["incomplete_used"] and row["treatment"] == "means":
        texts.append(f"{_MEANS}.")
    elif row["incomplete_used"] and not _is_pairwise(tables):
        texts.append(f"Maximum likelihood used these cases too; it assumes {_AT_RANDOM}.")
    if row["deleted"] > _NOTABLE_LOSS * row["cases"]:
        texts.append(
            f"{row['deleted']:,} of the {counted(row['cases'], unit)} "
            f"({row['deleted'] / row['cases']:.0%}) were deleted as incomplete; "
            f"{_most_lacking(tables['gaps'])}."
        )
    if "listwise" in tables:
        texts.append(_listwise(tables["listwise"]))
    return [sentences(*texts)] if any(texts) else []


def _values(tables: Mapping[str, Columns]) -> str:
    """A case that skips some items of a scale still has its score."""
    return "values and scale scores" if "scales" in tables else "values"


def _is_pairwise(tables: Mapping[str, Columns]) -> bool:
    """Polychoric correlations take the observed pairs, and their report says so."""
    return "pairwise" in tables.get("sample", {}) and bool(tables["sample"]["pairwise"].any())


def _percent(percent: float) -> str:
    if percent < 0.05:
        return "Under 0.1%"
    return f"{percent:.1f}%" if percent < 9.95 else f"{percent:.0f}%"


def _most_lacking(gaps: Columns) -> str:
    """Of the gaps that cost a case."""
    counts = gaps["deleted"]
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    named = [f"{variable(gaps['variable'][at])} ({counts[at]:,})" for at in order[:_MOST_NAMED]]
    return f"{'most' if len(order) > _MOST_NAMED else 'the'} gaps are in {listed(named)}"


def _listwise(listwise: Columns) -> str:
    if "group" not in listwise:
        if n_rows(listwise) < 2:
            return "The complete cases alone could not have been analysed."
        changes = _changes(listwise)
        if not changes:
            return ""
        return f"Listwise deletion (N = {listwise['n'][1]:,}) would have {listed(changes)}."
    each = {name: take(listwise, listwise["group"] == name) for name in listwise["group"]}
    changed = [name for name, own in each.items() if n_rows(own) < 2 or _changes(own)]
    if not changed:
        return ""
    return (
        "Listwise deletion would have changed the conclusion for "
        f"{'group' if len(changed) == 1 else 'groups'} {listed(changed)}."
    )


def _changes(pair: Columns) -> list[str]:
    changes = []
    (first, other_first), (model, other_model) = pair["first"], pair["model"]
    if first and other_first and first != other_first:
        changes.append(f"ranked {variable(other_first)} first instead of {variable(first)}")
    if model != other_model:
        changes.append(f"selected {other_model}")
    selected, other = (own or [] for own in pair["selected"])
    missed = [name for name in selected if name not in other]
    added = [name for name in other if name not in selected]
    if missed:
        changes.append(f"left out {variables(missed, most=_MOST_CHANGED)}")
    if added:
        changes.append(f"also selected {variables(added, most=_MOST_CHANGED)}")
    return changes


def gap_methods(tables: Mapping[str, Columns], unit: str, *, resampled: bool) -> str:
    if "completeness" not in tables:
        return ""
    row = {name: values[0] for name, values in tables["completeness"].items()}
    texts = []
    if row["deleted"]:
        texts.append(
            f"We deleted {row['deleted']:,} of {counted(row['cases'], unit)} as incomplete, "
            "which assumes that they do not differ systematically from the others."
        )
    if row["incomplete_used"]:
        texts.append(
            f"In the cases analysed, {_percent(row['percent_missing']).lower()} of the "
            f"{_values(tables)} were missing, in {counted(row['incomplete_used'], unit)}."
        )
    pooling = "Estimates were pooled over {} imputations (Rubin, 1987)"
    if resampled:
        pooling += ", each with an equal share of the resamples (Schomaker & Heumann, 2018)"
    if row["treatment"] == "imputed":
        texts.append(pooling.format(f"the file's {row['imputations']}") + ".")
    elif row["incomplete_used"] and row["treatment"] == "means":
        texts.append(f"{_MEANS}.")
    elif row["incomplete_used"] and not _is_pairwise(tables):
        texts.append(
            "Means and covariances were estimated from all observed values by maximum likelihood "
            f"under a normal model (Dempster et al., 1977), which assumes {_AT_RANDOM}."
        )
        if row["imputations"]:
            texts.append(
                "The gaps were imputed from bootstrap estimates of that model (Honaker & King, "
                f"2010). {pooling.format(row['imputations'])}."
            )
        elif resampled:
            texts.append(
                "Resamples were computed from each case's influence on these estimates, or in "
                "small samples by repeating the estimation."
            )
    return sentences(*texts)


def gap_blocks(tables: Mapping[str, Columns], design: Design) -> list[Block]:
    if "gaps" not in tables or not tables["gaps"]["missing"].any():
        return []
    columns = (
        Column("variable", "Variable", "variable"),
        Column("observed", "Observed", "count"),
        Column("missing", "Missing", "count"),
        Column("percent", "% missing", "percent"),
    )
    gaps = take(tables["gaps"], tables["gaps"]["missing"] > 0)
    notes = []
    if n_rows(gaps) < n_rows(tables["gaps"]):
        notes.append("The other variables are complete.")
    if "scales" in tables:
        notes.append("A scale score is missing where too few of its items were answered.")
    blocks: list[Block] = [Table("gaps", "Missing values", columns, gaps, sentences(*notes))]
    if design.offers_ml and tables["completeness"]["treatment"][0] == "listwise":
        advice = f"With {mention('missing', 'ml')}, incomplete cases are used too."
        blocks.append(Note(advice, hint=True))
    return blocks
