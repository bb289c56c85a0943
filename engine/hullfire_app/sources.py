"""The files that were opened, and their data."""

import dataclasses
import functools
import re
import secrets
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hullfire.core.errors import HullfireError
from hullfire.core.options.reading import ReadOptions
from hullfire.data import files
from hullfire.data.dataset import Dataset
from hullfire.data.label_file import with_label_file
from hullfire.data.safe_files import plain_file_errors

# Enough for two tabs and a change of mind. Others are read again when they are needed.
_DATASETS_KEPT = 3
# File systems allow 255 bytes, and a letter takes up to four.
_LONGEST_STEM = 60

Switches = tuple[str | None, tuple[str, ...]]
"""The variable that weights the data, and those that split them."""


@dataclass(frozen=True)
class Source:
    id: str
    path: Path
    copied: bool
    """It is a private copy. Browsers do not tell where the original is."""
    only_here: bool
    """The user has no such file: it was pasted, or is an example."""
    labels: Path | None = None
    """A file with a label for each row, as the CHULL program takes."""
    switches: Switches | None = None
    """Those of a saved analysis, which may have switched off the data's own."""

    def described(self) -> dict[str, Any]:
        folder = None if self.copied else str(self.path.parent)
        return {"id": self.id, "name": self.path.name, "folder": folder, "onlyHere": self.only_here}


@dataclass(frozen=True, eq=False)
class LoadedSource:
    """A source as it was read."""

    source: Source
    reading: ReadOptions
    dataset: Dataset
    version: object
    """Equal for the same state of the same file, read in the same way."""
    label_column: str | None
    """The variable that holds the source's `labels`."""
    switched_off: bool
    """The file's own weight or split is not in force."""

    def users_path(self, folder: str) -> Path:
        """Where the user's own file is, given the folder that they typed, if any."""
        if not self.source.copied:
            return self.source.path
        # Windows Explorer puts quotes around a copied path.
        return Path(folder.strip('" '), self.source.path.name)


class Sources:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._sources: dict[str, Source] = {}
        self._locks: dict[str, threading.Lock] = {}
        self._cached = functools.lru_cache(_DATASETS_KEPT)(_read)

    def new_path(self, name: str) -> Path:
        """A place in the private folder for a file of this name, whatever the name holds."""
        plain = Path(re.sub(r'[\x00-\x1f\\/:*?"<>|]', "_", name).strip(". ") or "data")
        folder = self._folder / secrets.token_hex(6)
        folder.mkdir()
        return folder / (plain.stem[:_LONGEST_STEM] + plain.suffix[:12])

    def add(
        self,
        path: Path,
        *,
        only_here: bool = False,
        labels: Path | None = None,
        switches: Switches | None = None,
    ) -> Source:
        copied = only_here or path.is_relative_to(self._folder)
        source = Source(secrets.token_hex(8), path.absolute(), copied, only_here, labels, switches)
        self._sources[source.id] = source
        self._locks[source.id] = threading.Lock()
        return source

    def __getitem__(self, source_id: str) -> Source:
        if source_id not in self._sources:
            raise HullfireError("That file is not open. Open it again.")
        return self._sources[source_id]

    def read(self, source_id: str, reading: Mapping[str, object]) -> LoadedSource:
        source = self[source_id]
        with plain_file_errors(source.path, "read"):
            status = source.path.stat()
        # The form and the list of variables ask for a new file at the same moment.
        with self._locks[source_id]:
            return self._cached(
                source, ReadOptions.build(reading), (status.st_mtime_ns, status.st_size)
            )


def _read(source: Source, reading: ReadOptions, stamp: tuple[int, int]) -> LoadedSource:
    dataset, label_column = files.read(source.path, reading), None
    # All of it is shown, and by several threads.
    dataset.load()
    own_switches = (dataset.weight, dataset.split)
    switched_off = source.switches is not None and source.switches != own_switches
    if source.switches:
        weight, split = source.switches
        dataset = dataclasses.replace(dataset, weight=weight, split=split)
    if source.labels:
        dataset, label_column = with_label_file(dataset, source.labels, None, reading.encoding)
    return LoadedSource(
        source, reading, dataset, (source, reading, stamp), label_column, switched_off
    )
