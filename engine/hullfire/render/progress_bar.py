"""One progress bar for a whole run, in a terminal or a notebook."""

import contextlib
import html
import sys
import threading
from collections.abc import Callable, Iterator
from typing import Any

from hullfire.core.progress import READING, Progress, Status, tracked

# A run that ends sooner shows nothing.
_SECONDS_BEFORE_SHOWN = 0.7
# Often enough to look alive, and seldom enough to cost nothing.
_SECONDS_BETWEEN_DRAWINGS = 0.25

_Draw = Callable[[Status], None]
_Screen = Callable[[], contextlib.AbstractContextManager[_Draw]]


@contextlib.contextmanager
def progress_bar() -> Iterator[Progress]:
    """Enter it before reading the data. A long run says so even where no bar can be drawn."""
    latest = Status(READING, 0)
    finished = threading.Event()

    def show(status: Status) -> None:
        nonlocal latest
        latest = status
        if status.notice and sys.stderr:
            print(status.notice, file=sys.stderr, flush=True)

    def keep_drawing(screen: _Screen) -> None:
        if finished.wait(_SECONDS_BEFORE_SHOWN):
            return
        with screen() as draw:
            draw(latest)
            while not finished.wait(_SECONDS_BETWEEN_DRAWINGS):
                draw(latest)

    screen = _screen()
    if screen is None:
        yield tracked(show)
        return
    # Reading and writing report nothing while they last, so a thread does the drawing.
    painter = threading.Thread(target=keep_drawing, args=(screen,), daemon=True)
    painter.start()
    try:
        yield tracked(show)
    finally:
        finished.set()
        painter.join()


def _screen() -> _Screen | None:
    ipython = sys.modules.get("IPython")
    if ipython and hasattr(ipython.get_ipython(), "kernel"):
        return _notebook
    if sys.stderr and sys.stderr.isatty():
        return _terminal
    return None


@contextlib.contextmanager
def _terminal() -> Iterator[_Draw]:
    from rich import console, progress

    with progress.Progress(
        progress.BarColumn(bar_width=20),
        progress.TaskProgressColumn(),
        progress.TextColumn("{task.description}", markup=False),
        console=console.Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(READING, total=1)
        yield lambda status: bar.update(
            task, description=status.text, completed=status.done, refresh=True
        )


@contextlib.contextmanager
def _notebook() -> Iterator[_Draw]:
    display: Any = sys.modules["IPython.display"].display
    nothing = {"text/plain": ""}
    place = display(nothing, raw=True, display_id=True)

    def draw(status: Status) -> None:
        text = f"{status.done:.0%} {status.text}"
        bar = f'<progress value="{status.done:.3f}"></progress> {html.escape(text)}'
        place.update({"text/html": bar, "text/plain": text}, raw=True)

    try:
        yield draw
    finally:
        place.update(nothing, raw=True)
