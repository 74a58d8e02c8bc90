# SPDX-License-Identifier: LGPL-2.1-or-later
"""Makes a Python process adopt the libraries that COHERIQ_ADOPT lists.

`coheriq run` puts this folder first in PYTHONPATH. Coheriq is imported only after one of those
libraries, and the sitecustomize that this one hides still runs.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_FOLDER = os.path.dirname(__file__)
_PACKAGE = os.path.dirname(_FOLDER)
_pending = [entry for entry in os.environ.get("COHERIQ_ADOPT", "").split(";") if entry]


def _import_coheriq() -> None:
    """Takes this interpreter's own Coheriq, and failing that the one that ran the command."""
    from importlib.util import find_spec, module_from_spec, spec_from_file_location

    spec: Any = None if "coheriq" in sys.modules else find_spec("coheriq")
    if "coheriq" in sys.modules or (spec is not None and spec.origin is not None):
        __import__("coheriq")
        return

    spec = spec_from_file_location("coheriq", os.path.join(_PACKAGE, "__init__.py"))
    sys.modules["coheriq"] = module_from_spec(spec)
    try:
        spec.loader.exec_module(sys.modules["coheriq"])
    except BaseException:
        del sys.modules["coheriq"]
        raise


def _prepare(entries: list[str]) -> None:
    try:
        from coheriq._adoption import prepare

        prepare(entries)
    except ImportError as error:
        _give_up(error)


def _give_up(error: Exception) -> None:
    # The translations are in the package that has just failed.
    print(f"coheriq: {sys.executable} runs without adopted libraries: {error}", file=sys.stderr)


def _adopt(_module: object) -> None:
    entries, _pending[:] = _pending[:], []
    if not entries:
        return

    try:
        _import_coheriq()
    except (ImportError, SyntaxError, TypeError) as error:
        _give_up(error)
    else:
        # Coheriq may be half imported, if it is what imports the library.
        _imports.when_imported("coheriq", lambda _package: _prepare(entries))


def _run_hidden_module() -> None:
    ours = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError as error:
        if error.name != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, ours)


sys.path[:] = [folder for folder in sys.path if folder != _FOLDER]

_imports: Any = type(sys)("_coheriq_imports")
SourceFileLoader(_imports.__name__, os.path.join(_PACKAGE, "_imports.py")).exec_module(_imports)

try:
    _run_hidden_module()
finally:
    for _name in {entry.partition(":")[0] for entry in _pending}:
        _imports.when_imported(_name, _adopt)
