# SPDX-License-Identifier: LGPL-2.1-or-later
"""The GPU benchmark runs, and times only right answers. No test looks at a time's value."""

import importlib
import json
import sys


def test_every_row_runs(run, source_dir):
    script = source_dir / "tests/bench/gpu.py"
    report = json.loads(run(sys.executable, script, "--small", "--repeats=1", "--json").stdout)
    assert [type(row["ms"]["coheriq"]) for row in report["rows"]] == [float] * 25


def test_a_wrong_answer_is_not_timed(source_dir, monkeypatch):
    monkeypatch.syspath_prepend(source_dir / "tests/bench")
    gpu = importlib.import_module("gpu")
    for make, _, size, _ in gpu.ROWS.values():
        problem = make(size)
        problem.ways["off"] = lambda answer: (lambda: None, lambda: answer * 1.05)
        assert gpu.measure(problem, "off", problem.answer, None, 1) == "wrong"
