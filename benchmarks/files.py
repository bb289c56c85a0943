"""Reading and writing files, against the bare library calls."""

import csv
import subprocess
import sys
import tempfile
import tracemalloc
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat

import hullfire
from harness import Ratio, best_of, show
from inputs import survey
from peers import RELEASED

EXAMPLE = Path(__file__).resolve().parents[1] / "examples" / "stress.sav"
SIZE = "50,000 × 20"


def reading(folder, frame, shape):
    book, sav = folder / f"{shape}.xlsx", folder / f"{shape}.sav"
    frame.to_excel(book, index=False, engine="xlsxwriter")
    pyreadstat.write_sav(frame, sav, row_compress=True)
    times = best_of(
        lambda: hullfire.read(book), lambda: pd.read_excel(book, engine="calamine"), repeats=2
    )
    yield Ratio(f"Read .xlsx, {SIZE}, {shape}", "pandas with calamine", *times)
    times = best_of(lambda: hullfire.read(sav), lambda: pyreadstat.read_sav(sav))
    yield Ratio(f"Read .sav, {SIZE}, {shape}", "pyreadstat", *times, at_most_times=1.5)


def text_files():
    """A description, a frame, how to write it and what pandas must be told to read it."""
    random = np.random.default_rng(0)
    numbers = survey(50_000, 19)
    gaps = random.random(numbers.shape) < 0.05
    mixed = numbers.round(2).mask(gaps)
    mixed["x18"] = [f"P{number}" for number in mixed.index]
    mixed["x19"] = random.choice(["North", "South, coast", "West"], len(mixed))
    ratings = survey(50_000, 19, "tied").astype("Int64").mask(gaps)
    german = {"sep": ";", "decimal": ","}
    yield f"{SIZE}, all digits", numbers, {}, {}
    yield f"{SIZE}, ratings with gaps", ratings, {}, {}
    yield f"{SIZE}, text and NA", mixed, {"na_rep": "NA"}, {}
    yield f"{SIZE}, quoted", mixed, {"quoting": csv.QUOTE_ALL}, {}
    yield f"{SIZE}, decimal commas", mixed, german, german
    yield "1,000,000 × 3", survey(1_000_000, 2).round(4), {}, {}


def peak_megabytes(work):
    """Counts Python's and NumPy's memory, but not the buffers of pandas's parser."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def reading_text(path):
    for description, frame, written, told in text_files():
        frame.to_csv(path, index=False, **written)
        works = (lambda: hullfire.read(path), lambda told=told: pd.read_csv(path, **told))
        times = best_of(*works, repeats=3)
        yield Ratio(f"Read .csv, {description}", "pandas", *times, at_most_times=2)
    peaks = map(peak_megabytes, works)
    yield Ratio(f"Memory for .csv, {description}", "pandas", *peaks, unit="MB")


def writing(folder, shape):
    result = hullfire.fire(folder / f"{shape}.sav", holdout=0, resamples=200)
    out = folder / "out.sav"
    result.save(out)
    frame, _ = pyreadstat.read_sav(out)
    peer = folder / "peer.sav"
    times = best_of(
        lambda: result.save(out), lambda: pyreadstat.write_sav(frame, peer, row_compress=True)
    )
    yield Ratio(f"Write .sav, {SIZE}, {shape}", "pyreadstat", *times, at_most_times=1.5)


def wide_file(path):
    """Ten of 1,500 columns. One peer is what it takes to read them all, and nothing else."""
    ratings = np.random.default_rng(0).integers(1, 6, (20_000, 1_500), np.int8)
    # On pure noise, FIRE would halt at its first test.
    ratings[:, :10] = survey(20_000, 9, "tied")
    pyreadstat.write_sav(pd.DataFrame(ratings).add_prefix("q"), path, row_compress=True)
    roles = ["--criterion", "q0", "--predictors", *(f"q{number}" for number in range(1, 10))]
    whole = measured(sys.executable, "-c", f"import pyreadstat; pyreadstat.read_sav({str(path)!r})")
    for analysis in ("relative-weights", "fire"):
        words = ("-m", "hullfire_cli", analysis, path, *roles)
        ours = measured(sys.executable, *words)
        peers = {"pyreadstat, all columns": whole}
        if RELEASED:
            peers["hullfire 0.1"] = measured(RELEASED, *words)
        work = f"`hullfire {analysis}` on 10 of 1,500 columns of 20,000 rows"
        for name, peer in peers.items():
            yield Ratio(work, name, ours[0], peer[0])
            if ours[1]:
                yield Ratio(f"Memory for {work}", name, ours[1], peer[1], unit="MB")


MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000)
"""


def measured(*command):
    """The seconds that a command takes and, on Linux, its peak memory in MB."""
    (seconds,) = best_of(
        lambda: subprocess.run(command, check=True, capture_output=True), repeats=1
    )
    if sys.platform != "linux":
        return seconds, None
    return seconds, float(subprocess.check_output([sys.executable, "-c", MEASURE, *command]))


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
        yield from reading_text(Path(folder) / "data.csv")
        yield from wide_file(Path(folder) / "wide.sav")
    yield from whole_command()


if __name__ == "__main__":
    show(comparisons())
