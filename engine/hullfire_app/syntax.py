"""The text that repeats a run in each of the other front ends, which write it themselves."""

import dataclasses
from collections.abc import Callable
from pathlib import Path
from typing import Any

from hullfire.api.code import python_code
from hullfire.core.analysis import Analysis
from hullfire.core.errors import HullfireError
from hullfire.core.options.reading import ReadOptions
from hullfire.core.options.shared import AnalysisOptions
from hullfire_app.problems import problem
from hullfire_app.runs import RunResult

SyntaxWriter = Callable[[Analysis, AnalysisOptions, Path, ReadOptions], str]


def syntax(result: RunResult, folder: str, command_line: SyntaxWriter) -> dict[str, Any]:
    """Each language's `text`, or a `message` on why it cannot repeat the run."""
    from hullfire_r.code import r_code
    from hullfire_spss.syntax_writer import spss_syntax

    data, analysis = result.data, result.outcome.analysis
    path, options = data.users_path(folder), result.outcome.findings.options
    if data.switched_off:
        raise HullfireError(
            f"The saved analysis switches off the weight or the split of {path.name}, and other "
            "syntax would not. To repeat it, save the analysis and give that to hullfire run."
        )
    note = ""
    if data.label_column and options.values().get("label_column") == data.label_column:
        options = dataclasses.replace(options, label_column=None)
        note = "This gives the same numbers, without the labels from the separate file."
    writers: dict[str, Callable[[], str]] = {
        "SPSS": lambda: spss_syntax(analysis, options, data.dataset, path),
        "R": lambda: r_code(analysis, options, path, data.reading),
        "Python": lambda: python_code(analysis, options, path, data.reading),
        "Command line": lambda: command_line(analysis, options, path, data.reading),
    }
    languages: dict[str, dict[str, Any]] = {}
    for language, write in writers.items():
        try:
            languages[language] = {"text": write()}
        except HullfireError as error:
            languages[language] = problem(error, analysis)
    return {"languages": languages, "note": note}
