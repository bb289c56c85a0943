"""Turn a method into a public function, with a keyword for each of its options."""

import dataclasses
import functools
import inspect
import textwrap
import warnings
from collections.abc import Callable
from typing import Any, ParamSpec, Protocol, TypeVar, cast

from hullfire import pipeline
from hullfire.api.result import Data, Result, as_dataset
from hullfire.core.analysis import Analysis
from hullfire.core.errors import HullfireWarning
from hullfire.core.options.declare import Options
from hullfire.core.options.shared import AnalysisOptions, MatrixOptions
from hullfire.core.wording import PYTHON, listed
from hullfire.render.progress_bar import progress_bar

Keywords = ParamSpec("Keywords")
Settings = TypeVar("Settings", bound=AnalysisOptions)

# With its indent, a parameter's text then fits the lines of the docstring around it.
_DOCSTRING_WIDTH = 88
_DATA = (
    "A data frame (pandas, polars or Arrow), a numpy array, a dict of columns, a list of imputed "
    "frames, the path of a file, or what `hullfire.read` returns."
)


class PublicFunction(Protocol[Keywords]):
    def __call__(self, data: Data, *_: Keywords.args, **options: Keywords.kwargs) -> Result: ...


def run(analysis: Analysis, data: Data, options: AnalysisOptions) -> Result:
    with progress_bar() as progress:
        return Result(analysis, pipeline.analyse(analysis, as_dataset(data), options, progress))


def announced(result: Result) -> Result:
    """The result, after its warnings were raised at the line that called the public function."""
    for warning in result.warnings:
        warnings.warn(warning, HullfireWarning, stacklevel=3)
    return result


def with_keywords(
    settings: Callable[Keywords, Settings],
) -> Callable[[Callable[[Data, Settings], Result]], PublicFunction[Keywords]]:
    """Replace a function's `options` by the fields of the class `settings`.

    Its docstring gets the descriptions of the data and of those in place of `{parameters}`.
    """
    declared = cast(type[Options], settings)

    def decorate(function: Callable[[Data, Settings], Result]) -> PublicFunction[Keywords]:
        signature = _signature(declared)

        def public(data: Data, **options: Any) -> Result:
            signature.bind(data, **options)
            return announced(function(data, cast(Settings, declared(**options))))

        functools.update_wrapper(public, function)
        del vars(public)["__wrapped__"]
        vars(public)["__signature__"] = signature
        public.__annotations__ = {p.name: p.annotation for p in signature.parameters.values()}
        public.__annotations__["return"] = Result
        docstring = inspect.cleandoc(function.__doc__ or "")
        public.__doc__ = docstring.replace("{parameters}", _parameters(declared))
        return cast(PublicFunction[Keywords], public)

    return decorate


def _signature(settings: type[Options]) -> inspect.Signature:
    types = {field.name: field.type for field in dataclasses.fields(settings)}
    data = inspect.Parameter("data", inspect.Parameter.POSITIONAL_OR_KEYWORD, annotation=Data)
    keywords = [
        inspect.Parameter(
            own.name,
            inspect.Parameter.KEYWORD_ONLY,
            default=own.default,
            annotation=types[own.name],
        )
        for own in settings.declared()
    ]
    return inspect.Signature([data, *keywords], return_annotation=Result)


def _parameters(settings: type[Options]) -> str:
    texts = {"data": _DATA}
    if issubclass(settings, MatrixOptions):
        texts["data"] += " It may hold a correlation matrix."
    for option in settings.declared():
        texts[option.name] = PYTHON(option.help)
        if option.choices:
            texts[option.name] += f" One of {listed(map(repr, option.choices), 'or')}."
    return "\n".join(
        f"{name}\n{textwrap.indent(textwrap.fill(text, _DOCSTRING_WIDTH), '    ')}"
        for name, text in texts.items()
    )
