# SPDX-License-Identifier: LGPL-2.1-or-later
"""The callables behind one named candidate. The core says which of them wins."""

from __future__ import annotations

import functools
import importlib
import sys
import warnings

from . import _pickling
from ._classes import Interceptor
from ._core import REFERENCE, _, native
from ._declining import catch_late_declines
from ._errors import (
    CoheriqDomainError,
    CoheriqEngineError,
    CoheriqWarning,
    check_text,
    note_decline,
    printable,
    type_error,
)
from ._helper import watch_package
from ._origin import Origin
from ._settling import settle

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Function = Callable[..., Any]


# By domain, an engine that first use enables in place of the environment's choice.
requested_engines: dict[str, str] = {}

# What makes a forwarder pass for a function. Asking for one loads a declared candidate's reference.
_FUNCTION_PARTS = frozenset(
    ["__builtins__", "__closure__", "__code__", "__defaults__", "__globals__", "__kwdefaults__"]
)


def decorate(
    target: object, name: str | None, apply: Callable[[Any, str], Any], error: type[Any]
) -> Any:
    """Serves a decorator that is used bare, or with a name by position or by keyword."""
    if isinstance(target, str):
        if name is not None:
            raise type_error(error, _("The name is given twice"))
        target, name = None, target
    if name is not None:
        check_text(name, "name", error)

    def decorator(definition: Any) -> Any:
        if isinstance(definition, staticmethod | classmethod):
            return type(definition)(decorator(definition.__func__))
        if not callable(definition):
            raise type_error(error, _("{!r} is neither a function nor a class").format(definition))
        if name is None and not hasattr(definition, "__name__"):
            raise type_error(
                error, _("{!r} has no name; give it one with name=").format(definition)
            )
        return apply(definition, definition.__name__ if name is None else name)

    return decorator if target is None else decorator(target)


