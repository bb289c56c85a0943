"""The manual's examples run, its links lead somewhere, and its generated parts are up to date."""

import doctest
import re
import runpy
import shlex
import shutil
import sys

import pytest

import hullfire
from hullfire.core import limits
from r_support import needs_rpy2, run
from support import EXAMPLES, ROOT, cli

PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
FUNCTIONS = [name for name in hullfire.__all__ if name.islower() and name[0] != "_"]
# These change the user's SPSS or R; their own tests run them on scratch folders.
INSTALLERS = (["spss", "install"], ["spss", "uninstall"], ["r", "install"])


def examples_of(page):
    return re.findall(r"^```(python|sh)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def run_commands(code):
    for line in re.findall(r"^hullfire (.*)", code.replace("\\\n", ""), re.M):
        words = shlex.split(line, comments=True)
        if words[:2] not in INSTALLERS:
            ran = cli(*words)
            assert ran.status == 0, (line, ran.err)


@pytest.fixture
def beside_examples(tmp_path, monkeypatch):
    # Wine 8 lacks the system call that the default function makes on Windows.
    shutil.copytree(EXAMPLES, tmp_path / "examples", copy_function=shutil.copyfile)
    monkeypatch.chdir(tmp_path)


@pytest.mark.usefixtures("beside_examples")
@pytest.mark.parametrize("page", [*filter(examples_of, PAGES)], ids=lambda page: page.name)
def test_the_examples_of_a_page_run(page):
    names = {}
    for language, code in examples_of(page):
        if language == "sh":
            run_commands(code)
        elif "rpy2" in code:
            needs_rpy2()
            run([sys.executable, "-c", code])
        else:
            exec(code, names)


@pytest.mark.usefixtures("beside_examples")
@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_public_function_has_an_example_that_runs(name):
    example = doctest.DocTestParser().get_doctest(
        getattr(hullfire, name).__doc__, {}, name, None, 0
    )
    results = doctest.DocTestRunner().run(example)
    assert results.attempted
    assert not results.failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_page_of_options_is_up_to_date():
    script = runpy.run_path(str(ROOT / "docs" / "make_options.py"))
    assert script["PAGE"].read_text("utf-8") == script["page"](), "run docs/make_options.py"


def test_every_limit_is_stated():
    manual = (ROOT / "docs" / "limits.md").read_text("utf-8")
    stated = {name: value for name, value in vars(limits).items() if name.isupper()}
    assert [n for n, v in stated.items() if isinstance(v, int) and f"{v:,}" not in manual] == []
