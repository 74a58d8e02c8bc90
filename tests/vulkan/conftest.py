# SPDX-License-Identifier: LGPL-2.1-or-later
"""Runs programs under the vulkan engine."""

import os
import re
import subprocess

import pytest


@pytest.fixture(scope="session")
def run():
    def run_program(*command, debug="", engine="vulkan", status=0, **variables):
        variables |= {"COHERIQ_KERNELS_ENGINE": engine, "COHERIQ_VULKAN_DEBUG": debug}
        result = subprocess.run(
            command,
            env=os.environ | {name: str(value) for name, value in variables.items()},
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )
        assert result.returncode == status, result.stdout + result.stderr
        line = re.search(r"^coheriq-vulkan: (.*)", result.stderr, re.MULTILINE)
        pairs = re.findall(r"(\w+)=(\d+)", line[1] if line else "")
        result.stats = {name: int(count) for name, count in pairs}
        return result

    return run_program


@pytest.fixture(scope="session")
def scenario(run, build_dir):
    return lambda name, **options: run(build_dir / "tests/vulkan/scenario", name, **options)
