# SPDX-License-Identifier: LGPL-2.1-or-later
"""What it costs to reach an engine: a call from C and from Python, and enabling one."""

import os
import re
import sys
import timeit
from functools import partial, wraps
from statistics import median
from unittest import mock

from .bench import output_of
from .problems import Problem
from .rows import Failure, Row, Skip
from .sides import in_turn, prepare, race


def c_candidate(bench, name):
    program, n_calls = bench.programs / "core/dispatch-calls", 1_000_000
    if not program.exists():
        raise Skip("dispatch-calls was not built")

    def count(kind):
        log = output_of(
            *("valgrind", "--tool=callgrind", "--callgrind-out-file=/dev/null", "--log-fd=1"),
            *(program, kind, str(n_calls)),
        )
        return int(re.search(r"Collected : (\d+)", log)[1])

    added = round((count("candidate") - count("plain")) / n_calls)
    return [Row.of(name, [added], unit="instructions", at_most=6, peer="a plain call")]


def plain(x):
    return x


def through_coheriq():
    import coheriq

    domain = coheriq.AccelerationDomain("bench")
    candidate = domain.acceleration_candidate(plain)
    domain.materialize()
    return candidate


def through_trace():
    import coheriq

    domain = coheriq.AccelerationDomain("bench-traced")
    candidate = domain.acceleration_candidate(plain)
    domain.materialize()
    with mock.patch.dict(os.environ, COHERIQ_TRACE=f"json:{os.devnull}"):
        coheriq.enable_engine("bench-traced", "trace")
    return candidate


def through_wrapper():
    chosen = None

    @wraps(plain)
    def wrapper(*args, **kwargs):
        nonlocal chosen
        if chosen is None:
            chosen = plain
        return chosen(*args, **kwargs)

    return wrapper


def through_uarray():
    import uarray

    class Backend:
        __ua_domain__ = "bench"

        @staticmethod
        def __ua_function__(method, args, kwargs):
            return plain(*args, **kwargs)

    uarray.set_global_backend(Backend, only=True)
    return uarray.generate_multimethod(lambda x: (), lambda *given: given[:2], "bench")


def through_networkx():
    import networkx

    return networkx._dispatchable(plain, name="bench_plain", graphs=None)


def python_candidate(bench, name):
    functions = {
        "plain": plain,
        "Coheriq": through_coheriq(),
        "traced": through_trace(),
        "wrapper": through_wrapper(),
        "uarray": through_uarray(),
        "NetworkX": through_networkx(),
    }
    for side, function in functions.items():
        if function(7) != 7:
            raise Failure(f"{side} gave a wrong result")

    def seconds(function, n_calls=2000):
        timer = timeit.Timer("f(7);" * 10, "f = function", globals={"function": function})
        return min(timer.repeat(3, n_calls)) / n_calls / 10

    samples = in_turn({side: partial(seconds, f) for side, f in functions.items()}, 2, 9)
    base = median(samples.pop("plain"))
    # Less than a nanosecond cannot be told from nothing.
    added = {side: [max(t - base, 1e-9) for t in times] for side, times in samples.items()}
    ours, traced = added.pop("Coheriq"), added.pop("traced")
    return [
        Row.versus(f"{name}/{peer}", ours, {peer: times}, at_least=4 if peer == "wrapper" else None)
        for peer, times in added.items()
    ] + [Row.versus(f"{name}/traced", traced, {"wrapper": added["wrapper"]}, at_least=1 / 5)]


def importing(bench, name):
    def seconds(module):
        code = (
            f"import time; t = time.perf_counter(); import {module}; print(time.perf_counter() - t)"
        )
        return float(output_of(sys.executable, "-Wignore", "-c", code))

    samples = in_turn({m: partial(seconds, m) for m in ("coheriq", "gi.repository.Gio")}, 2, 9)
    return [Row.versus(name, samples.pop("coheriq"), samples, at_least=3)]


def small_sum(bench, name):
    sides = prepare([bench.side("cpu"), bench.side("NumPy")], Problem("sum", 16), on_host=True)
    samples = race(sides, seconds=0.5)
    return [Row.versus(name, samples.pop("cpu"), samples, at_least=1)]


def enable(bench, engine):
    """Returns the seconds that it takes in a new process, and the engine that is then active."""
    microseconds, active = output_of(bench.programs / "bench/bench-enable", engine).split(" ", 1)
    return int(microseconds) / 1e6, active.strip()


def enable_simd(bench, name):
    bench.need_engine("simd")
    times = [enable(bench, "simd")[0] for _ in range(25)]
    return [Row.of(name, (1000 * t for t in times), unit="ms", at_most=5, seconds=median(times))]


def enable_auto(bench, name):
    bench.probe  # noqa: B018
    choice = enable(bench, "auto")[1]
    samples = in_turn({e: lambda e=e: enable(bench, e)[0] for e in ("auto", choice)}, 2, 9)
    return [
        Row.of(
            name,
            (1000 * (a - b) for a, b in zip(samples["auto"], samples[choice], strict=True)),
            unit="ms more",
            at_most=5,
            seconds=median(samples["auto"]),
            peer=choice,
            peer_seconds=median(samples[choice]),
        )
    ]


def tasks():
    yield "dispatch/c", c_candidate
    yield "dispatch/python", python_candidate
    yield "dispatch/import", importing
    yield "dispatch/sum-16", small_sum
    yield "dispatch/enable-simd", enable_simd
    yield "dispatch/enable-auto", enable_auto
