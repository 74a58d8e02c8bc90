# SPDX-License-Identifier: LGPL-2.1-or-later
"""The example programs under cpu, started anew for each round, against warm NumPy and SciPy."""

import re
import tempfile
import time
from pathlib import Path

import numpy as np
from recordings import write_wav

from .bench import output_of
from .problems import RATE, TEN_MINUTES, Problem, difference, digest
from .rows import Failure, Row
from .side_numpy import heat_step, output_for
from .sides import in_turn

PLATE_SIZE, N_STEPS = 2048, 100


def run_example(*command):
    """Returns the first number of each line of its report."""
    report = output_of(*command, COHERIQ_KERNELS_ENGINE="cpu")
    return {key: float(n) for key, n in re.findall(r"^(\w+): +([\d.]+) ", report, re.MULTILINE)}


def melspec(bench, name):
    problem = Problem("log_mel", TEN_MINUTES)
    peer = bench.side("SciPy")
    expected = peer.ask("prepare", problem, {})

    with tempfile.TemporaryDirectory(dir=bench.folder) as folder:
        recording = write_wav(Path(folder, "in.wav"), problem.inputs()[0], RATE)
        command = ["melspec", recording, Path(folder, "out.png")]

        run_example(*command, "--values", Path(folder, "out.npy"))
        if difference(digest(np.load(Path(folder, "out.npy"))), expected) > 2e-5:
            raise Failure("melspec differs from SciPy")

        timers = {
            "cpu": lambda: run_example(*command)["Compute"] / 1000,
            "SciPy": lambda: peer.time(1, warm_up=False),
        }
        samples = in_turn(timers, seconds=8, min_rounds=5)
    return [Row.versus(name, samples.pop("cpu"), samples, at_least=2.5)]


def hot_plate():
    """Returns the temperatures with which examples/heat starts."""
    y, x = (
        np.ogrid[:PLATE_SIZE, :PLATE_SIZE][axis] / PLATE_SIZE + 0.5 / PLATE_SIZE for axis in (0, 1)
    )
    radius = np.hypot(x - 0.38, y - 0.6)
    shapes = [
        (radius > 0.2) & (radius < 0.28),
        radius < 0.07,
        (x > 0.8) & (x < 0.89) & (y > 0.35),
        np.hypot(x % 0.2 - 0.1, y - 0.14) < 0.05,
    ]
    return np.select(shapes, [300, 250, 400, 200 + 300 * x], 20).astype(np.float32)


def heat(bench, name):
    bench.need_engine("cpu")
    first, results = hot_plate(), {}

    def ours():
        report = run_example(
            "heat", f"--size={PLATE_SIZE}", f"--steps={N_STEPS}", "-o", bench.folder / "heat.png"
        )
        results["cpu"] = report["Mean"], report["Hottest"]
        return report["Compute"] / 1000

    def theirs():
        old = first.copy()
        new = heat_step(old, output_for(old))
        start = time.perf_counter()
        for _ in range(N_STEPS):
            old, new = heat_step(old, new), old
        seconds = time.perf_counter() - start
        results["NumPy"] = old.mean(dtype=float), old.max()
        return seconds

    samples = in_turn({"cpu": ours, "NumPy": theirs}, seconds=8, min_rounds=5)
    if difference(results["cpu"], results["NumPy"]) > 2e-5:
        raise Failure(f"the mean and hottest temperatures differ: {results}")
    return [Row.versus(name, samples.pop("cpu"), samples, at_least=4)]


def tasks():
    yield "job/melspec", melspec
    yield "job/heat", heat
