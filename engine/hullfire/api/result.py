"""What the Python functions return."""

import sys
from collections.abc import Iterator, Mapping
from functools import cached_property
from os import PathLike
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Literal
from warnings import warn

import numpy as np

from hullfire import pipeline
from hullfire.core.analysis import Analysis
from hullfire.core.arrays import Array, Columns
from hullfire.core.errors import HullfireError, HullfireWarning
from hullfire.core.findings import Findings
from hullfire.core.options.levels import LevelOptions
from hullfire.core.options.reading import ReadOptions
from hullfire.core.options.writing import WriteOptions
from hullfire.core.report import Outcome
from hullfire.core.tables import n_rows
from hullfire.core.wording import PYTHON
from hullfire.data import files
from hullfire.data.dataset import Dataset
from hullfire.pipeline.selected import selected_in
from hullfire.sample.scoring import PredictionOptions, for_new_cases

if TYPE_CHECKING:
    import matplotlib.axes
    import matplotlib.figure
    import pandas as pd

Data = Any
"""Whatever `as_dataset` takes."""


def as_dataset(data: Data) -> Dataset:
    if isinstance(data, Dataset):
        return data
    if isinstance(data, str | PathLike):
        return files.read(Path(data).expanduser(), ReadOptions())
    from hullfire.data.frames import from_frame

    dataset: Dataset = (files.converter(data) or from_frame)(data)
    return dataset


def _require_same_columns(array: Dataset, analysed: Dataset) -> None:
    """An array's columns go by their places, which shift if the criterion is left out."""
    if list(array.names) != list(analysed.names):
        raise HullfireError(
            "An array of new cases needs a result that was computed from an array with the same "
            "columns, including the criterion, which may be NaN. Or give a frame with the "
            "variables' names."
        )


def _frame(columns: Columns, index: Any) -> "pd.DataFrame":
    import pandas as pd

    from hullfire.data.frames import as_series

    # Only text needs a Series, each of which pandas has to align with the others.
    texts = {name: as_series(values) for name, values in columns.items() if values.dtype == object}
    frame = pd.DataFrame(columns | texts)
    if index is not None:
        frame.index = index
    return frame


class _Tables(Mapping[str, "pd.DataFrame"]):
    """Frames made on first use: making them all takes as long as a small analysis."""

    def __init__(self, findings: Findings[Any]) -> None:
        self._findings = findings
        self._frames: dict[str, pd.DataFrame] = {}

    def __getitem__(self, name: str) -> "pd.DataFrame":
        if name not in self._frames:
            columns = self._findings.tables[name]
            per_row = name == "cases" and n_rows(columns)
            index = self._findings.provenance.dataset.index if per_row else None
            self._frames[name] = _frame(columns, index)
        return self._frames[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._findings.tables)

    def __len__(self) -> int:
        return len(self._findings.tables)

    def __repr__(self) -> str:
        return repr(dict(self))


class Result:
    """A finished analysis. Print it for the report; `tables` holds the numbers."""

    def __init__(self, analysis: Analysis, findings: Findings[Any]) -> None:
        self.analysis = analysis
        self.findings = findings

    @cached_property
    def tables(self) -> Mapping[str, "pd.DataFrame"]:
        """Every table by name. `cases` has the index of the frame that was analysed."""
        return _Tables(self.findings)

    @property
    def options(self) -> Any:
        """The settings that were used, with the seed and every default role filled in."""
        return self.findings.options

    @property
    def selected(self) -> Any:
        """The names of the selected predictors, or else the label of the selected model.

        None where no model was selected. With groups or several fit columns, a dict with an
        entry for each.
        """
        return selected_in(self.findings)

    @property
    def warnings(self) -> list[str]:
        return [PYTHON(warning) for warning in self.findings.warnings]

    @property
    def replicates(self) -> Mapping[str, Array]:
        """The bootstrap values of each statistic, a row per usable resample."""
        return MappingProxyType(dict(self.findings.replicates))

    @property
    def outcome(self) -> Outcome:
        """The findings with their neutral report."""
        return pipeline.describe(self.analysis, self.findings, PYTHON)

    @property
    def figures(self) -> list[str]:
        """The names that `plot` takes."""
        return [figure.name for figure in self.outcome.report.figures()]

    def plot(
        self, name: str | None = None, *, ax: "matplotlib.axes.Axes | None" = None
    ) -> "matplotlib.figure.Figure":
        """Draw with matplotlib, and return the figure.

        Parameters
        ----------
        name
            One of `figures`. Default: all as panels, or on `ax` the main one.
        ax
            Axes of your own to draw on, in your own style.
        """
        from hullfire.render.figures import NO_FIGURES, draw, draw_on, that_fit

        report = self.outcome.with_one_figure(name).report
        figures, notes = that_fit(list(report.figures()))
        if not figures:
            raise HullfireError(NO_FIGURES)
        if ax is not None:
            main = (figure for figure in report.figures() if figure.name == report.headline)
            draw_on(next(main, figures[0]), ax)
            return ax.figure.figure
        for note in notes:
            warn(note, HullfireWarning, stacklevel=2)
        return draw(figures)

    def predict(
        self,
        data: Data,
        *,
        interval: Literal["none", "confidence", "prediction"] = "none",
        level: float | None = None,
        link: bool = False,
    ) -> Any:
        """Apply the whole-sample `equation` to new cases, or give them scores.

        Parameters
        ----------
        data
            The new cases. An incomplete one gets NaN.
        interval
            Add an interval for the mean of such cases ("confidence") or for a single one.
        level
            The interval's confidence level. Default: that of the analysis.
        link
            For a logistic model, log odds in place of probabilities.

        Returns
        -------
        Series or DataFrame
            The predictions; with an interval, the columns `predicted`, `lower` and `upper`. For
            components, factors and clusters, the columns that the table `cases` has.
        """
        if level is None and isinstance(self.options, LevelOptions):
            level = self.options.level
        asked = PredictionOptions.build({"interval": interval, "level": level, "link": link})
        dataset = as_dataset(data)
        if isinstance(data, np.ndarray) and not data.dtype.names:
            _require_same_columns(dataset, self.findings.provenance.dataset)
        columns = for_new_cases(self.findings.tables, self.options, dataset, asked)
        frame = _frame(columns, dataset.index)
        return frame["predicted"] if list(columns) == ["predicted"] else frame

    def save(
        self,
        *paths: str | PathLike[str],
        figure: str | None = None,
        overwrite: bool = False,
        with_cases: bool = False,
    ) -> None:
        """Write all of these files, or none.

        Parameters
        ----------
        paths
            The ending sets the format, such as .html, .docx, .xlsx, .sav, .csv, .json or .png.
        figure
            The one of `figures` that images hold. Default: all, as panels.
        overwrite
            Also replace files that hullfire did not write.
        with_cases
            Put the data of each case in a workbook.
        """
        outputs = [Path(path).expanduser() for path in paths]
        writing = WriteOptions(overwrite=overwrite, with_cases=with_cases)
        for note in files.write(self.outcome, outputs, figure, options=writing):
            warn(PYTHON(note), HullfireWarning, stacklevel=2)

    def __repr__(self) -> str:
        from hullfire.render.console import as_text

        return as_text(self.outcome.report, encoding=getattr(sys.stdout, "encoding", None))

    def _repr_html_(self) -> str:
        from hullfire.render.html import fragment

        return fragment(self.outcome)
