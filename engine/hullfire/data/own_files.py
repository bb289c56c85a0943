"""Tell hullfire's own earlier outputs, which may be replaced, from everybody else's files.

An output that another program has saved since may hold the user's work, and is no longer ours.
"""

import csv
import re
import zipfile
from collections.abc import Collection
from pathlib import Path
from xml.etree import ElementTree

SAV_PRODUCT = b"@(#) SPSS DATA FILE hullfire "
"""Begins the field in which a .sav file names the program that wrote it."""

# Every format names its maker within this much of its start, even after long titles.
_START_BYTES = 2**16
_SIGNATURES = {
    ".json": rb'\A\{"format": \d+, "hullfire": "',
    ".html": rb'<meta name="generator" content="hullfire ',
    ".png": rb"tEXtSoftware\0hullfire ",
    # Inkscape keeps the maker's name, and adds its own.
    ".svg": rb"(?s)\A(?!.*inkscape).*<dc:title>hullfire \d",
}

# A .csv file has no place for its maker's name, so the columns of the main tables must tell.
_CSV_CORES = (
    "row sample observed residual predicted zresid sresid leverage cook",
    "id label complexity fit on_hull st rank selected below_min_gain",
    "term weight percent direction",
)
_CSV_EXTRAS = (
    "group n_estimation n_prediction fit_column candidate terms place r2 adjusted_r2 aic aicc bic "
    "cp clusters components explained_percent calinski_harabasz best_reached alone last lower "
    "upper percent_lower percent_upper factors caf cfi rmsea chi_square df heywood "
    "eligible vif r direction_reason unique trivial"
)


def is_own_output(path: Path, csv_columns: Collection[str] | None = None) -> bool:
    """Whether the file is as hullfire wrote it.

    `csv_columns` are those of the table that would replace a .csv file. Until they are known,
    its unfamiliar columns get the benefit of the doubt.
    """
    suffix = path.suffix.lower()
    with path.open("rb") as file:
        start = file.read(_START_BYTES)
    match suffix:
        case ".csv":
            return _is_own_csv(start, csv_columns)
        case ".sav":
            return start.startswith(b"$FL2" + SAV_PRODUCT)
        case ".xlsx" | ".docx":
            return _is_own_office_file(path)
        case ".pdf" if start.startswith(b"%PDF"):
            content = path.read_bytes()
            # Annotating a PDF appends a second ending.
            return b"/Creator (hullfire " in content and content.count(b"%%EOF") == 1
    return suffix in _SIGNATURES and re.search(_SIGNATURES[suffix], start) is not None


def _is_own_csv(start: bytes, columns: Collection[str] | None) -> bool:
    first_line = start.decode("utf-8-sig", "replace").splitlines()[:1]
    header = set(next(csv.reader(first_line), ()))
    core = next((core for core in _CSV_CORES if header >= set(core.split())), None)
    if core is None:
        return False
    return columns is None or header <= {*core.split(), *_CSV_EXTRAS.split(), *columns}


def _is_own_office_file(path: Path) -> bool:
    """A report or a results workbook. A template is the user's from the start."""
    try:
        with zipfile.ZipFile(path) as archive:
            properties = ElementTree.fromstring(_start_of(archive, "docProps/core.xml"))
            if path.suffix.lower() == ".docx":
                signed = properties.findtext("{*}lastModifiedBy", "").startswith("hullfire ")
            else:
                comment = properties.findtext("{*}description", "")
                signed = comment.startswith("Written by hullfire ")
                signed &= b"<vt:lpstr>Summary</vt:lpstr>" in _start_of(archive, "docProps/app.xml")
    except Exception:
        # A damaged archive can raise nearly anything.
        return False
    return signed and properties.findtext("{*}created") == properties.findtext("{*}modified")


def _start_of(archive: zipfile.ZipFile, name: str) -> bytes:
    with archive.open(name) as part:
        return part.read(_START_BYTES)
