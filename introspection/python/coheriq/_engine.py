# SPDX-License-Identifier: LGPL-2.1-or-later
"""Engines that are made of Python functions and classes."""

from __future__ import annotations

import warnings

from ._adoption import Adopted
from ._candidate import Candidate, decorate
from ._core import _, native
from ._domain import domains
from ._errors import CoheriqEngineError, CoheriqWarning, EngineTypeError, check_text, printable
from ._helper import note_engine
from ._lookup import import_published
from ._names import base_names, domain_name
from ._origin import Origin

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, overload

    from ._domain import Definition
    from ._names import DomainLike

_engines: dict[tuple[str, str], AccelerationEngine] = {}


def start_engine(
    domain: str, name: str, bases: list[str], domain_version: str | None
) -> native.EngineBuilder:
    """Returns the core's builder for a new engine."""
    if domain_version is not None:
        check_text(domain_version, "domain_version", CoheriqEngineError)

    try:
        builder = native.EngineBuilder(domain, name)
    except CoheriqEngineError:
        if domain in domains:
            raise
        import_published(domain)
        builder = native.EngineBuilder(domain, name)

    try:
        for base in bases:
            builder.add_base(base)
        if domain_version is not None:
            builder.require_version(domain_version)
    except CoheriqEngineError:
        # The traceback must not keep the builder, which holds the name.
        del builder
        raise
    return builder


