# SPDX-License-Identifier: LGPL-2.1-or-later
"""Prints `N passed, N failed` for a Meson test log, counting each case of each TAP test."""

import json
import re
import sys
from collections import Counter
from pathlib import Path


def count(log: Path) -> Counter[str]:
    totals: Counter[str] = Counter()
    for line in log.read_text(encoding="utf-8").splitlines():
        test = json.loads(line)
        cases: Counter[str] = Counter()
        for verdict, rest in re.findall(r"^(ok|not ok)\b(.*)", test.get("stdout", ""), re.M):
            skipped = re.search(r"(?<!\\)# SKIP", rest, re.I)
            cases["failed" if verdict == "not ok" else "skipped" if skipped else "passed"] += 1
        # A crash or a time-out leaves no line of its own.
        if test["result"] not in ("OK", "SKIP"):
            cases["failed"] = max(cases["failed"], 1)
        totals += cases
    return totals


def main() -> int:
    totals = count(Path(sys.argv[1]))
    skipped = f", {totals['skipped']} skipped" if totals["skipped"] else ""
    print(f"{totals['passed']} passed, {totals['failed']} failed{skipped}")
    return 0 if totals["passed"] and not totals["failed"] else 1


if __name__ == "__main__":
    sys.exit(main())
