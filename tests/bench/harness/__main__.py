# SPDX-License-Identifier: LGPL-2.1-or-later
"""Measures Coheriq against its peers, and judges each row by its target.

The exit status is 1 if a result was wrong or a side failed. A missed target does not change it.
"""

import argparse
import dataclasses
import fnmatch
import json
import os
import sys
from pathlib import Path

from . import (
    chart,
    report,
    suite_adopted,
    suite_compare,
    suite_cpu,
    suite_dispatch,
    suite_jobs,
    suite_scale,
    suite_scripts,
    suite_selection,
)
from .bench import Bench
from .rows import Failure, Row, Skip

TASKS = {
    name: task
    for tasks in (
        suite_dispatch.tasks,
        suite_cpu.target_tasks,
        suite_adopted.tasks,
        suite_compare.tasks,
        suite_jobs.tasks,
        suite_selection.tasks,
        suite_scale.tasks,
        suite_scripts.tasks,
        suite_cpu.size_tasks,
    )
    for name, task in tasks()
}


def matches(name, pattern):
    pattern = pattern.rstrip("/")
    return any(fnmatch.fnmatchcase(name, pattern + end) for end in ("", "/*", "-*"))


def parse_arguments():
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    add = parser.add_argument
    add("rows", nargs="*", metavar="ROW", help="a row, a group such as cpu, or a pattern with *")
    add("--list", action="store_true", help="name the rows, and run none")
    add("--markdown", action="store_true", help="print the tables in Markdown")
    add("--output", type=Path, metavar="FOLDER", help="for the results (default: _build/bench)")
    add("--reuse-passport", action="store_true", help="keep the last run's probe and FFTW plans")
    arguments = parser.parse_args()

    for pattern in arguments.rows:
        if not any(matches(name, pattern) for name in TASKS):
            parser.error(f"No row is called “{pattern}”. --list names them.")
    patterns = arguments.rows or ["*"]
    arguments.rows = [name for name in TASKS if any(matches(name, p) for p in patterns)]
    return arguments


def run_task(bench, name):
    try:
        return TASKS[name](bench, name)
    except Skip as reason:
        return [Row(name, skipped=str(reason))]
    except Failure as reason:
        bench.close_sides()
        return [Row(name, failure=str(reason))]


def run_tasks(bench, names):
    rows = []
    try:
        for index, name in enumerate(names):
            for row in run_task(bench, name):
                rows.append(row)
                if not name.startswith("sizes/") or row.verdict not in ("", "met", "near"):
                    print(
                        f"[{index + 1}/{len(names)}]",
                        *filter(None, report.cells(row)),
                        sep="  ",
                        file=sys.stderr,
                    )
                elif row.name.endswith("/2^12"):
                    print(f"[{index + 1}/{len(names)}]  {name.rpartition('/')[0]}", file=sys.stderr)
    finally:
        bench.close_sides()
    return rows


def main():
    arguments = parse_arguments()
    if arguments.list:
        print("\n".join(arguments.rows))
        return 0

    bench = Bench(Path(os.environ["G_TEST_BUILDDIR"]).parent, arguments.reuse_passport)
    folder = arguments.output or bench.folder
    folder.mkdir(parents=True, exist_ok=True)
    rows = run_tasks(bench, arguments.rows)
    machine = bench.describe()

    records = [dataclasses.asdict(row) | {"verdict": row.verdict} for row in rows]
    files = {
        "results.json": json.dumps({"machine": machine, "rows": records}, indent=1) + "\n",
        "results.md": report.render(machine, rows, markdown=True) + "\n",
        "chart.svg": chart.render(machine, rows),
    }

    print(report.render(machine, rows, arguments.markdown))
    for name, content in files.items():
        if content is not None:
            (folder / name).write_text(content, encoding="utf-8")
            print(f"Wrote {folder / name}", file=sys.stderr)
    return int(any(row.failure for row in rows))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, Failure, Skip) as error:
        sys.exit(f"./dev bench: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
