# SPDX-License-Identifier: LGPL-2.1-or-later
"""Runs unmodified programs under `coheriq run`, and counts the calls that an engine answered."""

import collections
import importlib.util
import json
import os
import subprocess
import sys
import textwrap

import pytest

import coheriq

PACKAGES = {"librosa": "librosa", "mkl": "mkl_fft", "ducc": "ducc0"}


class Runner:
    def __init__(self, folder):
        self.folder = folder

    def call(self, *command, status=0, **variables):
        environment = os.environ | {"XDG_CACHE_HOME": str(self.folder / "cache")} | variables
        done = subprocess.run(
            command, env=environment, cwd=self.folder, capture_output=True, text=True, timeout=500
        )
        assert done.returncode == status, (done.stdout + done.stderr)[-6000:]
        done.lines = done.stdout.splitlines()
        return done

    def command(self, *arguments, **options):
        return self.call(sys.executable, "-m", "coheriq", *arguments, **options)

    def traced(self, choice, *arguments, **options):
        """Runs Python. The result has the domain's `calls` and `answered`, and the `reasons`."""
        domain, engine = choice.split("=")
        trace = self.folder / "trace.json"
        trace.write_text("")
        command = ["run", "--trace", choice, "--", sys.executable, *arguments]
        done = self.command(*command, COHERIQ_TRACE=f"json:{trace}", **options)

        tables = {table["domain"]: table for table in map(json.loads, trace.open())}
        rows = tables[domain]["candidates"]
        done.calls = collections.Counter({name: row["calls"] for name, row in rows.items()})
        done.answered = collections.Counter(
            {name: row["answered_by"].get(engine, 0) for name, row in rows.items()}
        )
        done.reasons = collections.Counter()
        for row in tables[domain]["declined"]:
            done.reasons[row["reason"]] += row["calls"]
        done.tables = tables
        return done

    def script(self, choice, code, **options):
        (self.folder / "program.py").write_text(textwrap.dedent(code))
        return self.traced(choice, "program.py", **options)


@pytest.fixture
def runner(tmp_path):
    return Runner(tmp_path)


@pytest.fixture(scope="session")
def need():
    def skip_without(*names):
        """Takes the names of domains and engines."""
        for name in names:
            if name in PACKAGES and importlib.util.find_spec(PACKAGES[name]) is None:
                pytest.skip(f"{PACKAGES[name]} is not installed; ./dev adopted has it")
            if name in ("vulkan", "mpi") and name not in coheriq.available_engines("kernels"):
                pytest.skip(f"{name} is not built")

    return skip_without
