# SPDX-License-Identifier: LGPL-2.1-or-later

import os
import subprocess

import pytest


class Shell:
    """Runs commands in one folder and environment, and fails the test if one fails."""

    def __init__(self, folder, environment):
        self.folder = folder
        self.environment = dict(environment)

    def attempt(self, *command, cwd=".", **variables):
        environment = {**self.environment, **variables}
        return subprocess.run(
            command, cwd=self.folder / cwd, env=environment, capture_output=True, text=True
        )

    def __call__(self, *command, **options):
        done = self.attempt(*command, **options)
        assert done.returncode == 0, f"{command}\n{done.stdout[-6000:]}\n{done.stderr[-6000:]}"
        return done.stdout

    def prepend(self, variable, folder):
        rest = self.environment.get(variable)
        self.environment[variable] = f"{folder}:{rest}" if rest else str(folder)

    def build(self, project, *options, verify=True):
        """Builds, tests and installs a Meson project."""
        self("meson", "setup", "-Doptimization=0", *options, "build", cwd=project)
        self("ninja", "-C", "build", cwd=project)
        skipped = [] if verify else ["--no-suite=verify"]
        self(
            "meson",
            "test",
            "--no-rebuild",
            "--print-errorlogs",
            *skipped,
            "-C",
            "build",
            cwd=project,
        )
        self("meson", "install", "-C", "build", cwd=project)


@pytest.fixture(scope="session")
def make_shell(tmp_path_factory):
    def make_shell(environment=os.environ):
        folder = tmp_path_factory.mktemp("user")
        homes = {"XDG_DATA_HOME": str(folder / "data"), "XDG_CACHE_HOME": str(folder / "cache")}
        return Shell(folder, {**environment, **homes, "CCACHE_DISABLE": "1"})

    return make_shell


@pytest.fixture
def shell(make_shell):
    return make_shell()
