# SPDX-License-Identifier: LGPL-2.1-or-later
"""Bugs planted in a C domain of many result types, and what verdicts say of their own reach."""

import pytest

BUGS = {
    "bit": ("digest", "The error is 1 where 0 is allowed"),
    "large": ("digest", "The error is 1 where 0 is allowed"),
    "repeat": ("digest", "The error is 1 where 0 is allowed"),
    "stale": ("digest", "in place of"),
    "input": ("digest", "It changed its argument “data”, which the reference leaves alone. From"),
    "text": ("spell", "From byte 11, result has “” in place of “=”"),
    "shape": ("summarize", "At result['cells'] there is an array of 3×2 float32"),
    "small": ("summarize", "0.5 in place of 0.25 at result['small']"),
    "key": ("summarize", "the key 'cells' is missing"),
    "type": ("summarize", "in place of true (bool)"),
    "handle": ("summarize", "cannot be compared (It is a handle) in place of a dictionary"),
    "even": ("find", "judge rejects"),
    "idle": ("sort", "data has"),
    "half": ("sort", "data has"),
    "no-error": ("sort", "nothing in place of the exception"),
    "other-error": ("sort", "the exception g-file-error-quark"),
}


def statuses(report, engine):
    return {row["status"] for row in report["rows"] if row["engine"] == engine}


@pytest.mark.parametrize("bug", BUGS)
def test_verify_catches(pack, bug):
    report = pack.json("verify", "planted", PACK_BUG=bug, status=1)
    where, words = BUGS[bug]

    assert {miss["status"] for miss in report["misses"]} == {"wrong"}
    assert {miss["class"] for miss in report["misses"]} - {"stream"} == {where}
    assert words in report["misses"][0]["reason"]


def test_the_sound_engine_passes_and_is_timed_on_fresh_problems(pack):
    report = pack.json("verify", "planted", "--strict")
    assert (report["ok"], report["unchecked"]) == (True, [])
    assert report["answered_itself"] == len(report["checks"]) == 24
    assert statuses(pack.json("probe", "--quick"), "planted") == {"ok"}


def test_a_quick_probe_leaves_out_only_the_thorough_sizes(pack):
    assert "wrong" in statuses(pack.json("probe", "--quick", PACK_BUG="input"), "planted")
    assert statuses(pack.json("probe", "--quick", PACK_BUG="large"), "planted") == {"ok"}
    assert "wrong" in statuses(pack.json("probe", PACK_BUG="large"), "planted")


@pytest.mark.parametrize(("bug", "unchecked"), [("declines", ["spell"]), ("passes", [])])
def test_it_tells_who_really_answered(pack, bug, unchecked):
    report = pack.json("verify", "planted", PACK_BUG=bug)
    answers = {(c["class"] == "spell", c["answered_by"], c["handed_on"]) for c in report["checks"]}

    assert answers == {(True, "reference", True), (False, "planted", False)}
    assert (report["answered_itself"], report["unchecked"]) == (20, unchecked)


@pytest.mark.parametrize("extra", ["override", "opaque"])
def test_what_no_check_reaches_is_named_and_fails_only_when_strict(pack, extra):
    report = pack.json("verify", "planted", PACK_EXTRA=extra)
    assert (report["ok"], report["unchecked"], report["misses"]) == (True, ["spare"], [])

    text = pack.coheriq("verify", "planted", "--strict", PACK_EXTRA=extra, status=1).stdout
    assert "no check reached: spare" in text
    assert f"Checks passed: 24 of {28 if extra == 'opaque' else 24}" in text


def test_an_engine_whose_result_cannot_be_compared_is_not_chosen(pack):
    report = pack.json("probe", "--quick", PACK_EXTRA="opaque")
    assert statuses(report, "planted") == {"unchecked", "disqualified"}
    assert report["chosen"] == "reference"


def test_auto_says_that_its_choice_has_an_unchecked_override(sample):
    sample.install("fast", map="0 10", fold="0 10")
    for _ in ("cold", "warm"):
        result = sample.tool("enable", "auto", SAMPLE_NO_FOLD="1")
        assert result.stdout == "fast\n"
        assert "unchecked overrides that no workload of “sample” reaches: fold" in result.stderr
    assert sample.json("inspect", "auto")["choice"]["unchecked"] == ["fold"]


def test_a_time_includes_waiting_for_the_result(sample):
    sample.install("queue", map="0 100", fold="100000 0", act="queue")
    report = sample.json("probe", "--quick")

    times = [r["ms"] for r in report["rows"] if (r["engine"], r["class"]) == ("queue", "fold")]
    assert times == pytest.approx([0.1, 0.1], rel=1e-3)
    assert report["chosen"] == "reference"


def test_auto_says_that_a_helper_was_killed_and_soon_asks_again(sample):
    sample.install("best", map="0 1", fold="0 1", act="killed")
    sample.install("good", map="0 10")
    for _ in ("cold", "warm"):
        result = sample.tool("enable", "auto")
        assert result.stdout == "good\n"
        assert "chooses “good” without “best”, whose helper process was killed" in result.stderr
    assert sample.read_passport()["engines"]["best"]["retry_after"] == 60
