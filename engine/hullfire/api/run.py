"""What every public function does."""

import warnings
from collections.abc import Mapping
from typing import Any

from hullfire import pipeline
from hullfire.errors import HullfireWarning
from hullfire.options.catalog import ANALYSES
from hullfire.render.progress_bar import progress_bar
from hullfire.result import Result, as_dataset


def run(name: str, arguments: Mapping[str, Any]) -> Result:
    """Run an analysis on `arguments["data"]`. All other arguments are its options."""
    analysis = ANALYSES[name]
    options = analysis.build({key: value for key, value in arguments.items() if key != "data"})
    dataset = as_dataset(arguments["data"])
    with progress_bar() as progress:
        result = Result(analysis, pipeline.analyse(analysis, dataset, options, progress))
    for warning in result.warnings:
        warnings.warn(warning, HullfireWarning, stacklevel=3)
    return result
