# SPDX-License-Identifier: LGPL-2.1-or-later
"""How well `coheriq compare` predicts the speed-up of a whole program."""

import json
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from recordings import write_wav

from .bench import SOURCE
from .problems import RATE, TEN_MINUTES, Problem
from .rows import Failure, Row
from .sides import in_turn

COHERIQ = [sys.executable, "-m", "coheriq"]
MAX_ERROR_PERCENT = 25


def seconds_of(*command):
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        raise Failure(done.stderr.strip()[-300:])
    return time.perf_counter() - start


def prediction_rows(make_command, bench, name):
    bench.need_engine("cpu")
    bench.close_sides()

    with tempfile.TemporaryDirectory(dir=bench.folder) as folder:
        signal = Problem("log_mel", TEN_MINUTES).inputs()[0]
        command = make_command(write_wav(Path(folder, "in.wav"), signal, RATE))
        path = Path(folder, "report.json")

        # The first run fills the caches, such as that of librosa's compiled code.
        seconds_of(*command)
        seconds_of(*COHERIQ, "compare", "--report", path, "--", *command)
        report = json.loads(path.read_text())
        if not report["best"]:
            raise Failure("no engine was recommended")

        choices = [f"{domain}={engine}" for domain, engine in report["best"].items()]
        timers = {
            "stock": partial(seconds_of, *command),
            "ours": partial(seconds_of, *COHERIQ, "run", *choices, "--", *command),
        }
        samples = in_turn(timers, seconds=0)

    measured = Row.versus(name, samples.pop("ours"), samples)
    error = 100 * abs(report["speedup"] / measured.figure - 1)
    return [
        measured,
        Row.of(f"{name}/expected", [report["speedup"]]),
        Row.of(f"{name}/error", [error], unit="%", at_most=MAX_ERROR_PERCENT),
    ]


def tasks():
    script = SOURCE.parents[1] / "examples/python/analyse.py"
    programs = {
        "analyse": lambda recording: [sys.executable, script, recording],
        "melspec": lambda recording: ["melspec", recording, recording.with_suffix(".png")],
    }
    for name, make_command in programs.items():
        yield f"compare/{name}", partial(prediction_rows, make_command)
