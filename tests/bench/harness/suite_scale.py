# SPDX-License-Identifier: LGPL-2.1-or-later
"""How time and memory grow with ten times the elements, candidates or plugins."""

import math
import tempfile
import time
from functools import partial
from pathlib import Path

from .bench import output_of
from .problems import Problem
from .rows import Row
from .sides import Side, in_turn

# What caches and page tables may add to the algorithm's own growth.
ALLOWANCE = 1.25

# The smaller size, and the algorithm's growth from there. No cache holds either size.
ELEMENTS = {
    "axpb": (1 << 24, 10),
    "sum": (1 << 25, 10),
    "cumsum": (1 << 24, 10),
    "fft": (1 << 23, 10 * math.log2(10 << 23) / 23),
}


def growth_rows(name, times, memories, growth=10):
    small, large = times
    ratios = (b / a for a, b in zip(small, large, strict=True))
    rows = [Row.of(f"{name}/time", ratios, unit="× for 10×", at_most=growth * ALLOWANCE)]
    ratio = memories[1] / max(memories[0], 1)
    return [*rows, Row.of(f"{name}/memory", [ratio], unit="× for 10×", at_most=10 * ALLOWANCE)]


def elements(kernel, bench, name):
    bench.need_engine("cpu")
    bench.close_sides()
    size, growth = ELEMENTS[kernel]

    def load(side, n):
        side.ask("prepare", Problem(kernel, 16), {"on_host": True})
        before = side.ask("peak_memory")
        side.ask("prepare", Problem(kernel, n), {"on_host": True})
        return side.ask("peak_memory") - before

    with Side("cpu") as small, Side("cpu") as large:
        memories = load(small, size), load(large, 10 * size)
        samples = in_turn({side: partial(side.time, 1, False) for side in (small, large)}, 0.5)
    return growth_rows(name, samples.values(), memories, growth)


def write_plugins(folder, count):
    folder.mkdir(parents=True)
    for i in range(count):
        keys = f"X-Coheriq-Engine=e{i}\nX-Coheriq-Bases=root\nX-Coheriq-Hybrid=true\n"
        (folder / f"e{i}.plugin").write_text(f"[Plugin]\n{keys}")


def registry(kind, count, bench, name):
    """Runs the tests' program, less what it takes with a single candidate or plugin."""
    counts, memories = (1, count, 10 * count), {}

    with tempfile.TemporaryDirectory(dir=bench.folder) as folder:
        for n in counts:
            write_plugins(Path(folder, str(n), "scale"), n if kind == "plugins" else 0)

        def seconds(n):
            command = ["time", "-f", "%M", "-o", "/dev/stdout", bench.programs / "abuse/scale"]
            start = time.perf_counter()
            memories[n] = int(
                output_of(*command, kind, str(n), COHERIQ_PLUGIN_PATH=f"{folder}/{n}")
            )
            return time.perf_counter() - start

        samples = in_turn({n: partial(seconds, n) for n in counts}, 1, min_rounds=5)

    times = [[t - min(samples[1]) for t in samples[n]] for n in counts[1:]]
    return growth_rows(name, times, [memories[n] - memories[1] for n in counts[1:]])


def tasks():
    for kernel in ELEMENTS:
        yield f"scale/{kernel}", partial(elements, kernel)
    yield "scale/candidates", partial(registry, "candidates", 10_000)
    yield "scale/plugins", partial(registry, "plugins", 1_000)
