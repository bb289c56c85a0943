"""Data and results between Python and the R session that rpy2 hosts."""

import functools
from typing import TYPE_CHECKING, Any

from hullfire.errors import HullfireError
from hullfire.version import __version__
from hullfire_r.rscript import PACKAGE, find_rscript
from hullfire_r.spelling import SPELLING

if TYPE_CHECKING:
    from hullfire.data.dataset import Dataset, Variable
    from hullfire.result import Result

_CONVERTER = """function(files, x) {
  own <- new.env(parent = baseenv())
  for (file in files) sys.source(file, own)
  tryCatch(
    own$encode(own$as_dataset(own$as_columns(own$as_frame(x)))),
    error = conditionMessage
  )
}"""
_INSTALLED_VERSION = """function() {
  if (requireNamespace("hullfire", quietly = TRUE)) getNamespaceVersion("hullfire") else ""
}"""


def connect() -> None:
    """Make the R package call this process's engine, in the R session that rpy2 hosts."""
    _package()
    _evaluate("function(engine) options(hullfire.engine = engine)")(_callback())


def load_ipython_extension(shell: Any) -> None:
    """`%load_ext hullfire_r` loads `%%R` and connects its session."""
    connect()
    shell.extension_manager.load_extension("rpy2.ipython")


def from_r(frame: Any) -> "Dataset":
    """An R data frame, tibble or matrix as data for any analysis, with its labels."""
    from hullfire.job.message import decode
    from hullfire.job.request import read_dataset

    r = _r()
    if not isinstance(frame, r.Sexp):
        raise HullfireError(f"from_r takes an R data frame, not a {type(frame).__name__}.")
    parts = [str(PACKAGE / "R" / f"{name}.R") for name in ("conditions", "message", "dataset")]
    answer = _evaluate(_CONVERTER)(r.StrSexpVector(parts), frame)
    if not isinstance(answer, r.ByteSexpVector):
        raise HullfireError(f"Cannot take the data from R: {answer[0]}")
    return read_dataset(decode(answer.memoryview().tobytes()))


def to_r(result: "Result") -> Any:
    """A result as the object that the R package's own functions return."""
    from hullfire import pipeline
    from hullfire.job.message import encode
    from hullfire.job.reply import text_reply_header

    package = _package()
    outcome = pipeline.describe(result.analysis, result.findings, SPELLING)
    dataset = result.findings.basis.dataset
    header = text_reply_header(outcome, int(package["text_width"]()[0]))
    header["dataset"] = {
        "variables": [_variable_header(variable) for variable in dataset.variables],
        "filter": dataset.filter,
    }
    from rpy2.robjects import ListVector

    return ListVector(package["bridged_result"](_raw(encode(header))))


def _variable_header(variable: "Variable") -> dict[str, Any]:
    import numpy as np

    kind, values = variable.kind, variable.values
    if kind == "date" and values.dtype.kind == "M":
        values = (values - np.datetime64(0, "s")) / np.timedelta64(1, "s")
    elif values.dtype == object:
        kind = "text"
        values = np.array([None if c is None or c != c else str(c) for c in values], object)
    elif kind == "date":
        kind = "number"
    return {
        "name": variable.name,
        "kind": kind,
        "label": variable.label,
        "values": values,
        "codes": np.array(list(variable.value_labels), float),
        "labels": list(variable.value_labels.values()),
    }


@functools.cache
def _r() -> Any:
    """rpy2's low level, which no conversion rules of the user's can affect."""
    find_rscript()
    try:
        import rpy2.rinterface
        import rpy2.robjects
    # A failed start raises ffi.error, ValueError and others.
    except Exception as error:
        raise HullfireError(
            f"The bridge to R needs rpy2, which did not start ({error}). In hullfire's folder, "
            'run: pip install ".[r]". If R is not on the PATH, set R_HOME to what R.home() '
            "prints in R."
        ) from error
    return rpy2.rinterface


def _evaluate(code: str) -> Any:
    return _r().evalr(code, _r().baseenv)


def _package() -> Any:
    installed = _evaluate(_INSTALLED_VERSION)()[0]
    if installed != __version__:
        state = f"is version {installed}" if installed else "is not installed"
        raise HullfireError(
            f"The R package {state}, and this is hullfire {__version__}. Run 'hullfire r install', "
            "then restart Python."
        )
    return _evaluate('asNamespace("hullfire")')


def _raw(message: bytes) -> Any:
    return _r().ByteSexpVector.from_memoryview(memoryview(message))


@functools.cache
def _callback() -> Any:
    """Cached, because R holds only a pointer to it."""
    from hullfire.job.serve import serve
    from hullfire.render.progress_bar import progress_bar

    r = _r()

    # rpy2 would only print an exception, so every outcome is returned for R to raise.
    def answer(message: Any) -> Any:
        try:
            with progress_bar() as progress:
                return _raw(serve(message.memoryview().tobytes(), progress))
        except KeyboardInterrupt:
            return r.NULL
        except Exception as error:
            return r.StrSexpVector([f"{type(error).__name__}: {error}"])

    return r.rternalize(answer)
