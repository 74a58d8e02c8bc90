# SPDX-License-Identifier: LGPL-2.1-or-later
"""The callables behind one named candidate. The core says which of them wins."""

import functools
import importlib
from collections.abc import Callable
from typing import Any

from ._classes import Interceptor
from ._core import REFERENCE, _, native
from ._errors import CoheriqDomainError, CoheriqEngineError, CoheriqTypeError, check_text
from ._helper import watch_package
from ._origin import Origin
from ._settling import settle

Function = Callable[..., Any]

# By domain, an engine that first use enables in place of the environment's choice.
requested_engines: dict[str, str] = {}


def decorate(
    target: object, name: str | None, apply: Callable[[Any, str], Any], error: type[Any]
) -> Any:
    """Serves a decorator that is used bare, or with a name by position or by keyword."""
    if isinstance(target, str):
        if name is not None:
            raise CoheriqTypeError(_("The name is given twice"))
        target, name = None, target
    if name is not None:
        check_text(name, "name", error)

    def decorator(definition: Any) -> Any:
        if isinstance(definition, staticmethod | classmethod):
            return type(definition)(decorator(definition.__func__))
        if not callable(definition):
            raise CoheriqTypeError(_("{!r} is neither a function nor a class").format(definition))
        if name is None and not hasattr(definition, "__name__"):
            raise CoheriqTypeError(_("{!r} has no name; give it one with name=").format(definition))
        return apply(definition, definition.__name__ if name is None else name)

    return decorator if target is None else decorator(target)


class Candidate:
    def __init__(self, domain: str, name: str, module: str | None = None) -> None:
        self.domain = domain
        self.name = name
        # Where a declared candidate's reference is to be found.
        self.module = module
        self.declared_by: Origin | None = None
        self.origin: Origin | None = None
        self.is_usable = False
        self.overrides: dict[str, Function] = {}

        self._reference: Function | None = None
        self._interceptor: Interceptor | None = None
        self._followers: dict[str, native.Forwarder] = {}

        self.forwarder = native.Forwarder(self.resolve, self._load_reference)
        self.forwarder.__name__ = self.forwarder.__qualname__ = name
        self.forwarder.__module__ = Origin().module

    def define(self, reference: Function) -> Function:
        """Sets the reference, and returns what takes its place in its module."""
        self._interceptor = Interceptor(reference, self) if isinstance(reference, type) else None
        self._reference = reference
        self.origin = Origin()
        self.forget()
        functools.update_wrapper(
            self.forwarder, reference, updated=() if isinstance(reference, type) else ("__dict__",)
        )
        return reference if self._interceptor is not None else self.forwarder

    def forget(self) -> None:
        """Makes the next call look for its implementation again."""
        for forwarder in (self.forwarder, *self._followers.values()):
            forwarder._target = None

    def _load_reference(self) -> Function:
        if self._reference is None:
            assert self.module is not None
            module = importlib.import_module(self.module)
            watch_package(self.module)

        # Importing the module may have marked it.
        if self._reference is None:
            found = getattr(module, self.name, None)
            if not callable(found) or found is self.forwarder:
                raise CoheriqDomainError(
                    _("Domain “{}” declares “{}” in module {}, which does not define it").format(
                        self.domain, self.name, self.module
                    )
                )
            # It keeps the name under which pickle finds it.
            functools.update_wrapper(self.forwarder, found, ("__doc__", "__annotations__"), ())
            self._reference = found

        return self._reference

    def _implementation_of(self, engine: str) -> Function:
        if engine == REFERENCE:
            reference = self._load_reference()
            return reference if self._interceptor is None else self._interceptor.build_reference

        if engine not in self.overrides:
            raise CoheriqEngineError(
                _("Engine “{}” claims “{}”, but has no Python code for it").format(
                    engine, self.name
                )
            )
        return self.overrides[engine]

    def resolve(self) -> Function:
        """Settles the domain, and returns the implementation that wins."""
        if not self.is_usable:
            raise CoheriqDomainError(
                _("“{}” was used before its domain “{}” was materialized").format(
                    self.name, self.domain
                )
            )
        if self.domain in requested_engines:
            settle(native.enable_engine, self.domain, requested_engines[self.domain])

        target = self._implementation_of(settle(native.find_owner, self.domain, self.name))
        self.forwarder._target = target
        return target

    def follower(self, engine: str) -> native.Forwarder:
        """Returns what calls the implementation that comes after an engine's."""
        if engine not in self._followers:
            resolve = functools.partial(self._resolve_after, engine)
            self._followers.setdefault(engine, native.Forwarder(resolve, self._load_reference))
            self._followers[engine].__name__ = self._followers[engine].__qualname__ = self.name
        return self._followers[engine]

    def _resolve_after(self, engine: str) -> Function:
        owner, is_active = native.find_next_owner(self.domain, engine, self.name)
        target = self._implementation_of(owner)
        if is_active:
            self._followers[engine]._target = target
        return target
