# SPDX-License-Identifier: LGPL-2.1-or-later
"""Chooses the GLib that a wheel's extension modules get.

Two copies of GObject in a process are two type systems. So a wheel's copy keeps GLib's own sonames,
and the dynamic loader takes it only if no library of that name is loaded yet. This loads a better
one first, if there is one: the rest of a GLib that the process has, or else that of an installed
PyGObject, which an older GLib would break if it were imported later.
"""

import os

from . import _installation

_OLDEST_MINOR_VERSION = 74
# Each needs only those before it.
_SONAMES = ("libglib-2.0.so.0", "libgmodule-2.0.so.0", "libgobject-2.0.so.0", "libgio-2.0.so.0")


def _find_loaded_folder() -> str | None:
    try:
        with open("/proc/self/maps", "rb") as maps:
            paths = [os.fsdecode(line.split(None, 5)[-1]) for line in maps if b"libglib-" in line]
    except OSError:
        return None

    folders = (os.path.dirname(p) for p in paths if os.path.basename(p).startswith(_SONAMES[0]))
    return next(folders, None)


def _load_libraries_of_pygobject() -> None:
    """Opens its extension module as a plain library, which runs none of its code."""
    from importlib.machinery import EXTENSION_SUFFIXES
    from importlib.util import find_spec

    try:
        spec = find_spec("gi")
    except (ImportError, ValueError):
        return

    for folder in (spec and spec.submodule_search_locations) or ():
        for suffix in EXTENSION_SUFFIXES:
            if os.path.exists(path := os.path.join(folder, f"_gi{suffix}")):
                import contextlib
                import ctypes

                # A PyGObject that cannot load has no GLib to share.
                with contextlib.suppress(OSError):
                    ctypes.CDLL(path)
                return


def _complete(folder: str) -> None:
    """Loads the other libraries of the GLib in a folder, since they must be of one version."""
    import ctypes

    try:
        minor = ctypes.c_uint.in_dll(ctypes.CDLL(_SONAMES[0]), "glib_minor_version").value
        if minor < _OLDEST_MINOR_VERSION:
            raise ImportError(
                f"Coheriq needs GLib 2.{_OLDEST_MINOR_VERSION} or later, and this process or its "
                f"PyGObject uses GLib 2.{minor}, from {folder}",
                name="coheriq",
            )

        for soname in _SONAMES[1:]:
            if os.path.exists(path := os.path.join(folder, soname)):
                ctypes.CDLL(path)
    except (OSError, ValueError) as error:
        raise ImportError(f"Coheriq cannot use the GLib in {folder}: {error}") from error


def load() -> None:
    """Runs before any extension module is imported. Outside a wheel, it does nothing."""
    libraries = os.path.join(os.path.dirname(__file__), _installation.LIBRARY_DIR)
    if not os.path.exists(os.path.join(libraries, "glib", _SONAMES[0])):
        return

    folder = _find_loaded_folder()
    if folder is None:
        _load_libraries_of_pygobject()
        folder = _find_loaded_folder()
    if folder is not None:
        _complete(folder)
