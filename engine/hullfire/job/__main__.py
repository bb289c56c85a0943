"""`python -m hullfire.job`: a request on standard input, the reply on standard output."""

import contextlib
import os
import signal
import sys

from hullfire.job.serve import serve

_INTERRUPTED = 130


def main() -> int:
    # Ending as on Ctrl-C lets unfinished outputs be removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with (
            # A front end that has gone needs no reply.
            contextlib.suppress(BrokenPipeError),
            os.fdopen(os.dup(sys.stdout.fileno()), "wb") as replies,
        ):
            # What a library prints must not end up in the reply.
            os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
            replies.write(serve(sys.stdin.buffer.read()))
    except KeyboardInterrupt:
        return _INTERRUPTED
    return 0


if __name__ == "__main__":
    sys.exit(main())
