"""The installer's life under Wine, in order: install, use, upgrade, uninstall.

`.ci/run` gives this file to pytest, with the installer in HULLFIRE_INSTALLER.
"""

import json
import os
import pickle
import subprocess
import time
import tomllib
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import sync_playwright
from runtime import PYTHON_DLL, install_for_windows
from wine import PATIENCE_SECONDS, new_windows

import hullfire
from app_support import QUIET, Tab
from spss_support import STANDIN
from support import EXAMPLES, OUTSIDE, ROOT, program

INSTALLER = Path(os.environ["HULLFIRE_INSTALLER"])


@pytest.fixture(scope="module")
def wine(tmp_path_factory):
    with new_windows(tmp_path_factory.mktemp("wine")) as windows:
        yield windows


@pytest.fixture(scope="module")
def extensions(wine):
    """Of an SPSS that has run, and that has somebody else's extension."""
    folder = wine.home / "AppData/Roaming/IBM/SPSS Statistics/one/extensions"
    folder.mkdir(parents=True)
    (folder / "STATS_OTHER.py").touch()
    return folder


@pytest.fixture(scope="module")
def installed(wine, extensions):
    folder = wine.drive / "Logiciels de José" / "hull fire"
    # NSIS takes the rest of its command line as the folder, and refuses quotes around it.
    assert wine.run(INSTALLER, "/S", *f"/D={wine.name(folder)}".split(" ")).returncode == 0
    return folder


@pytest.fixture
def python(installed):
    return installed / "hullfire-python/python.exe"


@pytest.fixture
def shortcut(wine):
    return wine.home / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/hullfire.lnk"


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def test_the_command_line_gives_the_numbers_of_linux(wine, installed, python):
    study = wine.home / "Mes études"
    study.mkdir()
    outputs = [study / f"résultat.{ending}" for ending in ("json", "xlsx", "docx", "sav", "pdf")]
    data = installed / "examples/stress.sav"
    done = wine.run(python, "-m", "hullfire_cli", "subsets", data, "--out", *outputs)
    assert done.returncode == 0, done.stderr
    assert all(output.stat().st_size for output in outputs)
    there = json.loads(outputs[0].read_text("utf-8"))["tables"]["coefficients"]
    here = hullfire.subsets(EXAMPLES / "stress.sav").tables["coefficients"]
    np.testing.assert_allclose([row["b"] for row in there], here["b"], rtol=1e-9)


def test_the_compiled_libraries_load_and_no_other_python_interferes(wine, python, monkeypatch):
    monkeypatch.setenv("PYTHONHOME", r"C:\elsewhere")
    code = "import lzma, numba, python_calamine, ssl; print(numba.njit(lambda x: 6 * x)(7))"
    done = wine.run(python, "-c", code)
    assert done.stdout.strip() == b"42", done.stderr


def test_every_library_comes_with_its_licence(installed):
    licences = (installed / "licences.txt").read_text("utf-8").lower().replace("-", "_")
    libraries = [path.stem.lower().replace("-", " ") for path in installed.rglob("*.dist-info")]
    assert len(libraries) > 20 and "python software foundation" in licences
    assert [name for name in libraries if f"\n{name}\n" not in licences] == []


def test_spss_got_the_commands_and_passes_the_self_check(wine, python, extensions):
    syntax = (EXAMPLES / "self_check.sps").read_text("utf-8")
    job = pickle.dumps({"syntax": syntax, "extensions": wine.name(extensions)})
    code = "import runpy, sys; sys.path.append(sys.argv[1]); "
    code += "runpy.run_module('processor', run_name='__main__')"
    done = wine.run(python, "-B", "-c", code, STANDIN, given=job)
    assert done.returncode == 0, done.stderr
    session = pickle.loads(done.stdout)
    verdicts = session["items"][-1]["text"].splitlines()
    assert [verdict.split()[0] for verdict in verdicts] == ["OK"] * 4, session["items"][0]
    assert session["violations"] == [] and any(i["type"] == "chart" for i in session["items"])
    assert (wine.home / "hullfire for SPSS/HULLFIRE_FIRE.spe").is_file()


