import numpy as np
import pytest

from spss_support import Spss
from support import simulated


@pytest.fixture(scope="session")
def spss(tmp_path_factory):
    return Spss.installed(tmp_path_factory.mktemp("spss") / "Données de José")


@pytest.fixture
def survey():
    """y and x1 to x3, then a filter, a group and a weight."""
    frame = simulated(120)
    row = np.arange(120)
    return frame.assign(keep=(row % 7 > 0) * 1.0, grp=row // 60 + 1.0, w=1 + row % 4 / 2)
