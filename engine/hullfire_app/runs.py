"""Analyses under way or finished. Tabs with the same settings watch the same run."""

import asyncio
import contextlib
import dataclasses
import secrets
import threading
import time
from dataclasses import dataclass
from typing import Any

from hullfire import pipeline
from hullfire.core.analysis import Analysis
from hullfire.core.errors import HullfireError
from hullfire.core.options.shared import AnalysisOptions
from hullfire.core.progress import Status, tracked
from hullfire.core.report import Outcome
from hullfire.render import html
from hullfire_app.forms import spelling
from hullfire_app.problems import problem
from hullfire_app.sources import LoadedSource

# Results that no tab shows, so that undoing a change is immediate.
_RESULTS_KEPT = 3
# A cancelled run goes on to the end of its step. Quick changes must not pile such runs up.
_RUNS_AT_ONCE = 4
# The word that a run is long stays for this time. Later its estimate would be out of date.
_NOTICE_SECONDS = 30


class _Cancelled(BaseException):
    """Like Ctrl-C, it passes every handler in the engine."""


@dataclass(frozen=True)
class RunResult:
    data: LoadedSource
    outcome: Outcome
    page: str


class Run:
    def __init__(self, analysis: Analysis, data: LoadedSource, options: AnalysisOptions) -> None:
        self.id = secrets.token_hex(8)
        self.analysis, self.data, self.options = analysis, data, options
        self.watchers = 0
        self.cancelled = False
        self.finished = asyncio.Event()
        self.status = Status("", 0)
        self._notice_ends = 0.0
        self.result: RunResult | None = None
        self.problem: dict[str, Any] | None = None

    def work(self, slots: threading.Semaphore, loop: asyncio.AbstractEventLoop) -> None:
        try:
            with slots:
                self._show(self.status)
                findings = pipeline.analyse(
                    self.analysis, self.data.dataset, self.options, tracked(self._show)
                )
                outcome = pipeline.describe(self.analysis, findings, spelling(self.analysis))
                self.result = RunResult(self.data, outcome, html.page(outcome))
        except _Cancelled:
            return
        except Exception as error:
            self.problem = problem(error, self.analysis)
        # The loop is closed if the window has ended meanwhile.
        with contextlib.suppress(RuntimeError):
            loop.call_soon_threadsafe(self.finished.set)

    def _show(self, status: Status) -> None:
        if self.cancelled:
            raise _Cancelled
        if status.notice:
            self._notice_ends = time.monotonic() + _NOTICE_SECONDS
        elif time.monotonic() < self._notice_ends:
            status = dataclasses.replace(status, notice=self.status.notice)
        self.status = status


class Runs:
    """Changed only from the server's loop."""

    def __init__(self) -> None:
        self._runs: list[Run] = []
        self._slots = threading.Semaphore(_RUNS_AT_ONCE)

    def watch(self, analysis: Analysis, data: LoadedSource, options: AnalysisOptions) -> Run:
        """The run of these settings, which is started if there is none. Release it afterwards."""
        for run in self._runs:
            same_data = run.data.version == data.version
            if same_data and run.analysis is analysis and run.options == options:
                break
        else:
            run = Run(analysis, data, options)
            self._runs.append(run)
            arguments = (self._slots, asyncio.get_running_loop())
            threading.Thread(target=run.work, args=arguments, daemon=True).start()
        run.watchers += 1
        return run

    def release(self, run: Run) -> None:
        run.watchers -= 1
        if run.watchers:
            return
        self._runs.remove(run)
        if run.result:
            self._runs.append(run)
        else:
            run.cancelled = True
        unwatched = [other for other in self._runs if not other.watchers]
        for old in unwatched[:-_RESULTS_KEPT]:
            self._runs.remove(old)

    def result(self, run_id: str) -> RunResult:
        for run in list(self._runs):
            if run.id == run_id and run.result:
                return run.result
        raise HullfireError("That result is no longer held. Reload the page to get it again.")

    def cancel_all(self) -> None:
        for run in self._runs:
            run.cancelled = True
