"""Read .rds and .RData files. R reads them in a process of its own, so rpy2 is not needed."""

import base64
import dataclasses
from pathlib import Path

from hullfire.data.dataset import Dataset
from hullfire.errors import HullfireError
from hullfire.job.message import decode
from hullfire.job.request import read_dataset
from hullfire.names import find_name
from hullfire.options.reading import ReadOptions
from hullfire.wording import listed, mention
from hullfire_r.rscript import PACKAGE, run_script


def read(path: Path, options: ReadOptions) -> Dataset:
    applies = () if path.suffix.lower() == ".rds" else ("sheet",)
    for name, value in options.values().items():
        if value is not None and name not in applies:
            raise HullfireError(
                f"{mention(name)} does not apply to {path.name}. Leave it out.", name
            )
    answer = run_script("read", package=PACKAGE, path=path.absolute(), sheet=options.sheet)
    header = decode(base64.b64decode(answer))
    if "dataset" in header:
        dataset = read_dataset(header["dataset"])
        return dataclasses.replace(dataset, source=path, sheet=header.get("sheet"))
    if not options.sheet:
        raise HullfireError(
            f"{path.name} holds several data frames: {listed(header['tables'])}. Choose one with "
            f"{mention('sheet')}.",
            "sheet",
        )
    meant = find_name(options.sheet, header["tables"], "data frame", "sheet")
    if meant == options.sheet:
        raise HullfireError(f"R cannot select {meant} in this locale. Save it as an .rds file.")
    return read(path, ReadOptions(sheet=meant))
