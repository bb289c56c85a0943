"""One command for each analysis."""

import argparse
import functools
import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hullfire.options.catalog import ANALYSES, Analysis
from hullfire.options.reading import ReadOptions
from hullfire.options.shared import AnalysisOptions
from hullfire.safe_files import plain_file_errors
from hullfire_cli.flags import SPELLING, add_flags, given

if TYPE_CHECKING:
    from hullfire.data.dataset import Dataset


def user_path(text: str) -> Path:
    # Windows shells leave ~ to the program.
    return Path(text).expanduser() if text[:2] in ("~/", "~\\") else Path(text)


def add_commands(commands: Any) -> None:
    for analysis in ANALYSES.values():
        parser = commands.add_parser(
            analysis.name.replace("_", "-"),
            help=analysis.summary,
            description=analysis.summary + ".",
            usage="%(prog)s DATA [options]",
        )
        parser.add_argument(
            "data", metavar="DATA", type=user_path, help="an SPSS, spreadsheet, text or R data file"
        )
        add_output_flags(parser)
        if analysis.offers("label_column"):
            parser.add_argument(
                "--labels", metavar="FILE", type=user_path, help="a text file with a label per line"
            )
        add_flags(parser, (*analysis.options.declared(), *ReadOptions.declared()))
        parser.set_defaults(run=functools.partial(_run, analysis), analysis=analysis, labels=None)


def add_output_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out",
        metavar="FILE",
        type=user_path,
        action="extend",
        nargs="+",
        default=[],
        help="write .html, .xlsx, .sav, .csv, .json, .png, .svg or .pdf files",
    )
    parser.add_argument(
        "--figure", metavar="NAME", help="put only this figure in .png, .svg and .pdf files"
    )
    parser.add_argument("--json", action="store_true", help="print JSON in place of the report")


def _run(analysis: Analysis, arguments: argparse.Namespace) -> None:
    from hullfire import files

    settings = given(arguments, analysis.options.declared())
    options = analysis.build(settings)
    files.check_outputs(arguments.out, [arguments.data, arguments.labels], arguments.figure)
    reading = ReadOptions.build(given(arguments, ReadOptions.declared()))
    dataset = files.read(arguments.data, reading)
    if arguments.labels:
        from hullfire.data.label_file import with_label_file

        with plain_file_errors(arguments.labels, "read"):
            dataset, column = with_label_file(
                dataset, arguments.labels, arguments.label_column, reading.encoding
            )
        options = analysis.build(settings | {"label_column": column})
    run_and_show(
        analysis, dataset, options, arguments.out, as_json=arguments.json, figure=arguments.figure
    )


def run_and_show(
    analysis: Analysis,
    dataset: "Dataset",
    options: AnalysisOptions,
    outputs: list[Path],
    *,
    as_json: bool,
    figure: str | None = None,
    spell: Any = SPELLING,
) -> None:
    from hullfire import files, pipeline
    from hullfire.render import console, json
    from hullfire.render.progress_bar import progress_bar

    with progress_bar() as progress:
        findings = pipeline.analyse(analysis, dataset, options, progress)
    outcome = pipeline.describe(analysis, findings, spell)
    notes = files.write(outcome, outputs, figure)
    width = min(max(shutil.get_terminal_size((88, 24)).columns - 1, 60), 100)
    if as_json:
        print(json.as_json(outcome), flush=True)
    else:
        print(console.as_text(outcome.report, width, sys.stdout.encoding), flush=True)
    for line in (*(f"Wrote {path}" for path in outputs), *notes):
        print(spell(line), file=sys.stderr)
