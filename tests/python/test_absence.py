# SPDX-License-Identifier: LGPL-2.1-or-later
"""A Python plugin, where Coheriq was installed without its Python package."""

import shutil


def test_the_error_says_what_is_missing(sandbox, build_dir):
    shutil.copy(build_dir / "coheriq/libcoheriq-1.so.0", sandbox.folder)
    sandbox.plugin("hello", "py", "")
    done = sandbox.run("hello", status=1, HELLO_ENGINE="py", LD_LIBRARY_PATH=sandbox.folder)
    assert "Python package is not installed" in done.stderr
