"""Read delimited text."""

import dataclasses
from pathlib import Path

import pandas as pd

from hullfire.data.dataset import Dataset
from hullfire.data.frames import from_frame
from hullfire.options.reading import ReadOptions


def read(path: Path, options: ReadOptions) -> Dataset:
    frame = pd.read_csv(path, float_precision="round_trip", encoding=options.encoding)
    return dataclasses.replace(from_frame(frame), source=path, index=None)
