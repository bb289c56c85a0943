"""The job protocol, spoken as docs/job-protocol.md describes it."""

import copy
import json
import random
import signal
import struct
import subprocess
import sys
from array import array

import numpy as np
import pytest

import hullfire
from hullfire.job.message import decode, encode
from hullfire.job.serve import serve
from hullfire_spss.shim import message as shim
from support import simulated

ENGINE = [sys.executable, "-m", "hullfire.job"]
FRAME = simulated(80)


def request(analysis="relative_weights", frame=FRAME, **fields):
    variables = [{"name": name, "values": column.to_numpy()} for name, column in frame.items()]
    return {"analysis": analysis, "dataset": {"variables": variables}} | fields


def ask(header):
    return decode(serve(encode(header)))


def test_a_request_written_by_hand():
    variables = [
        {"name": "k", "values": {"$doubles": [0, 4]}},
        {"name": "sse", "values": {"$doubles": [4, 4]}},
    ]
    header = {
        "analysis": "chull",
        "options": {"bound": "lower"},
        "dataset": {"variables": variables},
    }
    numbers = struct.pack("<8d", 1, 2, 3, 4, 9, 4, 3, 2.5)
    message = b"hullfire-job 1\n" + json.dumps(header).encode() + b"\n" + numbers
    done = subprocess.run(ENGINE, input=message, capture_output=True)
    greeting, text, binary = done.stdout.split(b"\n", 2)
    assert (done.returncode, greeting, done.stderr) == (0, b"hullfire-job 1", b"")
    models = json.loads(text)["tables"]["models"]
    assert models["selected"]["type"] == "flag"
    assert struct.unpack_from("<4d", binary, 8 * models["st"]["$doubles"][0])[1:3] == (5, 2)


def test_doubles_cross_both_ways_bit_for_bit():
    bits = np.random.default_rng(1).integers(0, 2**64, 5000, np.uint64)
    numbers = np.concatenate([bits.view(float), [np.nan, np.inf, -0.0, 5e-324]])
    received = decode(shim.encode({"é": array("d", numbers.tobytes())}))
    assert shim.decode(encode(received))["é"].tobytes() == numbers.tobytes()


def test_the_reply_holds_the_tables_of_python():
    reply, result = (
        ask(request("fire", options={"resamples": 200})),
        hullfire.fire(FRAME, resamples=200),
    )
    assert reply["warnings"] == result.warnings and list(reply["tables"]) == list(result.tables)
    for name, columns in result.findings.tables.items():
        for key, values in columns.items():
            np.testing.assert_array_equal(reply["tables"][name][key], values)


def test_text_and_predictions():
    options = {"resamples": 200, "holdout": 0}
    reply = ask(request("fire", options=options, text_width=60))
    assert max(map(len, reply["text"].splitlines())) <= 60
    new = simulated(5, seed=9)
    predicted = ask(request("fire", new, equation=reply["tables"]["equation"]))["predicted"]
    np.testing.assert_array_equal(predicted, hullfire.fire(FRAME, **options).predict(new))


def test_an_error_comes_inside_the_reply_in_the_words_of_the_front_end():
    spelling = {"names": {"holdout": "/OPTIONS HOLDOUT"}}
    error = ask(request("fire", options={"holdout": 2}, spelling=spelling))["error"]
    assert error["option"] == "holdout" and error["message"].startswith("/OPTIONS HOLDOUT must")


def test_another_version_is_refused_with_the_cure():
    other_protocol = encode(request()).replace(b"job 1", b"job 2", 1)
    for message in (other_protocol, encode(request(hullfire="0.0.1"))):
        assert "hullfire spss install" in decode(serve(message))["error"]["message"]


def test_no_message_that_is_cut_short_gives_a_result():
    message = encode(request(frame=FRAME[:12]))
    for length in range(len(message)):
        assert "damaged" in decode(serve(message[:length]))["error"]["message"]
    reply = serve(message)
    for length in range(0, len(reply), 7):
        with pytest.raises(ValueError):
            shim.decode(reply[:length])


