# SPDX-License-Identifier: LGPL-2.1-or-later

import os
import shutil

import pytest

# What could lead a command to the checkout's build, or to another installation.
LEADS_ELSEWHERE = ("COHERIQ_", "GI_", "LD_LIBRARY_PATH", "PKG_CONFIG", "PYTHONPATH")


@pytest.fixture(scope="session")
def new_user(make_shell):
    clean = {k: v for k, v in os.environ.items() if not k.startswith(LEADS_ELSEWHERE)}
    return lambda: make_shell({**clean, "LC_ALL": "C.UTF-8", "LANGUAGE": ""})


@pytest.fixture(scope="session")
def repository(new_user, source_dir):
    """A git repository of the working tree, so that changes count before they are committed."""
    shell = new_user()
    listing = shell("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=source_dir)
    folder = shell.folder / "coheriq"
    for name in listing.split("\0"):
        if (source_dir / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source_dir / name, folder / name, follow_symlinks=False)

    git = ("git", "-c", "user.name=distcheck", "-c", "user.email=", "-c", "commit.gpgsign=false")
    for command in (("init", "--initial-branch=main"), ("add", "."), ("commit", "-m", "Snapshot")):
        shell(*git, *command, cwd=folder)
    return folder


@pytest.fixture(scope="session")
def interpreter(build_dir):
    """The Python that has PyGObject."""
    return build_dir / "tools/bin/python3"


@pytest.fixture(scope="session")
def user_dir(source_dir):
    return source_dir / "tests/adoption/user"
