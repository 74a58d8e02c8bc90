# SPDX-License-Identifier: LGPL-2.1-or-later
"""What the rows of one run share: the machine, the sides and the passport."""

import contextlib
import importlib.metadata
import json
import os
import platform
import re
import shutil
import subprocess
import sys
import time
from functools import cached_property
from pathlib import Path

from . import sides
from .rows import Failure, Skip

SOURCE = Path(__file__).resolve().parent.parent
PACKAGES = ("numpy", "scipy", "numba", "uarray", "networkx")

# Data this large is taken to come from memory, and not from a cache.
UNCACHED_BYTES = 128 << 20


def output_of(*command, **variables):
    if shutil.which(command[0]) is None:
        raise Skip(f"{Path(command[0]).name} is not here")
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    if done.returncode != 0:
        raise Failure(f"{Path(command[0]).name} failed: {done.stderr.strip()[-300:]}")
    return done.stdout


def count_threads():
    """Returns how many threads every side gets."""
    if os.environ.get("COHERIQ_NUM_THREADS"):
        return int(os.environ["COHERIQ_NUM_THREADS"])

    cores = len(os.sched_getaffinity(0))
    with contextlib.suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores, -(-quota // period))
    return cores


def seconds_of_others():
    """Returns the processor time used by all but this process and its ended children."""
    ticks = [int(field) for field in Path("/proc/stat").read_text().split()[1:9]]
    idle = ticks[3] + ticks[4]
    return (sum(ticks) - idle) / os.sysconf("SC_CLK_TCK") - sum(os.times()[:4])


class Bench:
    def __init__(self, build_dir, reuse_passport):
        self.programs = build_dir / "tests"
        self.folder = build_dir / "bench"
        self.threads = count_threads()
        self.start = time.monotonic(), seconds_of_others()
        self._sides = {}

        self.cache = self.folder / "cache"
        if not reuse_passport:
            shutil.rmtree(self.cache, ignore_errors=True)
        self.cache.mkdir(parents=True, exist_ok=True)

        for name in ("COHERIQ_KERNELS_ENGINE", "COHERIQ_TUNE", "OPENBLAS_CORETYPE"):
            os.environ.pop(name, None)
        for name in ("BENCH_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"):
            os.environ[name] = str(self.threads)
        os.environ.update(
            XDG_CACHE_HOME=str(self.cache),
            NUMBA_CACHE_DIR=str(self.folder / "numba"),
            LC_ALL="C.UTF-8",
            LANGUAGE="",
        )

    @cached_property
    def ceilings(self):
        return json.loads(output_of(self.programs / "bench/bench-ceiling", str(self.threads)))

    @cached_property
    def probe(self):
        """The report of a full probe, which leaves a passport and FFTW's wisdom in the cache."""
        report = self.cache / "probe.json"
        if not report.exists():
            print("Probing the engines…", file=sys.stderr)
            report.write_text(output_of("coheriq", "probe", "kernels", "--json"))
        return json.loads(report.read_text())

    def need_engine(self, name):
        try:
            output_of(self.programs / "bench/bench-enable", name)
        except Failure as failure:
            raise Skip(str(failure).partition(": ")[2]) from None

    def side(self, name):
        if name not in self._sides:
            if name not in sides.PEERS:
                self.probe  # noqa: B018
                self.need_engine(name)
            # Users do not tune first, so an engine does not get the plans that the probe stored.
            self._sides[name] = sides.Side(name, XDG_CACHE_HOME=str(self.cache / "untuned"))
        return self._sides[name]

    def close_sides(self):
        """Ends the workers, which frees their memory and forgets what a failure left behind."""
        while self._sides:
            process = self._sides.popitem()[1].process
            process.kill()
            process.communicate()

    def share_of_ceiling(self, problem, seconds):
        n_bytes, ceiling = problem.traffic()
        if n_bytes >= UNCACHED_BYTES:
            return {"ceiling": "memory", "share": n_bytes / seconds / self.ceilings[ceiling]}
        if problem.operations():
            peak = self.ceilings["arithmetic"] / (2 if problem.dtype == "float64" else 1)
            return {"ceiling": "arithmetic", "share": problem.operations() / seconds / peak}
        return {}

    def describe(self):
        model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
        seconds = time.monotonic() - self.start[0]
        return {
            "cpu": model[1] if model else platform.machine(),
            "threads": self.threads,
            "seconds": seconds,
            "cores_used_by_others": max(seconds_of_others() - self.start[1], 0) / seconds,
            "ceilings": self.ceilings,
            "versions": {
                "python": platform.python_version(),
                **{name: importlib.metadata.version(name) for name in PACKAGES},
            },
        }
