# SPDX-License-Identifier: LGPL-2.1-or-later
"""Shows PyGObject this installation's typelibs and overrides, in a program that imports it."""

import contextlib
import functools
import os
import warnings
from collections.abc import Iterator
from typing import Any

from . import _installation

_HERE = os.path.dirname(os.path.realpath(__file__))


@contextlib.contextmanager
def quiet_importer() -> Iterator[None]:
    """PyGObject warns about its own code as it imports, which a caller's filters may make fatal."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "DynamicImporter", ImportWarning)
        warnings.filterwarnings("ignore", category=DeprecationWarning, module="gi[.]")
        yield


def _add_folders(gi: Any, typelibs: str) -> None:
    repository = gi.Repository.get_default()

    # The system's own folder is searched already, and must not jump ahead of GI_TYPELIB_PATH.
    is_system = os.path.exists(os.path.join(typelibs, "GLib-2.0.typelib"))
    if is_system and repository.enumerate_versions("Coheriq"):
        return

    if not hasattr(repository, "prepend_search_path"):
        gi.require_version("GIRepository", "2.0")
        from gi.repository import GIRepository

        repository = GIRepository.Repository

    repository.prepend_search_path(typelibs)
    libraries = os.path.normpath(os.path.join(_HERE, _installation.LIBRARY_DIR))
    repository.prepend_library_path(libraries)


@functools.cache
def add_search_paths() -> None:
    """It never fails, since the program may want PyGObject for something else."""
    typelibs = os.path.normpath(os.path.join(_HERE, _installation.TYPELIB_DIR))
    if not os.path.exists(os.path.join(typelibs, "Coheriq-1.typelib")):
        return

    with contextlib.suppress(AttributeError, ImportError, ValueError), quiet_importer():
        import gi
        from gi import overrides

        overrides.__path__.append(os.path.join(_HERE, "_overrides"))
        _add_folders(gi, typelibs)
        gi.require_version("Coheriq", "1")
