"""Run blocks of work on threads, with results that do not depend on how many there are."""

import collections
import contextlib
import functools
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from hullfire.core.progress import Tick, silent

Block = TypeVar("Block")
Output = TypeVar("Output")

# More threads mostly wait for Python's global lock, and each holds a block in memory.
_MOST_THREADS = 8
# A stack of matrices of 1 MB stays in the processor's cache.
_CACHED_MATRIX_CELLS = 130_000
# With fewer matrices in a stack, most of the time goes to Python.
_FEWEST_MATRICES = 32


def thread_count() -> int:
    """HULLFIRE_THREADS if it is set, else the cores that this process may use, up to eight."""
    wanted = os.environ.get("HULLFIRE_THREADS", "")
    if wanted.isdecimal() and int(wanted) > 0:
        return int(wanted)
    affinity = getattr(os, "sched_getaffinity", None)
    return min(len(affinity(0)) if affinity else os.cpu_count() or 1, _MOST_THREADS)


def stream(seed: int, *path: int) -> np.random.Generator:
    """The random stream of one block; `path` tells the blocks and their purposes apart."""
    return np.random.Generator(np.random.SFC64(np.random.SeedSequence(seed, spawn_key=path)))


def even_slices(count: int, longest: int) -> list[slice]:
    """As few as cover `count` items, of about equal length."""
    parts = -(-count // longest)
    return [slice(count * part // parts, count * (part + 1) // parts) for part in range(parts)]


def cached_count(width: int) -> int:
    """How many square matrices of this width are best worked on at a time."""
    return max(_CACHED_MATRIX_CELLS // width**2, _FEWEST_MATRICES)


def run_blocks(
    work: Callable[[Block], Output], blocks: Sequence[Block], tick: Tick = silent
) -> list[Output]:
    """`work` on every block, with the outputs in order. An error or an interrupt waits only for
    the blocks under way.

    The calling thread works too, and is the only one to `tick`. If it merely waited, it would
    keep taking Python's global lock from the others.
    """
    waiting = collections.deque(range(len(blocks)))
    outputs: dict[int, Output] = {}

    def take_blocks(own_tick: Tick) -> None:
        try:
            while (number := _first_of(waiting)) is not None:
                outputs[number] = work(blocks[number])
                own_tick(len(outputs) / len(blocks))
        finally:
            waiting.clear()

    threads = min(thread_count(), len(blocks))
    with ThreadPoolExecutor(max(threads, 1)) as pool:
        helpers = [pool.submit(take_blocks, silent) for _ in range(threads - 1)]
        take_blocks(tick)
    for helper in helpers:
        helper.result()
    if helpers:
        tick(1)
    return [outputs[number] for number in range(len(blocks))]


def _first_of(waiting: collections.deque[int]) -> int | None:
    """Another thread may take the last one at any moment."""
    try:
        return waiting.popleft()
    except IndexError:
        return None


@functools.cache
def _controller() -> Any:
    return ThreadpoolController()


@contextlib.contextmanager
def _limited() -> Iterator[None]:
    with _controller().limit(limits=1, user_api="blas"):
        yield


class _BlasHold:
    """BLAS's own threads change rounding, and stall badly when another program holds a core.

    threadpoolctl lets only the thread that set a limit change it. Analyses may overlap in any
    threads, so a thread of our own holds the limit until the last of them ends.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holders = 0
        self._limit = contextlib.ExitStack()

    @contextlib.contextmanager
    def __call__(self) -> Iterator[None]:
        with self._lock:
            if not self._holders:
                self._keeper = ThreadPoolExecutor(1)
                self._keeper.submit(self._limit.enter_context, _limited()).result()
            self._holders += 1
        try:
            # The caller's thread may have set a limit first, and then only it can change that.
            with _limited():
                yield
        finally:
            with self._lock:
                self._holders -= 1
                if not self._holders:
                    self._keeper.submit(self._limit.close).result()
                    self._keeper.shutdown()


one_blas_thread = _BlasHold()
