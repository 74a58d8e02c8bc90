# SPDX-License-Identifier: LGPL-2.1-or-later
"""Brings the coheriq package into a process whose first Python plugin is asked for from C.

libcoheriq calls the functions below, which return no bytes, or the reason that they failed.
"""

import atexit
import builtins
import io
import os
import sys

started_interpreter = False


def adopt_interpreter() -> bytes:
    """Sets up an interpreter that libpeas has just started for us."""
    global started_interpreter
    started_interpreter = True

    vars(builtins).pop("_", None)
    here = os.path.dirname(__file__)
    sys.path[:] = [folder for folder in sys.path if os.path.dirname(folder) != here]

    # The host may end in a way that flushes nothing.
    if isinstance(sys.stdout, io.TextIOWrapper):
        raw = io.FileIO(sys.stdout.fileno(), "w", closefd=False)
        sys.stdout = io.TextIOWrapper(
            raw, sys.stdout.encoding, sys.stdout.errors, write_through=True
        )
    return b""


def import_package() -> bytes:
    try:
        here = os.path.dirname(__file__)
        with open(os.path.join(here, "package-dir"), "rb") as file:
            folder = os.path.normpath(os.path.join(here, os.fsdecode(file.read().rstrip(b"\n"))))
        if folder not in sys.path:
            sys.path.append(folder)

        import coheriq  # noqa: F401
    except BaseException as error:
        return ascii(error).encode()
    return b""


def run_exit_handlers() -> bytes:
    atexit._run_exitfuncs()
    return b""
