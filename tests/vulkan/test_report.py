# SPDX-License-Identifier: LGPL-2.1-or-later
"""The GPU report tells what happened, whatever that was. No test looks at a time's value."""

import importlib
import os
import re
import subprocess
import sys
import time

import pytest


@pytest.fixture
def report(run, source_dir, tmp_path):
    """Runs it with scripts in place of the checks' programs, which have tests of their own."""

    def write_report(*arguments, splitting="exit 0", **options):
        for name, script in {"coheriq-conformance": "exit 0", "test-splitting": splitting}.items():
            (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
            (tmp_path / name).chmod(0o755)
        output = tmp_path / "report.md"
        command = [sys.executable, source_dir / "tests/bench/gpu_report.py", "-o", output]
        path = f"{tmp_path}:{os.environ['PATH']}"
        run(*command, "--small", "--repeats=1", *arguments, PATH=path, **options)
        return output.read_text()

    return write_report


@pytest.fixture
def module(source_dir, monkeypatch):
    monkeypatch.syspath_prepend(source_dir / "tests/bench")
    return importlib.import_module("gpu_report")


def test_it_has_checks_times_and_a_sweep(report):
    text = report("sum", "--engine=vulkan@llvmpipe")
    assert "its times say nothing about a GPU" in text
    assert text.count("| passed |") == 9
    assert re.search(r"(?m)^\| sum \| 65536 \| [\d.]+ \|.*\| 0.9× \|$", text)
    assert re.findall(r"\| sum \| threads=(\d+) \| [\d.]+ \|", text) == ["64", "128", "512"]
    assert "## Problems\n\nNone." in text


def test_a_failed_check_is_quoted_and_the_rest_runs(report):
    text = report("axpb-small", splitting='[ "$1" != /real ] || ! echo "not ok 3"', status=1)
    assert "## Problems\n\n- test-splitting /real: failed\n\n" in text
    assert "    not ok 3" in text
    assert re.search(r"\| axpb-small \| 1024 \| [\d.]+ \|", text)


def test_a_peer_that_crashes_is_a_problem(report, tmp_path):
    (tmp_path / "cupy.py").write_text("import os\nos._exit(1)\n")
    text = report("axpb-small", status=1, PYTHONPATH=tmp_path)
    assert "## Problems\n\n- axpb-small under the peers: crashed\n\n" in text


def test_it_says_that_it_needs_numpy(run, source_dir):
    result = run(
        sys.executable, "-S", source_dir / "tests/bench/gpu_report.py", status=1, PYTHONPATH=""
    )
    assert result.stderr.startswith("This needs NumPy.")


def test_it_says_why_there_is_no_device(report):
    assert "abacus" in report("--engine=vulkan@abacus", status=1).split("## Messages")[1]


def test_a_hang_or_a_crash_costs_one_step(module, tmp_path):
    report = module.Report(tmp_path / "report.md")
    soon, late = time.monotonic() + 0.2, time.monotonic() + 300
    assert module.run_apart(report, soon, lambda: time.sleep(600)) == "out of time"
    assert module.run_apart(report, late, lambda: os._exit(1)) == "crashed"
    assert module.run_apart(report, late, lambda: 1.5) == 1.5
    assert module.run_check("sleep 600", "", "vulkan", soon)[0] == "out of time"


def test_a_check_that_hangs_shows_how_far_it_got(module, monkeypatch):
    def hang(command, timeout, **_):
        raise subprocess.TimeoutExpired(command, timeout, b"ok 1 /scan\n")

    monkeypatch.setattr(subprocess, "run", hang)
    outcome, _, output = module.run_check("check", "", "vulkan", 0)
    assert (outcome, output) == ("out of time", "ok 1 /scan")
