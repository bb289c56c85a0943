"""Procedures, pivot tables and text blocks."""

import math
import re
import types

import host

_SPECS = (
    "Coefficient CoefficientSE CoefficientVar Correlation GeneralStat Mean Count Percent "
    "PercentNoSign Proportion Significance Residual Variable StdDev Difference Sum"
)
FormatSpec = types.SimpleNamespace(**{name: code for code, name in enumerate(_SPECS.split())})
Dimension = types.SimpleNamespace(Place=types.SimpleNamespace(row=0, column=1, layer=2))
_NEED_A_VARIABLE = (5, 12, 13, 14, 15)


def _is_text(value):
    """IBM's module hands text on as a C string in UTF-8."""
    return isinstance(value, str) and not re.search("[\0\ud800-\udfff]", value)


class Procedure:
    def __init__(self, procName, omsIdentifier=""):
        self._name, self._command = procName, omsIdentifier or procName

    def __enter__(self):
        session = host.session
        session.forbid("A procedure", "procedure", "data step")
        session.require(self._name and isinstance(self._name, str), "A procedure needs a name")
        session.require(len(self._name.encode()) <= 64, "The procedure's name is too long")
        session.end_pass()
        session.open.add("procedure")
        session.procedure = {"command": self._command, "titles": set()}

    def __exit__(self, *_):
        host.session.forbid("Ending a procedure", "cursor")
        host.session.open.remove("procedure")
        host.session.procedure = None


class CellText:
    class String:
        def __init__(self, value):
            host.session.require(_is_text(value), f"{value!r} is not a string")
            self.value = value

    class Number:
        def __init__(self, value, formatSpec=FormatSpec.GeneralStat):
            plain = value is None or (type(value) in (int, float) and math.isfinite(value))
            host.session.require(plain, f"{value!r} is not a plain number")
            usable = formatSpec in range(16) and formatSpec not in _NEED_A_VARIABLE
            host.session.require(usable, f"Format {formatSpec} is unknown or needs a variable")
            self.value = value


class _Item:
    def __init__(self, kind, title, outline, *texts, **fields):
        session = host.session
        self._procedure = session.procedure
        self._require(all(map(_is_text, (title, outline, *texts))), "Expected text")
        key = kind, outline, title
        self._require(key not in self._procedure["titles"], f"Two items are titled {title}")
        self._procedure["titles"].add(key)
        command = self._procedure["command"]
        self._item = dict(fields, type=kind, title=title, outline=outline, command=command)
        session.items.append(self._item)

    def _require(self, condition, rule):
        session = host.session
        current = session.procedure and session.procedure is self._procedure
        session.require(current, "Output needs its procedure to be open")
        session.require(condition, rule)


class TextBlock(_Item):
    def __init__(self, name, content, outline=""):
        super().__init__("text", name, outline, content, text=content)

    def append(self, line):
        self._require(_is_text(line), "Expected text")
        self._item["text"] += "\n" + line


class BasePivotTable(_Item):
    def __init__(self, title, templateName, outline="", isSplit=True, caption=""):
        fields = {"subtype": templateName, "caption": caption, "dimensions": [], "cells": {}}
        super().__init__("table", title, outline, templateName, caption, **fields)
        self._require(templateName[:1].isalpha() and len(templateName) <= 64, "Bad OMS subtype")
        self._require(not templateName == title == "Warnings", "Warnings needs another title")
        self._require(not (isSplit and host.session.split), "This table needs SplitChange")

    def Append(self, place, dimName, hideName=False, hideLabels=False):
        dimensions = self._item["dimensions"]
        self._require(place in (0, 1, 2) and _is_text(dimName), "Bad dimension")
        self._require({type(hideName), type(hideLabels)} == {bool}, "Expected True or False")
        self._require(dimName and (place, dimName) not in dimensions, "Name each dimension")
        dimensions.append((place, dimName))

    def __setitem__(self, categories, cell):
        kinds = (CellText.String, CellText.Number)
        self._require(all(isinstance(c, kinds) for c in (*categories, cell)), "Expected CellText")
        self._require(len(categories) == len(self._item["dimensions"]), "One per dimension")
        key = tuple(category.value for category in categories)
        # SPSS would overwrite the cell without a word.
        self._require(key not in self._item["cells"], f"The cell {key} is set twice")
        self._item["cells"][key] = cell.value
