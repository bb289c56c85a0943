"""Stands in for IBM's spss module."""

import types

import host
from host import SpssError

from .cursor import Cursor
from .output import BasePivotTable, CellText, Dimension, FormatSpec, Procedure, TextBlock

__all__ = [
    "BasePivotTable",
    "CellText",
    "Cursor",
    "Dimension",
    "FormatSpec",
    "Procedure",
    "SpssError",
    "TextBlock",
]

PyInvokeSpss = types.SimpleNamespace(IsXDriven=lambda: int(not host.session.viewer))


def GetVariableCount():
    return len(host.session.variables)


def GetVariableName(index):
    return host.session.at(index)["name"]


def GetVariableLabel(index):
    return host.session.at(index)["label"]


def GetVariableFormat(index):
    return host.session.at(index)["format"]


def GetVariableType(index):
    return host.session.at(index)["width"]


def GetVarMissingValues(index):
    """0 and three values; 1 and a range; or 2, a range and a value. None fills the rest."""
    missing = host.session.at(index)["missing"]
    span = [end for low, high in missing if low < high for end in (low, high)]
    values = [low for low, high in missing if low == high]
    return (1 + len(values) if span else 0, *span, *values, None, None, None)[:4]


def GetCaseCount():
    return -1 if host.session.pending else host.session.n_cases


def GetWeightVar():
    return host.session.weight


def GetSplitVariableNames():
    return list(host.session.split)


def GetSetting(setting):
    host.session.require(setting == "TVARS", f"the stand-in has no setting {setting}")
    return host.session.tvars


def Submit(text):
    import processor

    host.session.forbid("Submit", "cursor", "procedure", "data step")
    for command in processor.commands(text if isinstance(text, str) else "\n".join(text)):
        try:
            processor.run_built_in(command)
        except SpssError as error:
            host.session.require(False, f"Submit failed: {error}")


class DataStep:
    def __enter__(self):
        host.session.forbid("A data step", "cursor", "procedure", "data step")
        host.session.end_pass()
        host.session.open.add("data step")

    def __exit__(self, *_):
        host.session.open.remove("data step")


class Dataset:
    """The active dataset, to read. It ignores FILTER, WEIGHT and SPLIT FILE."""

    def __init__(self):
        self.varlist, self.cases = _Variables(), _Cases()
        _require_data_step()


class _Variables:
    def __getitem__(self, name):
        _require_data_step()
        found = [variable for variable in host.session.variables if variable["name"] == name]
        host.session.require(found, f"the dataset has no variable {name}")
        labels = types.SimpleNamespace(data=dict(found[0]["value_labels"]))
        return types.SimpleNamespace(valueLabels=labels)


class _Cases:
    def __len__(self):
        _require_data_step()
        return host.session.n_cases

    def __getitem__(self, place):
        _require_data_step()
        rows, index = place
        return [[value] for value in host.session.at(index)["values"][rows]]


def _require_data_step():
    host.session.require("data step" in host.session.open, "A Dataset needs a data step")
