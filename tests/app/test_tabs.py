"""Reloads, second tabs, long runs and the end."""

import sys

from playwright.sync_api import expect

import hullfire
from app_support import serving
from hullfire.catalog import ANALYSES
from support import EXAMPLES, simulated

STRESS = EXAMPLES / "stress.sav"


def test_a_reload_and_a_second_tab_lose_and_mix_nothing(tab, new_tab, server, tmp_path):
    tab.open(STRESS)
    tab.choose(ANALYSES["relative_weights"])
    tab.give("Predictors", "pa", "na")
    tab.set("Filter", "pa >")
    tab.page.reload()
    expect(tab.field("Filter")).to_have_value("pa >")
    tab.set("Filter", "pa > 25")
    first = hullfire.relative_weights(STRESS, predictors=["pa", "na"], where="pa > 25")
    tab.wait()

    second = new_tab(server)
    second.assert_has(first, tmp_path)
    second.example("Table of models")
    tab.page.reload()
    second.page.reload()
    tab.assert_has(first, tmp_path)
    second.assert_has(hullfire.chull(data=EXAMPLES / "models.csv", bound="lower"), tmp_path)


def test_a_long_run_shows_the_time_left_outlives_a_reload_and_can_be_cancelled(tab, tmp_path):
    simulated(5000, [0.2] * 12).to_csv(tmp_path / "long.csv", index=False)
    tab.open(tmp_path / "long.csv")
    tab.choose(ANALYSES["fire"])
    tab.set("Bootstrap samples", 200)
    tab.wait()
    tab.set("Bootstrap samples", 900_000)
    tab.page.locator("#time-left", has_text=" left").wait_for()
    expect(tab.page.get_by_text("Out of date")).to_be_visible()
    bar = tab.page.get_by_role("progressbar")
    tab.page.locator("progress[value]").wait_for()
    before = bar.evaluate("bar => bar.value")
    tab.page.reload()
    bar.wait_for()
    assert bar.evaluate("bar => bar.value") >= before

    tab.button("Cancel").click()
    tab.page.reload()
    expect(tab.status).to_have_text("Cancelled")
    expect(tab.button("Run")).to_be_visible()
    tab.set("Bootstrap samples", 300)
    tab.assert_has(hullfire.fire(tmp_path / "long.csv", resamples=300), tmp_path)


# So that the test does not depend on the machine's speed.
_EVERY_RUN_IS_LONG = """
import runpy
from hullfire.core import progress
progress._LONG_RUN_SECONDS = 0
runpy.run_module("hullfire_cli", run_name="__main__")
"""


def test_a_very_long_run_says_so(new_tab, tmp_path):
    simulated(5000, [0.2] * 12).to_csv(tmp_path / "long.csv", index=False)
    command = (sys.executable, "-c", _EVERY_RUN_IS_LONG)
    with serving(tmp_path, tmp_path / "long.csv", command=command) as server:
        tab = new_tab(server)
        tab.choose(ANALYSES["fire"])
        tab.set("Bootstrap samples", 900_000)
        notice = tab.page.get_by_text("This run needs")
        notice.wait_for()
        tab.button("Cancel").click()
        expect(notice).to_be_hidden()


def test_a_file_from_the_command_line_and_quitting_during_a_run(new_tab, tmp_path):
    with serving(tmp_path, STRESS) as server:
        first, second = new_tab(server), new_tab(server)
        first.page.get_by_role("cell", name="Perceived stress").wait_for()
        first.choose(ANALYSES["relative_weights"])
        assert repr(str(STRESS)) in first.syntax("Python")
        second.choose(ANALYSES["fire"])
        second.set("Bootstrap samples", 1_000_000)
        second.page.locator("progress[value]").wait_for()
        first.button("Quit").click()
        first.dialog.get_by_role("button", name="Quit").click()
        for tab in (first, second):
            tab.page.get_by_role("heading", name="hullfire has ended").wait_for()
        assert server.process.wait(60) == 0
