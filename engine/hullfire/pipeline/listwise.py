"""What deleting the incomplete cases would have led to."""

import contextlib
import dataclasses
from collections.abc import Mapping
from typing import Any

import numpy as np

from hullfire.core.arrays import Columns
from hullfire.core.errors import HullfireError
from hullfire.core.progress import Progress, within
from hullfire.core.tables import from_rows, n_rows
from hullfire.pipeline.method import CaseMethod, Fitted
from hullfire.pipeline.selected import selected_by
from hullfire.sample.builder import build_sample
from hullfire.sample.cases import Cases
from hullfire.sample.sample import Sample


def beside_listwise(
    method: CaseMethod[Any],
    cases: Cases[Any],
    sample: Sample,
    fitted: Fitted[Any],
    progress: Progress,
) -> dict[str, Columns]:
    """The table `listwise`: the selection and the first place, with and without incomplete cases.

    Its second row is absent where the complete cases could not be analysed.
    """
    rows = np.unique(sample.rows)
    complete = rows[~cases.gaps(rows).any(axis=1)]
    if cases.treatment != "ml" or len(complete) == len(rows):
        return {}
    verdicts = [{"missing": "ml", "n": sample.n} | _verdict(fitted.tables)]
    options = fitted.options.for_verdict()
    reduced = dataclasses.replace(cases, options=options, rows=complete, treatment="listwise")
    if len(complete):
        with contextlib.suppress(HullfireError):
            rest = build_sample(reduced)
            tables = _tables(method, reduced, rest, within(progress, "Complete cases"))
            verdicts.append({"missing": "listwise", "n": rest.n} | _verdict(tables))
    return {"listwise": from_rows(verdicts)}


def _tables(
    method: CaseMethod[Any], cases: Cases[Any], sample: Sample, progress: Progress
) -> Mapping[str, Columns]:
    if method.verdict:
        return method.verdict(cases, sample, progress)
    return method.fit(cases, sample, progress).tables


def _verdict(tables: Mapping[str, Columns]) -> dict[str, object]:
    """`selected` holds predictors, and `model` a label; both are None where nothing is chosen."""
    selected, model, first = selected_by(tables), None, None
    if "models" in tables and not isinstance(selected, list):
        selected, model = None, selected or "no model"
    # First places are compared on all cases, since those of two halves often differ by chance.
    weights = tables.get("whole_weights") or tables.get("weights", {})
    if n_rows(weights) > 1 and "models" not in tables:
        first = weights["term"][np.argmax(weights["weight"])]
    return {"selected": selected, "model": model, "first": first}
