# SPDX-License-Identifier: LGPL-2.1-or-later
"""Loads libcoheriq, through the extension module."""

from . import _glib

__all__ = ["REFERENCE", "_", "native"]

_glib.load()

# Unlike `from . import`, this says plainly that the module is missing, if it is.
__import__(f"{__package__}._native")

from . import _native as native  # noqa: E402

REFERENCE = "reference"
"""The name of a domain's own implementation."""

_ = native.translate
