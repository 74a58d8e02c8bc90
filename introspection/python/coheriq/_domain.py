# SPDX-License-Identifier: LGPL-2.1-or-later
"""Domains that are defined in Python."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Callable, Iterable

from . import _adoption, _helper
from ._candidate import Candidate, decorate
from ._core import _, native
from ._errors import (
    CoheriqDomainError,
    CoheriqDomainWarning,
    DomainTypeError,
    check_text,
    printable,
)
from ._origin import Origin

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeVar, overload

    Definition = TypeVar("Definition", bound=Callable[..., Any])
    Preparer = TypeVar("Preparer", bound=Callable[[int, int], Callable[[], object]])


class DomainState:
    """What outlives a reload of the module that defines the domain."""

    def __init__(self, builder: native.DomainBuilder) -> None:
        self.builder = builder
        self.origin = Origin()
        # The module that another process imports to get it, or nothing if a description finds it.
        self.definer = "" if _helper.loading.from_folder else self.origin.module
        self.materialized_by: Origin | None = None
        self.candidates: dict[str, Candidate] = {}
        # By class and name, the arguments of each Workload.
        self.workloads: dict[tuple[str, str], tuple[tuple[Any, ...], Origin]] = {}

    def adopts(self) -> bool:
        return any(isinstance(each, _adoption.Adopted) for each in self.candidates.values())

    def take_over(self) -> None:
        _adoption.take_over(self.candidates.values())

    def list_workloads(self) -> list[Any]:
        from ._workload import Workload

        candidates = self.candidates.values()
        return [Workload(candidates, *arguments) for arguments, _origin in self.workloads.values()]


domains: dict[str, DomainState] = {}


def publish_signatures() -> None:
    """Tells the core the candidates' signatures, which take too long to get in every program."""
    for state in list(domains.values()):
        for candidate in state.candidates.values():
            candidate.describe(with_signature=True)


def _list_sizes(sizes: Iterable[int], argument: str) -> list[int]:
    values = list(sizes) if isinstance(sizes, Iterable) else None
    if values is None or not all(hasattr(size, "__index__") for size in values):
        raise DomainTypeError(_("“{}” must be a list of integers").format(argument))
    if not all(0 <= size < 2**63 for size in values):
        raise CoheriqDomainError(_("Each of “{}” must be from 0 to 2⁶³ − 1").format(argument))
    return [int(size) for size in values]


def _warn_unless_module(name: str) -> None:
    """Warns only a program whose filters name the warning, since others may make any fatal."""
    if not any(rule[2] is CoheriqDomainWarning for rule in warnings.filters):
        return

    import contextlib
    from importlib.util import find_spec

    # For a dotted name, it imports the parent, which may raise anything.
    with contextlib.suppress(Exception):
        if name in sys.modules or find_spec(name) is not None:
            return
    message = _("Domain “{}” does not name an importable module").format(name)
    warnings.warn(message, CoheriqDomainWarning, stacklevel=3)


