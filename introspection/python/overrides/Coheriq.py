# SPDX-License-Identifier: LGPL-2.1-or-later
"""Gives a program that uses only `gi.repository.Coheriq` what the package sets up."""

from typing import Any

# The package adds Python's source of engines, and this module checks `do_*` methods.
import coheriq._subclasses  # noqa: F401
from gi.module import get_introspection_module

__all__ = ["register_engine"]


def register_engine(domain: str, name: str, bases: list[str] | None, type: Any) -> bool:
    """Builds and materializes an engine. The engines that `type` inherits from are bases too."""
    from coheriq import _engine_class

    register = get_introspection_module("Coheriq").register_engine
    cls = getattr(type, "pytype", type)
    if not hasattr(cls, "__mro__"):
        return bool(register(domain, name, bases, type))

    register(domain, name, _engine_class.settle_bases(cls, list(bases or ())), cls)
    _engine_class.remember(cls, domain, name)
    return True
