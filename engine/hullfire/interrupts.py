"""End as on Ctrl-C when told to stop, so that unfinished outputs are removed."""

import contextlib
import signal
from collections.abc import Iterator

INTERRUPTED = 130
"""The exit status."""


@contextlib.contextmanager
def stops_as_interrupts() -> Iterator[None]:
    """Covers `kill`, a closed terminal and Ctrl-Break, unless the signal is ignored (nohup)."""
    known = [getattr(signal, n) for n in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, n)]
    fatal = [number for number in known if signal.getsignal(number) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
