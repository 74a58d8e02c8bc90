# SPDX-License-Identifier: LGPL-2.1-or-later
import os
import subprocess

import pytest


@pytest.fixture(scope="session")
def locales(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locales")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", folder / "de_DE.UTF-8"], check=True)
    return folder


@pytest.fixture
def run_in_german(locales, tmp_path):
    """Runs a command in a locale that has a decimal comma, with a cache of the test's own."""

    def run(*command, status=0, **variables):
        german = {"LOCPATH": str(locales), "LC_ALL": "de_DE.UTF-8", "XDG_CACHE_HOME": str(tmp_path)}
        env = {**os.environ, **german, **variables}
        result = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True)
        assert result.returncode == status, result.stderr
        return result

    return run
