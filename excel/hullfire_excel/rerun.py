"""The settings with which a results workbook repeats its analysis."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from hullfire.core.errors import HullfireError
from hullfire.core.options.declare import ANY_VARIABLE, codes_by_name, is_unnamed
from hullfire.core.options.shared import AnalysisOptions
from hullfire.data.dataset import Dataset
from hullfire_excel import layout
from hullfire_excel.data_location import location_settings


def from_data_file(options: AnalysisOptions, dataset: Dataset, folder: Path) -> dict[str, Any]:
    """For a workbook in `folder` that names the data's file, and says how to read it."""
    settings = options.values()
    if dataset.read_options:
        settings |= dataset.read_options.values()
    elif dataset.filter:
        # SPSS keeps FILTER in the session, and not in the file.
        switch = f"`{dataset.filter}` <> 0"
        settings["where"] = f"({options.where}) and {switch}" if options.where else switch
    settings["sheet"] = dataset.sheet or settings.get("sheet")
    if dataset.source:
        settings |= location_settings(dataset.source, folder)
    return settings


def from_copy(
    options: AnalysisOptions, dataset: Dataset, copied: Collection[str]
) -> dict[str, Any]:
    """For a workbook with only the `copied` variables. To name another would stop the run."""

    def kept(typed: str) -> list[str]:
        if is_unnamed(typed):
            return [typed]
        try:
            return [name for name in dataset.names_meant(typed) if name in copied]
        except HullfireError:
            # The analysis itself makes this variable.
            return [typed]

    settings = options.values()
    for option in options.declared():
        value = settings[option.name]
        if not value:
            continue
        if option.kind == "codes":
            codes: dict[str, list[float | str]] = {ANY_VARIABLE: []}
            for typed, code in codes_by_name(value):
                for name in kept(typed):
                    codes.setdefault(name, []).append(code)
            settings[option.name] = option.parse(codes)
        elif option.kind == "named_lists" and not option.lists_variables:
            settings[option.name] = {name: value[typed] for typed in value for name in kept(typed)}
        elif option.name == layout.NUMERIC:
            settings[option.name] = tuple(name for typed in value for name in kept(typed))
    return settings
