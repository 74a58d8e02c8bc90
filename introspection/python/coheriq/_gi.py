# SPDX-License-Identifier: LGPL-2.1-or-later
"""Imports PyGObject and libcoheriq's typelib, which only engines of typed domains need."""

from ._core import _
from ._typelibs import add_search_paths, quiet_importer

__all__ = ["Coheriq", "GLib", "GObject"]

try:
    import gi

    # Without PyGObject, a folder of overrides still makes a package of this name.
    from gi.module import get_introspection_module
except ImportError as error:
    message = _("An engine of a domain that is written in C needs PyGObject: {}").format(error)
    raise ImportError(message, name="gi") from error

add_search_paths()

try:
    with quiet_importer():
        gi.require_version("Coheriq", "1")
        from gi.repository import GLib, GObject

        # The module without its overrides, since those import this one.
        Coheriq = get_introspection_module("Coheriq")
except ValueError as error:
    message = _("An engine of a domain that is written in C needs the typelib Coheriq-1: {}")
    raise ImportError(message.format(error), name="gi.repository.Coheriq") from error
