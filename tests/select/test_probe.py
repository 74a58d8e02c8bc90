# SPDX-License-Identifier: LGPL-2.1-or-later
"""`coheriq probe` and `coheriq verify`, and the same through the API."""

import os
import pty
import subprocess

import pytest

FAST = {"map": "0 10", "fold": "0 10"}
FASTEST = {"map": "0 1", "fold": "0 1"}


def rows_of(report, engine):
    return [row for row in report["rows"] if row["engine"] == engine]


def test_an_engine_that_nothing_knows_is_timed_ranked_and_chosen(sample):
    sample.install("nova ✨", module="nova", map="0 10")
    report = sample.json("probe", "--quick")

    assert report["chosen"] == sample.auto() == "nova ✨"
    rows = {(row["class"], row["size"]): row for row in rows_of(report, "nova ✨")}
    assert set(rows) == {(name, size) for name in ("map", "fold") for size in (16, 256)}
    assert {(row["circuit"], row["status"]) for row in report["rows"]} == {("cpu", "ok")}
    assert rows["map", 256]["ms"] == pytest.approx(256 * 10e-6, rel=1e-3)
    assert rows["fold", 16]["ms"] == pytest.approx(16 * 100e-6, rel=1e-3)
    assert rows["map", 16]["answered_by"] == "nova ✨"
    assert rows["fold", 16]["answered_by"] == "reference"
    assert sample.tool("select", "map", 2048, "host").stdout == "nova ✨\n"


def test_the_probing_process_loads_no_engine(sample):
    sample.install("fast", **FAST)
    sample.coheriq("probe", "--quick")
    assert sample.take_log("loaded") == []


def test_every_kind_of_failure_is_recorded_and_the_rest_carry_on(sample):
    failures = {
        "wrong": ("wrong", "The error is 0.5"),
        "wrong-if-odd": ("wrong", "fold at size 7"),
        "wrong-again": ("wrong", "fold at size 256"),
        "nan": ("wrong", "nan in place of"),
        "fail": ("failed", "Out of luck"),
        "crash": ("crashed", "signal 6"),
        "crash-on-load": ("crashed", "signal 6"),
        "crash-at-exit": ("crashed", "signal 6"),
        "exit": ("exited", "status 0"),
        "print": ("noisy", "rubbish"),
        "scribble": ("noisy", "rubbish"),
        "use-auto": ("unavailable", "A helper process"),
    }
    for act in failures:
        sample.install(act, act=act, **FASTEST)
    sample.install("absent", needs="/nonexistent", **FASTEST)
    failures["absent"] = ("unavailable", "dongle is missing")
    sample.install("grumble", act="grumble", **FAST)
    sample.install("round", act="round", map="0 20", fold="0 20")
    report = sample.json("probe", "--quick")

    assert report["chosen"] == "grumble"
    assert {row["status"] for row in rows_of(report, "round")} == {"ok"}
    for engine, (status, words) in failures.items():
        rows = rows_of(report, engine)
        assert len(rows) == 4
        assert not any("ms" in row or row["status"] == "ok" for row in rows)
        assert {row["status"] for row in rows if row["class"] == "fold"} == {status}, engine
        assert all(words in row["reason"] for row in rows), engine
    assert sample.tool("select", "map", 2048, "host").stdout == "grumble\n"

    text = sample.coheriq("inspect", "auto").stdout
    assert "[noisy]" in text
    assert "\033" not in text


@pytest.mark.parametrize("act", ["hang", "flood"])
def test_an_engine_that_never_answers_is_ended(sample, act):
    sample.install("stuck", act=act, **FASTEST)
    report = sample.json("probe", "--quick", COHERIQ_PROBE_TIMEOUT="1.5")

    assert report["chosen"] == "reference"
    assert "timeout" in {row["status"] for row in rows_of(report, "stuck")}
    for line in sample.log.read_text().splitlines():
        with pytest.raises(ProcessLookupError):
            os.kill(int(line.split("\t")[2]), 0)


def test_what_the_domain_prints_is_no_engines_fault(sample):
    sample.install("fast", **FAST)
    assert sample.json("probe", "--quick", SAMPLE_CHATTER="1")["chosen"] == "fast"


