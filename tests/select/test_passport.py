# SPDX-License-Identifier: LGPL-2.1-or-later
"""When figures are kept, and when they are measured again."""

import json
import os
import random
import shutil
import time

import pytest


@pytest.fixture
def warm(sample):
    sample.install("fast", map="0 10")
    sample.install("other", map="0 100", fold="0 50")
    assert sample.auto() == "fast"
    assert sample.measured() == ["fast", "other"]
    return sample


def test_a_new_or_changed_engine_is_probed_alone(warm):
    before = warm.read_passport()["engines"]
    warm.install("newer", map="0 1")
    assert warm.auto() == "newer"
    assert warm.measured() == ["newer"]
    assert before.items() <= warm.read_passport()["engines"].items()

    os.utime(warm.folder / "libother.so", (1, 1))
    warm.auto()
    assert warm.measured() == ["other"]

    (warm.folder / "newer.plugin").unlink()
    assert warm.auto() == "fast"
    assert warm.measured() == []


def test_a_changed_base_takes_its_hybrids_along(warm):
    warm.install_hybrid("both", "fast;other")
    assert warm.auto() == "both"

    warm.install("other", fold="0 1", act="wrong")
    assert warm.auto() == "fast"
    assert warm.read_passport()["engines"]["both"]["circuits"][0]["status"] == "wrong"


def test_watched_files_and_variables_count(warm):
    module = warm.scratch / os.fsdecode(b"module \xc3\xa9%")
    keys = ["X-Coheriq-Watch-Files=drivers/*.json;/nonexistent", "X-Coheriq-Watch-Variables=CARD"]
    warm.install("gpu", *keys, watches=module)
    (warm.folder / "drivers").mkdir()
    warm.auto()
    warm.take_log()

    for change, variables, expected in [
        (warm.folder / "drivers/a.json", {}, ["gpu"]),
        (warm.folder / "drivers/a.txt", {}, []),
        (module, {}, ["gpu"]),
        (warm.scratch / "unrelated", {"CARD": "1"}, ["gpu"]),
    ]:
        change.touch()
        warm.auto(**variables)
        assert warm.measured() == expected


def test_a_new_build_of_the_domain_is_measured_afresh(warm):
    copy = warm.scratch / "libsample.so"
    copy.write_bytes((warm.built / "libsample.so").read_bytes())
    assert warm.auto(LD_LIBRARY_PATH=f"{warm.scratch}:{warm.env['LD_LIBRARY_PATH']}") == "fast"
    assert warm.measured() == ["fast", "other"]


def test_a_program_that_is_its_own_helper_is_part_of_the_build(sample):
    def start(folder):
        sample.run(folder / "own-helper", "auto")
        return {path.name: path.read_text() for path in sample.cache.glob("coheriq/passport-*")}

    first, second = sample.scratch / "first", sample.scratch / "second"
    for folder in (first, second):
        folder.mkdir()
        shutil.copy(sample.built / "own-helper", folder)

    cold = start(first)
    assert len(cold) == 1
    assert start(first) == cold

    key = sample.read_passport()["engines"]["careful"]["key"]
    os.utime(first / "own-helper", (1, 1))
    start(first)
    assert sample.read_passport()["engines"]["careful"]["key"] != key

    assert len(start(second)) == 2


def test_an_unavailable_engine_is_asked_again_later_and_ever_less_often(warm):
    def age(seconds):
        passport = warm.read_passport()
        passport["engines"]["best"]["measured"] = int(time.time()) - seconds
        warm.write_passport(passport)

    dongle = warm.scratch / "dongle"
    warm.install("best", map="0 1", needs=dongle)
    assert warm.auto() == "fast"
    age(61)
    assert warm.auto() == "fast"
    assert warm.read_passport()["engines"]["best"]["retry_after"] == 240

    dongle.touch()
    age(61)
    assert warm.auto() == "fast"
    age(241)
    assert warm.auto() == "best"
    assert warm.measured() == ["best"]


def test_other_cores_or_threads_have_a_passport_of_their_own(warm):
    warm.auto(COHERIQ_NUM_THREADS="1")
    assert warm.measured() == ["fast", "other"]

    cores = os.sched_getaffinity(0)
    had = {json.loads(path.read_text())["machine"]["cores"] for path in warm.cache.rglob("*.json")}
    os.sched_setaffinity(0, [min(cores)])
    try:
        warm.auto()
    finally:
        os.sched_setaffinity(0, cores)
    assert warm.measured() == ([] if had == {1} else ["fast", "other"])

    warm.auto()
    assert warm.measured() == []


