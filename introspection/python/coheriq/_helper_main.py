# SPDX-License-Identifier: LGPL-2.1-or-later
"""What a helper process runs: the modules that its parent had, and then the command."""

import contextlib
import importlib
import os
import runpy
import sys
import types

from . import __main__ as command
from ._core import native
from ._helper import watch_package


def main(modules: list[str], script: str | None) -> None:
    arguments = sys.argv[1:]
    # A recording may be replayed on an engine that its program could not find.
    folders = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    sys.path += [folder for folder in map(os.path.abspath, folders) if folder not in sys.path]

    with contextlib.redirect_stdout(sys.stderr):
        for module in modules:
            if module != "__main__":
                importlib.import_module(module)
                watch_package(module)
            elif script is not None:
                # As multiprocessing does, so that the script's guarded part does not run.
                names = runpy.run_path(script, run_name="__mp_main__")
                # Pickle looks here for the classes of results.
                sys.modules["__mp_main__"] = types.ModuleType("__mp_main__")
                vars(sys.modules["__mp_main__"]).update(names)
                native.watch_file(script)

    sys.exit(command.main(arguments))
