# SPDX-License-Identifier: LGPL-2.1-or-later
"""What a user calls: choosing an engine, and asking what there is."""

from ._core import native
from ._domain import domains
from ._engine import AccelerationEngine
from ._errors import CoheriqEngineNotFoundError
from ._names import DomainLike, domain_name, engine_name
from ._settling import settle


def enable_engine(domain: DomainLike, engine: str | AccelerationEngine | type) -> None:
    """Makes an engine the domain's for the rest of the process, loading it if need be.

    Call it before the domain's first use. It wins over the domain's environment variable.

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
    if name in domains:
        settle(native.enable_engine, name, request)
    else:
        native.enable_engine(name, request)


def available_engines(domain: DomainLike) -> tuple[str, ...]:
    """Returns `REFERENCE` and then the installed engines' names, sorted. It imports none."""
    return tuple(native.available_engines(domain_name(domain)))


def active_engine(domain: DomainLike) -> str | None:
    """Returns the name of the domain's engine, or None while it is unsettled."""
    return native.active_engine(domain_name(domain))


def known_domains() -> tuple[str, ...]:
    """Returns the names of the domains in this process and on the search path, sorted."""
    return tuple(native.known_domains())
