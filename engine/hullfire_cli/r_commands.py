"""`hullfire r install`."""

import argparse
from typing import Any

from hullfire_cli.flags import user_path


def add_commands(commands: Any) -> None:
    parser = commands.add_parser("r", help="Set up the R package")
    actions = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    install = actions.add_parser(
        "install",
        help="Install the R package",
        description="Install the R package, and from CRAN any that it needs and R lacks. "
        "Set R_HOME to choose among several installations of R.",
    )
    install.add_argument(
        "--library",
        metavar="DIR",
        type=user_path,
        help="the R library to install into. Default: your personal library",
    )
    install.set_defaults(run=_install)


def _install(arguments: argparse.Namespace) -> None:
    from hullfire_r.installer import install

    print(*install(arguments.library), sep="\n")
