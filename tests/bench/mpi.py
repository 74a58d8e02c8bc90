# SPDX-License-Identifier: LGPL-2.1-or-later
"""Measures how the mpi engine scales on this machine: ./dev run python3 tests/bench/mpi.py"""

import argparse
import json
import math
import os
import shutil
import sys
from pathlib import Path
from statistics import median

TESTS = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(TESTS / "mpi"))

from ranks import launch  # noqa: E402

PROGRAM = Path(os.environ.get("G_TEST_BUILDDIR", TESTS.parent / "_build/tests")) / "mpi/bench-ranks"

# Points for the first two, and the side of a square matrix for the rest.
SPEED_SIZES = {"potential": 65536, "ball_hits": 1 << 25, "gemm": 2048}
MEMORY_SIZES = {"axpb": 8192, "laplacian": 8192}
ROWS = {f"mpi-{kernel}": kernel for kernel in SPEED_SIZES} | {
    f"mpi-memory-{kernel}": kernel for kernel in MEMORY_SIZES
}


class Failure(Exception):
    pass


def measure(n_ranks, engine, kernel, size):
    variables = {
        "COHERIQ_NUM_THREADS": "1",
        "OMPI_MCA_hwloc_base_binding_policy": "core:if-supported,overload-allowed",
    }
    done = launch(n_ranks, engine, PROGRAM, kernel, size, **variables)
    if done.returncode != 0:
        raise Failure(done.stderr.strip())
    return json.loads(done.stdout)


def measure_pair(n_ranks, engine, kernel, size):
    """Runs one rank and then several, which must agree."""
    one, several = (measure(n, engine, kernel, size) for n in (1, n_ranks))
    tolerance = 0 if kernel == "ball_hits" else 1e-6
    if one["result"] == 0 or not math.isclose(one["result"], several["result"], rel_tol=tolerance):
        raise Failure(f"one rank gives {one['result']}, and {n_ranks} give {several['result']}")
    return one, several


def measure_speed(kernel, options):
    pairs = [
        measure_pair(options.ranks, options.engine, kernel, SPEED_SIZES[kernel])
        for _ in range(options.rounds)
    ]
    ratios = [one["ms"] / several["ms"] for one, several in pairs]
    return {
        "figure": median(ratios),
        "low": min(ratios),
        "high": max(ratios),
        "at_least": 1.7 if options.ranks == 2 else None,
        "seconds": median(several["ms"] for _, several in pairs) / 1000,
        "peer": "one rank",
        "peer_seconds": median(one["ms"] for one, _ in pairs) / 1000,
    }


def measure_memory(kernel, options):
    """Gives a rank's whole peak, MPI's own memory included, over its share of the arrays."""
    size = MEMORY_SIZES[kernel]
    _, several = measure_pair(options.ranks, options.engine, kernel, size)
    figure = several["peak_bytes"] / (2 * size * size * 4 / options.ranks)
    return {"figure": figure, "low": figure, "high": figure, "at_most": 1.2, "peer": "its share"}


def measure_row(name, options):
    if not PROGRAM.exists() or not shutil.which("mpirun"):
        return {"skipped": "the mpi engine is not built"}
    if ROWS[name] in SPEED_SIZES and len(os.sched_getaffinity(0)) < options.ranks:
        return {"skipped": f"it needs {options.ranks} cores"}

    try:
        return (measure_speed if ROWS[name] in SPEED_SIZES else measure_memory)(ROWS[name], options)
    except Failure as failure:
        return {"failure": str(failure)}


def describe(row):
    if "figure" not in row:
        return f"failed: {row['failure']}" if "failure" in row else f"skipped: {row['skipped']}"
    if "at_most" in row:
        return f"{row['figure']:.2f} × its share (target: at most {row['at_most']})"

    target = f" (target: at least {row['at_least']})" if row["at_least"] else ""
    return (
        f"{row['figure']:.2f} × as fast as one rank, from {row['low']:.2f} to {row['high']:.2f}; "
        f"{1000 * row['seconds']:.1f} ms against {1000 * row['peer_seconds']:.1f}{target}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of: {', '.join(ROWS)}")
    parser.add_argument("--json", action="store_true", help="print a list of rows in JSON")
    parser.add_argument("--engine", default="mpi+cpu", help="default: %(default)s")
    parser.add_argument("--ranks", type=int, default=2, help="each has one thread; default: 2")
    parser.add_argument("--rounds", type=int, default=9, help="default: 9")
    options = parser.parse_args()

    if unknown := [name for name in options.rows if name not in ROWS]:
        parser.error(f"there is no row {unknown[0]!r}")
    if options.ranks < 2 or options.rounds < 1:
        parser.error("it takes at least two ranks and one round")

    rows = []
    for name in options.rows or ROWS:
        rows.append({"name": name} | measure_row(name, options))
        if not options.json:
            print(f"{name:<22}{describe(rows[-1])}", flush=True)

    if options.json:
        print(json.dumps(rows, indent=2))
    return any("failure" in row for row in rows)


if __name__ == "__main__":
    sys.exit(main())
