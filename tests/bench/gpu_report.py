#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Tries the vulkan engine on a GPU, and writes one report in Markdown, in under eight minutes.

It runs the checks, then the benchmark beside PyTorch and CuPy, with a sweep of tile and workgroup
sizes for each row. Every step has a process and a time limit of its own, so a crash or a hang costs
only that step. The report is rewritten as it grows. It needs NumPy.
"""

import argparse
import multiprocessing
import os
import platform
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from gpu import compare, format_cell, measure, open_engine, parse_options
from gpu_peers import PEERS, find_peers
from gpu_rows import ROWS

CHECKS_SHARE = 0.3  # of the time
MEASURE_SECONDS = 1.0
OUT_OF_TIME = "out of time"

# Each is a command, and the words of COHERIQ_VULKAN_DEBUG for it.
CHECKS = [
    ("coheriq-conformance -s /fft -s /dense-linear", ""),
    ("coheriq-conformance -p /fft", ""),
    ("coheriq-conformance -p /dense-linear", ""),
    ("coheriq-conformance -m slow -p /long -p /threads", ""),
    ("coheriq-conformance -p /scan -p /reduction", "no-subgroups"),
    ("test-splitting /passes /depth /any-length /shares /distances", ""),
    ("test-splitting /real", ""),
    ("test-splitting /lowered", "range=65536,groups=3,stall-scan"),
    ("test-splitting /sliced", "slice=1"),
]

# The words that the sweep tries for each row. The shaders of gemm and fft have 256 threads always.
THREADS = [f"threads={n}" for n in (64, 128, 512)]
GEMM_TILES = ["gemm-tile=64", "gemm-tile=128", "gemm-tile=64,shared=16384", "shared=16384"]
FFT_TILES = ["fft-tile=1024", "fft-tile=2048"]
SWEEPS = dict.fromkeys(ROWS, THREADS) | {
    "axpb-small": [],
    "gemm": GEMM_TILES,
    "gemm-deep": GEMM_TILES[1:3],
    "fft": FFT_TILES,
    "fft-prime": FFT_TILES,
    "fft-1000": [*THREADS, FFT_TILES[0]],
    "spectrogram": [*THREADS, FFT_TILES[0]],
}


def table(head, rows):
    lines = [head, ["---"] * len(head), *rows]
    return "\n".join(f"| {' | '.join(map(format_cell, line))} |" for line in lines)


class Report:
    def __init__(self, path):
        self.path = path
        self.start = time.monotonic()
        self.facts = []
        self.checks = []
        self.rows = []
        self.sweep = []
        self.failures = []
        self.messages = {}  # a set that keeps its order

    def note(self, text):
        self.messages |= dict.fromkeys(text.splitlines())

    def judge(self, step, outcome):
        print(f"{step}: {format_cell(outcome)}", file=sys.stderr, flush=True)
        if outcome != "passed" and not isinstance(outcome, float):
            self.failures.append(f"{step}: {outcome}")

    def write(self, is_finished=False):
        state = "Finished" if is_finished else "**Unfinished**"
        head = ["row", "size", *(f"{name} ms" for name in ["coheriq", *PEERS])]
        parts = [
            "# Coheriq on a GPU",
            "\n".join(f"- {fact}" for fact in self.facts),
            f"{state} after {time.monotonic() - self.start:.0f} s.",
            "## Problems",
            "\n".join(f"- {failure}" for failure in self.failures) or "None.",
            "## Checks",
            table(["command", "COHERIQ_VULKAN_DEBUG", "outcome", "seconds"], self.checks),
            "## Benchmark",
            table([*head, "times as fast", "target"], self.rows),
            "## Sweep",
            table(["row", "COHERIQ_VULKAN_DEBUG", "ms", "times as fast as without"], self.sweep),
            "## Messages",
            "\n".join(f"    {line}" for line in self.messages) or "None.",
        ]
        self.path.write_text("\n\n".join(parts) + "\n", encoding="utf-8")


def run_apart(report, deadline, function, debug=""):
    """Gives what `function` returns in a child process, or the reason that it did not.

    This process never opens a device, so a forked child may, and has the problem without a copy.
    """
    if time.monotonic() >= deadline:
        return OUT_OF_TIME

    context = multiprocessing.get_context("fork")
    results, sender = context.Pipe(duplex=False)

    with results, tempfile.TemporaryFile("w+", errors="replace") as log:

        def run():
            os.dup2(log.fileno(), 2)
            os.environ["COHERIQ_VULKAN_DEBUG"] = debug
            sender.send(function())

        child = context.Process(target=run)
        child.start()
        sender.close()
        try:
            result = results.recv() if results.poll(deadline - time.monotonic()) else OUT_OF_TIME
        except EOFError:
            result = "crashed"
        child.kill()
        child.join(5)
        log.seek(0)
        report.note(log.read())
    return result


def run_check(command, debug, engine, deadline):
    """Gives the outcome, the seconds that it took, and the end of the output of a failure."""
    start = time.monotonic()
    variables = {"KERNELS_ENGINE": engine, "STRICT": "1", "VULKAN_DEBUG": debug}
    try:
        done = subprocess.run(
            command.split(),
            env=os.environ | {f"COHERIQ_{name}": value for name, value in variables.items()},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            timeout=max(deadline - start, 0),
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        outcome, output = OUT_OF_TIME, (error.output or b"").decode(errors="replace")
    except OSError as error:
        outcome, output = "could not start", str(error)
    else:
        outcome, output = ("failed", done.stdout) if done.returncode else ("passed", "")
    return outcome, time.monotonic() - start, "\n".join(output.splitlines()[-12:])


def run_checks(report, options, deadline):
    """They spend most of their time on the host, working out answers, so they run side by side."""
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        runs = pool.map(lambda check: run_check(*check, options.engine, deadline), CHECKS)
        for (command, debug), (outcome, seconds, output) in zip(CHECKS, runs, strict=True):
            report.checks.append([command, debug, outcome, seconds])
            report.judge(command, outcome)
            report.note(output)
            report.write()


def run_row(report, name, options, deadline, sweep_deadline):
    make, size, small_size, target = ROWS[name]
    problem = make(small_size if options.small else size)

    def time_contender(key, contender):
        return measure(problem, key, contender, contender.wait, options.repeats, MEASURE_SECONDS)

    def time_engine():
        return time_contender("coheriq", open_engine(options.engine))

    def time_peers():
        peers = find_peers(options.torch_device)
        return {key: time_contender(key, peers[key]) for key in peers if key in problem.ways}

    own = run_apart(report, deadline, time_engine, "registers")
    peers = run_apart(report, deadline, time_peers)
    times = {"coheriq": own} | (peers if isinstance(peers, dict) else dict.fromkeys(PEERS, peers))
    cells = map(times.get, ["coheriq", *PEERS])
    report.rows.append([name, problem.size, *cells, compare(times), target])
    report.judge(name, own)
    for key, outcome in peers.items() if isinstance(peers, dict) else [("the peers", peers)]:
        report.judge(f"{name} under {key}", outcome)

    for words in SWEEPS[name] if isinstance(own, float) else []:
        if time.monotonic() > sweep_deadline:
            report.sweep.append([name, words, "not tried", None])
            continue
        swept = run_apart(report, deadline, time_engine, words)
        report.sweep.append([name, words, swept, own / swept if isinstance(swept, float) else None])
        report.judge(f"{name} with {words}", swept)


def run_rows(report, options, deadline):
    """A row starts no more of its sweep after its even share of the time, and ends within three."""
    names = options.rows or list(ROWS)
    for index, name in enumerate(names):
        now = time.monotonic()
        share = (deadline - now) / (len(names) - index)
        if share <= 0:
            report.judge(name, OUT_OF_TIME)
            continue
        try:
            run_row(report, name, options, min(now + 3 * share, deadline), now + share)
        except MemoryError:
            report.judge(name, "no memory on the host")
        report.write()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, default=Path("gpu-report.md"))
    parser.add_argument("--seconds", type=float, default=420, help="the time for all steps")
    options = parse_options(parser)
    report = Report(options.output)
    deadline = report.start + options.seconds

    try:
        report.write()
    except OSError as error:
        sys.exit(f"Cannot write {options.output}: {error.strerror}. Name another file with -o.")

    found = run_apart(report, deadline, lambda: open_engine(options.engine).describe_device())
    if isinstance(found, str):
        report.judge(f"opening “{options.engine}”", found)
        print(*list(report.messages)[-1:], file=sys.stderr)
    else:
        device, driver, is_software = found
        report.facts += [f"{device}, {driver}", f"{platform.platform()}, {os.cpu_count()} CPUs"]
        report.facts.append(f"PyTorch, if it is installed, runs on `{options.torch_device}`.")
        if is_software:
            report.facts.append("**This device is software: its times say nothing about a GPU.**")
        run_checks(report, options, report.start + CHECKS_SHARE * options.seconds)
        run_rows(report, options, deadline)

    report.write(is_finished=True)
    print(f"Wrote {options.output}. Problems: {len(report.failures)}.")
    return 1 if report.failures else 0


if __name__ == "__main__":
    sys.exit(main())
