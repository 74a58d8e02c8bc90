# SPDX-License-Identifier: LGPL-2.1-or-later
"""What a user calls: choosing an engine, and asking what there is."""

from __future__ import annotations

from types import MethodType

from ._classes import Interceptor
from ._core import _, native
from ._domain import domains
from ._engine import AccelerationEngine
from ._errors import CoheriqDomainNotFoundError, CoheriqEngineNotFoundError, CoheriqTypeError
from ._lookup import import_domain
from ._names import domain_name, engine_name
from ._settling import settle

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    from ._names import DomainLike

    Marked = TypeVar("Marked", bound=Callable[..., Any])


def enable_engine(domain: DomainLike, engine: str | AccelerationEngine | type) -> None:
    """Makes an engine the domain's for the rest of the process, loading it if need be.

    Call it before the domain's first use. It wins over the domain's environment variable. If
    the domain is unknown, the module of its name is imported first.

    Args:
        domain: its name, its object or its module.
        engine: its name or its object; `REFERENCE`, "auto", "a+b" for a hybrid, or "a@circuit".

    Raises:
        CoheriqDomainError: another engine is active already.
        CoheriqEngineError: the engine failed to load or to start. The domain is still unsettled.
        CoheriqUserError: there is no such domain or engine.
    """
    name = domain_name(domain)
    request = engine_name(engine, name, CoheriqEngineNotFoundError)
    try:
        if name not in domains:
            import_domain(name)
    except Exception as error:
        message = _("Cannot import {}: {}: {}").format(name, type(error).__name__, error)
        raise CoheriqDomainNotFoundError(message) from error
    enable_known(name, request)


def enable_known(name: str, request: str) -> None:
    """Is `enable_engine` without the import."""
    if name in domains:
        settle(native.enable_engine, name, request)
    else:
        native.enable_engine(name, request)

    # Enabling may have loaded the domain.
    if name in domains:
        domains[name].take_over()


def available_engines(domain: DomainLike) -> tuple[str, ...]:
    """Returns `REFERENCE` and then the installed engines' names, sorted. It imports none."""
    return tuple(native.available_engines(domain_name(domain)))


def active_engine(domain: DomainLike) -> str | None:
    """Returns the name of the domain's engine, or None while it is unsettled."""
    name = domain_name(domain)
    try:
        return native.active_engine(name)
    except CoheriqDomainNotFoundError:
        # An entry point may publish it.
        if name in native.known_domains():
            return None
        raise


def get_active_impl(marked: Marked, /) -> Marked:
    """Returns the function or class that a call of a candidate would reach.

    Like a call, it settles the domain. Calls of the result are not traced, and cannot decline.

    Raises:
        CoheriqTypeError: the argument is not a marked function or class.
    """
    if isinstance(marked, MethodType):
        return MethodType(get_active_impl(marked.__func__), marked.__self__)  # type: ignore[return-value]

    forwarder: Any = marked
    if isinstance(marked, type) and isinstance(vars(marked).get("__new__"), Interceptor):
        forwarder = vars(marked)["__new__"].forwarder
        # A copy in a process without the domain.
        if forwarder is None:
            return marked
    elif not isinstance(marked, native.Forwarder) and hasattr(marked, "__wrapped__"):
        # There is a decorator above the mark.
        import inspect

        forwarder = inspect.unwrap(marked, stop=lambda layer: isinstance(layer, native.Forwarder))
    if not isinstance(forwarder, native.Forwarder):
        raise CoheriqTypeError(_("{!r} is not a candidate").format(marked))
    implementation: Marked = forwarder._candidate.get_implementation(forwarder)
    return implementation


def known_domains() -> tuple[str, ...]:
    """Returns the names of the domains in this process and on the search path, sorted."""
    return tuple(native.known_domains())
