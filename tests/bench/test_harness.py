# SPDX-License-Identifier: LGPL-2.1-or-later
"""The benchmarks' own machinery. Nothing here judges a time."""

import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from harness import chart, report
from harness.problems import Problem, difference, digest
from harness.rows import Failure, Row
from harness.sides import Side, in_turn, prepare, race
from harness.suite_scripts import gpu_row

MACHINE = {
    "cpu": "A <chip>",
    "threads": 2,
    "seconds": 60,
    "cores_used_by_others": 0.5,
    "ceilings": {"read": 2e10, "copy": 3e10, "arithmetic": 1e11},
    "versions": {"numpy": "2"},
}


@pytest.fixture
def make_side(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def make(name, solution):
        Path(f"{name}.py").write_text(f"prepare = lambda problem, inputs: {solution}\n")
        return Side(name, module=name)

    return make


def test_sides_are_stopped_outside_their_turn(make_side):
    with (
        make_side("a", "lambda: 2 * inputs[0] + 1") as a,
        make_side("unable", "None") as unable,
        Side("NumPy") as peer,
    ):
        assert prepare([a, unable, peer], Problem("axpb", 100_000)) == [a, peer]
        samples = race([a, peer], seconds=0)

        assert {name: len(times) for name, times in samples.items()} == {"a": 3, "NumPy": 3}
        for side in (a, unable, peer):
            assert "T (stopped)" in Path(f"/proc/{side.process.pid}/status").read_text()


@pytest.mark.parametrize(
    ("solution", "words"),
    [("lambda: inputs[0] * 1.001", "b differs from a"), ("exit(3)", "b died with status 3")],
)
def test_a_bad_side_gets_no_time(make_side, solution, words):
    with (
        make_side("a", "lambda: inputs[0]") as a,
        make_side("b", solution) as b,
        pytest.raises(Failure, match=words),
    ):
        prepare([a, b], Problem("axpb", 100))


@pytest.mark.parametrize("wrong", [np.nan, 1000])
def test_a_digest_covers_every_element(wrong):
    values = np.ones(100_000)
    expected = digest(values)
    values[12345] = wrong

    assert difference(digest(values), expected) > 1


def test_each_round_starts_with_another_side():
    order = []
    in_turn({name: lambda name=name: order.append(name) for name in "abc"}, seconds=0)

    assert "".join(order) == "abcbcacab"


def test_a_ratio_is_to_the_fastest_peer():
    row = Row.versus("r", [1, 2, 4], {"slow": [9, 9, 9], "fast": [3, 4, 4]})

    assert (row.peer, row.figure, row.low, row.high) == ("fast", 2, 1.5, 2.5)


@pytest.mark.parametrize(
    ("target", "verdict"),
    [
        ({}, ""),
        ({"at_least": 2}, "met"),
        ({"at_least": 2.4}, "near"),
        ({"at_least": 2.6}, "missed"),
        ({"at_most": 2}, "met"),
        ({"at_most": 1.6}, "near"),
        ({"at_most": 1.4}, "missed"),
    ],
)
def test_verdicts(target, verdict):
    assert Row.of("r", [1, 2, 3], **target).verdict == verdict


@pytest.mark.parametrize(
    ("times", "target", "figure", "verdict"),
    [
        ({"coheriq": 2.0, "torch": 3.0, "cupy": 1.0}, "0.9×", 0.5, "missed"),
        ({"coheriq": 2.0, "torch": 3.0, "cupy": "wrong"}, "0.9×", 1.5, "met"),
        ({"coheriq": 2.0}, "0.9×", 2, ""),
        ({"coheriq": 2.0, "torch": 99.0}, "0.5 ms", 2, "missed"),
        ({"coheriq": "wrong", "torch": 3.0}, "0.9×", None, "failed"),
    ],
)
def test_gpu_rows(times, target, figure, verdict):
    row = gpu_row({"row": "axpb", "ms": times, "target": target})

    assert (row.figure, row.verdict) == (figure, verdict)


def test_report_and_chart():
    rows = [
        Row.versus("cpu/a", [0.002], {"P": [0.003]}, at_least=2),
        Row.versus("cpu/b", [0.002], {"P": [0.001]}, at_least=2),
        Row.versus("sizes/sum/float32/2^4", [1], {"reference": [3]}, at_least=1),
        Row("cpu/c", failure="a|b\nc"),
    ]
    text = report.render(MACHINE, rows, markdown=True)

    assert "| cpu/a | 2 ms | P 3 ms | 1.5× |  | ≥ 2 |  | missed |" in text
    assert r"| failed: a\|b c |" in text
    assert "too busy" in text
    assert "too busy" not in report.describe(MACHINE | {"cores_used_by_others": 0.01})
    assert "| sum float32 | 3 |" in text
    assert re.search(r"1 met.* 2 missed, 1 failed.*cpu/b \(25%\), cpu/a \(75%\)", text, re.DOTALL)

    words = set(ElementTree.fromstring(chart.render(MACHINE, rows)).itertext())
    assert {"cpu/a", "1.5×", "cpu/b", "0.5×"} <= words
