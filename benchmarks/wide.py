"""Whole default runs of FIRE on wide and large studies, against release 0.1.

It takes about six minutes, nearly all of them the release's.
"""

import subprocess
import sys
import time
import warnings
from pathlib import Path

import numpy as np

import hullfire
from harness import Ratio, show
from inputs import survey
from peers import RELEASED

TURNS = 2


def logistic():
    return survey(20_000, 30).assign(y=lambda data: data["y"] > 0), {"model": "logistic"}


def with_category():
    """Its levels run from common to rare, as places and occupations do."""
    random = np.random.default_rng(1)
    shares = 1 / np.arange(5, 105)
    levels = random.choice(100, 10_000, p=shares / shares.sum())
    frame = survey(10_000, 5).assign(place=levels)
    frame["y"] += random.normal(0, 0.2, 100)[levels]
    return frame, {"categorical": ["place"]}


STUDIES = {
    "FIRE, 2,000 × 100": (lambda: (survey(2000, 100), {}), 3),
    "FIRE, 20,000 × 100": (lambda: (survey(20_000, 100), {}), 3),
    "Logistic FIRE, 20,000 × 30": (logistic, 5),
    "FIRE with a 100-level category, N = 10,000": (with_category, 4),
}


def seconds_here(number):
    warnings.simplefilter("ignore", hullfire.HullfireWarning)
    make, _ = list(STUDIES.values())[number]
    frame, options = make()
    start = time.perf_counter()
    hullfire.fire(frame, **options).tables["selection"]
    return time.perf_counter() - start


def seconds_in(python, number):
    """Each run has a fresh process, so that none finds memory that another has prepared."""
    script = f"import wide; print(wide.seconds_here({number}))"
    return float(subprocess.check_output([python, "-c", script], cwd=Path(__file__).parent))


def comparisons():
    for number, (work, (_, target)) in enumerate(STUDIES.items()):
        turns = [
            (seconds_in(sys.executable, number), seconds_in(RELEASED, number)) for _ in range(TURNS)
        ]
        times = np.min(turns, axis=0)
        yield Ratio(work, "hullfire 0.1", *times, target)


if __name__ == "__main__":
    if RELEASED:
        show(comparisons())
    else:
        print("Set HULLFIRE_RELEASED_PYTHON to the Python of release 0.1 to compare with it.")
