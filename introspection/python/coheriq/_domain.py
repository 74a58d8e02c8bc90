# SPDX-License-Identifier: LGPL-2.1-or-later
"""Domains that are defined in Python."""

from collections.abc import Callable
from typing import Any, TypeVar, overload

from ._candidate import Candidate, decorate
from ._core import Coheriq
from ._errors import CoheriqDomainError, call, check_text
from ._origin import Origin

Definition = TypeVar("Definition", bound=Callable[..., Any])


class DomainState:
    """What outlives a reload of the module that defines the domain."""

    def __init__(self, builder: Any) -> None:
        self.builder = builder
        self.origin = Origin()
        self.materialized_by: Origin | None = None
        self.candidates: dict[str, Candidate] = {}


domains: dict[str, DomainState] = {}


class AccelerationDomain:
    """A library's set of candidates: the functions and classes that an engine may replace.

    Args:
        name: unique in the process.
        env_prefix: if given, first use reads the engine's name from `<env_prefix>_ENGINE`.
        version: such as "1.2", for engines to state what they were written for.
    """

    def __init__(
        self, name: str, env_prefix: str | None = None, *, version: str | None = None
    ) -> None:
        self._name = check_text(name, "name", CoheriqDomainError)
        for argument, value in (("env_prefix", env_prefix), ("version", version)):
            if value is not None:
                check_text(value, argument, CoheriqDomainError)

        origin = Origin()
        if name not in domains or not origin.reruns(domains[name].origin):
            domains[name] = DomainState(call(Coheriq.DomainBuilder.new, name, env_prefix, version))
        self._state = domains[name]
        self._state.origin = origin

    def __repr__(self) -> str:
        return f"<AccelerationDomain {self._name!r}>"

    @property
    def name(self) -> str:
        """The domain's name."""
        return self._name

    @overload
    def acceleration_candidate(
        self, target: Definition, /, *, name: str | None = None
    ) -> Definition: ...

    @overload
    def acceleration_candidate(
        self, target: str | None = None, /, *, name: str | None = None
    ) -> Callable[[Definition], Definition]: ...

    def acceleration_candidate(self, target: object = None, /, *, name: str | None = None) -> Any:
        """Marks a function or a class as a candidate, under its own name or the given one.

        Calling it then runs the active engine's implementation, and the marked one is the
        reference.
        """
        return decorate(target, name, self._mark, CoheriqDomainError)

    def _mark(self, reference: Callable[..., Any], name: str) -> Callable[..., Any]:
        known = self._state.candidates.get(name)
        if known is not None:
            origin = Origin()
            modules = (origin.module, getattr(reference, "__module__", ""))
            if origin.reruns(known.origin) or (known.origin is None and known.module in modules):
                return known.define(reference)

        # The core refuses before a class is touched.
        if known is not None or self._state.materialized_by is not None:
            call(self._state.builder.add_candidate, name)

        candidate = Candidate(self._name, name)
        marked = candidate.define(reference)
        self._add(candidate)
        return marked

    def _add(self, candidate: Candidate) -> None:
        call(self._state.builder.add_candidate, candidate.name)
        self._state.candidates[candidate.name] = candidate

    def declare_candidate(self, name: str, module: str) -> Callable[..., Any]:
        """Declares a candidate whose reference is in a module that need not be imported yet.

        That module may mark it with `acceleration_candidate` even after the domain is
        materialized. If it does not, its attribute `name` is the reference.

        Returns:
            A function that calls the candidate, and imports the module only if it needs the
            reference.
        """
        check_text(name, "name", CoheriqDomainError)
        check_text(module, "module", CoheriqDomainError)

        origin = Origin()
        candidate = self._state.candidates.get(name)
        if candidate is None or not origin.reruns(candidate.declared_by):
            candidate = Candidate(self._name, name, module)
            self._add(candidate)

        candidate.declared_by = origin
        return candidate.forwarder

    def materialize(self) -> None:
        """Ends the marking of candidates. From now on they can be used, and engines made."""
        origin = Origin()
        if not origin.reruns(self._state.materialized_by):
            for candidate in self._state.candidates.values():
                candidate.is_usable = True
            call(self._state.builder.materialize)
        self._state.materialized_by = origin