def test_changed_bytes_end_in_a_reply():
    message, draw = encode(request(frame=FRAME[:20], options={"detail": "full"})), random.Random(1)
    outcomes = set()
    for _ in range(300):
        changed = bytearray(message)
        changed[draw.randrange(len(message))] = draw.randrange(256)
        outcomes.add("error" in decode(serve(bytes(changed))))
    assert outcomes == {True, False}


ODD_VALUES = [None, True, 0, -1, 3.5, 1e300, 10**400, "", "y", "x1", "\0.sav", "\ud800", [], {}]
ODD_VALUES += [[None], [[1]], ["a", 1], {"a": None}, {"x1": [[]]}, [10**400], "text", "category"]
ODD_VALUES += [{"$doubles": place} for place in ([0, 30], [0, 0], [0.5, 2], [-1, 1], [0], "a")]


def places_in(item):
    for key in item if isinstance(item, dict) else range(len(item)):
        yield item, key
        if isinstance(item[key], dict | list):
            yield from places_in(item[key])


def full_request(kind):
    header = request("fire" if kind == "equation" else "relative_weights", FRAME[:30])
    options = {"criterion": "y", "predictors": ["x1", "x2", "g"], "categorical": ["g"], "n": None}
    options |= {"where": "x1 > -9", "missing_codes": [-99], "reliability": {"x1": 0.9}}
    header |= {"hullfire": hullfire.__version__, "options": options, "outputs": []}
    header |= {"text_width": 80 * (kind == "text"), "figure_folder": None}
    header["spelling"] = {"names": {"n": "N"}, "yes": "YES", "upper_case": True}
    ones = np.ones(30)
    header["dataset"]["variables"] += [
        {
            "name": "g",
            "kind": "category",
            "values": (1, 2) * 15,
            "codes": [1, 2],
            "labels": ["a", "b"],
        },
        {"name": "t", "kind": "text", "label": "Town", "values": ("a", None) * 15},
        {"name": "d", "kind": "date", "unix_time": True, "values": ones},
        {"name": "w", "values": ones},
    ]
    header["dataset"] |= {"weight": "w", "filter": "w", "split": [], "notes": ["A note."]}
    header["dataset"] |= {"source": None, "row_numbers": np.arange(30)}
    if kind == "equation":
        header["equation"] = {"variable": [None, "x1", "g"], "level": [None, None, "b"]}
        header["equation"] |= {"reference": [None, None, "a"], "b": [1, 2, 3]}
    return header


@pytest.mark.parametrize("kind", ["report", "text", "equation"])
def test_odd_values_anywhere_end_in_a_reply(kind, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sound, draw = full_request(kind), random.Random(kind)
    assert "error" not in ask(sound)
    outcomes = set()
    for _ in range(300):
        header = copy.deepcopy(sound)
        item, key = draw.choice(list(places_in(header)))
        item[key] = draw.choice(ODD_VALUES)
        outcomes.add("error" in ask(header))
    assert outcomes == {True, False}


def test_a_front_end_that_has_gone_is_harmless():
    with subprocess.Popen(
        ENGINE, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as engine:
        engine.stdout.close()
        engine.stdin.write(encode(request()))
        engine.stdin.close()
        assert engine.stderr.read() == b""
    assert engine.returncode == 0


STOPPED_WHILE_WRITING = """
import runpy, signal, sys
from hullfire.render import json

def write(outcome, draft, real=json.write):
    real(outcome, draft)
    print("a library talks")
    signal.raise_signal(int(sys.argv[1]))

json.write = write
runpy.run_module("hullfire.job", run_name="__main__")
"""


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_job_leaves_no_output(tmp_path, stop):
    message = encode(request(outputs=[str(tmp_path / name) for name in ("a.csv", "a.json")]))
    command = [sys.executable, "-c", STOPPED_WHILE_WRITING, str(int(stop))]
    done = subprocess.run(command, input=message, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr.strip()) == (130, b"", b"a library talks")
    assert list(tmp_path.iterdir()) == []
