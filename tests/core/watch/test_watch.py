# SPDX-License-Identifier: LGPL-2.1-or-later
"""Tracing and declining in a domain that has no code for either."""

import json
import os
import signal
import subprocess

import pytest

RUN = ["coheriq", "run", "--trace", "--"]


@pytest.fixture
def program(build_dir):
    return str(build_dir / "tests/core/watched")


@pytest.fixture
def environment(tmp_path):
    yield os.environ | {"COHERIQ_TRACE": "json", "TMPDIR": str(tmp_path)}
    assert list(tmp_path.glob("coheriq-trace-*")) == []


@pytest.fixture
def run(environment):
    def run(*command, status=0, **variables):
        done = subprocess.run(command, env=environment | variables, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done

    return run


def reports_in(text):
    return [json.loads(line) for line in text.splitlines() if line.startswith("{")]


@pytest.fixture
def trace(run, program):
    def trace(*steps, engine="trace+picky"):
        [report] = reports_in(run(program, *steps, TOY_ENGINE=engine).stderr)
        return report

    return trace


def without_time(report):
    return {
        name: {key: value for key, value in row.items() if key != "ms"}
        for name, row in report["candidates"].items()
    }


def reasons(report):
    return {row["reason"]: row["calls"] for row in report["declined"]}


def test_who_answered_and_why(trace):
    report = trace("add=0", "add=1", "add=2", "add=3", "reason=too big", "add=1001")

    assert (report["domain"], report["lineage"]) == ("toy", ["picky", "reference"])
    assert without_time(report) == {
        "add": {
            "engine": "picky",
            "calls": 5,
            "hand_ons": 3,
            "errors": 0,
            "answered_by": {"picky": 1, "reference": 4},
        }
    }
    assert report["declined"] == [
        {"candidate": "add", "engine": "picky", "reason": "odd", "calls": 2},
        {"candidate": "add", "engine": "picky", "reason": "too big", "calls": 1},
    ]


def test_errors_count_even_if_the_caller_wants_none(trace):
    report = trace("halve=4", "halve=3", "halve-quietly=5", "halve-quietly=6")
    row = report["candidates"].pop("halve")

    assert (row["calls"], row["errors"], row["answered_by"]) == (4, 2, {"reference": 2})
    assert (report["bytes_to_device"], report["bytes_to_host"]) == (12000, 80)
    assert report["candidates"] == {}


def test_recursion_counts_each_call_and_the_time_once(run, program):
    start = os.times().elapsed
    [report] = reports_in(run(program, "add=-20", TOY_ENGINE="trace+picky").stderr)
    elapsed_ms = (os.times().elapsed - start) * 1000 + 20

    assert report["candidates"]["add"]["answered_by"] == {"picky": 21}
    assert 400 <= report["candidates"]["add"]["ms"] <= elapsed_ms


def test_it_sees_what_reaches_its_place(trace):
    report = trace("add=0", "add=1", "halve=2", engine="picky+trace")

    assert {name: row["calls"] for name, row in report["candidates"].items()} == {
        "add": 2,
        "halve": 1,
    }
    assert report["declined"] == []


def test_it_can_be_a_base(trace):
    report = trace("hybrid=mine", "enable=mine", "add=0", engine="")

    assert report["candidates"]["add"]["answered_by"] == {"picky": 1}


def test_a_domains_own_trace_wins(run, program):
    assert run(program, "engine=trace", "add=1", TOY_ENGINE="trace+picky").stderr == ""


def test_it_is_not_listed(run):
    assert "trace" not in run("coheriq", "list", "--json").stdout.replace("coheriq-trace", "")


def test_the_table(run, program):
    steps = ["reason=two\nlines\x1b[2J\udcff", "add=0", "add=1", "halve=2"]
    text = run(program, *steps, TOY_ENGINE="trace+picky", COHERIQ_TRACE="").stderr
    lines = [" ".join(line.split()) for line in text.splitlines()]

    assert "add picky 1 declined: two lines [2J�" in lines
    assert {"add picky 1 answered", "add reference 1 answered"} <= set(lines)
    assert lines[-1].replace("\xa0", " ") == "Moved 3.0 kB to the device, and 20 bytes to the host"


def test_reasons_are_bounded_and_all_counted(trace):
    found = reasons(trace("reasons=2000"))

    assert sum(found.values()) == 2000
    assert len(found) == 49
    assert (found["length 15"], found["length N"], found["(other reasons)"]) == (1, 984, 690)
    assert reasons(trace("reason=" + "é" * 300, "add=1")) == {"é" * 200: 1}


def test_strict_makes_declining_an_error(run, program):
    strict = {"TOY_ENGINE": "picky", "COHERIQ_STRICT": "1"}
    done = run(program, "add=0", "add=2", "halve=2", **strict)
    assert done.stdout.endswith("which COHERIQ_STRICT forbids: never learnt\n")

    assert "“picky” would hand add on" in run(program, "add=1", status=1, **strict).stderr
    assert run(program, "add=1", "halve=2", **strict | {"COHERIQ_STRICT": "0"}).stdout == ""


def test_run_reports_all_domains_and_processes_once(run, program):
    workers = "worker=exit worker=term worker=in-call"
    script = f'"$0" enable=picky add=1 {workers} kernels; "$0" enable=trace+picky add=0; exit 7'
    toy, kernels = reports_in(run(*RUN, "sh", "-c", script, program, status=7).stderr)

    assert (toy["domain"], toy["processes"]) == ("toy", 5)
    assert toy["candidates"]["add"]["calls"] == 5
    assert toy["candidates"]["add"]["answered_by"] == {"picky": 3, "reference": 1}
    assert reasons(toy) == {"odd": 1}
    assert (kernels["domain"], kernels["processes"]) == ("kernels", 1)
    assert kernels["candidates"]["synchronize"]["calls"] == 1


def test_run_takes_engines_and_a_file(run, program, tmp_path):
    command = ["coheriq", "run", "--trace", "toy=base", "--", program, "add=1"]
    done = run(*command, COHERIQ_TRACE=f"table:{tmp_path}/report")

    assert done.stderr == ""
    assert "Trace of toy in 1 process (base, reference)" in (tmp_path / "report").read_text()


def test_run_keeps_the_status_if_nobody_reads_the_report(environment):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*RUN, "sh", "-c", "exit 7"], env=environment, stderr=writer)
    os.close(writer)

    assert done.returncode == 7


