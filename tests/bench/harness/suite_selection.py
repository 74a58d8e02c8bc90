# SPDX-License-Identifier: LGPL-2.1-or-later
"""What measured selection costs: probing, verifying, and routing each call."""

import json
import tempfile
import time
from functools import partial
from statistics import median

from .bench import output_of
from .problems import Problem
from .rows import Failure, Row
from .sides import prepare, race

KERNELS = {
    "dense-linear": "gemm",
    "elementwise-map": "axpb",
    "reduction": "sum",
    "stencil": "laplacian",
    "all-pairs": "potential",
    "fft": "fft",
    "scan": "cumsum",
    "divergent": "ball_hits",
}

# An engine that the probe found this many times as slow as the best is not raced.
HOPELESS = 3


def quick_probe(bench, name):
    def seconds():
        with tempfile.TemporaryDirectory(dir=bench.folder) as cache:
            start = time.perf_counter()
            report = output_of(
                "coheriq", "probe", "kernels", "--quick", "--json", XDG_CACHE_HOME=cache
            )
            elapsed = time.perf_counter() - start
        if not any(row["status"] == "ok" for row in json.loads(report)["rows"]):
            raise Failure("the probe timed nothing")
        return elapsed

    return [Row.of(name, (seconds() for _ in range(3)), unit="s", at_most=5)]


def cold_auto(bench, name):
    def seconds():
        with tempfile.TemporaryDirectory(dir=bench.folder) as cache:
            report = output_of(bench.programs / "bench/bench-enable", "auto", XDG_CACHE_HOME=cache)
        return int(report.split()[0]) / 1e6

    return [Row.of(name, (seconds() for _ in range(3)), unit="s", at_most=5)]


def verify(bench, name):
    bench.need_engine("cpu")
    start = time.perf_counter()
    output_of("coheriq", "verify", "--strict", "kernels", "cpu")
    return [Row.of(name, [time.perf_counter() - start], unit="s", at_most=30)]


def routed_row(bench, name, problem, probed):
    best = min(row["ms"] for row in probed)
    engines = dict.fromkeys(row["engine"] for row in probed if row["ms"] <= HOPELESS * best)
    sides = [bench.side(engine) for engine in (*engines, "routed")]
    samples = race(prepare(sides, problem, on_host=True), seconds=0.3, min_rounds=5)

    row = Row.versus(name, samples.pop("routed"), samples)
    spread = (row.high - row.low) / row.figure
    row.at_least = 1 / max(1.15 + spread, 1 + 1e-6 / median(samples[row.peer]))
    return row


def routed(kernel_class, bench, name):
    probed = [
        row
        for row in bench.probe["rows"]
        if row["class"] == kernel_class and row["status"] == "ok" and row["engine"] != "routed"
    ]
    if not probed:
        raise Failure("the probe timed nothing of this class")

    return [
        routed_row(
            bench,
            f"{name}/{size}",
            Problem(KERNELS[kernel_class], size),
            [row for row in probed if row["size"] == size],
        )
        for size in sorted({row["size"] for row in probed})
    ]


def tasks():
    yield "probe/quick", quick_probe
    yield "probe/cold-auto", cold_auto
    yield "probe/verify-cpu", verify
    for kernel_class in KERNELS:
        yield f"routed/{kernel_class}", partial(routed, kernel_class)
