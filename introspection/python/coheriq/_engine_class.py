# SPDX-License-Identifier: LGPL-2.1-or-later
"""Makes engines of Python subclasses of a typed domain."""

from __future__ import annotations

import atexit

from ._core import _, native
from ._engine import AccelerationEngine, start_engine
from ._errors import CoheriqEngineError, EngineTypeError, check_text
from ._helper import is_embedded, note_engine
from ._names import base_names, domain_name, identity_of
from ._origin import Origin

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, TypeVar

    from ._names import DomainLike

    EngineClass = TypeVar("EngineClass", bound=type)


# The domain and name of each engine whose virtual functions need the interpreter.
_registered: list[tuple[str, str]] = []


def inherited_bases(cls: type) -> list[str]:
    """Returns the names of the nearest engines among a class's bases, in order."""
    names = []
    for base in cls.__bases__:
        identity = identity_of(base)
        names += [identity[1]] if identity is not None else inherited_bases(base)
    return list(dict.fromkeys(names))


def settle_bases(cls: type, declared: list[str]) -> list[str]:
    """A GType has one parent, so the core has to be told of the other bases."""
    inherited = inherited_bases(cls)
    if declared:
        return [name for name in inherited if name not in declared] + declared
    # The core finds a single one itself, and then lets the plugin file list more.
    parent = cls.__base__
    while parent is not None and identity_of(parent) is None:
        parent = parent.__base__
    return [] if len(inherited) == 1 and parent is not None else inherited


def remember(cls: Any, domain: str, name: str, *, auto: bool = True) -> None:
    note_engine(domain, name, Origin().module, auto=auto)
    cls._coheriq_identity = (domain, name)
    _registered.append((domain, name))


def register_engine(
    domain: DomainLike,
    name: str,
    bases: Iterable[str | AccelerationEngine | type] | None = None,
    *,
    domain_version: str | None = None,
    auto: bool = True,
) -> Callable[[EngineClass], EngineClass]:
    """Returns a decorator that makes a subclass of a typed domain an engine.

    The class's `do_*` methods are its overrides, and `super().do_*()` calls the next
    implementation. The engines that it inherits from are its bases, followed by `bases`. The other
    arguments are those of `AccelerationEngine`.

    Raises:
        ImportError: PyGObject or libcoheriq's typelib is missing.
    """
    from ._subclasses import is_domain_class

    domain = domain_name(domain, CoheriqEngineError)
    check_text(name, "name", CoheriqEngineError)
    declared = base_names(bases, domain)

    def decorator(cls: EngineClass) -> EngineClass:
        if not is_domain_class(cls):
            raise EngineTypeError(_("{!r} is not a subclass of a domain’s type").format(cls))

        builder = start_engine(domain, name, settle_bases(cls, declared), domain_version)
        builder.set_engine_type(vars(cls)["__gtype__"].name)
        try:
            builder.materialize()
        finally:
            # A traceback must not keep the builder, which holds the name.
            del builder

        remember(cls, domain, name, auto=auto)
        return cls

    return decorator


class _Shutdown:
    """Takes Python engines out of dispatch, since PyGObject returns garbage once Python is gone.

    `atexit` drops its arguments after the last handler has run, so every handler still gets them.
    """

    def __del__(self) -> None:
        for domain, engine in _registered:
            native.retire_engine(domain, engine)


# A C host's interpreter runs its exit handlers, but is never shut down.
if not is_embedded():
    atexit.register(id, _Shutdown())