def test_the_newest_r_in_the_registry_is_found(wine, python):
    """There is no R for Windows here, so empty files stand in for its programs."""
    key = r"HKCU\Software\R-core"
    for version in ("4.9.1", "4.10.0"):
        home = wine.drive / f"Statistics {version}"
        (home / "bin").mkdir(parents=True)
        (home / "bin/Rscript.exe").touch()
        wine.run("reg", "add", rf"{key}\R\{version}", "/v", "InstallPath", "/d", wine.name(home))
    code = "from hullfire_r.rscript import find_rscript; print(find_rscript().parents[1].name)"
    done = wine.run(python, "-c", code)
    assert wine.run("reg", "delete", key, "/f").returncode == 0
    assert done.stdout.strip() == b"Statistics 4.10.0", done.stderr


def test_the_start_menu_opens_the_window_and_an_upgrade_waits_for_it(wine, python, shortcut):
    assert b"pythonw.exe" in shortcut.read_bytes()
    # In place of a browser, hullfire starts a command that notes the address.
    note = wine.drive / "address.txt"
    environment = wine.environment | {"BROWSER": "cmd /c echo %s > C:/address.txt"}
    no_console = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    subprocess.run(wine.command("start", shortcut), env=environment, **no_console)
    wait_until(lambda: note.exists() and note.read_text().strip())
    address = note.read_text().strip()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"), args=QUIET)
        tab = Tab(browser.new_page())
        tab.page.set_default_timeout(1000 * PATIENCE_SECONDS)
        tab.page.goto(address)
        tab.example("Stress")
        assert "neuroticism" in tab.report.locator("body").inner_text().lower()
        assert wine.run(INSTALLER, "/S").returncode == 2
        assert python.exists() and any(wine.home.rglob("hullfire-window-*"))
        assert tab.page.request.post(f"{address}quit").ok
    # The window removes its folder of uploads as it ends.
    wait_until(lambda: not any(wine.home.rglob("hullfire-window-*")))


def test_the_whole_suite_passes_with_its_python(wine, python, tmp_path):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    install_for_windows(project["optional-dependencies"]["test"], tmp_path)
    # Last, so that a library that was installed is never replaced by the tests' copy of it.
    with python.with_name(PYTHON_DLL).with_suffix("._pth").open("a") as search_path:
        search_path.write(f"{wine.name(tmp_path)}\n")
    # R, PSPP, LibreOffice and the browsers have no build for Windows here, so their tests skip.
    environment = {
        name: value for name, value in wine.environment.items() if "HULLFIRE_" not in name
    }
    environment["HULLFIRE_TEST_DATA"] = wine.name(OUTSIDE)
    command = wine.command(python, "-u", "-m", "pytest", "-q", "-n", "2", "-p", "no:cacheprovider")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([*command, "--tb=short"], cwd=ROOT, env=environment, **pipes) as suite:
        for line in suite.stdout:
            print(line.decode("cp1252", "replace").rstrip(), flush=True)
    assert suite.returncode == 0


def test_an_upgrade_replaces_the_program_in_place(wine, installed, python):
    outdated = python.parent / "Lib/site-packages/outdated.py"
    outdated.touch()
    (installed / "examples/my results.html").touch()
    assert wine.run(INSTALLER, "/S", "/NOSPSS").returncode == 0
    assert python.exists() and not outdated.exists()
    assert (installed / "examples/my results.html").exists()


def test_uninstalling_leaves_only_the_users_files(wine, installed, extensions, shortcut):
    own = installed / "examples/my results.html"
    own.touch()
    key = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\hullfire"
    assert wine.run("reg", "query", key).returncode == 0
    wine.run(installed / "Uninstall hullfire.exe", "/S")
    # The uninstaller goes on in a copy of itself, and removes this key last.
    wait_until(lambda: wine.run("reg", "query", r"HKCU\Software\hullfire").returncode)
    assert wine.run("reg", "query", key).returncode and not shortcut.exists()
    assert [path for path in installed.rglob("*") if path.is_file()] == [own]
    assert [path.name for path in extensions.rglob("*") if path.is_file()] == ["STATS_OTHER.py"]
    assert not (wine.home / "hullfire for SPSS").exists()
