"""The roles that an analysis would give to a dataset's variables, for forms that show them."""

import contextlib
from typing import Any

from hullfire.analyses.chull import assign_columns
from hullfire.analyses.roles import assign_roles
from hullfire.data.dataset import Dataset
from hullfire.data.matrix import find_matrix
from hullfire.data.values import ValueReader
from hullfire.errors import HullfireError
from hullfire.options.catalog import Analysis
from hullfire.options.chull import ChullOptions
from hullfire.options.declare import ROLE_KINDS
from hullfire.options.shared import CaseOptions


def default_roles(analysis: Analysis, dataset: Dataset) -> dict[str, Any]:
    """By option. Only the data's own weight and groups, if the others cannot be assigned."""
    declared, reader = analysis.options.declared(), ValueReader(dataset)
    # No required choice affects the roles, so any will do.
    options = analysis.build({o.name: o.choices[0] for o in declared if o.required})
    with contextlib.suppress(HullfireError):
        if isinstance(options, ChullOptions):
            options = assign_columns(reader, options)[0]
        elif isinstance(options, CaseOptions):
            matrix = find_matrix(reader)
            candidates = (matrix or dataset).variables
            options = assign_roles(reader, options, candidates, cases=matrix is None).options
    switched = {"weight": dataset.weight, "by": dataset.split}
    roles = (option.name for option in declared if option.kind in ROLE_KINDS)
    return {role: getattr(options, role) or switched.get(role) for role in roles}
