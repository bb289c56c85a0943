"""Assemble the R package and install it."""

import json
import os
import re
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from hullfire.catalog import ANALYSES
from hullfire.core.errors import HullfireError
from hullfire.job.launcher import launcher
from hullfire.version import __version__
from hullfire_r import functions
from hullfire_r.help_pages import help_page
from hullfire_r.rscript import PACKAGE, run_script
from hullfire_r.spelling import function_name


@dataclass(frozen=True)
class Installation:
    """What a new R session finds."""

    r_version: str | None
    """None where there is no R that starts."""
    package_version: str | None
    ready: bool
    """The package is tied to this version and this Python."""


def installation() -> Installation:
    try:
        found = run_script("status").decode("utf-8", "replace").splitlines()
    except HullfireError:
        return Installation(None, None, ready=False)
    if len(found) == 1:
        return Installation(found[0], None, ready=False)
    r_version, package_version, record = found
    ready = package_version == __version__ and json.loads(record)["python"] == launcher()[-1]
    return Installation(r_version, package_version, ready)


def _engine_record() -> dict[str, object]:
    """What the package needs to start this engine."""
    *starter, python = launcher()
    library_path = os.environ.get("LD_LIBRARY_PATH", "")
    return {"python": python, "starter": starter, "library_path": library_path}


def assemble(folder: Path) -> Path:
    """Write the package's source into `folder`, tied to this engine and this Python."""
    package = folder / "hullfire"
    names = [function_name(analysis) for analysis in ANALYSES.values()]
    additions = {
        "DESCRIPTION": f"Version: {__version__}\n",
        "NAMESPACE": f"export({', '.join(names)})\n",
        "R/analyses.R": functions.source(),
        "inst/engine.json": json.dumps(_engine_record()),
    }
    for name, analysis in zip(names, ANALYSES.values(), strict=True):
        additions[f"man/{name}.Rd"] = help_page(analysis)
    shutil.copytree(PACKAGE, package, copy_function=shutil.copyfile)
    (package / "inst").mkdir()
    for name, text in additions.items():
        with (package / name).open("a", encoding="utf-8", newline="\n") as file:
            file.write(text)
    return package


def install(library: Path | None = None) -> list[str]:
    """Install into `library`, or else the user's own. Returns what to tell the user."""
    oldest = re.findall(r"R \(>= ([\d.]+)\)", (PACKAGE / "DESCRIPTION").read_text("utf-8"))[0]
    with tempfile.TemporaryDirectory() as folder:
        package = assemble(Path(folder))
        said = run_script(
            "install", package=package, library=library and library.absolute(), oldest_r=oldest
        )
    return said.decode("utf-8", "replace").splitlines()
