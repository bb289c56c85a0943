"""How much is missing, and what was done about it."""

from typing import Any

import numpy as np

from hullfire.core.arrays import Columns
from hullfire.core.tables import from_rows, table
from hullfire.sample.cases import Cases
from hullfire.sample.sample import Sample


def gap_tables(cases: Cases[Any], sample: Sample | None) -> dict[str, Columns]:
    """The tables `gaps` and `completeness`; none for complete data.

    `sample` is that of all the cases, or of a group with gaps if there is one.
    """
    steps = list(zip(*(cases.accounting[key] for key in ("step", "variable", "n")), strict=True))
    missing = {variable: n for step, variable, n in steps if step == "missing"}
    if not missing and cases.stack is None:
        return {}
    count = {step: n for step, _, n in steps}
    deleted = count.get("incomplete", 0)
    offered = count["used"] + deleted + count.get("zero_weight", 0)
    names = [name for name in cases.lost_for if name in cases.measured or name in missing]
    lacking = np.array([missing.get(name, 0) for name in names])
    gaps = cases.gaps(cases.rows)
    treatment: str = cases.treatment
    imputations = 0 if cases.stack is None else len(cases.stack.copies)
    if treatment == "ml" and sample and sample.imputations:
        treatment, imputations = "ml_imputed", sample.imputations
    summary = {
        "treatment": treatment,
        "cases": offered,
        "deleted": deleted,
        "incomplete_used": int(gaps.any(axis=1).sum()),
        "percent_missing": 100 * gaps.mean(),
        "imputations": imputations,
    }
    return {
        "gaps": table(
            variable=names,
            observed=offered - lacking,
            missing=lacking,
            percent=100 * lacking / offered,
            deleted=[cases.lost_for[name] for name in names],
        ),
        "completeness": from_rows([summary]),
    }
