"""An extension command of hullfire. SPSS calls Run; the rest is in the folder of this name."""

from __future__ import annotations

import importlib
import json
import sys
from pathlib import Path
from typing import Any

import extension


def Run(args: dict[str, Any]) -> None:
    (subcommands,) = args.values()
    if "HELP" in subcommands:
        # It finds the page from its caller's file name, so it must be called here.
        extension.helper()
        return
    folder = Path(__file__).with_suffix("")
    command = json.loads((folder / "command.json").read_text("utf-8"))
    if command["package"] not in sys.modules:
        sys.path.append(str(folder / "shim.zip"))
    importlib.import_module(command["package"] + ".command").run(command, subcommands, folder)
