"""Read and write files in any registered format, without ever harming the user's own.

A reader is `read(path, ReadOptions) -> Dataset`. A writer is `write(Outcome, path)` and returns
sentences on whatever it could not carry over, or None.
"""

import contextlib
import dataclasses
import functools
import importlib.metadata
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from hullfire.data.dataset import Dataset
from hullfire.errors import HullfireError
from hullfire.names import find_name
from hullfire.options.reading import ReadOptions
from hullfire.reports.model import Outcome
from hullfire.wording import listed


@functools.cache
def _formats(group: str) -> dict[str, importlib.metadata.EntryPoint]:
    points = importlib.metadata.distribution("hullfire").entry_points.select(group=group)
    return {f".{point.name}": point for point in points}


def _format(path: Path, verb: str) -> importlib.metadata.EntryPoint:
    formats = _formats("hullfire.readers" if verb == "read" else "hullfire.writers")
    if path.suffix.lower() not in formats:
        raise HullfireError(
            f"Cannot {verb} {path.name}: its name must end in {listed(sorted(formats), 'or', 20)}."
        )
    return formats[path.suffix.lower()]


def converter(data: object) -> Any:
    """What makes a dataset of another library's object; None if no adapter knows that library."""
    point = _formats("hullfire.converters").get("." + type(data).__module__.partition(".")[0])
    return point and point.load()


@contextlib.contextmanager
def plain_file_errors(path: Path | None, verb: str) -> Iterator[None]:
    """Turn what the operating system refuses into one message."""
    try:
        yield
    except OSError as error:
        cure = "Check the name and the folder."
        if isinstance(error, PermissionError):
            cure = "If it is open in Excel or another program, close it; else check your access."
        elif verb == "write":
            cure = "Free some space, or choose another folder."
        raise HullfireError(f"Cannot {verb} {path}: {error.strerror or error}. {cure}") from error


def read(path: Path, options: ReadOptions) -> Dataset:
    with plain_file_errors(path, "read"):
        path.open("rb").close()
        reader: Any = _format(path, "read").load()
        dataset: Dataset = reader(path, options)
    return dataset


def _is_image(path: Path) -> bool:
    return _format(path, "write").module == "hullfire.render.figures"


def check_outputs(
    paths: Sequence[Path], inputs: Sequence[Path | None], figure: str | None = None
) -> None:
    """Refuse, before any work is done, what `write` could not write."""
    if figure is not None and not any(map(_is_image, paths)):
        raise HullfireError(f"The figure {figure!r} needs a .png, .svg or .pdf output. Add one.")
    for position, path in enumerate(paths):
        _format(path, "write")
        check_destination(path, inputs)
        if any(_same(path, other) for other in paths[:position]):
            raise HullfireError(f"{path} is given twice as an output. Give it once.")


def check_destination(path: Path, inputs: Sequence[Path | None]) -> None:
    with plain_file_errors(path, "write"):
        if any(source and _same(path, source) for source in inputs):
            raise HullfireError(
                f"{path} is an input, and inputs are never changed. Give the output another name."
            )
        if not path.parent.is_dir():
            raise HullfireError(f"Cannot write {path}: its folder does not exist. Create it first.")
        if path.is_dir():
            raise HullfireError(f"Cannot write {path}: it is a folder. Give the name of a file.")
        if path.exists():
            # Windows refuses this while Excel has the file open.
            path.open("r+b").close()
        tempfile.TemporaryFile(dir=path.parent).close()


def _same(first: Path, second: Path) -> bool:
    if first.exists() and second.exists():
        return first.samefile(second)
    return os.path.normcase(first.resolve()) == os.path.normcase(second.resolve())


@contextlib.contextmanager
def whole_or_not_at_all(path: Path) -> Iterator[Path]:
    """A draft to write to, which takes the place of `path` only if the block finishes."""
    target = path.resolve()
    # By its tag, a front end finds the drafts of an engine that was killed.
    prefix = ".hullfire-" + os.environ.get("HULLFIRE_DRAFT_TAG", "")
    folder = target.with_name(prefix + os.urandom(6).hex())
    with plain_file_errors(path, "write"), contextlib.ExitStack() as afterwards:
        afterwards.callback(shutil.rmtree, folder, ignore_errors=True)
        # With mode 700, as from mkdtemp, Windows would keep the output from the user's colleagues.
        folder.mkdir(0o710)
        draft = folder / ("draft" + path.suffix.lower())
        yield draft
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)


def with_one_figure(outcome: Outcome, name: str | None) -> Outcome:
    """The outcome with only the figure called `name` in its report. None keeps everything."""
    figures = {figure.name: figure for figure in outcome.report.figures()}
    if name is None or not figures:
        return outcome
    blocks = (figures[find_name(name, figures, "figure")],)
    return dataclasses.replace(outcome, report=dataclasses.replace(outcome.report, blocks=blocks))


def write(outcome: Outcome, paths: Sequence[Path], figure: str | None = None) -> list[str]:
    """Write every output or none. Returns notes on what a format could not carry.

    Images hold the figure called `figure` alone, if one is named.
    """
    check_outputs(paths, [outcome.findings.basis.dataset.source], figure)
    pictured = with_one_figure(outcome, figure)
    notes = []
    with contextlib.ExitStack() as drafts:
        for path in paths:
            draft = drafts.enter_context(whole_or_not_at_all(path))
            losses = _format(path, "write").load()(pictured if _is_image(path) else outcome, draft)
            notes += [f"{path.name}: {loss}" for loss in losses or ()]
    return notes
