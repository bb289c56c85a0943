"""Reading and writing files, against the bare library calls."""

import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import pandas as pd
import pyreadstat

import hullfire
from harness import Ratio, best_of, show
from inputs import survey

EXAMPLE = Path(__file__).resolve().parents[1] / "examples" / "stress.sav"
SIZE = "50,000 × 20"


def reading(folder, frame, shape):
    book, sav = folder / f"{shape}.xlsx", folder / f"{shape}.sav"
    frame.to_excel(book, index=False, engine="xlsxwriter")
    pyreadstat.write_sav(frame, sav, row_compress=True)
    times = best_of(
        lambda: hullfire.read(book), lambda: pd.read_excel(book, engine="openpyxl"), repeats=2
    )
    yield Ratio(f"Read .xlsx, {SIZE}, {shape}", "pandas with openpyxl", *times, times_faster=3)
    times = best_of(lambda: hullfire.read(sav), lambda: pyreadstat.read_sav(sav))
    yield Ratio(f"Read .sav, {SIZE}, {shape}", "pyreadstat", *times, at_most_times=1.5)


def writing(folder, shape):
    result = hullfire.fire(folder / f"{shape}.sav", holdout=0, resamples=200)
    out = folder / "out.sav"
    result.save(out)
    frame, _ = pyreadstat.read_sav(out)
    times = best_of(
        lambda: result.save(out), lambda: pyreadstat.write_sav(frame, out, row_compress=True)
    )
    yield Ratio(f"Write .sav, {SIZE}, {shape}", "pyreadstat", *times, at_most_times=1.5)


def whole_command():
    def python(*words):
        return lambda: subprocess.run([sys.executable, *words], check=True, capture_output=True)

    dataset = hullfire.read(EXAMPLE)
    command, imports, call = best_of(
        python("-m", "hullfire_cli", "fire", EXAMPLE),
        python("-c", "import numpy, pandas, pyreadstat, scipy.special"),
        lambda: hullfire.fire(dataset),
    )
    work = "The whole command on the example .sav"
    yield Ratio(work, "its imports and fire()", command, imports + call, at_most_times=1.5)


def comparisons():
    warnings.simplefilter("ignore", hullfire.HullfireWarning)
    with tempfile.TemporaryDirectory() as folder:
        for shape in ("normal", "tied"):
            yield from reading(Path(folder), survey(50_000, 19, shape), shape)
            yield from writing(Path(folder), shape)
    yield from whole_command()


if __name__ == "__main__":
    show(comparisons())
