# SPDX-License-Identifier: LGPL-2.1-or-later

import itertools
import os
import subprocess
import sys
import textwrap

import pytest

_numbers = itertools.count()


class Sandbox:
    """A folder that is on the plugin path and on Python's, and programs that run in it."""

    def __init__(self, folder):
        self.folder = folder

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text))
        return path

    def plugin(self, domain, engine, code, *keys, module=None, folder="."):
        module = module or engine
        self.write(f"plugins/{domain}/{folder}/{module}.py", code)
        lines = ["[Plugin]", f"Module={module}", "Loader=python3", f"X-Coheriq-Engine={engine}"]
        self.write(f"plugins/{domain}/{folder}/{engine}.plugin", "\n".join([*lines, *keys]))

    def entry_point(self, domain, engine, module, code):
        self.write(f"{module}.py", code)
        self.write(f"{module}-1.dist-info/METADATA", f"Name: {module}\nVersion: 1\n")
        self.write(
            f"{module}-1.dist-info/entry_points.txt",
            f"[coheriq.engines.{domain}]\n{engine} = {module}\n",
        )

    def run(self, *command, status=0, **variables):
        environment = {
            **os.environ,
            "G_DEBUG": "fatal-warnings",
            "COHERIQ_PLUGIN_PATH": str(self.folder / "plugins"),
            "PYTHONPATH": os.pathsep.join([str(self.folder), os.environ.get("PYTHONPATH", "")]),
            "XDG_CACHE_HOME": str(self.folder / "cache"),
            **{name: str(value) for name, value in variables.items()},
        }
        done = subprocess.run(
            command, env=environment, cwd=self.folder, capture_output=True, text=True, timeout=120
        )
        assert done.returncode == status, done.stdout + done.stderr
        done.lines = done.stdout.splitlines()
        return done

    def python(self, code, *arguments, **options):
        return self.run(sys.executable, self.write("program.py", code), *arguments, **options)

    def command(self, *arguments, **options):
        return self.run(sys.executable, "-m", "coheriq", *arguments, **options)


@pytest.fixture
def sandbox(tmp_path):
    return Sandbox(tmp_path)


@pytest.fixture
def name():
    """A fresh name for a domain, since none is ever forgotten."""
    return f"domain{next(_numbers)}"


@pytest.fixture
def importable(sandbox, monkeypatch):
    """A sandbox that this process's own imports and plugin searches see."""
    monkeypatch.syspath_prepend(sandbox.folder)
    monkeypatch.setenv("COHERIQ_PLUGIN_PATH", str(sandbox.folder / "plugins"))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    return sandbox


@pytest.fixture
def library(name):
    """A materialized domain whose candidates, first and second, return ["reference"]."""
    from coheriq import AccelerationDomain

    domain = AccelerationDomain(name, env_prefix=name.upper(), version="1.2")
    domain.first = domain.acceleration_candidate("first")(lambda: ["reference"])
    domain.second = domain.acceleration_candidate(name="second")(lambda: ["reference"])
    domain.materialize()
    return domain
