"""Model selection with CHull and FIRE."""

import importlib
from typing import TYPE_CHECKING, Any

from hullfire.errors import HullfireError, HullfireWarning
from hullfire.version import __version__

if TYPE_CHECKING:
    from hullfire.api.chull import chull
    from hullfire.api.dominance import dominance
    from hullfire.api.duplex import duplex
    from hullfire.api.fire import fire
    from hullfire.api.pca import pca
    from hullfire.api.pls import pls
    from hullfire.api.read import read
    from hullfire.api.relative_weights import relative_weights
    from hullfire.api.rkm import rkm
    from hullfire.api.subsets import subsets
    from hullfire.result import Result

__all__ = [
    "HullfireError",
    "HullfireWarning",
    "Result",
    "__version__",
    "chull",
    "dominance",
    "duplex",
    "fire",
    "pca",
    "pls",
    "read",
    "relative_weights",
    "rkm",
    "subsets",
]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that the command line can start without numpy.
    if name not in __all__:
        raise AttributeError(f"module 'hullfire' has no attribute {name!r}")
    module = "hullfire.result" if name == "Result" else f"hullfire.api.{name}"
    return getattr(importlib.import_module(module), name)


def __dir__() -> list[str]:
    return __all__
