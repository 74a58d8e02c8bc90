# SPDX-License-Identifier: LGPL-2.1-or-later
"""Runs a function when a module is imported, so that we need not import it ourselves.

It needs nothing of the package, since _site/sitecustomize.py loads it alone.
"""

from __future__ import annotations

import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

_callbacks: dict[str, list[Callable[[Any], object]]] = {}


class _Loader:
    """Stands in for a module's loader until the module runs."""

    def __init__(self, loader: Any) -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ is not None
        module.__loader__ = module.__spec__.loader = self._loader
        self._loader.exec_module(module)

        for callback in _callbacks.pop(module.__name__, ()):
            callback(sys.modules.get(module.__name__, module))


class Finder:
    """Finds what the other finders find, and wraps the loaders of the modules that we wait for."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in _callbacks:
            return None

        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec is not None:
                if hasattr(spec.loader, "exec_module"):
                    spec.loader = _Loader(spec.loader)  # type: ignore[assignment]
                return spec
        return None


_finder = Finder()


def _after_running(spec: Any, action: Callable[[], object]) -> None:
    """Waits for a module that is half run, by the flag that importlib clears at its end."""
    plain: Any = type(spec)

    def set_attribute(self: Any, name: str, value: object) -> None:
        plain.__setattr__(self, name, value)
        if name == "_initializing" and not value:
            object.__setattr__(self, "__class__", plain)
            action()

    object.__setattr__(
        spec, "__class__", type(plain.__name__, (plain,), {"__setattr__": set_attribute})
    )


def when_imported(name: str, callback: Callable[[Any], object]) -> None:
    """Calls a function with a module: now if it is imported, and otherwise as soon as it is."""
    if (module := sys.modules.get(name)) is not None:
        spec = getattr(module, "__spec__", None)
        if getattr(spec, "_initializing", False):
            _after_running(spec, lambda: when_imported(name, callback))
        else:
            callback(module)
        return

    _callbacks.setdefault(name, []).append(callback)
    if _finder not in sys.meta_path:
        sys.meta_path.insert(0, _finder)
