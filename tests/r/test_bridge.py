"""The rpy2 bridge, in a process of its own: an embedded R changes signals and the environment."""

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
