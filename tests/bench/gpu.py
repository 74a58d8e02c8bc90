#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Times the vulkan engine beside PyTorch and CuPy, where those are installed and find a GPU.

Data are random, float32 and on the device. Each result is checked before it is timed. A time is the
median over the repeats of 20 queued calls and one wait, divided by 20. It needs NumPy.
"""

import argparse
import json
import math
import os
import statistics
import sys
import time

from gpu_binding import Kernels, KernelsError
from gpu_peers import PEERS, find_peers
from gpu_rows import ROWS

CALLS = 20
# The peers promise no error bounds. This is room enough for rounding, and not for a wrong formula.
PEER_SLACK = 16


def time_calls(run, wait, n_calls):
    start = time.perf_counter()
    for _ in range(n_calls):
        run()
    wait()
    return (time.perf_counter() - start) / n_calls


def measure(problem, name, contender, wait, repeats, seconds=math.inf):
    """Gives milliseconds a call, or else the reason that there are none.

    A slow contender gets fewer repeats, and then fewer calls, so that it takes about `seconds`.
    """
    try:
        run, fetch = problem.ways[name](contender)
        run()
        if not problem.accepts(fetch(), PEER_SLACK if name in PEERS else 1):
            return "wrong"

        affordable = seconds / time_calls(run, wait, 1)
        n_calls = int(min(max(affordable / 2, 1), CALLS))
        n_rounds = int(min(max(affordable / n_calls, 2), repeats + 1))
        times = [1000 * time_calls(run, wait, n_calls) for _ in range(n_rounds)]
    except Exception as error:  # One contender's failure should not cost the other rows.
        print(f"{name} failed: {error}", file=sys.stderr)
        return "failed"

    return statistics.median(times[1:])


def open_engine(engine):
    # A call that was handed on would be timed as the engine's.
    os.environ["COHERIQ_STRICT"] = "1"
    return Kernels(engine)


def compare(times):
    """Gives how many times as fast as the fastest peer the engine is, if that is known."""
    rivals = [times[peer] for peer in PEERS if isinstance(times.get(peer), float)]
    is_timed = isinstance(times["coheriq"], float)
    return min(rivals) / times["coheriq"] if rivals and is_timed else None


def run_row(name, contenders, options):
    make, size, small_size, target = ROWS[name]
    problem = make(small_size if options.small else size)
    times = {
        key: measure(problem, key, contender, contender.wait, options.repeats)
        for key, contender in contenders.items()
        if key in problem.ways
    }
    ratio = compare(times)
    return {"row": name, "size": problem.size, "ms": times, "ratio": ratio, "target": target}


def format_cell(cell):
    return f"{cell:.4g}" if isinstance(cell, float) else cell or "–"


def print_line(*cells):
    texts = [format_cell(cell) for cell in cells]
    print(f"{texts[0]:12}" + "".join(f"{text:>16}" for text in texts[1:]), flush=True)


def parse_options(parser):
    """Adds the options that the report shares."""
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)}")
    parser.add_argument("--engine", default="vulkan", help="such as vulkan@1")
    parser.add_argument(
        "--small", action="store_true", help="use sizes that suit a software device"
    )
    parser.add_argument("--repeats", type=int, default=9)
    parser.add_argument(
        "--torch-device", choices=["cuda", "xpu", "cpu"], default="cuda", help="where PyTorch runs"
    )
    options = parser.parse_args()
    if unknown := [row for row in options.rows if row not in ROWS]:
        parser.error(f"there is no row “{unknown[0]}”")
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    return options


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    options = parse_options(parser)
    try:
        kernels = open_engine(options.engine)
        device, driver, is_software = kernels.describe_device()
    except (OSError, KernelsError) as error:
        sys.exit(f"Cannot run “{options.engine}”: {error}")

    contenders = {"coheriq": kernels} | find_peers(options.torch_device)
    if not options.json:
        print(f"{device}, {driver}")
        if is_software:
            print("This device is software: its times say nothing about a GPU.")
        print_line(
            "row", "size", *(f"{n} ms" for n in ["coheriq", *PEERS]), "times as fast", "target"
        )

    rows = []
    for name in options.rows or ROWS:
        rows.append(row := run_row(name, contenders, options))
        kernels.release_arrays()
        if not options.json:
            times = map(row["ms"].get, ["coheriq", *PEERS])
            print_line(name, row["size"], *times, row["ratio"], row["target"])

    if options.json:
        report = {"device": device, "driver": driver, "software": is_software, "rows": rows}
        print(json.dumps(report, indent=2))

    return 0 if all(isinstance(row["ms"]["coheriq"], float) for row in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
