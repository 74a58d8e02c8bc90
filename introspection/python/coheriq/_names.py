# SPDX-License-Identifier: LGPL-2.1-or-later
"""Turns the objects that stand for a domain or an engine into names."""

from __future__ import annotations

from collections.abc import Iterable
from types import ModuleType

from ._core import _, native
from ._domain import AccelerationDomain, domains
from ._errors import (
    CoheriqDomainNotFoundError,
    CoheriqEngineInheritanceError,
    CoheriqError,
    check_text,
    type_error,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

DomainLike = str | AccelerationDomain | ModuleType


def _domains_of(module: ModuleType) -> set[str]:
    members = list(vars(module).values())
    held = {member.name for member in members if isinstance(member, AccelerationDomain)}
    if "__coheriq_domain__" in vars(module):
        return {vars(module)["__coheriq_domain__"]}
    if module.__name__ in native.known_domains():
        return {module.__name__}

    def is_inside(name: str) -> bool:
        return f"{name}.".startswith(f"{module.__name__}.")

    defined = {name for name, state in domains.items() if is_inside(state.origin.module)}
    marked = {
        name
        for name, state in domains.items()
        for candidate in state.candidates.values()
        if is_inside(candidate.forwarder.__module__)
    }
    return (held & defined) or defined or held or marked


def domain_name(domain: object, error: type[CoheriqError] = CoheriqDomainNotFoundError) -> str:
    if isinstance(domain, AccelerationDomain):
        return domain.name
    if isinstance(domain, str):
        return check_text(domain, "domain", error)
    if str(getattr(domain, "__name__", "")).startswith("gi.repository."):
        raise type_error(error, _("A domain from a typelib is given by its name"))
    if not isinstance(domain, ModuleType):
        raise type_error(
            error,
            _("A domain is given by its name, its object or its module, not by {}").format(
                type(domain).__name__
            ),
        )

    names = sorted(_domains_of(domain))
    if not names:
        raise error(_("Module {} defines no domain").format(domain.__name__))
    if len(names) > 1:
        raise error(
            _("Module {} has several domains; name one of {}").format(
                domain.__name__, ", ".join(names)
            )
        )
    return names[0]


def identity_of(engine: Any) -> tuple[str, str] | None:
    """Returns the domain and the name of an `AccelerationEngine`, or of a registered class."""
    identity: tuple[str, str] | None = getattr(engine, "__dict__", {}).get("_coheriq_identity")
    return identity


def engine_name(engine: object, domain: str, error: type[CoheriqError]) -> str:
    if isinstance(engine, str):
        return check_text(engine, "engine", error)

    identity = identity_of(engine)
    if identity is None:
        raise type_error(
            error, _("An engine is given by its name or its object, not by {!r}").format(engine)
        )
    if identity[0] != domain:
        raise error(
            _("Engine “{}” belongs to domain “{}”, not to “{}”").format(
                identity[1], identity[0], domain
            )
        )
    return identity[1]


def base_names(bases: object, domain: str) -> list[str]:
    if bases is None:
        return []
    if isinstance(bases, str | bytes | set | frozenset) or not isinstance(bases, Iterable):
        raise type_error(
            CoheriqEngineInheritanceError,
            _("The bases must be a list of engines, not {!r}").format(bases),
        )
    return [engine_name(base, domain, CoheriqEngineInheritanceError) for base in bases]
