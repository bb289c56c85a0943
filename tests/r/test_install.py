"""`hullfire r install`, and finding R."""

import contextlib
import json
import os
import shutil
import sys
from types import SimpleNamespace

import pytest

from hullfire.core.errors import HullfireError
from hullfire_r import rscript as finder
from hullfire_r.installer import Installation, installation
from r_support import library, literal, rscript, run_r
from support import cli


@pytest.fixture
def no_r(monkeypatch, tmp_path):
    for name in ("PATH", "ProgramFiles", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.delenv("R_HOME", raising=False)
    monkeypatch.setattr(finder, "_USUAL_PLACES", ())
    monkeypatch.setattr(finder, "_registered_homes", list)


def pretend_r(home):
    path = home / "bin" / ("Rscript.exe" if sys.platform == "win32" else "Rscript")
    path.parent.mkdir(parents=True)
    path.touch(0o755)
    return path


def refusal(*words):
    ran = cli(*words)
    assert (ran.status, ran.out) == (2, "")
    return ran.err


def test_it_installs_into_the_personal_library_where_r_finds_it(monkeypatch, tmp_path):
    rscript()
    # A profile that talks must not confuse the installer.
    (tmp_path / "profile.R").write_text('cat("Welcome\\n")\n', "utf-8")
    monkeypatch.setenv("R_PROFILE_USER", str(tmp_path / "profile.R"))
    inherited = filter(None, [os.environ.get("R_LIBS_USER")])
    monkeypatch.setenv("R_LIBS_USER", os.pathsep.join([str(tmp_path / "my library"), *inherited]))
    monkeypatch.delenv("R_LIBS", raising=False)
    ran = cli("r", "install")
    assert ran.status == 0, ran.err
    assert installation().ready
    with monkeypatch.context() as other:
        other.setattr(sys, "executable", "another python")
        assert not installation().ready
    assert "start with: library(hullfire)" in ran.out
    assert "Welcome" not in ran.out
    assert "my library" in run_r('cat(find.package("hullfire"))', tmp_path, R_LIBS="")


def test_a_library_that_cannot_be_written_is_refused(tmp_path):
    rscript()
    (tmp_path / "file").touch()
    assert "--library" in refusal("r", "install", "--library", tmp_path / "file" / "library")


def test_packages_that_cannot_be_fetched_are_named(monkeypatch, tmp_path):
    rscript()
    profile = tmp_path / "profile.R"
    profile.write_text(
        f"options(repos = c(CRAN = {literal(tmp_path.as_uri())}))\n"
        'requireNamespace <- function(package, ...) package != "processx"\n',
        "utf-8",
    )
    monkeypatch.setenv("R_PROFILE_USER", str(profile))
    message = refusal("r", "install", "--library", tmp_path / "library")
    assert 'install.packages("processx")' in message


def test_an_engine_that_has_moved_is_met_with_what_to_run(tmp_path):
    shutil.copytree(library(), tmp_path / "copy")
    (tmp_path / "copy" / "hullfire" / "engine.json").write_text('{"python": "gone"}', "utf-8")
    code = """library(hullfire, lib.loc = "copy")
    tryCatch(pca(USArrests), hullfire_engine_error = function(e) cat(conditionMessage(e)))"""
    assert "hullfire r install" in run_r(code, tmp_path)


def test_the_newest_r_is_found_off_the_path(no_r, tmp_path):
    pretend_r(tmp_path / "ProgramFiles" / "R" / "R-4.9.1")
    newest = pretend_r(tmp_path / "LOCALAPPDATA" / "Programs" / "R" / "R-4.10.0")
    (tmp_path / "ProgramFiles" / "R" / "R-5.0.0").mkdir()
    assert finder.find_rscript() == newest


def test_the_newest_r_in_the_registry_is_found_after_an_older_one_was_removed(
    monkeypatch, tmp_path
):
    # R's uninstaller deletes the InstallPath of the key R itself, whichever version that names.
    newest = pretend_r(tmp_path / "Statistics")
    pretend_r(tmp_path / "Own")
    registry = {
        "user": {"4.2.3": {"InstallPath": tmp_path / "Own"}},
        "machine": {"4.1.0": {}, "4.10.1 patched": {"InstallPath": tmp_path / "Statistics"}},
    }

    def entry(key, name):
        if name not in key:
            raise FileNotFoundError(name)
        return key[name]

    winreg = SimpleNamespace(
        HKEY_CURRENT_USER={r"Software\R-core\R": registry["user"]},
        HKEY_LOCAL_MACHINE={r"Software\R-core\R": registry["machine"]},
        OpenKey=lambda key, name: contextlib.nullcontext(entry(key, name)),
        QueryInfoKey=lambda key: (len(key), 0, 0),
        EnumKey=lambda key, position: list(key)[position],
        QueryValueEx=lambda key, name: (str(entry(key, name)), 1),
    )
    monkeypatch.setitem(sys.modules, "winreg", winreg)
    monkeypatch.setattr(finder, "sys", SimpleNamespace(platform="win32"))
    for name in ("PATH", "ProgramFiles", "LOCALAPPDATA", "R_HOME"):
        monkeypatch.setenv(name, "")
    assert finder.find_rscript() == newest


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
def test_r_starts_the_engine_through_the_recorded_program(tmp_path):
    # On a Mac that program is arch, without which an Intel R would start Intel code.
    shutil.copytree(library(), tmp_path / "copy")
    record = tmp_path / "copy" / "hullfire" / "engine.json"
    starter = ["/bin/sh", "-c", 'touch "$0"; exec "$@"', str(tmp_path / "started")]
    record.write_text(json.dumps(json.loads(record.read_text()) | {"starter": starter}))
    code = """library(hullfire, lib.loc = "copy")
    cat(hull(1:4, c(100, 40, 30, 25), bound = "lower", labels = letters[1:4])$selected)"""
    assert run_r(code, tmp_path) == "b"
    assert (tmp_path / "started").exists()


def test_r_home_decides(monkeypatch, tmp_path):
    monkeypatch.setenv("R_HOME", str(tmp_path))
    with pytest.raises(HullfireError, match="no R there"):
        finder.find_rscript()
    chosen = pretend_r(tmp_path)
    assert finder.find_rscript() == chosen
    assert "does not start" in refusal("r", "install", "--library", tmp_path)


def test_without_r_everything_that_needs_it_says_so(no_r, tmp_path):
    import hullfire_r

    (tmp_path / "study.rds").write_bytes(b"X\n")
    assert "R was not found" in refusal("r", "install")
    assert installation() == Installation(None, None, ready=False)
    assert "R was not found" in refusal("fire", tmp_path / "study.rds")
    with pytest.raises(HullfireError, match="R was not found"):
        hullfire_r.connect()


def test_without_rpy2_the_bridge_says_what_to_install(monkeypatch):
    import hullfire_r

    rscript()
    monkeypatch.setattr(os, "environ", os.environ.copy())
    monkeypatch.setitem(sys.modules, "rpy2", None)
    with pytest.raises(HullfireError, match=r"needs rpy2.*pip install"):
        hullfire_r.connect()
