"""The folder for copies of the user's data, which only the user can read."""

import contextlib
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

_PREFIX = "hullfire-window-"
# A running window keeps touching its folder.
_ABANDONED_AFTER_SECONDS = 3600


@contextlib.contextmanager
def private_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True) as name:
        folder = Path(name)
        _remove_abandoned(folder.parent)
        yield folder


def without_private_paths(text: str) -> str:
    """With a copy called by its name alone, since its folder means nothing to the user."""
    folder = re.escape(str(Path(tempfile.gettempdir(), _PREFIX)))
    return re.sub(rf"{folder}\w+[\\/]\w+[\\/]", "", text)


def _remove_abandoned(parent: Path) -> None:
    """Remove what a window left when it was killed, or when the power failed."""
    for folder in parent.glob(f"{_PREFIX}*"):
        with contextlib.suppress(OSError):
            if time.time() - folder.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                shutil.rmtree(folder)
