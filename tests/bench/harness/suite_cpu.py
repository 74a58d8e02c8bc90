# SPDX-License-Identifier: LGPL-2.1-or-later
"""The cpu engine: against the peers at the sizes that have a target, and then at every size."""

import dataclasses
import platform
from functools import partial

from .problems import TEN_MINUTES, Problem
from .rows import Row
from .sides import PEERS, prepare, race

USUAL_PEERS = ("NumPy", "SciPy", "Numba")
TARGETS = {
    "axpb-2^26": ("axpb", 1 << 26, 1.3),
    "sum-2^26": ("sum", 1 << 26, 0.95),
    "gemm-1024": ("gemm", 1024, 0.95),
    "gemv-1024": ("gemv", 1024, 0.95),
    "fft-2^16": ("fft", 1 << 16, 1.5),
    "fft-2^20": ("fft", 1 << 20, 1.5),
    "potential-16384": ("potential", 16384, 1.3),
    "ball_hits-2^20": ("ball_hits", 1 << 20, 4),
    "log_mel-10min": ("log_mel", TEN_MINUTES, 5),
    "heat-2048": ("heat", 2048, 4),
}

FUSING_PEERS = ("NumPy", "numexpr", "JAX", "Numba")
EXPRESSION_TARGETS = {
    "polynomial": (Problem("polynomial", 1 << 24), 1),
    "gelu": (Problem("gelu", 1 << 24), 1.1),
    "call-price": (Problem("call_price", 1 << 24), 2),
    "row-squares": (Problem("row_squares", 1 << 18), 1),
    "column-squares": (Problem("column_squares", 1 << 18), 1),
}

TRANSFORM_PEERS = ("ducc", "MKL") if platform.machine() == "x86_64" else ("ducc",)
TRANSFORM_TARGETS = {
    "2^20-complex64": (Problem("fft", 1 << 20), 1.1),
    "2^20-complex128": (Problem("fft", 1 << 20, "float64"), 1.1),
    "2^16": (Problem("fft", 1 << 16), 1),
    "4096x1024": (Problem("fft_rows", 4096), 1),
    "100003": (Problem("fft", 100003), 1),
    "2048^2": (Problem("fft2", 2048, "float64"), 1),
    "128^3-real": (Problem("rfft3", 128, "float64"), 1),
}

# Memory bounds these, so each target is a share of the rate at which the machine copies.
CEILING_TARGETS = {
    "laplacian-2^26": ("laplacian", 1 << 26, 0.85),
    "cumsum-2^26": ("cumsum", 1 << 26, 0.8),
    "heat-8192": ("heat", 8192, 0.85),
}

# Powers of two, in elements. Each kernel stops where the reference would take too long.
POWERS = (4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 26)
LAST_POWERS = {
    **dict.fromkeys(["axpb", "sum", "laplacian", "cumsum"], 26),
    **dict.fromkeys(["axpy", "multiply", "abs2", "log", "dot", "max", "heat", "gemv"], 22),
    **dict.fromkeys(["fft", "ifft", "rfft", "ball_hits"], 20),
    "log_mel": 18,
    "gemm": 16,
    "potential": 12,
}

# Two processes that run the very same code differ by about this much.
NOISE = 0.05


def contenders(bench, problem, peers=USUAL_PEERS):
    sides = [bench.side(name) for name in ("reference", "cpu", *peers)]
    return prepare(sides, problem)


def versus_peers(bench, name, problem, samples, **fields):
    peers = {peer: times for peer, times in samples.items() if peer in PEERS}
    row = Row.versus(name, samples["cpu"], peers, **fields)
    vars(row).update(bench.share_of_ceiling(problem, row.seconds))
    return row


def target_row(problem, target, bench, name, peers=USUAL_PEERS):
    samples = race(contenders(bench, problem, peers)[1:], seconds=6, min_rounds=5)
    return [versus_peers(bench, name, problem, samples, at_least=target)]


def ceiling_row(problem, target, bench, name):
    samples = race(contenders(bench, problem)[1:], seconds=3, min_rounds=5)
    row = versus_peers(bench, name, problem, samples, unit="× copy", at_least=target)
    shares = Row.of(name, (bench.share_of_ceiling(problem, t)["share"] for t in samples["cpu"]))
    return [dataclasses.replace(row, figure=shares.figure, low=shares.low, high=shares.high)]


def size_rows(problem, bench, name):
    samples = race(contenders(bench, problem), seconds=0.25)
    reference = {"reference": samples["reference"]}
    return [
        Row.versus(name, samples["cpu"], reference, at_least=1 - NOISE),
        versus_peers(bench, f"{name}/peer", problem, samples),
    ]


def target_tasks():
    for name, (kernel, size, target) in TARGETS.items():
        yield f"cpu/{name}", partial(target_row, Problem(kernel, size), target)
    for name, (kernel, size, target) in CEILING_TARGETS.items():
        yield f"cpu/{name}", partial(ceiling_row, Problem(kernel, size), target)
    for name, (problem, target) in EXPRESSION_TARGETS.items():
        yield f"fused/{name}", partial(target_row, problem, target, peers=FUSING_PEERS)
    yield "fused/16-elements", partial(target_row, Problem("short", 16), 1, peers=["NumPy"])
    for name, (problem, target) in TRANSFORM_TARGETS.items():
        yield f"transform/{name}", partial(target_row, problem, target, peers=TRANSFORM_PEERS)


def size_tasks():
    for kernel, last in LAST_POWERS.items():
        for dtype in ["float32"] if kernel == "ball_hits" else ["float32", "float64"]:
            for power in POWERS[POWERS.index(12) if kernel == "log_mel" else 0 :]:
                size = 1 << (power // 2 if kernel in ("gemv", "gemm", "heat") else power)
                if power <= last:
                    problem = Problem(kernel, size, dtype)
                    yield f"sizes/{kernel}/{dtype}/2^{power}", partial(size_rows, problem)
