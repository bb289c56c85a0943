import threading

import pytest

from hullfire.kernels.parallel import run_blocks

PATIENCE_SECONDS = 30


@pytest.fixture(autouse=True)
def three_threads(monkeypatch):
    monkeypatch.setenv("HULLFIRE_THREADS", "3")


def test_blocks_run_together_and_only_the_caller_hears_of_progress():
    together, ticks = threading.Barrier(3, timeout=PATIENCE_SECONDS), []

    def work(block):
        together.wait()
        return 2 * block

    outputs = run_blocks(work, range(30), lambda done: ticks.append((threading.get_ident(), done)))
    threads, shares = zip(*ticks, strict=True)
    assert outputs == list(range(0, 60, 2))
    assert set(threads) == {threading.get_ident()}
    assert list(shares) == sorted(shares) and len(shares) > 9 and shares[-1] == 1


@pytest.mark.parametrize("in_caller", [True, False])
def test_a_failure_in_any_thread_is_raised_and_ends_the_work(in_caller):
    caller, started = threading.get_ident(), []
    together, never = threading.Barrier(3, timeout=PATIENCE_SECONDS), threading.Event()

    def work(block):
        started.append(block)
        if block < 3:
            together.wait()
        if (threading.get_ident() == caller) == in_caller:
            raise KeyboardInterrupt
        never.wait(0.01)

    with pytest.raises(KeyboardInterrupt):
        run_blocks(work, range(1000))
    assert len(started) < 1000