class Candidate:
    forwarder_type = native.Forwarder

    def __init__(
        self, builder: native.DomainBuilder, domain: str, name: str, module: str | None = None
    ) -> None:
        self._builder = builder
        self.domain = domain
        self.name = name
        # Where a declared candidate's reference is to be found.
        self.module = module
        self.declared_by: Origin | None = None
        self.origin: Origin | None = None
        self.is_usable = False
        self.overrides: dict[str, Function] = {}

        self.reference: Function | None = None
        self._interceptor: Interceptor | None = None
        self._observer: Function | None = None
        self._followers: dict[str, native.Forwarder] = {}

        self.forwarder = self.forwarder_type(self, None)
        self.forwarder.__name__ = self.forwarder.__qualname__ = name
        self.forwarder.__module__ = Origin().module

    def define(self, reference: Function) -> Function:
        """Sets the reference, and returns what takes its place in its module."""
        self._interceptor = None
        if isinstance(reference, type):
            self._interceptor = Interceptor((self.domain, self.name), self.forwarder)
            self._interceptor.install(reference)
        self.reference = reference
        self.origin = Origin()
        self.forget()
        functools.update_wrapper(
            self.forwarder, reference, updated=() if isinstance(reference, type) else ("__dict__",)
        )
        return reference if self._interceptor is not None else self.forwarder

    def register(self) -> None:
        """Adds it to its domain."""
        self._builder.add_candidate(self.name)
        _pickling.forwarders[self.domain, self.name] = self.forwarder

    def describe(self, *, with_signature: bool) -> None:
        """Tells the core what it can know of the reference, if that is loaded."""
        if isinstance(self.reference, type):
            self._builder.set_container(self.name)
        if with_signature and self.reference is not None:
            from ._signatures import describe

            if (signature := describe(self.name, self.reference)) is not None:
                self._builder.set_signature(self.name, printable(signature))

    def observe(self, observer: Function | None) -> None:
        """Sends calls through a function, which gets the name, the callee and the arguments."""
        self._observer = observer
        self.forwarder._set_target(None)

    def forget(self) -> None:
        """Makes the next call look for its implementation again."""
        for forwarder in (self.forwarder, *self._followers.values()):
            forwarder._set_target(None)

    def load_reference(self) -> Function:
        if self.reference is None:
            assert self.module is not None
            module = importlib.import_module(self.module)
            watch_package(self.module)

        # Importing the module may have marked it.
        if self.reference is None:
            found = getattr(module, self.name, None)
            if not callable(found) or found is self.forwarder:
                raise CoheriqDomainError(
                    _("Domain “{}” declares “{}” in module {}, which does not define it").format(
                        self.domain, self.name, self.module
                    )
                )
            # It keeps the name under which pickle finds it.
            functools.update_wrapper(self.forwarder, found, ("__doc__",), ())
            self.reference = found

        return self.reference

    def _implementation_of(self, engine: str) -> Function:
        if engine == REFERENCE:
            reference = self.load_reference()
            return reference if self._interceptor is None else self._interceptor.build_reference

        if engine not in self.overrides:
            raise CoheriqEngineError(
                _("Engine “{}” claims “{}”, but has no Python code for it").format(
                    engine, self.name
                )
            )
        return self.overrides[engine]

    def _find_owner(self, after: str | None) -> tuple[str, bool]:
        """Returns the engine whose implementation is next, and whether that is so for good."""
        if after is not None:
            return native.find_next_owner(self.domain, after, self.name)

        if not self.is_usable:
            raise CoheriqDomainError(
                _("“{}” was used before its domain “{}” was materialized").format(
                    self.name, self.domain
                )
            )
        if self.domain in requested_engines:
            settle(native.enable_engine, self.domain, requested_engines[self.domain])
        return settle(native.find_owner, self.domain, self.name), True

    def get_implementation(self, forwarder: native.Forwarder) -> Function:
        """Settles the domain, and returns the function or class that a call would reach."""
        owner, _is_final = self._find_owner(forwarder._after)
        return self.load_reference() if owner == REFERENCE else self._implementation_of(owner)

    def bind(self, forwarder: native.Forwarder) -> Function:
        """Settles the domain, gives a forwarder its target, and returns what to call this time."""
        owner, is_final = self._find_owner(forwarder._after)
        target, on_decline = self._implementation_of(owner), None
        if owner != REFERENCE:
            on_decline = functools.partial(self._decline, owner)
            target = self._guard(owner, catch_late_declines(target, on_decline))

        direct = native.Forwarder(self, forwarder._after)
        direct._set_target(target, on_decline)
        if not is_final:
            return direct

        outer = native.watch(direct, self.domain, forwarder._after, self.name) or direct
        if self._observer is not None and forwarder is self.forwarder:
            outer = functools.partial(self._observer, self.name, outer)

        if outer is direct:
            forwarder._set_target(target, on_decline)
        else:
            forwarder._set_target(outer)
        return outer

    def _guard(self, engine: str, override: Function) -> Function:
        """Returns what to call in place of an engine's override."""
        return override

    def _decline(self, engine: str, decline: native.Decline) -> Function:
        note_decline(self.domain, engine, self.name, decline)
        return self.follower(engine)

    def follower(self, engine: str) -> native.Forwarder:
        """Returns what calls the implementation that comes after an engine's."""
        if engine not in self._followers:
            self._followers.setdefault(engine, native.Forwarder(self, engine))
            self._followers[engine].__name__ = self._followers[engine].__qualname__ = self.name
        return self._followers[engine]

    def get_attribute(self, forwarder: native.Forwarder, name: str) -> Any:
        """Serves what a forwarder lacks from the reference.

        Asking for `__wrapped__` loads nothing: doctest asks while it walks a package's dictionary,
        which the import of a submodule would change.
        """
        wrapped = vars(forwarder).get("__wrapped__")
        if name in _FUNCTION_PARTS:
            return getattr(self.load_reference(), name)
        if name == "__signature__" and wrapped is None:
            from ._signatures import get_signature

            return get_signature(self.load_reference())
        if name == "_numba_type_" and hasattr(self.load_reference(), name):
            return self._get_numba_type(forwarder)

        # A decorator under the mark may have added methods, such as lru_cache's cache_clear. From
        # Python 3.14, annotations are evaluated only when they are asked for.
        is_borrowed = name == "__annotations__" or not name.startswith("_")
        if is_borrowed and not isinstance(wrapped, type | None):
            return getattr(wrapped, name)
        raise AttributeError(f"'function' object has no attribute {name!r}", name=name)

    def _get_numba_type(self, forwarder: native.Forwarder) -> Any:
        """Numba asks as it compiles a caller, which then calls that function directly."""
        implementation: Any = self.get_implementation(forwarder)
        if not hasattr(implementation, "_numba_type_"):
            message = _("Numba cannot call the override of “{}”, so jitted code gets the reference")
            warnings.warn(message.format(self.name), CoheriqWarning, stacklevel=3)
            implementation = self.reference
        return implementation._numba_type_

    def reduce(self, forwarder: native.Forwarder) -> Any:
        return _pickling.reduce(forwarder, sys._getframe().f_back)
