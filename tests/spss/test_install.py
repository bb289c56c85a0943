"""`hullfire spss install`, `uninstall` and `bundle`."""

import ast
import re
import sys
import zipfile
from pathlib import Path

import pytest

from hullfire_spss import install, shim
from hullfire_spss.keywords import COMMANDS
from hullfire_spss.shim import engine
from spss_support import Spss, manifest
from support import cli


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    home = tmp_path / "José Núñez"
    home.mkdir()
    monkeypatch.setattr(Path, "home", lambda: home)
    monkeypatch.setenv("APPDATA", str(home / "Roaming"))
    for name in ("SPSS_EXTENSIONS_PATH", "SPSS_CDIALOGS_PATH", "HULLFIRE_PYTHON"):
        monkeypatch.delenv(name, raising=False)
    return home


@pytest.fixture
def engine_unchecked(monkeypatch):
    monkeypatch.setattr(install, "_try_engine", lambda: None)


def on(platform, monkeypatch):
    for module in ("hullfire_spss.install", "hullfire.job.launcher"):
        monkeypatch.setattr(f"{module}.sys", type("sys", (), vars(sys) | {"platform": platform}))


def files_in(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.mark.usefixtures("engine_unchecked")
@pytest.mark.parametrize(
    ("platform", "settings"),
    [("win32", "Roaming/IBM"), ("darwin", "Library/Application Support/IBM"), ("linux", ".IBM")],
)
def test_install_finds_the_folder_can_be_repeated_and_undone(home, monkeypatch, platform, settings):
    on(platform, monkeypatch)
    edition = home / settings / "SPSS Statistics/one"
    (edition / "extensions").mkdir(parents=True)
    (edition / "extensions/STATS_OTHER.py").write_bytes(b"pass")
    before = files_in(home)
    assert str(edition / "extensions") in cli("spss", "install").out
    installed = files_in(home)
    assert (edition / "CustomDialogs/HULLFIRE_FIRE/HULLFIRE_FIRE.xml").is_file()
    assert (home / "hullfire for SPSS/HULLFIRE_FIRE.spe").is_file() and install.is_installed()
    assert cli("spss", "install").status == 0 and files_in(home) == installed
    assert "Removed" in cli("spss", "uninstall").out and files_in(home) == before
    assert "No commands" in cli("spss", "uninstall").out
    assert not install.is_installed() and not (home / "hullfire for SPSS").exists()


def test_install_runs_the_engine_and_installs_nothing_if_that_fails(home, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(engine, "ARGUMENTS", ("-I", "-c", "import numpy_for_another_processor"))
        failed = cli("spss", "install")
    assert failed.status == 2 and "numpy_for_another_processor" in failed.err
    assert "spss install" not in failed.err and files_in(home) == {}
    assert "The engine answers" in cli("spss", "install").out


@pytest.mark.parametrize(
    ("system", "python", "launcher"),
    [
        ("darwin", "bin/python3", ["/usr/bin/arch", "-arm64", str(Path("bin/python3"))]),
        ("win32", "py/pythonw.exe", [str(Path("py/python.exe"))]),
    ],
)
def test_spss_starts_the_python_that_installed(home, monkeypatch, system, python, launcher):
    monkeypatch.setattr(sys, "executable", python)
    monkeypatch.setattr("platform.machine", lambda: "arm64")
    on(system, monkeypatch)
    assert engine.find_launcher(Spss.installed(home).extensions) == launcher


@pytest.mark.usefixtures("engine_unchecked")
def test_every_edition_in_use_gets_the_commands(home, monkeypatch):
    on("linux", monkeypatch)
    editions = [home / ".IBM/SPSS Statistics/Subscription", home / ".IBM/SPSS/Statistics/27"]
    for edition in editions:
        edition.mkdir(parents=True)
    cli("spss", "install")
    assert {path.parents[1] for path in home.rglob("HULLFIRE_FIRE.py")} == set(editions)


@pytest.mark.usefixtures("engine_unchecked")
def test_dialogs_stay_where_spss_looks_when_only_the_commands_are_moved(home, monkeypatch):
    on("linux", monkeypatch)
    monkeypatch.setenv("SPSS_EXTENSIONS_PATH", str(home / "commands"))
    cli("spss", "install")
    assert (home / "commands/HULLFIRE_FIRE.py").is_file()
    assert (home / ".IBM/SPSS Statistics/one/CustomDialogs/HULLFIRE_FIRE").is_dir()
    monkeypatch.setenv("SPSS_CDIALOGS_PATH", str(home / "dialogs"))
    cli("spss", "install")
    assert (home / "dialogs/HULLFIRE_FIRE").is_dir()


@pytest.mark.usefixtures("engine_unchecked")
@pytest.mark.parametrize("action", ["install", "bundle"])
def test_a_folder_that_cannot_be_made_gets_a_message(home, action):
    (home / "file").touch()
    ran = cli("spss", action, "--out", home / "file/extensions")
    assert ran.status == 2 and "Cannot write" in ran.err


def test_bundles_follow_the_rules_for_manifests(home):
    assert cli("spss", "bundle", "--out", home).status == 0
    assert sorted(path.stem for path in home.iterdir()) == sorted(c.module for c in COMMANDS)
    for path in home.iterdir():
        with zipfile.ZipFile(path) as bundle:
            fields, (first, *payload) = manifest(bundle), bundle.namelist()
            lines = bundle.read(first).split(b"\r\n")
        assert first == "META-INF/MANIFEST.MF"
        assert max(map(len, lines)) <= 70 and lines[-2:] == [b"", b""]
        assert re.fullmatch(r"\d+(\.\d+){0,2}", fields["Version"])
        assert fields["Name"] == path.stem and "?" not in fields["Summary"]
        assert (fields["Product-Version"], fields["Python-Version"]) == ("27", "3")
        keys = ("Command-Specs", "Code-Files", "Dialog-Specs", "Misc-Files")
        assert sorted(",".join(fields[key] for key in keys).split(",")) == sorted(payload)
        assert not any("/" in name for name in payload)


@pytest.mark.usefixtures("engine_unchecked")
def test_bundles_hold_what_install_puts_in_place(home):
    cli("spss", "bundle", "--out", home / "bundles")
    Spss.from_bundles((home / "bundles").iterdir(), home / "unzipped")
    cli("spss", "install", "--out", home / "installed/extensions")
    (home / "installed/extensions/hullfire_engine.txt").unlink()
    assert files_in(home / "unzipped") == files_in(home / "installed")


def test_the_code_inside_spss_imports_only_the_standard_library_and_ibms_modules():
    imported = set()
    for path in Path(shim.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"), feature_version=(3, 8))):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module)
    assert imported - sys.stdlib_module_names == {"spss", "spssaux", "extension", "SpssClient"}
