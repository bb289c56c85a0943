"""The rpy2 bridge. An embedded R changes a process's signals and environment, so it gets its own."""

import sys
from pathlib import Path

import pytest
from r_support import needs, needs_rpy2, run
from support import ROOT


def test_the_bridge():
    needs_rpy2()
    needs("haven")
    pytest.importorskip("IPython")
    checks = Path(__file__).with_name("bridge_checks.py")
    run([sys.executable, "-m", "pytest", "-q", "--tb=short", checks], ROOT)
