"""Find the engine, and run it as a process of its own."""

from __future__ import annotations

import contextlib
import os
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import IO, Any, Callable, Iterable, Iterator, Sequence

from .errors import CommandError
from .message import GREETING, decode, encode

RECORD = "hullfire_engine.txt"
"""A file in an extensions folder with the words that start the engine's Python, one a line."""

# -E keeps SPSS's PYTHONHOME out. Unlike -I, it still finds what `pip install --user` installed.
ARGUMENTS = ("-E", "-P", "-X", "utf8", "-m", "hullfire.job", "--progress")

_NAMED_PYTHON = "HULLFIRE_PYTHON"
_SEARCH_PATHS = ("PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "DYLD_FRAMEWORK_PATH")
_CREATE_NO_WINDOW = 0x08000000
_SECONDS_TO_TIDY_UP = 3
_INTERRUPTED = 130
# A shorter run needs no sign of life. Each report stays in the Viewer, so the pauses double.
_SECONDS_TO_FIRST_PROGRESS = 15


def find_launcher(extensions: Path) -> list[str]:
    """The words that start the engine's Python."""
    named = os.environ.get(_NAMED_PYTHON)
    if named:
        if sys.platform == "darwin":
            # The children of an Intel SPSS would be Intel code too. arch takes the first kind of
            # code that both the processor and this Python have.
            return ["/usr/bin/arch", "-arm64", "-x86_64", named]
        return [named]
    # SPSS puts all its extensions folders on sys.path, and may have put a bundle in any of them.
    for folder in (extensions, *map(Path, filter(os.path.isabs, sys.path))):
        with contextlib.suppress(OSError):
            return (folder / RECORD).read_text("utf-8").strip().split("\n")
    if sys.platform == "win32":
        import winreg

        # The Windows installer writes this, so a bundle that is installed later needs nothing else.
        key = r"Software\hullfire"
        with contextlib.suppress(OSError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as opened:
            return [winreg.QueryValueEx(opened, "Python")[0]]
    raise CommandError("SPSS does not know where the hullfire engine is.", _cure())


@contextlib.contextmanager
def started(
    launcher: Sequence[str], scratch: Path, outputs: Iterable[Path]
) -> Iterator[subprocess.Popen[bytes]]:
    """An engine that waits for its request. Afterwards it is gone, and so are its drafts."""
    try:
        process = subprocess.Popen(
            [*launcher, *ARGUMENTS],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=_environment(scratch),
            creationflags=_CREATE_NO_WINDOW if sys.platform == "win32" else 0,
        )
    except OSError as error:
        raise CommandError(
            f"The hullfire engine cannot be started from {launcher[-1]}: {error.strerror}.", _cure()
        ) from error
    with process:
        try:
            yield process
        finally:
            _stop(process)
            for output in outputs:
                _remove_drafts(output, scratch.name)


def ask(
    process: subprocess.Popen[bytes], request: dict[str, Any], show_progress: Callable[[str], None]
) -> Any:
    """The engine's reply, which may hold an `error`."""
    assert process.stdin and process.stdout and process.stderr
    reply = bytearray()
    # Only this thread may call SPSS, so it follows the progress while another handles the job.
    exchange = threading.Thread(
        target=_exchange, args=(process.stdin, encode(request), process.stdout, reply), daemon=True
    )
    exchange.start()
    last_words = _follow(process.stderr, show_progress)
    exchange.join()
    status = process.wait()
    if status == 0:
        if not reply.startswith(GREETING):
            raise CommandError("This command and the hullfire engine do not match.", _cure())
        with contextlib.suppress(ValueError):
            return decode(bytes(reply))
    if last_words and status > 0 and status != _INTERRUPTED:
        raise CommandError(f"The hullfire engine failed ({last_words}).", _cure())
    raise CommandError(
        "The hullfire engine was stopped before it finished, perhaps for lack of memory.",
        "Run the command again, if need be on fewer cases or variables.",
    )


def _exchange(requests: IO[bytes], request: bytes, replies: IO[bytes], reply: bytearray) -> None:
    # An engine that has ended takes no request, and its exit status says why.
    with contextlib.suppress(OSError, ValueError):
        with requests:
            requests.write(request)
        reply += replies.read()


def _follow(messages: IO[bytes], show_progress: Callable[[str], None]) -> str:
    """Pass on the progress until the engine ends. Returns the last other thing that it said."""
    start, due = time.monotonic(), float(_SECONDS_TO_FIRST_PROGRESS)
    last_words = ""
    for message in messages:
        line = message.decode("utf-8", "replace").strip()
        kind, _, text = line.partition(": ")
        elapsed = time.monotonic() - start
        if kind == "notice":
            show_progress(text)
        elif kind == "progress":
            if elapsed >= due:
                show_progress(text)
                due = 2 * elapsed
        elif line:
            last_words = line
    return last_words


def _cure() -> str:
    if os.environ.get(_NAMED_PYTHON):
        return (
            f"The environment variable {_NAMED_PYTHON} must name a Python that has this version "
            "of hullfire. Correct or remove it, then restart SPSS."
        )
    return (
        "Open the hullfire window and add hullfire to SPSS there, or run 'hullfire spss install' "
        "in a terminal. Then restart SPSS."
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
