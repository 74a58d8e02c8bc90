# SPDX-License-Identifier: LGPL-2.1-or-later
"""A marked library without workloads, and ways to record programs that use it."""

import json
import sys
import textwrap

# The reference sleeps, so that no load on the machine can make it the faster.
LIBRARY = """
import time
import coheriq

domain = coheriq.AccelerationDomain("stats", "STATS")
mark = domain.acceleration_candidate

@mark
def mean(values):
    time.sleep(0.02)
    return sum(values) / len(values)

@mark
def apply(function, *args, **kwargs):
    return function(*args, **kwargs)

@mark
def same(value):
    return value

@mark
class Box:
    def __init__(self, value):
        self.value = value

@mark
def unbox(box):
    return box.value

domain.materialize()
"""


def install(sandbox, **engines):
    """Each engine is the source of its overrides."""
    sandbox.write("stats.py", LIBRARY)
    for name, code in engines.items():
        head = "import coheriq, os, time, stats\n"
        head += f"engine = coheriq.AccelerationEngine(stats, {name!r})\n"
        body = textwrap.dedent(code).replace("\ndef ", "\n@engine.override\ndef ")
        sandbox.entry_point("stats", name, f"stats_{name}", f"{head}{body}\nengine.materialize()")


def program(sandbox, code):
    return sys.executable, sandbox.write("program.py", "import stats\n" + textwrap.dedent(code))


def compare(sandbox, *arguments, **options):
    """The arguments end with the command. The rows come by candidate and engine."""
    done = sandbox.run("coheriq", "compare", "--report", "report.json", *arguments, **options)
    done.report = json.loads((sandbox.folder / "report.json").read_text())
    done.rows = {(row["candidate"], row["engine"]): row for row in done.report["rows"]}
    return done


def read_index(path):
    """Reads a recording as docs/recording.md says to."""
    data = path.read_bytes()
    return json.loads(data[int(data.splitlines()[-1].split()[0]) : -55])
