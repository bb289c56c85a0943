import os
import signal

import pytest

os.environ.setdefault("MPLBACKEND", "Agg")
# Started in the background or under nohup, the processes that tests stop would ignore the signal.
signal.signal(signal.SIGINT, signal.default_int_handler)
if hasattr(signal, "SIGHUP"):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Where everything should be installed, a skip would hide a gap."""
    report = yield
    if report.skipped and os.environ.get("HULLFIRE_NO_SKIPS"):
        without_data = os.environ.get("HULLFIRE_TEST_DATA") == "none"
        if not (without_data and "needs the reference data" in report.longrepr[2]):
            report.outcome = "failed"
    return report
