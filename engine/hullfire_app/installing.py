"""Add hullfire to SPSS or to R."""

import threading
from collections.abc import Callable

from hullfire.core.names import find_name

# Two tabs must not install at the same moment.
_one_at_a_time = threading.Lock()


def status() -> dict[str, dict[str, object]]:
    """For each program, whether it can use this hullfire now, and a sentence that says so."""
    from hullfire_r import installer
    from hullfire_spss.install import is_installed

    in_spss, r = is_installed(), installer.installation()
    if r.r_version is None:
        about_r = "R was not found on this computer."
    elif r.ready:
        about_r = f"The package is installed in R {r.r_version}."
    elif r.package_version:
        about_r = f"R {r.r_version} has the package of another hullfire. Add it again."
    else:
        about_r = f"The package is not installed in R {r.r_version} yet."
    about_spss = "The commands are installed." if in_spss else "The commands are not installed yet."
    return {
        "SPSS": {"ready": in_spss, "text": about_spss},
        "R": {"ready": r.ready, "text": about_r},
    }


def install(program: str) -> list[str]:
    """Returns what to tell the user."""
    from hullfire_r import installer
    from hullfire_spss.install import install_for_user

    installers: dict[str, Callable[[], list[str]]] = {
        "SPSS": install_for_user,
        "R": installer.install,
    }
    with _one_at_a_time:
        return installers[find_name(program, installers, "program")]()