def test_each_circuit_is_measured_and_software_only_when_named(sample):
    circuits = "Old card:device:2,New card:device:1,Emulator:software:0.1"
    sample.install("gpu", circuits=circuits, location="card", transfer=2, **FAST)

    report = sample.json("probe", "--quick")
    assert {row["circuit"] for row in rows_of(report, "gpu")} == {"Old card", "New card"}
    assert report["chosen"] == sample.auto() == "gpu@1"
    moves = {(row["request"], row["bytes"]): row["ms"] for row in report["transfers"]}
    assert set(moves) == {(request, size) for request in ("gpu", "gpu@1") for size in (128, 2048)}
    assert moves["gpu@1", 2048] == pytest.approx(2048 * 2e-6, rel=1e-2)

    report = sample.json("probe", "gpu", "--quick")
    assert "Emulator" in {row["circuit"] for row in rows_of(report, "gpu")}
    assert report["chosen"] == sample.auto() == "gpu@1"


def test_engines_that_are_never_chosen_are_probed_only_when_named(sample):
    sample.install("fast", **FAST)
    sample.install("layer", "X-Coheriq-Auto=false", **FASTEST)
    sample.install_hybrid("on-layer", "layer;fast")
    sample.install("by-code", act="exclude", **FASTEST)
    sample.install_hybrid("on-code", "by-code")

    report = sample.json("probe", "--quick")
    assert {row["engine"] for row in report["rows"]} == {"reference", "fast"}
    assert sample.measured() == ["fast"]

    report = sample.json("probe", "on-layer", "on-code", "layer+fast", "--quick")
    for engine in ("on-layer", "on-code", "layer+fast"):
        assert {row["status"] for row in rows_of(report, engine)} == {"ok"}
    assert report["chosen"] == sample.auto() == "fast"

    assert {row["engine"] for row in sample.json("probe")["rows"]} == {"reference", "fast"}


def test_helpers_get_no_launchers_variables_and_tune_only_in_a_full_probe(sample):
    sample.install("fast", **FAST)
    # The mpi plugin has such keys too, and need not be built. One of any domain counts.
    launcher = sample.folder.parent / "elsewhere/ranks/ranks.plugin"
    launcher.parent.mkdir(parents=True)
    launcher.write_text(
        "[Plugin]\nX-Coheriq-Helper-Unset=OMPI_*;PMI*\nX-Coheriq-Helper-Keep=*_OWN\n"
    )
    withheld = ["OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_FD", "COHERIQ_STRICT", "COHERIQ_TUNE"]
    variables = dict.fromkeys(withheld, "1")

    sample.auto(**variables)
    sample.coheriq("probe", "--quick", **variables)
    assert [set(names) & set(withheld) for _, names in sample.take_log()] == [set(), set()]

    report = sample.json("probe", **variables, PMI_OWN="1")
    ((_, names),) = sample.take_log()
    assert set(names) & set(withheld) == {"COHERIQ_TUNE"}
    assert "PMI_OWN" in names
    assert {row["size"] for row in report["rows"]} == {16, 256, 1024, 4096}


def on_terminal(machine, **variables):
    ours, theirs = pty.openpty()
    env = {**machine.env, "TERM": "xterm", "NO_COLOR": "", **variables}
    command = ["coheriq", "probe", "sample", "--quick"]
    subprocess.run(command, env=env, stdout=theirs, stderr=theirs, check=True, timeout=120)
    text = os.read(ours, 65536).decode()
    os.close(theirs)
    os.close(ours)
    return text


def test_the_chart_is_ranked_and_coloured_only_on_a_terminal(sample):
    sample.install("fast", map="0 10", fold="0 200")
    result = sample.coheriq("probe", "--quick")

    lines = [line.split() for line in result.stdout.splitlines()]
    assert [line[0] for line in lines[:7] if line] == [
        *["map,", "fast", "reference"],
        *["fold,", "reference", "fast"],
    ]
    assert lines[1][1:3] == ["█" * 18, "10.0×"]
    assert "Running fast" in result.stderr
    assert not set("\033\r") & set(result.stdout + result.stderr)

    assert "\033[" in on_terminal(sample)
    plain = on_terminal(sample, NO_COLOR="1")
    assert "\033" not in plain
    assert "%  fast  map" in plain


def test_the_chart_of_a_full_probe_fits_in_eighty_columns(sample):
    sample.install("fast", **FAST)
    lines = sample.coheriq("probe").stdout.splitlines()

    assert lines[0].split()[-4:] == ["16", "256", "1024", "4096"]
    assert max(map(len, lines)) <= 80


def test_verify_names_the_class_size_and_error_of_each_miss(sample):
    sample.install("odd", act="wrong-if-odd", **FAST)
    sample.install("large", act="wrong-if-large", **FAST)
    sample.install("fast", **FAST)

    report = sample.json("verify", "odd", status=1)
    assert [(miss["class"], miss["size"]) for miss in report["misses"]] == [
        ("fold", 7),
        ("fold", 33),
    ]
    assert [miss["error"] for miss in report["misses"]] == pytest.approx([0.5, 0.5])
    assert "fold, size 1024: The error is 0.5" in sample.coheriq("verify", "large", status=1).stdout
    assert sample.json("verify", "fast")["ok"]
    assert not sample.cache.exists()


