# SPDX-License-Identifier: LGPL-2.1-or-later
"""A process that solves problems for one side: worker.py MODULE. It speaks lines of JSON."""

import contextlib
import ctypes
import gc
import importlib
import itertools
import json
import os
import pkgutil
import re
import signal
import sys
import time
from pathlib import Path

from .problems import digest

PR_SET_PDEATHSIG = 1


def move_to_first_core():
    """The cores of a virtual machine differ in speed, with whatever else their hosts run.

    Other threads are moved off that core, where a spinning one would hold up a whole turn.
    """
    allowed = os.sched_getaffinity(0)
    first = {min(allowed)}

    for thread in map(int, os.listdir("/proc/self/task")):
        with contextlib.suppress(ProcessLookupError):
            if thread != os.getpid():
                os.sched_setaffinity(thread, allowed - first or allowed)
                os.sched_setaffinity(thread, allowed)
    os.sched_setaffinity(0, first)
    os.sched_setaffinity(0, allowed)


class Worker:
    def __init__(self, side):
        self.side = side
        self.finish = getattr(side, "finish", lambda: None)
        self.run = None

    def prepare(self, problem, options, kind="harness.problems:Problem"):
        """Returns the digest of the result, or None if this side has no solution."""
        self.run = None
        problem = pkgutil.resolve_name(kind)(*problem)
        self.run = self.side.prepare(problem, problem.inputs(), **options)
        return self.run and digest(self.run())

    def time(self, n_calls):
        run = self.run
        move_to_first_core()
        start = time.perf_counter()
        for _ in itertools.repeat(None, n_calls):
            run()
        self.finish()
        return (time.perf_counter() - start) / n_calls

    def peak_memory(self):
        return 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def main():
    # A stopped worker would not notice that its parent is gone.
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, int(signal.SIGKILL))

    # Whatever a library prints must not be taken for an answer.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)

    worker = Worker(importlib.import_module(sys.argv[1]))
    gc.disable()
    for line in sys.stdin:
        method, *arguments = json.loads(line)
        print(json.dumps(getattr(worker, method)(*arguments)), file=answers, flush=True)


if __name__ == "__main__":
    main()
