"""Write the SPSS syntax that repeats a run."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hullfire.api.code import stated_options
from hullfire.core.analysis import Analysis
from hullfire.core.errors import HullfireError
from hullfire.core.options.declare import is_unnamed
from hullfire.core.options.shared import AnalysisOptions
from hullfire.data.dataset import Dataset
from hullfire_spss.keywords import Command, Keyword
from hullfire_spss.sav_columns import legal_names

# SPSS cuts lines at 251 bytes in an included file. This width also reads well.
_LINE_WIDTH = 90
_SPSS_ENDINGS = (".sav", ".zsav")


def spss_syntax(analysis: Analysis, options: AnalysisOptions, dataset: Dataset, data: Path) -> str:
    """Syntax that opens `data`, the file behind `dataset`, and runs the analysis with `options`.

    Raises HullfireError, with the reason, where SPSS cannot repeat the run.
    """
    command, values = Command(analysis), stated_options(options)
    lines = [_opening(dataset, data), command.name]
    for subcommand, keywords in command.subcommands.items():
        settings = [
            _wrapped(keyword.name, _tokens(keyword, values[keyword.option.name]))
            for keyword in keywords
            if keyword.is_option and keyword.option.name in values
        ]
        if subcommand and settings:
            lines.append(f"  /{subcommand}")
            lines += [f"    {setting}" for setting in settings]
        else:
            lines += [f"  {setting}" for setting in settings]
    _refuse_illegal_names(dataset, "\n".join(lines[1:]))
    return "\n".join(lines) + ".\n"


def _opening(dataset: Dataset, data: Path) -> str:
    if data.suffix.lower() in _SPSS_ENDINGS:
        return f"GET FILE={_quoted(str(data))}."
    advice = f"* First open {' '.join(data.name.split())} with File > Import Data"
    if dataset.skipped_rows or dataset.notes:
        advice += ", and check that SPSS reads the same cases and values"
    return f"{advice}."


def _tokens(keyword: Keyword, value: Any) -> list[str]:
    match keyword.kind:
        case "variable":
            return [_name(value)]
        case "variables" | "pair_names":
            return [_name(name) for name in value]
        case "integer" | "number":
            return [_number(value)]
        case "pair_values":
            return [_number(number) for number in value.values()]
        case "flag":
            return ["YES" if value else "NO"]
        case "choice":
            return [value.upper()]
        case "text":
            return [_quoted(value)]
        case "variable_lists":
            return [_quoted(f"{name}={' '.join(members)}") for name, members in value.items()]
        case "named_lists":
            return [_quoted(_named_list(name, members)) for name, members in value.items()]
    return [_quoted(item) if isinstance(item, str) else _number(item) for item in value]


def _named_list(name: str, members: Sequence[str]) -> str:
    text = "|".join(members)
    # An answer such as >=5 would make a name of all that stands before it.
    return text if is_unnamed(name) and "=" not in text else f"{name}={text}"


def _name(name: str) -> str:
    """A run or a pattern goes in quotes, and so does anything else that is no plain name."""
    return name if legal_names([name]) == [name] else _quoted(name)


def _number(number: float) -> str:
    return repr(number).removesuffix(".0")


def _quoted(text: str) -> str:
    one_line = " ".join(text.splitlines())
    return '"' + one_line.replace('"', '""') + '"'


def _wrapped(name: str, tokens: Sequence[str]) -> str:
    lines = [f"{name}={tokens[0]}"]
    for token in tokens[1:]:
        if len(lines[-1]) + len(token) < _LINE_WIDTH:
            lines[-1] += f" {token}"
        else:
            lines.append(token)
    return "\n      ".join(lines)


def _refuse_illegal_names(dataset: Dataset, syntax: str) -> None:
    """SPSS would give such a variable another name as it opens the file."""
    for name, legal in zip(dataset.names, legal_names(dataset.names), strict=True):
        as_written = re.escape(_quoted(name)[1:-1])
        if name != legal and re.search(rf"[\"'`=:\s-]{as_written}[\"'`=:^\s<>~!]", syntax):
            raise HullfireError(
                f"SPSS allows no variable named {name!r}. Rename it in the data, for example to "
                f"{legal}."
            )
