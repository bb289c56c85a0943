"""Find the engine, and run it as a process of its own."""

from __future__ import annotations

import contextlib
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any, Iterable, Iterator

from .errors import CommandError
from .message import GREETING, decode, encode

RECORD = "hullfire_engine.txt"
"""A file in an extensions folder that holds the path of the engine's Python."""

# -E keeps SPSS's PYTHONHOME out. Unlike -I, it still finds what `pip install --user` installed.
ARGUMENTS = ("-E", "-P", "-X", "utf8", "-m", "hullfire.job")

_CURE = "In a terminal, run 'hullfire spss install', then restart SPSS."
_SEARCH_PATHS = ("PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "DYLD_FRAMEWORK_PATH")
_CREATE_NO_WINDOW = 0x08000000
_SECONDS_TO_TIDY_UP = 3
_INTERRUPTED = 130


def find_python(extensions: Path) -> str:
    if os.environ.get("HULLFIRE_PYTHON"):
        return os.environ["HULLFIRE_PYTHON"]
    # SPSS puts all its extensions folders on sys.path, and may have put a bundle in any of them.
    for folder in (extensions, *map(Path, filter(os.path.isabs, sys.path))):
        with contextlib.suppress(OSError):
            return (folder / RECORD).read_text("utf-8").strip()
    raise CommandError(f"SPSS does not know where the hullfire engine is. {_CURE}")


@contextlib.contextmanager
def started(
    python: str, scratch: Path, outputs: Iterable[Path]
) -> Iterator[subprocess.Popen[bytes]]:
    """An engine that waits for its request. Afterwards it is gone, and so are its drafts."""
    try:
        process = subprocess.Popen(
            [python, *ARGUMENTS],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=_environment(scratch),
            creationflags=_CREATE_NO_WINDOW if sys.platform == "win32" else 0,
        )
    except OSError as error:
        raise CommandError(
            f"The hullfire engine cannot be started from {python}: {error.strerror}. {_CURE}"
        ) from error
    with process:
        try:
            yield process
        finally:
            _stop(process)
            for output in outputs:
                _remove_drafts(output, scratch.name)


def ask(process: subprocess.Popen[bytes], request: dict[str, Any]) -> Any:
    """The engine's reply, which may hold an `error`."""
    reply, errors = process.communicate(encode(request))
    if process.returncode == 0:
        if not reply.startswith(GREETING):
            raise CommandError(f"This command and the hullfire engine do not match. {_CURE}")
        with contextlib.suppress(ValueError):
            return decode(reply)
    last_words = errors.decode("utf-8", "replace").strip().rpartition("\n")[2]
    if last_words and process.returncode > 0 and process.returncode != _INTERRUPTED:
        raise CommandError(f"The hullfire engine failed ({last_words}). {_CURE}")
    raise CommandError(
        "The hullfire engine was stopped before it finished, perhaps for lack of memory. "
        "Run the command again, if need be on fewer cases or variables."
    )


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    try:
        process.wait(_SECONDS_TO_TIDY_UP)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


def _remove_drafts(output: Path, tag: str) -> None:
    # A path that cannot be searched got no draft, and the engine has said what is wrong with it.
    with contextlib.suppress(OSError):
        for draft in output.resolve().parent.glob(f".hullfire-{tag}*"):
            shutil.rmtree(draft, ignore_errors=True)


def _environment(scratch: Path) -> dict[str, str]:
    """Without SPSS's libraries, which would take the place of the engine's own."""
    environment = dict(os.environ, HULLFIRE_DRAFT_TAG=scratch.name)
    environment.update(dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(scratch)))
    # macOS lets these two redirect a Python, even under -E.
    for name in ("PYTHONEXECUTABLE", "__PYVENV_LAUNCHER__"):
        environment.pop(name, None)
    for name in set(_SEARCH_PATHS) & set(environment):
        folders = environment[name].split(os.pathsep)
        environment[name] = os.pathsep.join(f for f in folders if "spss" not in f.lower())
    return environment
