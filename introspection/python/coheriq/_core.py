# SPDX-License-Identifier: LGPL-2.1-or-later
"""Finds libcoheriq and its typelib, and loads them."""

import contextlib
import os
import warnings
from collections.abc import Iterator

import gi

# The extension module comes first: its run path picks the library that belongs to this package.
from . import _dispatch, _installation  # noqa: F401

__all__ = ["Coheriq", "GLib", "GObject", "_", "quiet_importer"]


@contextlib.contextmanager
def quiet_importer() -> Iterator[None]:
    """PyGObject 3.42 draws a warning for each typelib, which a caller's filters may make fatal."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "DynamicImporter", ImportWarning)
        yield


def _add_search_paths() -> None:
    here = os.path.dirname(os.path.realpath(__file__))
    typelibs = os.path.normpath(os.path.join(here, _installation.TYPELIB_DIR))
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
    repository.prepend_library_path(os.path.normpath(os.path.join(here, _installation.LIBRARY_DIR)))


with quiet_importer():
    _add_search_paths()
    gi.require_version("Coheriq", "1")
    from gi.repository import Coheriq, GLib, GObject


def _(message: str) -> str:
    return str(GLib.dgettext("coheriq-1", message))
