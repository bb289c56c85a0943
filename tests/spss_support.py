"""Run SPSS syntax in the stand-in, with the extension installed.

spss = Spss.installed(tmp_path)
ran = spss.run("HULLFIRE FIRE /SAVE PREDICTED=YES.", EXAMPLES / "stress.sav")
ran.table("Selection"), ran.data["hf_predicted"], ran.seconds
"""

import contextlib
import os
import pickle
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import pandas as pd
import pyreadstat
import pytest

from hullfire.job.serve import serve
from hullfire_spss.install import install

STANDIN = Path(__file__).parent / "spss" / "standin"
sys.path.insert(0, str(STANDIN))

import dialogs  # noqa: E402
import host  # noqa: E402
import processor  # noqa: E402


def oldest_python():
    """Python 3.8, as in SPSS 27. Skips the test where there is none."""
    return _python("HULLFIRE_TEST_PYTHON38", [8])


def newest_python():
    return _python("HULLFIRE_TEST_PYTHON_NEWEST", range(20, 12, -1))


def _python(variable, minors):
    if os.environ.get(variable):
        return os.environ[variable]
    for found in filter(None, (shutil.which(f"python3.{minor}") for minor in minors)):
        # A version manager may offer a Python that it has not switched on.
        if subprocess.run([found, "-V"], capture_output=True).returncode == 0:
            return found
    return pytest.skip(f"needs python3.{minors[-1]}{'+' * (len(minors) > 1)} or {variable}")


@dataclass
class Ran:
    items: list
    """The Viewer's tables, texts and charts, and SPSS's own errors, in order."""
    variables: list
    filter: str | None
    weight: str | None
    split: list
    tvars: str
    seconds: float
    """Spent in extension commands, less the stand-in's preparation of their cursors."""

    def of_type(self, kind):
        return [item for item in self.items if item["type"] == kind]

    def tables(self, subtype):
        """The pivot tables of an OMS subtype, as frames with the Viewer's labels."""
        frames = []
        for table in self.of_type("table"):
            if table["subtype"] == subtype:
                columns = {}
                for (row, column), value in table["cells"].items():
                    columns.setdefault(column, {})[row] = value
                frames.append(pd.DataFrame(columns))
        return frames

    def table(self, subtype):
        frames = self.tables(subtype)
        assert len(frames) == 1, [self.warnings, *self.of_type("error"), len(frames)]
        return frames[0]

    @property
    def warnings(self):
        return [text for frame in self.tables("Warnings") for text in frame["Message"]]

    @property
    def refusal(self):
        """The message of a command that stopped, which must be all of its output."""
        assert [item.get("subtype") for item in self.items] == ["Warnings"], self.items[:1]
        (message,) = self.warnings
        return message

    @property
    def text(self):
        return " ".join(word for item in self.of_type("text") for word in item["text"].split())

    @property
    def data(self):
        """The active dataset."""
        return pd.DataFrame(
            {
                v["name"]: pd.Series(v["values"], dtype=object if v["width"] else float)
                for v in self.variables
            }
        )


@dataclass(frozen=True)
class Spss:
    extensions: Path

    @classmethod
    def installed(cls, folder):
        install(folder / "extensions", folder / "CustomDialogs")
        return cls(folder / "extensions")

    def dialog(self, module):
        return dialogs.Dialog(self.extensions.parent / "CustomDialogs" / module / f"{module}.xml")

    def run(self, syntax, data=None, *, python=None, quick=False, files=(), **settings):
        """`data`, a frame or a .sav, is the active dataset; GET FILE can open `files`.

        With `python`, the stand-in runs there without any site packages. `quick` answers the
        engine's jobs in this process, and without a Viewer no chart is drawn. `settings` are
        `viewer` and `as_lists`.
        """
        job = {"syntax": syntax, "extensions": str(self.extensions), "viewer": not quick}
        job |= {"files": {str(path): _dataset(path) for path in files}} | settings
        job |= {} if data is None else _dataset(data)
        if python:
            command = [python, "-E", "-S", "-B", STANDIN / "processor.py"]
            done = subprocess.run(command, input=pickle.dumps(job, 4), capture_output=True)
            assert done.returncode == 0, done.stderr.decode()
            session = pickle.loads(done.stdout)
        else:
            with _engine_in_this_process() if quick else contextlib.nullcontext():
                session = processor.run(**job)
        assert session.pop("violations") == []
        return Ran(**session)


def _engine_in_this_process():
    real = subprocess.Popen

    def start(command, **settings):
        if "hullfire.job" not in command:
            return real(command, **settings)
        process = mock.MagicMock(returncode=0, communicate=lambda request: (serve(request), b""))
        process.__exit__.return_value = False
        return process

    return mock.patch("subprocess.Popen", start)


def _dataset(data):
    if isinstance(data, pd.DataFrame):
        return {"variables": [_variable(name, column) for name, column in data.items()]}
    frame, meta = pyreadstat.read_sav(data, user_missing=True, disable_datetime_conversion=True)
    variables = [
        _variable(name, column)
        | {
            "label": meta.column_names_to_labels[name] or "",
            "format": meta.original_variable_types[name],
            "value_labels": meta.variable_value_labels.get(name, {}),
            "missing": [(span["lo"], span["hi"]) for span in meta.missing_ranges.get(name, ())],
        }
        for name, column in frame.items()
    ]
    return {"variables": variables, "source": str(data)}


def _variable(name, column):
    if pd.api.types.is_numeric_dtype(column):
        values = column.astype(float).astype(object).where(column.notna(), None).tolist()
        return host.new_variable(name, values)
    values = column.astype(object).fillna("").tolist()
    return host.new_variable(name, values, max([1, *(len(value.encode()) for value in values)]))
