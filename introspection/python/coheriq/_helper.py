# SPDX-License-Identifier: LGPL-2.1-or-later
"""Gives the helper processes, in which engines are measured, this process's Python definitions."""

import _thread
import os
import sys

from ._core import native

# What a script is called as it runs, and as multiprocessing runs it again in a worker.
SCRIPT_NAMES = ("__main__", "__mp_main__")

# By domain, the modules that a helper would not find by itself.
_modules: dict[str, dict[str, None]] = {}


class _Loading(_thread._local):
    """What the core has asked this thread to import."""

    engine_or_plugin = False
    from_folder = False


loading = _Loading()


def is_embedded() -> bool:
    """Tells whether the interpreter was started for a plugin, by a program in another language."""
    return bool(getattr(sys.modules.get("coheriq_bootstrap"), "started_interpreter", False))


def require_module(domain: str, module: str) -> None:
    """Has the domain's helpers import a module, unless a file on the search path names it."""
    if not loading.from_folder:
        _modules.setdefault(domain, {})["__main__" if module in SCRIPT_NAMES else module] = None
        announce(domain)


def runs_script(domain: str) -> bool:
    return "__main__" in _modules.get(domain, ())


def require_script(domain: str) -> None:
    """Has the helpers of a domain that the script defines import that, before any engine."""
    if not runs_script(domain):
        _modules[domain] = {"__main__": None, **_modules.get(domain, {})}
        announce(domain)


def note_engine(domain: str, name: str, module: str, *, auto: bool) -> None:
    # Only a script that supplies workloads expects to be run again.
    is_unreachable = module == "__main__" and module not in _modules.get(domain, ())
    if is_unreachable or not auto:
        native.exclude_from_auto(domain, name)
    if not is_unreachable and not loading.engine_or_plugin:
        require_module(domain, module)


def announce(domain: str) -> None:
    """Sets the command line of the domain's helpers, with the module search path as it is now."""
    if is_embedded() or not sys.executable:
        return

    path = [folder for folder in sys.path if isinstance(folder, str)]
    try:
        path = [os.path.abspath(folder) for folder in path]
    except FileNotFoundError:
        # The working directory has been removed, so nothing is found in it.
        path = [folder for folder in path if os.path.isabs(folder)]

    modules = list(_modules.get(domain, ()))
    script = getattr(sys.modules.get("__main__"), "__file__", None)
    # A script on standard input has a name, but no file.
    script = os.path.abspath(script) if script and os.path.isfile(script) else None
    code = (
        f"import sys; sys.path[:] = {path!a}; from coheriq._helper_main import main; "
        f"main({modules!a}, {script!a})"
    )
    native.set_helper(domain, [os.fsencode(sys.executable), b"-c", code.encode(), b"helper"])


def watch_package(module: str) -> None:
    """Makes measurements depend on the imported files of a module's top-level package."""
    top = module.partition(".")[0]
    for name, loaded in list(sys.modules.items()):
        path = getattr(loaded, "__file__", None) if name.partition(".")[0] == top else None
        if isinstance(path, str):
            native.watch_file(path)
