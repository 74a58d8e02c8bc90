# SPDX-License-Identifier: LGPL-2.1-or-later
"""What all Python tests share: TAP output for Meson, and the places of the build."""

import io
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest


class TapReporter:
    def __init__(self):
        self.count = 0

    def report(self, report):
        self.count += 1
        name = report.nodeid.replace("#", r"\#")
        if report.failed:
            print(f"not ok {self.count} {name}")
            print(f"{name}\n{report.longreprtext}\n{report.capstderr}", file=sys.stderr)
        elif report.skipped:
            print(f"ok {self.count} {name} # SKIP")
        else:
            print(f"ok {self.count} {name}")

    def pytest_collectreport(self, report):
        if not report.passed:
            self.report(report)

    def pytest_runtest_logreport(self, report):
        if report.when == "call" or not report.passed:
            self.report(report)

    def pytest_unconfigure(self):
        print(f"1..{self.count}")


def pytest_addoption(parser):
    parser.addoption("--tap", action="store_true", help="report in TAP, and nothing else")


@pytest.hookimpl(trylast=True)
def pytest_configure(config):
    if config.getoption("--tap"):
        config.get_terminal_writer()._file = io.StringIO()
        config.pluginmanager.register(TapReporter())


@pytest.fixture(scope="session")
def source_dir():
    return Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def build_dir(source_dir):
    tests = os.environ.get("G_TEST_BUILDDIR")
    return Path(tests).parent if tests else source_dir / "_build"


@pytest.fixture(scope="session")
def count_instructions():
    """Runs a command, with some variables added, and gives a cost that no load can change."""

    def count(*command, **variables):
        report = subprocess.run(
            ["valgrind", "--tool=callgrind", "--callgrind-out-file=/dev/null", *command],
            env={**os.environ, **variables},
            capture_output=True,
            text=True,
        )
        assert report.returncode == 0, report.stderr
        return int(re.search(r"Collected : (\d+)", report.stderr)[1])

    return count
