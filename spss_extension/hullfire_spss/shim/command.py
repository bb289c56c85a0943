"""Run one command: read the data, ask the engine, show the report, save variables."""

from __future__ import annotations

import contextlib
import functools
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any, Iterator, Sequence

import extension

from . import charts, dictionary, engine, reading, saving, tables
from .errors import CommandError
from .syntax import Keyword, Settings


def run(command: dict[str, Any], subcommands: dict[str, Any], folder: Path) -> None:
    """`command` is the bundle's command.json, and `folder` the one that holds it."""
    keywords = {str(keyword): keyword for keyword in map(Keyword._make, command["keywords"])}
    templates = [
        extension.Template(
            keyword.name, subc=keyword.subcommand, var=key, ktype="literal", islist=True
        )
        for key, keyword in keywords.items()
    ]

    def execute(typed: dict[str, Sequence[Any]]) -> None:
        try:
            _execute(command, {keywords[key]: values for key, values in typed.items()}, folder)
        except CommandError as error:
            tables.show_warnings(command["name"], [str(error)])
        except KeyboardInterrupt:
            tables.show_warnings(command["name"], [f"{command['name']} was interrupted."])

    # IBM's module calls inspect.getargspec on this function, which fails if it has annotations.
    extension.processcmd(extension.Syntax(templates), subcommands, lambda **typed: execute(typed))


def _execute(command: dict[str, Any], given: dict[Keyword, Sequence[Any]], folder: Path) -> None:
    names = dictionary.variable_names()
    if not names:
        raise CommandError("There is no active dataset. Open a data file first.")
    settings = Settings(given, names)
    launcher = engine.find_launcher(folder.parent)
    with _scratch_folder(settings.temporary_folder) as scratch:
        # The engine loads while the data are read.
        with engine.started(launcher, scratch, settings.outputs) as process:
            request = {
                "hullfire": command["hullfire"],
                "analysis": command["analysis"],
                "spelling": command["spelling"],
                "options": settings.options,
                "writing": settings.writing,
                "dataset": _dataset(command, settings, names),
                "outputs": [str(path) for path in settings.outputs],
                "figure_folder": str(scratch) if charts.has_viewer() else None,
            }
            show_progress = functools.partial(tables.show_progress, command["name"])
            reply = engine.ask(process, request, show_progress)
        if "error" in reply:
            raise CommandError(_with_keyword(reply["error"], command, settings))
        _deliver(command, reply, settings)


def _with_keyword(error: dict[str, Any], command: dict[str, Any], settings: Settings) -> str:
    """The engine's message, led by the keyword at fault unless it names that already."""
    message: str = error["message"]
    files = (str(keyword) for path, keyword in settings.outputs.items() if str(path) in message)
    keyword = command["spelling"]["names"].get(error["option"]) or next(files, "")
    return message if keyword in message else f"{keyword}: {message}"


@contextlib.contextmanager
def _scratch_folder(parent: Path | None) -> Iterator[Path]:
    # Not mkdtemp: in a folder that Windows refuses, it tries other names for hours.
    folder = (parent or Path(tempfile.gettempdir())) / f"hullfire-{os.urandom(8).hex()}"
    try:
        folder.mkdir(0o700)
    except OSError as error:
        raise CommandError(
            f"Cannot keep temporary files in {folder.parent}: {error.strerror}. "
            "Name another folder with /OPTIONS TEMPDIR."
        ) from error
    try:
        yield folder
    finally:
        # A chart that the Viewer still holds open on Windows must not spoil a finished command.
        shutil.rmtree(folder, ignore_errors=True)


def _dataset(command: dict[str, Any], settings: Settings, names: list[str]) -> dict[str, Any]:
    roles = [keyword.target for keyword in map(Keyword._make, command["keywords"]) if keyword.role]
    needs_all = (
        any(role not in settings.options for role in roles)
        or any(path.suffix.lower() == ".sav" for path in settings.outputs)
        or reading.may_be_matrix(names)
    )
    dataset = reading.read_dataset(names if needs_all else settings.wanted)
    if settings.saves and not reading.is_unchanged(dataset):
        raise CommandError(
            "/SAVE cannot follow TEMPORARY, because the values would land on other cases. "
            "Select the cases with FILTER BY, or leave /SAVE out."
        )
    return dataset


def _deliver(command: dict[str, Any], reply: dict[str, Any], settings: Settings) -> None:
    name = command["name"]
    sets = {keyword.target for keyword in settings.saves}
    columns = [column for column in reply["saved"] if column["set"] in sets]
    new_names = saving.free_names([column["name"] for column in columns])
    warnings = tables.for_viewer([*reply["warnings"], *reply["output_notes"]])
    warnings += [
        f"{keyword} added no variable, because this analysis has no such values."
        for keyword in settings.saves
        if all(column["set"] != keyword.target for column in columns)
    ]
    report = tables.for_viewer(reply["report"])
    if columns:
        report["conclusion"].append(f"New variables: {', '.join(new_names)}.")
    tables.show_report(name, command["title"], report, warnings, settings.outputs)
    if columns:
        saving.add_variables(columns, new_names)
    figures = [block for block in report["blocks"] if "file" in block]
    if figures:
        try:
            charts.insert_charts(figures)
        # SpssClient has no error type that can be named before it is imported.
        except Exception as error:
            cure = "The results are complete; /OUTFILE REPORT writes a page with the charts."
            tables.show_warnings(name, [f"The Viewer did not take the charts ({error}). {cure}"])
