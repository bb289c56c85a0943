import os

import pytest

os.environ.setdefault("MPLBACKEND", "Agg")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Where everything should be installed, a skip would hide a gap."""
    report = yield
    if report.skipped and os.environ.get("HULLFIRE_NO_SKIPS"):
        report.outcome = "failed"
    return report