def test_damaged_or_foreign_content_is_measured_afresh(warm):
    good = warm.passport_path.read_bytes()
    passport = json.loads(good)
    changes = [{"version": 2}, {"format": "other"}, {"domain": "other"}, {"engines": []}]
    changes += [{"machine": {**passport["machine"], key: "other"}} for key in ("host", "cpu")]
    contents = [b"", good[: len(good) // 2], b"[]", b"\xff\x00", b'{"a":' + b"[" * 100_000]
    contents += [json.dumps({**passport, **change}).encode() for change in changes]

    for content in contents:
        warm.passport_path.write_bytes(content)
        assert warm.auto() == "fast"
        assert warm.measured() == ["fast", "other"]
        assert warm.read_passport()["machine"] == passport["machine"]


def test_a_row_with_no_sound_time_is_measured_again(warm):
    for value in (-1, 0, "fast", None):
        passport = warm.read_passport()
        passport["engines"]["other"]["circuits"][0]["rows"][0]["ms"] = value
        warm.write_passport(passport)
        assert warm.auto() == "fast"
        assert warm.measured() == ["other"]


def list_slots(node):
    for key in range(len(node)) if isinstance(node, list) else node:
        yield node, key
        if isinstance(node[key], (list, dict)):
            yield from list_slots(node[key])


def test_no_value_in_the_wrong_place_does_harm(warm):
    text = warm.passport_path.read_text()
    chance = random.Random(5)
    values = [None, True, -1, 0, 2**63 - 1, 1e308, 1e-300, "", "x", [], [None], {}]

    for _ in range(25):
        passport = json.loads(text)
        for node, key in chance.sample(list(list_slots(passport["engines"])), 4):
            node[key] = chance.choice(values)
        warm.write_passport(passport)
        warm.tool("select", "map", 512, "host")
        assert warm.json("inspect", "auto")["chosen"] in ("fast", "other", "reference")


def test_what_it_does_not_understand_survives_a_rewrite(warm):
    passport = warm.read_passport()
    passport["future"] = {"numbers": [1, 2.5, 1e-08, 1e22], "text": "é\x1f'/"}
    passport["machine"]["colour"] = "beige"
    passport["engines"]["elsewhere"] = {"key": "?", "circuits": 7}
    passport["engines"]["fast"]["mood"] = "good"
    warm.write_passport(passport)

    warm.coheriq("probe", "--quick")
    after = warm.read_passport()
    assert warm.measured() == ["fast", "other"]
    assert after["future"] == passport["future"]
    assert after["machine"] == passport["machine"]
    assert after["engines"]["elsewhere"] == passport["engines"]["elsewhere"]
    assert after["engines"]["fast"]["mood"] == "good"


def test_the_first_format_is_still_read(warm, source_dir):
    passport = json.loads((source_dir / "tests/select/passport-1.json").read_text())
    ours = warm.read_passport()
    passport["machine"] = ours["machine"]
    for name, entry in passport["engines"].items():
        entry["key"] = ours["engines"][name]["key"]
        entry["files"] = ours["engines"][name]["files"]
    warm.write_passport(passport)

    assert warm.auto() == "other"
    assert warm.measured() == []


@pytest.mark.parametrize("home", ["missing", "unwritable"])
def test_it_works_with_nowhere_to_save(sample, home):
    sample.install("fast", map="0 10")
    (sample.scratch / "file").touch()
    folder = None if home == "missing" else str(sample.scratch / "file")

    result = sample.coheriq("inspect", "auto", XDG_CACHE_HOME=None, HOME=folder)
    assert "“auto” chooses “fast”" in result.stdout
    assert "Cannot save the passport" in result.stderr
    assert sample.auto(XDG_CACHE_HOME=None, HOME=folder) == "fast"


def test_many_cold_starts_measure_once_and_leave_one_file(sample):
    sample.install("fast", map="0 10")
    sample.install("other", map="0 100", fold="0 50")
    processes = [sample.start(sample.built / "sample-tool", "enable", "auto") for _ in range(8)]

    assert [process.communicate(timeout=300) for process in processes] == [("fast\n", "")] * 8
    assert sample.measured() == ["fast", "other"]
    assert list((sample.cache / "coheriq").iterdir()) == [sample.passport_path]
    assert set(sample.read_passport()["engines"]) == {"reference", "fast", "other"}


def test_probes_take_turns(sample):
    for name in "abc":
        sample.install(name)
    processes = [sample.start("coheriq", "probe", "sample", "--quick") for _ in range(4)]
    for process in processes:
        process.communicate(timeout=300)

    assert [name for name, _ in sample.take_log()] == list("abc") * 4
