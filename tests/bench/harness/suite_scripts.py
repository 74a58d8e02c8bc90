# SPDX-License-Identifier: LGPL-2.1-or-later
"""The rows of the benchmarks that also run alone, since they need MPI ranks or a GPU."""

import json
import subprocess
import sys

from .bench import SOURCE
from .rows import Failure, Row


def run_script(bench, group):
    """Runs GROUP.py, which prints a list of objects with the fields of a Row."""
    bench.close_sides()
    command = [sys.executable, SOURCE / f"{group}.py", "--json"]
    done = subprocess.run(command, capture_output=True, text=True)

    try:
        rows = [Row(**fields) for fields in json.loads(done.stdout)]
    except (TypeError, ValueError) as error:
        raise Failure(f"{group}.py gave no rows: {done.stderr.strip()[-300:] or error}") from None

    for row in rows:
        row.name = f"{group}/{row.name.removeprefix(group + '-')}"
    return rows


def tasks():
    yield "mpi", run_script
