"""`hullfire spss`: install, remove or pack the SPSS extension."""

import argparse
from pathlib import Path
from typing import Any

from hullfire_cli.flags import user_path


def add_commands(commands: Any) -> None:
    summary = "Install, remove or pack the commands for IBM SPSS Statistics"
    parser = commands.add_parser("spss", help=summary, description=summary + ".")
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    extensions = "SPSS's extensions folder, as SHOW EXTPATHS lists it. Default: the user's own"
    for name, run, purpose, folder in (
        ("install", _install, "Add the HULLFIRE commands and their dialogs to SPSS", extensions),
        ("uninstall", _uninstall, "Remove them again", extensions),
        ("bundle", _bundle, "Write them as extension bundles (.spe)", "Default: this folder"),
    ):
        action = actions.add_parser(name, help=purpose, description=purpose + ".")
        action.add_argument("--out", metavar="DIR", type=user_path, help=folder + ".")
        action.set_defaults(run=run)


def _places(arguments: argparse.Namespace) -> list[tuple[Path, Path]]:
    from hullfire_spss.install import places

    return places(arguments.out and arguments.out.resolve())


def _install(arguments: argparse.Namespace) -> None:
    from hullfire_spss.install import install

    for extensions, dialogs in _places(arguments):
        if not arguments.out and not extensions.parent.is_dir():
            print("SPSS does not seem to have run under this account; using its usual folder.")
        install(extensions, dialogs)
        print(f"Installed the commands in {extensions}\nInstalled the dialogs in {dialogs}")
    print(
        "Restart SPSS, and look for hullfire in the Analyze menu. If SPSS does not know the\n"
        "commands, run SHOW EXTPATHS there and install again with --out and one of its folders."
    )


def _uninstall(arguments: argparse.Namespace) -> None:
    from hullfire_spss.install import uninstall

    for extensions, dialogs in _places(arguments):
        done = "Removed the commands from" if uninstall(extensions, dialogs) else "No commands in"
        print(f"{done} {extensions}")


def _bundle(arguments: argparse.Namespace) -> None:
    from hullfire_spss.bundle import write_bundles

    for path in write_bundles(arguments.out or Path()):
        print(f"Wrote {path}")
    print(
        "In SPSS, choose Extensions > Install Local Extension Bundle. The commands find the\n"
        "engine through 'hullfire spss install', or the environment variable HULLFIRE_PYTHON."
    )