def test_run_passes_a_signal_on_and_still_reports(environment, program):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*RUN, program, "add=0", "sleep"], env=environment, **pipes) as process:
        assert process.stdout.readline() == "sleeping\n"
        process.terminate()
        [report] = reports_in(process.communicate()[1])

    assert process.returncode == -signal.SIGTERM
    assert report["candidates"]["add"]["calls"] == 1


def test_run_leaves_an_ignored_signal_ignored(run):
    assert run("nohup", *RUN, "sh", "-c", "kill -HUP $$; echo alive").stdout == "alive\n"


def test_run_refuses_before_it_starts_anything(run):
    assert "“yaml”" in run(*RUN, "echo", "ran", COHERIQ_TRACE="yaml", status=1).stderr
    assert "Cannot run “no such”" in run(*RUN, "no such", status=1).stderr
    assert "used no domain" in run(*RUN, "true").stderr


@pytest.mark.parametrize("content", [None, "notes"])
def test_a_process_that_cannot_reach_the_counters_still_runs(run, program, tmp_path, content):
    path = tmp_path / "elsewhere"
    if content is not None:
        path.write_text(content)
    done = run(program, "add=1", "kernels", COHERIQ_TRACE_COUNTERS=str(path))

    assert done.stderr.count("missing from the command’s trace") == 1
    assert content is None or path.read_text() == content