def test_a_result_may_be_empty(sample):
    sample.install("odd", act="wrong-if-odd", **FAST)
    checks = sample.json("verify", "odd", status=1, SAMPLE_EMPTY="1")["checks"]

    folds = {check["size"]: check["status"] for check in checks if check["class"] == "fold"}
    assert folds == {0: "ok", 7: "wrong", 16: "ok", 256: "ok", 1024: "ok"}


def test_verify_reports_an_engine_that_cannot_finish(sample):
    sample.install("crash", act="crash", **FAST)
    sample.install("absent", needs="/nonexistent")

    assert "[crashed] fold, size 1:" in sample.coheriq("verify", "crash", status=1).stdout
    assert "dongle is missing" in sample.coheriq("verify", "absent", status=1).stdout


def test_bad_requests_say_what_is_wrong(sample):
    sample.install("fast", **FAST)

    for verb in ("verify", "probe"):
        assert "Did you mean “fast”?" in sample.coheriq(verb, "fsat", status=1).stderr
        assert "longer than the limit" in sample.coheriq(verb, "x" * 5000, status=1).stderr
    assert sample.measured() == []
    assert "No domain" in sample.run("coheriq", "probe", "nope", status=1).stderr
    sample.coheriq("verify", status=2)
    sample.run("coheriq", "helper", status=2)
    assert "“soon”" in sample.coheriq("probe", status=1, COHERIQ_PROBE_TIMEOUT="soon").stderr
    broken = sample.coheriq("probe", status=1, SAMPLE_BROKEN="1").stderr
    assert "“fold” at size 1. The reference is broken" in broken


def test_the_async_form_reports_progress_in_the_callers_thread(sample):
    sample.install("fast", **FAST)
    lines = sample.tool("async").stdout.splitlines()
    assert lines.index("reference fold") < lines.index("fast map")
    assert lines[-1] == "fast"


@pytest.mark.parametrize("command", ["async", "enable-async"])
def test_cancelling_ends_the_helper_and_leaves_nothing(sample, command):
    sample.install("stuck", act="hang", **FAST)
    result = sample.tool(command, "stuck", status=1, COHERIQ_PROBE_TIMEOUT="3600")
    assert "cancelled" in result.stderr
    assert list((sample.cache / "coheriq").iterdir()) == []


def test_a_run_time_domain_needs_its_own_helper(sample):
    careful, sloppy = sample.run(sample.built / "own-helper", "itself").stdout.splitlines()
    assert careful.strip() == "careful ok"
    assert sloppy.startswith("sloppy wrong The error is 1 ")
    assert "coheriq_set_helper" in sample.run(sample.built / "own-helper").stdout


def test_a_helper_that_has_used_the_domain_already_says_so(sample):
    careful, _ = sample.run(
        sample.built / "own-helper", "itself", OWN_EAGER="1"
    ).stdout.splitlines()
    assert careful.startswith("careful failed The code that defines the domain also uses it")


def test_a_probe_of_one_class_keeps_the_others(sample):
    sample.install("fast", **FAST)
    sample.install("bad", act="wrong", **FASTEST)
    sample.coheriq("probe")
    before = sample.read_passport()["engines"]

    report = sample.json("probe", "--quick", "--class", "map")
    assert {row["class"] for row in report["rows"]} == {"map"}
    after = sample.read_passport()["engines"]
    rows = after["fast"]["circuits"][0]["rows"]
    assert [row["size"] for row in rows if row["class"] == "map"] == [256, 16]
    assert rows[2:] == before["fast"]["circuits"][0]["rows"][4:]
    assert after["bad"]["circuits"] == before["bad"]["circuits"]

    sample.take_log()
    assert sample.auto() == "fast"
    assert sample.measured() == []


def test_auto_does_not_go_by_a_probe_of_some_classes(sample):
    sample.install("bad", act="wrong", **FASTEST)
    assert "best in these classes is “bad”" in sample.coheriq("probe", "--class", "map").stdout
    assert sample.tool("select", "map", 2048, "host").stdout == "reference\n"
    assert sample.auto(SAMPLE_HELPER="/nonexistent") == "reference"
    assert sample.auto() == "reference"
    assert sample.read_passport()["engines"]["bad"]["circuits"][0]["status"] == "wrong"

    refusal = sample.coheriq("probe", "--class", "map,flod", status=1).stderr
    assert "No class “flod” in domain “sample”. Classes: map, fold. Did you mean “fold”?" in refusal
