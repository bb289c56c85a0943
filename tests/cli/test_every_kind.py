"""Every kind of option survives the command line and a cell of the Options sheet."""

import os
import shlex
from pathlib import Path
from types import SimpleNamespace

import pytest

from hullfire.catalog import ANALYSES, build_options
from hullfire.core.errors import HullfireError
from hullfire.core.options.reading import ReadOptions
from hullfire_cli import command_line
from hullfire_cli.flags import given
from hullfire_cli.main import build_parser
from hullfire_excel.setting_text import as_cell, from_cell
from support import EXAMPLES, cli

FIRE = ANALYSES["fire"]
DECLARED = {own.name: own for own in (*FIRE.options.declared(), *ReadOptions.declared())}
SETTINGS = [
    ("predictors", ["q1 TO q20", "Q5_*", "-odd", "a, b; c"]),
    ("numeric", ["region", "a; b"]),
    ("holdout", 1 / 3),
    ("residual_plot", False),
    ("where", "site = 'north' and \"a b\" > -1"),
    ("missing_codes", [-99, -0.5, 1e-7, "No answer", "Don't know; refused", "Q1=6,9"]),
    ("missing_codes", {"Q1": ["Yes, often"], "Q5_*": [-9, 98]}),
    ("answer_order", [["-", "0", "+"], ["Never", "Yes, often"]]),
    ("answer_order", {"a": ["Low", "Neither; nor", "High"], "*": ["<1", "1-5", ">=5"]}),
    ("reliability", {"a=b": 0.8, "c": 0.9}),
    ("skip_rows", [2, "62-65"]),
    ("scales", {"worry": ["-w1", "w2", "-w3"], "sleep": ["s1 TO s4"]}),
    ("interactions", ["x:z", "x^2"]),
    ("event", ">= 9"),
    ("event", "-1"),
]


@pytest.mark.parametrize(("name", "value"), [own for own in SETTINGS if own[0] != "reliability"])
def test_a_cell_gives_back_what_was_written(name, value):
    option = DECLARED[name]
    parsed = option.parse(value)
    assert from_cell(option, as_cell(option, parsed)) == parsed


@pytest.mark.parametrize(("name", "value"), SETTINGS)
def test_the_command_that_repeats_an_analysis(name, value):
    is_reading = DECLARED[name].section == "file"
    options = build_options(FIRE, {} if is_reading else {name: value})
    reading = ReadOptions.build({name: value} if is_reading else {})
    words = command_line.command_words(FIRE, options, Path("my data.sav"), reading)
    if os.name != "nt":
        line = command_line.command_line(FIRE, options, Path("my data.sav"), reading)
        assert shlex.split(line) == words
    arguments = build_parser().parse_args(words[1:])
    assert arguments.data == Path("my data.sav")
    assert build_options(FIRE, given(arguments, FIRE.options.declared())) == options
    assert ReadOptions.build(given(arguments, ReadOptions.declared())) == reading


@pytest.mark.parametrize(
    ("name", "typed", "meant"),
    [
        ("missing_codes", "-99; No answer; Q1 = 6, 9", [-99, "No answer", "Q1=6,9"]),
        ("missing_codes", "-99, Not applicable", [-99, "Not applicable"]),
        ("missing_codes", "Don't know, refused\n9,5", ["Don't know, refused", 9.5]),
        ("answer_order", "a | b | c\nd | e", [["a", "b", "c"], ["d", "e"]]),
        (
            "scales",
            "worry = w1, w2, -w3\nrest = s*",
            {"worry": ["w1", "w2", "-w3"], "rest": ["s*"]},
        ),
        ("interactions", "x:z, x^2", ["x:z", "x^2"]),
        ("event", 9.0, "9"),
        ("numeric", "q1 TO q20; Q5_*", ["q1 TO q20", "Q5_*"]),
        ("skip_rows", "2, 62-65", ["2", "62-65"]),
        ("skip_rows", 2.0, ["2"]),
    ],
)
def test_cells_as_users_type_them(name, typed, meant):
    assert from_cell(DECLARED[name], typed) == DECLARED[name].parse(meant)


@pytest.mark.parametrize(
    ("name", "quoted"),
    [
        ("filter_$", '"filter_$"'),
        ("50% to 75%", '"50% to 75%"'),
        ('a "b" > c|d', '"a ""b"" > c|d"'),
        *((name, None) for name in ("$(calc)", "US$m", "`a b`", "%TEMP%", "a”; calc", "a\ncalc")),
    ],
)
def test_on_windows_a_name_stays_text_or_there_is_no_command(name, quoted, monkeypatch):
    monkeypatch.setattr(command_line, "os", SimpleNamespace(name="nt"))
    arguments = (FIRE, build_options(FIRE, {"criterion": name}), Path("a.sav"), ReadOptions())
    if quoted:
        assert command_line.command_line(*arguments) == f"hullfire fire a.sav --criterion {quoted}"
    else:
        with pytest.raises(HullfireError, match="hullfire run"):
            command_line.command_line(*arguments)


def test_negative_codes_are_no_flags():
    codes = ("--missing-codes", "-9,5", "-1e3", "-99", "pa=-8,-7")
    ran = cli("relative-weights", EXAMPLES / "stress.csv", *codes, "--json")
    assert ran.json()["options"]["missing_codes"] == [-9.5, -1000, -99, "pa=-8|-7"]
