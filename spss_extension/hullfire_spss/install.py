"""Put the commands where SPSS looks for them, check that they work, and take them away again."""

import contextlib
import os
import shutil
import sys
import tempfile
from pathlib import Path

from hullfire.core.errors import HullfireError
from hullfire.data.safe_files import plain_file_errors
from hullfire.job.launcher import launcher
from hullfire.version import __version__
from hullfire_spss.bundle import bundle_path, command_files, write_bundles, write_files
from hullfire_spss.keywords import COMMANDS
from hullfire_spss.shim import engine
from hullfire_spss.shim.errors import CommandError

_EDITIONS = ("SPSS Statistics/one", "SPSS Statistics/Subscription", "SPSS/Statistics/27")


def install_for_user(extensions: Path | None = None) -> list[str]:
    """Install into every SPSS that this user has run, or else into `extensions`, and try it out.

    Returns what to tell the user.
    """
    _try_engine()
    said = []
    for commands, dialogs in _places(extensions):
        if not extensions and not commands.parent.is_dir():
            said.append("SPSS does not seem to have run under this account yet.")
        install(commands, dialogs)
        said.append(f"Installed the commands in {commands}.")
    write_bundles(_bundle_folder())
    return [
        *said,
        "The engine answers when it is started as SPSS will start it.",
        "To put an analysis in the Analyze menu, restart SPSS, choose Extensions > Install Local "
        f"Extension Bundle, and open its file in {_bundle_folder()}. Skip this if the menu lists "
        "hullfire already.",
    ]


def uninstall_for_user(extensions: Path | None = None) -> list[str]:
    """Undo `install_for_user`. Returns what to tell the user."""
    said = []
    for commands, dialogs in _places(extensions):
        if _remove(_installed_paths(commands, dialogs)):
            said.append(f"Removed the commands from {commands}.")
        else:
            said.append(f"No commands were in {commands}.")
    _remove([bundle_path(_bundle_folder(), command) for command in COMMANDS])
    # The folder stays if the user keeps something else there.
    with contextlib.suppress(OSError):
        _bundle_folder().rmdir()
    return said


def is_installed() -> bool:
    """Whether every SPSS of this user has the commands of this very hullfire."""
    try:
        return all(
            path.read_bytes() == content
            for commands, _ in _places(None)
            for path, content in _extension_files(commands).items()
        )
    except OSError:
        return False


def uses_this_python() -> bool:
    """Whether an SPSS of this user starts this Python, whatever the version of its commands."""
    records = [commands / engine.RECORD for commands, _ in _places(None)]
    return any(record.is_file() and record.read_bytes() == _record() for record in records)


def install(extensions: Path, dialogs: Path) -> None:
    """Copy every command and dialog into place, and record this Python as the engine's."""
    dialog_files = {
        dialogs / command.module / name: content
        for command in COMMANDS
        for name, content in command_files(command).dialog.items()
    }
    write_files(_extension_files(extensions) | dialog_files)


def _extension_files(extensions: Path) -> dict[Path, bytes]:
    files = {extensions / engine.RECORD: _record()}
    for command in COMMANDS:
        own = command_files(command)
        files |= {extensions / command.module / name: text for name, text in own.support.items()}
        files |= {extensions / name: text for name, text in own.code.items()}
    return files


def _record() -> bytes:
    return "".join(f"{word}\n" for word in launcher()).encode()


def _try_engine() -> None:
    """Run a small job through the code that SPSS will run."""
    models = [{"name": "size", "values": [1, 2, 3, 4]}, {"name": "sse", "values": [9, 4, 3, 2.5]}]
    job = {
        "hullfire": __version__,
        "analysis": "chull",
        "options": {"bound": "lower"},
        "dataset": {"variables": models},
    }
    try:
        with (
            tempfile.TemporaryDirectory() as scratch,
            engine.started(launcher(), Path(scratch), ()) as process,
        ):
            reply = engine.ask(process, job, lambda _: None)
    except CommandError as error:
        reply = {"error": {"message": error.problem}}
    if "error" in reply:
        raise HullfireError(
            f"SPSS could not use this copy of hullfire. {reply['error']['message']} Install "
            "hullfire itself again, with its installer or with pip."
        )


def _places(extensions: Path | None) -> list[tuple[Path, Path]]:
    """Folders for extensions, each with the folder for custom dialogs that goes with it."""
    editions = [extensions.parent] if extensions else _editions()
    extensions = extensions or _first_folder_in("SPSS_EXTENSIONS_PATH")
    dialogs = _first_folder_in("SPSS_CDIALOGS_PATH")
    pairs = [
        (extensions or edition / "extensions", dialogs or edition / "CustomDialogs")
        for edition in editions
    ]
    return list(dict.fromkeys(pairs))


def _editions() -> list[Path]:
    """The settings folders of the SPSS editions that this user has run; else the usual one."""
    settings = {
        "win32": Path(os.environ.get("APPDATA") or Path.home() / "AppData/Roaming", "IBM"),
        "darwin": Path.home() / "Library/Application Support/IBM",
    }.get(sys.platform, Path.home() / ".IBM")
    editions = [settings / edition for edition in _EDITIONS]
    return [edition for edition in editions if edition.is_dir()] or editions[:1]


def _first_folder_in(variable: str) -> Path | None:
    folders = filter(None, os.environ.get(variable, "").split(os.pathsep))
    return next(map(Path, folders), None)


def _bundle_folder() -> Path:
    """SPSS's own folders are hidden from its Open dialog, so the bundles wait in plain sight."""
    return Path.home() / "hullfire for SPSS"


def _installed_paths(extensions: Path, dialogs: Path) -> list[Path]:
    paths = [extensions / engine.RECORD]
    for command in COMMANDS:
        name = command.module
        paths += [extensions / f"{name}{ending}" for ending in (".xml", ".py", "")]
        paths += [dialogs / name, *extensions.glob(f"__pycache__/{name}.*.pyc")]
    return paths


def _remove(paths: list[Path]) -> bool:
    """Returns whether any existed."""
    present = [path for path in paths if path.exists()]
    for path in present:
        with plain_file_errors(path, "remove"):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
    return bool(present)
