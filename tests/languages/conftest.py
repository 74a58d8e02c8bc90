# SPDX-License-Identifier: LGPL-2.1-or-later

import os
import subprocess

import pytest


@pytest.fixture
def run():
    """Runs a program with more variables, and returns the lines that it wrote."""

    def run(*command, status=0, **variables):
        environment = {**os.environ, "G_DEBUG": "fatal-warnings", **variables}
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return (done.stdout if status == 0 else done.stderr).splitlines()

    return run
