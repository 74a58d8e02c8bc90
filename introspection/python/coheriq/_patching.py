# SPDX-License-Identifier: LGPL-2.1-or-later
"""Puts one function in place of another, in all the modules of the process."""

from __future__ import annotations

import sys
from types import ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SHELF = "coheriq._originals."


class _ShelvedName(str):
    """A module's name, under which `sys.modules` gives that module's shelf of originals.

    pickle refuses a function that is not the very object under its name in its module. With this
    as its `__module__`, an original passes, and is stored by the name that it always had.
    """

    def __hash__(self) -> int:
        return hash(_SHELF + self)

    def __eq__(self, other: object) -> bool:
        return other in (str(self), _SHELF + self)

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return str, (str(self),)


def get_namespace(module: object) -> dict[str, Any]:
    """Unlike `vars`, this does not make a lazily loaded module run."""
    if not issubclass(type(module), ModuleType):
        return {}
    namespace: dict[str, Any] = ModuleType.__getattribute__(module, "__dict__")
    return namespace


def _keep_picklable(original: Any) -> None:
    home, name = getattr(original, "__module__", None), getattr(original, "__qualname__", "")
    if type(home) is not str or get_namespace(sys.modules.get(home)).get(name) is not original:
        return

    try:
        original.__module__ = _ShelvedName(home)
    except (AttributeError, TypeError):
        return

    shelf = sys.modules.setdefault(_SHELF + home, ModuleType(home))
    vars(shelf).update({name: original, "__getattr__": sys.modules[home].__getattribute__})


def replace_everywhere(pairs: list[tuple[object, object]]) -> None:
    """Takes each original with its replacement."""
    replacements = {id(original): replacement for original, replacement in pairs}
    for original, _replacement in pairs:
        _keep_picklable(original)

    # Copies, since other threads may be importing.
    for module_name, module in sys.modules.copy().items():
        namespace = get_namespace(module)
        if replacements.keys().isdisjoint(map(id, namespace.values())):
            continue
        if not str(module_name).startswith(_SHELF):
            for name, value in namespace.copy().items():
                if id(value) in replacements:
                    namespace[name] = replacements[id(value)]
