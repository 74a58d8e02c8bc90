# SPDX-License-Identifier: LGPL-2.1-or-later
"""Chooses the GLib that the extension modules get."""


def load() -> None:
    """Runs before any of them is imported. An installation uses the dynamic loader's choice."""
