# SPDX-License-Identifier: LGPL-2.1-or-later
"""Timing several sides in turn.

Each side is a process of its own, which is stopped outside its turn. So no side's idle threads spin
on the cores that another is using, and none shares a library's thread pool with another.
"""

import json
import os
import signal
import subprocess
import sys
import time

from .problems import difference
from .rows import Failure

PEERS = {
    "NumPy": "side_numpy",
    "SciPy": "side_scipy",
    "Numba": "side_numba",
    "JAX": "side_jax",
    "numexpr": "side_numexpr",
    "ducc": "side_ducc",
    "MKL": "side_mkl",
}

# SciPy's transforms take no output array. With these, malloc() reuses the last one's pages.
KEEP_FREED_MEMORY = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(1 << 30)}

TURN_SECONDS = 0.002
MIN_ROUNDS, MAX_ROUNDS = 3, 200


class Side:
    """A peer, or the engine of that name."""

    def __init__(self, name, module=None, **variables):
        self.name = name
        if name in ("NumPy", "SciPy"):
            variables |= KEEP_FREED_MEMORY
        self.process = subprocess.Popen(
            [
                sys.executable,
                "-m",
                "harness.worker",
                module or "harness." + PEERS.get(name, "side_coheriq"),
            ],
            env=os.environ | {"COHERIQ_KERNELS_ENGINE": name} | variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )
        self.answers = open(self.process.stdout.fileno(), closefd=False)  # noqa: SIM115

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.send_signal(signal.SIGCONT)
        self.process.communicate()

    def send(self, *request):
        self.process.send_signal(signal.SIGCONT)
        try:
            self.process.stdin.write(json.dumps(request).encode() + b"\n")
        except BrokenPipeError:
            raise Failure(f"{self.name} has died") from None

    def receive(self):
        line = self.answers.readline()
        if not line:
            raise Failure(f"{self.name} died with status {self.process.wait()}")
        return json.loads(line)

    def stop(self):
        self.process.send_signal(signal.SIGSTOP)
        if self.process.returncode is None:
            os.waitid(os.P_PID, self.process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)

    def ask(self, *request):
        self.send(*request)
        answer = self.receive()
        self.stop()
        return answer

    def time(self, n_calls, warm_up):
        if warm_up:
            self.send("time", n_calls)
            self.receive()
        return self.ask("time", n_calls)


def tolerance(side, problem):
    """Engines are held to rounding error. A peer may add naively, and draws its own points."""
    if problem.kernel == "ball_hits":
        return 3 / problem.size**0.5 if side.name in PEERS else 0
    if side.name in PEERS:
        return 5e-3 if problem.dtype == "float32" else 1e-9
    return 2e-5 if problem.dtype == "float32" else 1e-12


def prepare(sides, problem, **options):
    """Sets the problem, checks each result against the first side's, and returns who can do it.

    The problem is a Problem, or a named tuple of another class that has the same members.
    """
    kind = f"{type(problem).__module__}:{type(problem).__name__}"
    for side in sides:
        side.send("prepare", problem, {} if side.name in PEERS else options, kind)
    results = {side: side.receive() for side in sides}
    for side in sides:
        side.stop()

    able = [side for side in sides if results[side] is not None]
    for side in able:
        error = difference(results[side], results[sides[0]])
        if error > tolerance(side, problem):
            raise Failure(f"{side.name} differs from {sides[0].name} by {error:.2g}")
    return able


def in_turn(timers, seconds, min_rounds=MIN_ROUNDS):
    """Runs each timer once a round, with another first each time, and returns their samples."""
    samples = {name: [] for name in timers}
    names = list(timers)
    deadline = time.monotonic() + seconds

    for done in range(MAX_ROUNDS):
        if done >= min_rounds and time.monotonic() > deadline:
            break
        for name in names[done % len(names) :] + names[: done % len(names)]:
            samples[name].append(timers[name]())
    return samples


def race(sides, seconds, min_rounds=MIN_ROUNDS):
    """Returns the seconds that a call took in each round, by the name of the side."""

    def make_timer(side):
        n_calls, turn = 1, side.time(1, warm_up=False)
        while turn < 5 * TURN_SECONDS:
            turn = n_calls * side.time(n_calls, warm_up=True)
            if turn >= TURN_SECONDS / 2:
                break
            n_calls = int(n_calls * TURN_SECONDS / turn)

        # Another side has had the caches meanwhile, which matters unless the turn is long.
        return lambda: side.time(n_calls, warm_up=turn < 5 * TURN_SECONDS)

    return in_turn({side.name: make_timer(side) for side in sides}, seconds, min_rounds)
