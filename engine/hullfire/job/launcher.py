"""How SPSS and R start this Python."""

import platform
import sys
from pathlib import Path


def launcher() -> list[str]:
    """The words that start this Python, on the processor that its libraries were installed for."""
    python = Path(sys.executable)
    # The window runs under pythonw.exe, which is not meant for pipes.
    if python.name.lower() == "pythonw.exe":
        python = python.with_name("python.exe")
    if sys.platform == "darwin":
        # Otherwise an SPSS or an R that is Intel code would start it as Intel code too.
        return ["/usr/bin/arch", f"-{platform.machine()}", str(python)]
    return [str(python)]
