"""Turn a workbook with an Options sheet into an analysis that is ready to run."""

import dataclasses
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from hullfire import files, pipeline
from hullfire.analyses.findings import Findings
from hullfire.data.dataset import Dataset
from hullfire.errors import HullfireError
from hullfire.names import folded
from hullfire.options.catalog import Analysis
from hullfire.options.shared import AnalysisOptions
from hullfire.render.progress_bar import progress_bar
from hullfire.result import Result
from hullfire.wording import listed, mention
from hullfire_excel import layout
from hullfire_excel.codebook import Codebook
from hullfire_excel.options_reader import OptionsSheet
from hullfire_excel.typed_cells import Row, read_sheets


@dataclass(frozen=True)
class Job:
    book: Path
    sheet: OptionsSheet
    dataset: Dataset
    options: AnalysisOptions

    @property
    def analysis(self) -> Analysis:
        return self.sheet.form.analysis

    def run(self) -> Result:
        with self.sheet.explained(), progress_bar() as progress:
            findings = pipeline.analyse(self.analysis, self.dataset, self.options, progress)
        return _WorkbookResult(self.analysis, findings, self.book)


class _WorkbookResult(Result):
    """The workbook is an input too when the data come from another file."""

    def __init__(self, analysis: Analysis, findings: Findings[Any], book: Path) -> None:
        super().__init__(analysis, findings)
        self._book = book.resolve()

    def save(self, *paths: str | PathLike[str], figure: str | None = None) -> None:
        files.check_outputs([Path(path).expanduser() for path in paths], [self._book])
        super().save(*paths, figure=figure)


def open_job(path: Path) -> Job:
    with files.plain_file_errors(path, "read"):
        names, sheets = read_sheets(path, (layout.OPTIONS, layout.CODEBOOK))
    if layout.OPTIONS not in sheets:
        raise HullfireError(
            f"{path.name} has no sheet named {layout.OPTIONS}. Make a workbook that has one with: "
            f"hullfire template fire NEW.xlsx --data {path.name}"
        )
    sheet = OptionsSheet(sheets[layout.OPTIONS])
    with sheet.explained():
        dataset = _data(path, sheet, names, sheets.get(layout.CODEBOOK, []))
        options = sheet.options_for(dataset)
    notes = dataset.notes
    if unlisted := sheet.unlisted(dataset):
        notes += (
            f"Not analysed, for lack of a row with a role on the sheet {layout.OPTIONS}: "
            f"{listed(unlisted)}.",
        )
    if not sheet.data_file:
        dataset = _switched_as_in(options, dataset)
    return Job(path, sheet, dataclasses.replace(dataset, notes=notes), options)


def _data(path: Path, sheet: OptionsSheet, names: list[str], codebook: list[Row]) -> Dataset:
    reading = sheet.read_options
    if sheet.data_file:
        # Windows Explorer puts quotes around a copied path.
        source = path.parent / Path(sheet.data_file.strip('"')).expanduser()
        try:
            return files.read(source, reading)
        except HullfireError as error:
            raise HullfireError(error.text, error.option or layout.DATA_FILE.name) from None
    name = reading.sheet or _data_sheet(names)
    dataset = files.read(path, dataclasses.replace(reading, sheet=name))
    if folded(name) != folded(layout.DATA):
        return dataset
    return Codebook(codebook).applied_to(dataset)


def _data_sheet(names: list[str]) -> str:
    """The sheet Data; or, where Options was moved into the user's own workbook, its only other."""
    own = [folded(layout.OPTIONS), folded(layout.CODEBOOK)]
    others = [name for name in names if folded(name) not in own]
    chosen = [name for name in others if folded(name) == folded(layout.DATA)] or others
    if len(chosen) != 1:
        raise HullfireError(
            f"The workbook has no sheet named {layout.DATA}. Name the sheet with the data in "
            f"{mention('sheet')}, or their file in {mention(layout.DATA_FILE.name)}.",
            "sheet",
        )
    return chosen[0]


def _switched_as_in(options: AnalysisOptions, dataset: Dataset) -> Dataset:
    """The sheet shows the data's weight and split as roles, so clearing a role switches it off."""
    settings = options.values()
    return dataclasses.replace(
        dataset,
        weight=dataset.weight if settings.get("weight", True) else None,
        split=dataset.split if settings.get("by", True) else (),
    )
