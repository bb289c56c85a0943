"""Write what the user saves into the private folder, from where the browser fetches it once."""

import contextlib
import dataclasses
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from hullfire.core.analysis import Analysis
from hullfire.core.errors import HullfireError
from hullfire.core.options.writing import WriteOptions
from hullfire.core.report import Outcome
from hullfire.data import files
from hullfire_app import forms
from hullfire_app.checking import check
from hullfire_app.runs import RunResult
from hullfire_app.sources import LoadedSource, Source, Sources


def formats() -> list[dict[str, Any]]:
    return [
        {"suffix": suffix, "title": title, "image": files.is_image(Path(f"figure{suffix}"))}
        for suffix, title in files.writable().items()
    ]


def writing_fields() -> list[dict[str, Any]]:
    # The browser decides what a download replaces.
    return [field for field in forms.fields(WriteOptions) if field["name"] != "overwrite"]


class Downloads:
    """Each way to save gives the file's `address` and `name`, and `notes` on what it lacks."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._ready: dict[str, Path] = {}

    def save_result(
        self, result: RunResult, suffix: str, figure: str | None, writing: Mapping[str, object]
    ) -> dict[str, Any]:
        analysis = result.outcome.analysis
        with self._new_file(f"{result.data.source.path.stem}-{analysis.name}{suffix}") as path:
            outcome = result.outcome
            if result.data.source.copied:
                outcome = _with_source(outcome, path.with_name(result.data.source.path.name))
            notes = files.write(outcome, [path], figure, options=WriteOptions.build(writing))
        return self._offered(path, list(map(forms.spelling(analysis), notes)))

    def save_analysis(
        self, analysis: Analysis, data: LoadedSource, entries: Mapping[str, object]
    ) -> dict[str, Any]:
        from hullfire_excel.template_book import write_analysis

        checked = check(analysis, data.dataset, entries)
        if checked.options is None:
            raise HullfireError(f"The analysis is not saved. {checked.problems[0]['message']}")
        # A workbook has no automatic roles: a variable has one, or it has none.
        roles = {name: role for name, role in checked.automatic.items() if role}
        options = dataclasses.replace(checked.options, **roles)
        ending = f"-{analysis.name}-analysis"
        with self._new_file(f"{data.source.path.stem.removesuffix(ending)}{ending}.xlsx") as path:
            notes = write_analysis(analysis, options, data.dataset, path)
        return self._offered(path, list(map(forms.spelling(analysis), notes)))

    def save_source(self, source: Source) -> dict[str, Any]:
        with self._new_file(source.path.name) as path:
            shutil.copyfile(source.path, path)
        return self._offered(path, [])

    def take(self, ticket: str) -> Path:
        """A file that is ready. Its folder is the taker's to remove."""
        if ticket not in self._ready:
            raise HullfireError("That file was already fetched. Save it again.")
        return self._ready.pop(ticket)

    @contextlib.contextmanager
    def _new_file(self, name: str) -> Iterator[Path]:
        path = self._sources.new_path(name)
        try:
            yield path
        except BaseException:
            shutil.rmtree(path.parent)
            raise

    def _offered(self, path: Path, notes: list[str]) -> dict[str, Any]:
        self._ready[path.parent.name] = path
        return {"address": f"downloads/{path.parent.name}", "name": path.name, "notes": notes}


def _with_source(outcome: Outcome, source: Path) -> Outcome:
    """So that an output names the user's file as one beside it, and not the private copy."""
    findings = outcome.findings
    dataset = dataclasses.replace(findings.provenance.dataset, source=source)
    provenance = dataclasses.replace(findings.provenance, dataset=dataset)
    return dataclasses.replace(
        outcome, findings=dataclasses.replace(findings, provenance=provenance)
    )
