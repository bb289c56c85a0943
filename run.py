"""Set hullfire up in the folder .venv, then run it or its tests.

python run.py fire examples/stress.sav
python run.py test
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """Only the first time, and again when the requirements change."""
    requirements = (ROOT / "pyproject.toml").read_bytes()
    installed = ENVIRONMENT / f"installed{extras}.toml"
    if installed.exists() and installed.read_bytes() == requirements:
        return
    print(f"Setting up {ENVIRONMENT}. This takes a few minutes, once.", file=sys.stderr)
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--editable", f".{extras}"]
    if subprocess.call(pip, cwd=ROOT, stdout=sys.stderr):
        sys.exit("The set-up failed; pip says why above. hullfire needs Python 3.11 or later.")
    installed.write_bytes(requirements)


def main(words: list[str]) -> int:
    if words[:1] == ["test"]:
        install("[test]")
        return subprocess.call([PYTHON, "-m", "pytest", "-n", "auto", *words[1:]], cwd=ROOT)
    install("")
    return subprocess.call([PYTHON, "-m", "hullfire_cli", *words])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
