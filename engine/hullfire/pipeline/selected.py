"""What an analysis selected, read from the tables `selection` and `models` of any method."""

from collections.abc import Mapping
from typing import Any

from hullfire.core.arrays import Columns
from hullfire.core.findings import Findings
from hullfire.core.tables import take


def selected_in(findings: Findings[Any]) -> Any:
    if findings.groups:
        return {name: selected_in(own) for name, own in findings.groups.items()}
    return selected_by(findings.tables)


def selected_by(tables: Mapping[str, Columns]) -> Any:
    """A list of predictors, a model's label or None; with several fit columns, one for each."""
    if "selection" in tables:
        selection = tables["selection"]
        return selection["term"][selection["selected"].astype(bool)].tolist()
    if "models" not in tables:
        return None
    models = tables["models"]
    if "fit_column" not in models:
        return _selected_model(models)
    return {
        name: _selected_model(take(models, models["fit_column"] == name))
        for name in dict.fromkeys(models["fit_column"])
    }


def _selected_model(models: Columns) -> list[str] | str | None:
    chosen = take(models, models["selected"].astype(bool))
    if "terms" in models:
        return [term for terms in chosen["terms"][:1] for term in terms]
    return next(iter(chosen["label"]), None)
