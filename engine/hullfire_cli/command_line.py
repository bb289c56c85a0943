"""The command that repeats an analysis, for a user to copy."""

import os
import re
import shlex
from pathlib import Path
from typing import Any

from hullfire.api.code import stated_options
from hullfire.core.analysis import Analysis
from hullfire.core.errors import HullfireError
from hullfire.core.options.declare import PLURAL_KINDS, Option, is_unnamed
from hullfire.core.options.reading import ReadOptions
from hullfire.core.options.shared import AnalysisOptions
from hullfire_cli.flags import SPELLING

# Even within quotes, PowerShell acts on $name, $(...), backticks and curly quotes, cmd on %name%,
# and both on a line break. No way to escape these serves both shells.
_ACTIVE_ON_WINDOWS = re.compile(r"\$[\w({$?^:]|[`“”„\r\n]|%\w[\w()]*(:[^%]*)?%")


def command_line(
    analysis: Analysis, options: AnalysisOptions, data: Path, reading: ReadOptions
) -> str:
    """Quoted for this computer's shell. Raises HullfireError where no quoting would do."""
    words = command_words(analysis, options, data, reading)
    return " ".join(map(_quoted_for_windows if os.name == "nt" else shlex.quote, words))


def command_words(
    analysis: Analysis, options: AnalysisOptions, data: Path, reading: ReadOptions
) -> list[str]:
    file = str(data)
    if file.startswith("-"):
        file = f".{os.sep}{file}"
    words = ["hullfire", analysis.name.replace("_", "-"), file]
    for settings in (options, reading):
        stated = stated_options(settings)
        for option in settings.declared():
            if option.name in stated:
                words += _flag(option, stated[option.name])
    return words


def _flag(option: Option, value: Any) -> list[str]:
    if option.kind == "flag":
        return [SPELLING.option(option.name, value)]
    if option.kind == "named_lists":
        items = [_named_list(name, members) for name, members in value.items()]
    elif option.kind == "number_per_variable":
        items = [f"{name}={_text(number)}" for name, number in value.items()]
    elif option.kind in PLURAL_KINDS:
        items = [_text(item) for item in value]
    else:
        items = [_text(value)]
    flag = SPELLING.option(option.name)
    if any(re.match(r"-(?![\d.]+$)", item) for item in items):
        # Standing alone, such a value would be taken for a flag.
        return [f"{flag}={item}" for item in items]
    return [flag, *items]


def _named_list(name: str, members: tuple[str, ...]) -> str:
    text = ",".join(members)
    if is_unnamed(name) or any("," in member for member in members):
        text = "|".join(members) if len(members) > 1 else f"{text}|"
    return text if is_unnamed(name) and "=" not in text else f"{name}={text}"


def _text(value: object) -> str:
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _quoted_for_windows(word: str) -> str:
    """In quotes, neither cmd nor PowerShell acts on signs such as >, | and the comma."""
    if active := _ACTIVE_ON_WINDOWS.search(word):
        raise HullfireError(
            f"A Windows terminal would not take {active[0]!r} in {word!r} as text. Save the "
            "analysis instead, and give that file to the command hullfire run."
        )
    if re.fullmatch(r"[\w./\\:-]+", word):
        return word
    # Backslashes are doubled only before a quote. A doubled quote keeps cmd within the quotes.
    escaped = re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""')
    return f'"{escaped}"'