class AccelerationDomain:
    """A library's set of candidates: the functions and classes that an engine may replace.

    Args:
        name: unique in the process.
        env_prefix: if given, first use reads the engine's name from `<env_prefix>_ENGINE`.
        version: such as "1.2", for engines to state what they were written for.
        oldest_version: the earliest version whose engines still work. By default, `version`.
    """

    def __init__(
        self,
        name: str,
        env_prefix: str | None = None,
        *,
        version: str | None = None,
        oldest_version: str | None = None,
    ) -> None:
        self._name = check_text(name, "name", CoheriqDomainError)
        texts = {"env_prefix": env_prefix, "version": version, "oldest_version": oldest_version}
        for argument, value in texts.items():
            if value is not None:
                check_text(value, argument, CoheriqDomainError)

        if name:
            _warn_unless_module(name)

        origin = Origin()
        if name not in domains or not origin.reruns(domains[name].origin):
            domains[name] = DomainState(
                native.DomainBuilder(name, env_prefix, version, oldest_version)
            )
        self._state = domains[name]
        self._state.origin = origin

    def __repr__(self) -> str:
        return f"<AccelerationDomain {self._name!r}>"

    @property
    def name(self) -> str:
        """The domain's name."""
        return self._name

    if TYPE_CHECKING:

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
            self._state.builder.add_candidate(name)

        candidate = Candidate(self._state.builder, self._name, name)
        marked = candidate.define(reference)
        self._add(candidate)
        return marked

    def _add(self, candidate: Candidate) -> None:
        candidate.register()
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
            candidate = Candidate(self._state.builder, self._name, name, module)
            self._add(candidate)

        candidate.declared_by = origin
        return candidate.forwarder

    def adopt(
        self,
        module: str,
        *names: str,
        tested: str | None = None,
        check: Callable[..., object] | None = None,
    ) -> None:
        """Makes candidates of functions of a module that knows nothing of Coheriq.

        The originals are the references. The candidates replace them, in every module that has
        them, once an engine is enabled or `coheriq run` asks. This imports nothing.

        Args:
            module: the module's name.
            names: the functions' names, which are the candidates' too. One that the module lacks
                is left out.
            tested: the library's minor versions that the domain was tested with, such as
                "1.24-2.4;3.1". Any other is mentioned once on standard error.
            check: gets each call's arguments before any engine, and raises `Decline` where the
                library's own way of dispatching comes first.
        """
        for text in (module, *names):
            check_text(text, "module" if text is module else "names", CoheriqDomainError)
            if not all(
                part.isidentifier() for part in (text.split(".") if text is module else [text])
            ):
                raise CoheriqDomainError(_("“{}” is not a Python name").format(text))
        if not names:
            raise CoheriqDomainError(_("Name the functions of {} to adopt").format(module))
        if check is not None and not callable(check):
            raise DomainTypeError(_("{!r} is not a function").format(check))
        versions = _adoption.Versions(tested) if tested is not None else None

        origin = Origin()
        for name in names:
            candidate = _adoption.get_candidate(self._name, module, name)
            known = self._state.candidates.get(name)
            if known is not candidate or not origin.reruns(candidate.declared_by):
                candidate.join(self._state.builder)
                self._state.candidates[name] = candidate
            candidate.declared_by, candidate.tested, candidate.check = origin, versions, check

    def workload(
        self,
        kernel_class: str,
        sizes: Iterable[int] = (),
        *,
        full_sizes: Iterable[int] = (),
        check_sizes: Iterable[int] = (),
        tolerance: float = 1e-9,
        candidate: str | None = None,
        compare: Callable[[Any, Any], object] | None = None,
    ) -> Callable[[Preparer], Preparer]:
        """Returns a decorator that supplies a problem by which engines are checked and timed.

        The decorated function takes a size and a seed, makes the problem, and returns a function
        that solves it through the library's public API. Only that one is timed. Its result, or
        the exception that the library raises, is compared with the reference's, and so are the
        candidates' arguments afterwards.

        Args:
            kernel_class: the kind of work that the problem stands for; any name.
            sizes: those that every probe times. "auto" judges by the first.
            full_sizes: further ones that a full probe times.
            check_sizes: awkward ones, at which results are only checked.
            tolerance: how far a float may be from the reference's, as a fraction of the largest
                magnitude in its list or array.
            candidate: the one that does the work, for the record of who answered.
            compare: where many answers are right, a function that takes the reference's result and
                an engine's. Returning False, or raising as `assert` does, is a miss.
        """
        check_text(kernel_class, "kernel_class", CoheriqDomainError)
        if candidate is not None:
            check_text(candidate, "candidate", CoheriqDomainError)
        if not isinstance(tolerance, int | float):
            raise DomainTypeError(_("The tolerance must be a number"))
        if compare is not None and not callable(compare):
            raise DomainTypeError(_("{!r} is not a function").format(compare))

        panels = (
            _list_sizes(sizes, "sizes"),
            _list_sizes(full_sizes, "full_sizes"),
            _list_sizes(check_sizes, "check_sizes"),
        )
        if not kernel_class or not any(panels) or not 0 <= tolerance < float("inf"):
            raise CoheriqDomainError(
                _("A workload needs a class, a size, and a finite tolerance that is not negative")
            )

        def decorator(prepare: Preparer) -> Preparer:
            state, origin = self._state, Origin()
            name = getattr(prepare, "__name__", kernel_class)
            earlier = state.workloads.get((kernel_class, name))
            if earlier is not None and not origin.reruns(earlier[1]):
                raise CoheriqDomainError(
                    _("Class “{}” already has a workload called “{}”").format(kernel_class, name)
                )

            description = (kernel_class, printable(name), candidate, *panels)
            arguments = (prepare, compare, float(tolerance), description)
            state.workloads[kernel_class, name] = (arguments, origin)
            native.set_workloads(self._name, state.list_workloads)
            _helper.require_module(self._name, origin.module)
            return prepare

        return decorator

    def materialize(self) -> None:
        """Ends the marking of candidates. From now on they can be used, and engines made."""
        origin = Origin()
        if not origin.reruns(self._state.materialized_by):
            for candidate in self._state.candidates.values():
                candidate.is_usable = True
                candidate.describe(with_signature=False)
            native.claim_domain(self._name)
            native.set_recording_hook(self._name)
            self._state.builder.materialize()
        self._state.materialized_by = origin
        if origin.module != "__main__":
            _helper.require_module(self._name, origin.module)

        if self._state.adopts() and os.environ.get(native.get_engine_variable(self._name) or ""):
            self._state.take_over()
