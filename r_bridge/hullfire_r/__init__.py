"""hullfire's R package, its installer, and the bridge to an R session hosted by rpy2."""

from hullfire_r.bridge import connect, from_r, load_ipython_extension, result_from_r, to_r

__all__ = ["connect", "from_r", "load_ipython_extension", "result_from_r", "to_r"]
