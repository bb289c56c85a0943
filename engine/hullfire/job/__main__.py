"""`python -m hullfire.job`: a request on standard input, the reply on standard output."""

import contextlib
import dataclasses
import errno
import os
import sys
import time
from collections.abc import Iterator
from typing import BinaryIO

from hullfire.core.process import INTERRUPTED, run_and_exit, stops_as_interrupts
from hullfire.core.progress import Progress, Status, silent, tracked

# Quick runs stay silent, and a console keeps up with the others.
_SECONDS_BETWEEN_LINES = 0.5


def _progress() -> Progress:
    """Of a run that starts now: lines on standard error, if they were asked for."""
    if "--progress" not in sys.argv:
        return silent
    latest = time.monotonic()

    def show(status: Status) -> None:
        nonlocal latest
        if status.notice:
            print(f"notice: {status.notice}", file=sys.stderr, flush=True)
        if time.monotonic() - latest > _SECONDS_BETWEEN_LINES:
            latest = time.monotonic()
            line = dataclasses.replace(status, stage=f"{status.stage} {status.done:.0%}").text
            print(f"progress: {line}", file=sys.stderr, flush=True)

    return tracked(show)


@contextlib.contextmanager
def _replies() -> Iterator[BinaryIO]:
    """Standard output, out of the reach of libraries that print."""
    try:
        with os.fdopen(os.dup(sys.stdout.fileno()), "wb") as replies:
            os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
            yield replies
    except OSError as error:
        # A front end that has gone needs no reply. Windows calls its closed pipe invalid.
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            raise


@stops_as_interrupts()
def main() -> int:
    try:
        # Loading takes long enough to be interrupted.
        from hullfire.job.serve import serve
        from hullfire.job.session import keep_serving

        with _replies() as replies:
            if "--session" in sys.argv:
                keep_serving(lambda request: serve(request, _progress()), replies)
            else:
                replies.write(serve(sys.stdin.buffer.read(), _progress()))
    except KeyboardInterrupt:
        return INTERRUPTED
    return 0


if __name__ == "__main__":
    run_and_exit(main)