class AccelerationEngine:
    """A set of replacements for some of a domain's candidates.

    Args:
        domain: a materialized domain, by its name, its object or its module.
        name: unique in the domain.
        bases: other engines of the domain, by name or by object. What this one does not override
            comes from the first in their C3 order that does.
        domain_version: the minor versions of the domain that the engine was written for, such as
            "1.2" or "1.2;1.4-1.6".
        auto: whether "auto" may choose it.
    """

    def __init__(
        self,
        domain: DomainLike,
        name: str,
        bases: Iterable[str | AccelerationEngine | type] | None = None,
        *,
        domain_version: str | None = None,
        auto: bool = True,
    ) -> None:
        self._allows_auto = auto
        self._domain = domain_name(domain, CoheriqEngineError)
        self._name = check_text(name, "name", CoheriqEngineError)
        self._coheriq_identity = (self._domain, self._name)
        self._origin = Origin()
        self._materialized_by: Origin | None = None
        self._overrides: dict[str, tuple[Callable[..., Any], Origin]] = {}
        self._hooks: dict[int, tuple[Callable[[], object], Origin]] = {}
        self._builder: native.EngineBuilder | None = None
        self._was_refused = False
        names = base_names(bases, self._domain)

        earlier = _engines.get(self._coheriq_identity)
        if earlier and not (earlier._was_refused or self._origin.reruns(earlier._origin)):
            earlier = None
        if earlier is not None and earlier._materialized_by is None:
            # It was refused, or its import failed half way. Dropping the builder frees the name.
            earlier._builder = None
            earlier = None

        try:
            self._builder = start_engine(self._domain, name, names, domain_version)
        except CoheriqEngineError:
            if earlier is None:
                raise
            # A reload: the core keeps its engine, and the new code takes the old code's place.
            self._builder, self._materialized_by = earlier._builder, earlier._materialized_by
            self._overrides, self._hooks = earlier._overrides, earlier._hooks

        _engines[self._coheriq_identity] = self

    def __repr__(self) -> str:
        return f"<AccelerationEngine {self._name!r} of {self._domain!r}>"

    @property
    def name(self) -> str:
        """The engine's name."""
        return self._name

    def _get_builder(self) -> native.EngineBuilder:
        if self._builder is None:
            raise CoheriqEngineError(
                _("Domain “%s” already has an engine called “%s”") % self._coheriq_identity
            )
        return self._builder

    def _candidates(self) -> dict[str, Candidate]:
        if self._domain not in domains:
            raise CoheriqEngineError(
                _(
                    "Domain “{}” is not written in Python. Override its candidates as do_* methods "
                    "of a subclass of its type, and register that with coheriq.register_engine"
                ).format(self._domain)
            )
        return domains[self._domain].candidates

    if TYPE_CHECKING:

        @overload
        def override(self, target: Definition, /, *, name: str | None = None) -> Definition: ...

        @overload
        def override(
            self, target: str | None = None, /, *, name: str | None = None
        ) -> Callable[[Definition], Definition]: ...

    def override(self, target: object = None, /, *, name: str | None = None) -> Any:
        """Makes a function or a class replace the candidate of its own name, or of the given one.

        It is returned unchanged.
        """
        return decorate(target, name, self._override, CoheriqEngineError)

    def _override(self, implementation: Definition, name: str) -> Definition:
        candidates = self._candidates()
        origin = Origin()
        if name not in self._overrides or not origin.reruns(self._overrides[name][1]):
            self._get_builder().add_override(name)

        self._overrides[name] = (implementation, origin)
        candidates[name].overrides[self._name] = implementation
        if self._materialized_by is not None:
            candidates[name].forget()
        return implementation

    def next_implementation(self, name: str) -> Callable[..., Any]:
        """Returns a function that calls the implementation of a candidate after this engine's.

        Like `super()`, it follows the active lineage, which it looks at only when it is called.
        """
        candidates = self._candidates()
        if check_text(name, "name", CoheriqEngineError) not in candidates:
            raise CoheriqEngineError(
                _("Domain “{}” has no candidate “{}”").format(self._domain, name)
            )
        return candidates[name].follower(self._name)

    def on_check(self, function: Definition) -> Definition:
        """Registers a function that raises, with the reason, if the engine cannot run here."""
        return self._set_hook(native.COHERIQ_STAGE_CHECK, function)

    def on_activate(self, function: Definition) -> Definition:
        """Registers a function that takes the engine's resources, after its bases have theirs."""
        return self._set_hook(native.COHERIQ_STAGE_ACTIVATE, function)

    def on_deactivate(self, function: Definition) -> Definition:
        """Registers a function that gives them back, if another engine then fails to activate."""
        return self._set_hook(native.COHERIQ_STAGE_DEACTIVATE, function)

    def _set_hook(self, stage: int, function: Definition) -> Definition:
        if not callable(function):
            raise EngineTypeError(_("{!r} is not a function").format(function))

        origin = Origin()
        if stage in self._hooks:
            if not origin.reruns(self._hooks[stage][1]):
                raise CoheriqEngineError(_("Engine “{}” already has that hook").format(self._name))
        elif self._materialized_by is not None:
            raise CoheriqEngineError(_("Engine “{}” is already materialized").format(self._name))
        else:
            self._get_builder().set_hook(stage, lambda: self._run_hook(stage))

        self._hooks[stage] = (function, origin)
        return function

    def _run_hook(self, stage: int) -> None:
        if stage in self._hooks:
            self._hooks[stage][0]()
        # This covers an engine that is enabled from C or through PyGObject.
        if stage == native.COHERIQ_STAGE_ACTIVATE and self._domain in domains:
            domains[self._domain].take_over()

    def _find_drift(self) -> list[str]:
        from ._signatures import find_differences

        messages = []
        for name, (override, _origin) in self._overrides.items():
            candidate = self._candidates()[name]
            # A declared candidate's module is not imported just for this. An adopted function's
            # signature changes with its library, and a call that does not fit is declined.
            reference = None if isinstance(candidate, Adopted) else candidate.reference
            if reference is not None and (differences := find_differences(reference, override)):
                message = _("In engine “{}”, the override of “{}” differs from the candidate: {}")
                messages.append(printable(message.format(self._name, name, "; ".join(differences))))
        return messages

    def _complete(self, drift: list[str]) -> None:
        for message in drift:
            self._get_builder().add_warning(message)

        stage = native.COHERIQ_STAGE_ACTIVATE
        if self._domain in domains and domains[self._domain].adopts() and stage not in self._hooks:
            self._get_builder().set_hook(stage, lambda: self._run_hook(stage))

    def materialize(self) -> None:
        """Ends the overriding, loads the bases, and makes the engine available to enable.

        An override whose parameters, defaults or `async` differ from its candidate's draws a
        `CoheriqWarning`.
        """
        origin = Origin()
        drift = self._find_drift() if self._overrides else []
        for message in drift:
            warnings.warn(message, CoheriqWarning, stacklevel=2)

        if not origin.reruns(self._materialized_by):
            if self._materialized_by is None and not self._was_refused:
                self._complete(drift)
            try:
                self._get_builder().materialize()
            except CoheriqEngineError:
                self._was_refused = self._materialized_by is None
                raise
        self._was_refused = False
        self._materialized_by = origin
        note_engine(self._domain, self._name, origin.module, auto=self._allows_auto)
