"""Find R and run this package's scripts with it."""

import contextlib
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from hullfire.core.errors import HullfireError

PACKAGE = Path(__file__).with_name("package")
"""The parts of the R package that are not generated."""

_SCRIPTS = Path(__file__).with_name("scripts")
# A user's .Rprofile may print things too, so scripts put this before what they have to say.
_ANSWER, _REFUSAL = b"<hullfire answer>", b"<hullfire refusal>"
# Enough for R's last error message.
_LETTERS_QUOTED = 400
_USUAL_PLACES = (
    "/Library/Frameworks/R.framework/Resources/bin",
    "/opt/homebrew/bin",
    "/usr/local/bin",
)


def find_rscript() -> Path:
    """The R that R_HOME names; else the one on the PATH; else the newest that is installed."""
    home = os.environ.get("R_HOME")
    for folder in [Path(home, "bin")] if home else _folders():
        found = shutil.which("Rscript", path=folder)
        if found:
            return Path(found)
    if home:
        raise HullfireError(
            f"R_HOME is {home}, but there is no R there. Unset it, or set it to what R.home() "
            "prints in R."
        )
    raise HullfireError(
        "R was not found. Install R; if it is installed, set the environment variable R_HOME to "
        "what R.home() prints in R."
    )


def _folders() -> Iterator[str | Path | None]:
    yield None
    homes = _registered_homes()
    for root in filter(None, map(os.environ.get, ("ProgramFiles", "LOCALAPPDATA"))):
        for pattern in ("R/R-*", "Programs/R/R-*"):
            homes += [(home.name, home) for home in Path(root).glob(pattern)]
    homes.sort(key=lambda found: list(map(int, re.findall(r"\d+", found[0]))), reverse=True)
    yield from (home / "bin" for _, home in homes)
    yield from _USUAL_PLACES


def _registered_homes() -> list[tuple[str, Path]]:
    """Each version that Windows's registry lists, with its folder.

    The entry for the current version cannot serve: removing any version of R deletes it.
    """
    homes: list[tuple[str, Path]] = []
    if sys.platform == "win32":
        import winreg

        for hive in (winreg.HKEY_CURRENT_USER, winreg.HKEY_LOCAL_MACHINE):
            with contextlib.suppress(OSError), winreg.OpenKey(hive, r"Software\R-core\R") as key:
                for position in range(winreg.QueryInfoKey(key)[0]):
                    version = winreg.EnumKey(key, position)
                    with contextlib.suppress(OSError), winreg.OpenKey(key, version) as own:
                        homes.append((version, Path(winreg.QueryValueEx(own, "InstallPath")[0])))
    return homes


def run_script(name: str, **settings: str | int | Path | None) -> bytes:
    """What a script answers. Its refusal is raised as an error.

    The settings travel as environment variables: Rscript would read some arguments as its own.
    """
    variables = {f"HULLFIRE_{key.upper()}": str(value or "") for key, value in settings.items()}
    rscript = find_rscript()
    try:
        ran = subprocess.run(
            [rscript, "--no-save", "--no-restore", _SCRIPTS / "run.R"],
            env=os.environ | variables | {"HULLFIRE_SCRIPT": str(_SCRIPTS / f"{name}.R")},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            # On Windows, a program without a console would otherwise flash one.
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError as error:
        raise HullfireError(f"{rscript} does not start: {error}. Install R again.") from error
    if _REFUSAL in ran.stdout:
        raise HullfireError(ran.stdout.partition(_REFUSAL)[2].decode("utf-8", "replace").strip())
    if ran.returncode or _ANSWER not in ran.stdout:
        last_words = " ".join(ran.stderr.decode("utf-8", "replace").split())[-_LETTERS_QUOTED:]
        raise HullfireError(
            f"{rscript} stopped without an answer. Check that R itself starts. {last_words}"
        )
    return ran.stdout.partition(_ANSWER)[2].strip()
