# SPDX-License-Identifier: LGPL-2.1-or-later
"""The trace engine, over a program whose calls are known."""

import json
import os
import subprocess

import pytest

PICKY = 'pick"y'


@pytest.fixture
def traced(build_dir, tmp_path):
    (tmp_path / "elsewhere").mkdir()

    def run(output, scenario="plain", engine=f"trace+{PICKY}", status=0, **variables):
        done = subprocess.run(
            [build_dir / "tests" / "examples" / "traced", engine, scenario],
            env=os.environ | {"COHERIQ_TRACE": output, "G_DEBUG": "fatal-criticals"} | variables,
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=60,
        )
        assert (done.returncode, done.stdout) == (status, ""), done.stderr
        return done.stderr

    return run


def reports_in(text):
    return [json.loads(line) for line in text.splitlines() if line.startswith("{")]


def counts(report):
    return {
        name: (row["engine"], row["calls"], row["hand_ons"], row["errors"])
        for name, row in report["candidates"].items()
    }


def expected(n_sums):
    return {"ball_hits": (PICKY, 2, 1, 1), "sum": ("reference", n_sums, 0, 0)}


def test_json(traced):
    [report] = reports_in(traced("json"))

    assert report["lineage"] == [PICKY, "reference"]
    assert counts(report) == expected(3)
    assert report["candidates"]["ball_hits"]["ms"] >= 40
    assert "rank" not in report


@pytest.mark.parametrize("output", ["", "table"])
def test_table(traced, output):
    title, heading, *lines = traced(output).splitlines()[-4:]
    rows = {name: rest for name, *rest in map(str.split, lines)}
    engine, calls, total, mean, hand_ons, errors = rows["ball_hits"]

    assert f"({PICKY}, reference)" in title
    assert {len(line) for line in lines} == {len(heading)}
    assert (engine, calls, hand_ons, errors) == (PICKY, "2", "1", "1")
    assert float(mean) == pytest.approx(float(total) * 1000 / 2, rel=1e-3)
    assert rows["sum"][:2] == ["reference", "3"]


def test_alone_it_traces_the_reference(traced):
    [report] = reports_in(traced("json", engine="trace"))

    assert counts(report) == expected(3) | {"ball_hits": ("reference", 2, 0, 0)}


def test_it_sees_only_what_comes_after_it(traced):
    [report] = reports_in(traced("json", engine=f"{PICKY}+trace"))

    assert counts(report) == expected(3) | {"ball_hits": ("reference", 1, 0, 0)}


def test_the_class_candidate_has_its_own_name(traced):
    [report] = reports_in(traced("json", "array"))

    assert counts(report) == expected(3) | {"Array": ("reference", 1, 0, 0)}


@pytest.mark.skipif("vulkan" not in os.environ.get("BUILT_ENGINES", ""), reason="It is not built")
def test_bytes_moved_to_a_device(traced):
    [report] = reports_in(traced("json", engine="trace+vulkan"))

    assert report["candidates"]["sum"]["answered_by"] == {"vulkan": 3}
    assert report["bytes_to_device"] == 3 * 3 * 4


def test_threads_lose_no_call(traced):
    [report] = reports_in(traced("json", "threads"))

    assert counts(report) == expected(400003)


def test_a_child_reports_its_own_calls(traced):
    child, parent = reports_in(traced("json", "fork"))

    assert (counts(child), counts(parent)) == (expected(5), expected(3))
    assert child["pid"] != parent["pid"]


def test_processes_share_a_file(traced, tmp_path):
    for rank in "01":
        assert not reports_in(traced("json:a:b.json", "chdir", PMI_RANK=rank))

    reports = reports_in((tmp_path / "a:b.json").read_text())
    assert [(r["rank"], counts(r)) for r in reports] == [(0, expected(3)), (1, expected(3))]


def test_a_report_outlives_its_file(traced):
    text = traced("json:elsewhere/a.json", "rename")

    assert "could not be saved" in text
    assert counts(*reports_in(text)) == expected(3)


@pytest.mark.parametrize(
    ("output", "words"),
    [
        ("yaml", "“yaml”. Use “table”"),
        ("json:", "“json:FILE”"),
        ("json:no/such", "No such file"),
        ("table:elsewhere", "directory"),
    ],
)
def test_a_bad_setting_stops_activation(traced, output, words):
    text = traced(output, status=1)

    assert words in text
    assert "Trace of" not in text
