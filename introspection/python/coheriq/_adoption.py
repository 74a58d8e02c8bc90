# SPDX-License-Identifier: LGPL-2.1-or-later
"""Candidates that stand in for the functions of a library that knows nothing of Coheriq.

Under `coheriq run` a candidate takes its place before its domain is defined, which waits for the
first call. Until then the program can still define a domain of that name itself.
"""

from __future__ import annotations

import _thread
import functools
import importlib
import os
import sys

from ._candidate import Candidate
from ._core import _, native
from ._errors import CoheriqDomainError, check_text
from ._helper import watch_package
from ._imports import when_imported
from ._patching import get_namespace, replace_everywhere

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    Function = Callable[..., Any]

_SITE = os.path.join(os.path.dirname(os.path.abspath(__file__)), "_site")


class _Binding(_thread._local):
    """The domains that this thread is loading or settling."""

    domains: tuple[str, ...] = ()


_binding = _Binding()
# By the names of domain, module and function.
_candidates: dict[tuple[str, str, str], Adopted] = {}


@functools.cache
def say_once(message: str) -> None:
    """Writes to standard error, since a warning could be fatal to a program that never chose us."""
    if sys.stderr is not None:
        print("coheriq:", message, file=sys.stderr)


def _parse_version(text: str) -> tuple[int, ...]:
    """Returns the major and minor numbers, or less if they are not there."""
    parts = [part[: len(part) - len(part.lstrip("0123456789"))] for part in text.split(".")[:2]]
    return tuple(int(part) for part in parts if part)


class Versions:
    """The minor versions of a library that a domain was tested with."""

    def __init__(self, text: str) -> None:
        self._text = check_text(text, "tested", CoheriqDomainError)
        self._ranges = [
            [_parse_version(end.strip()) for end in r.split("-")] for r in text.split(";")
        ]
        if any(len(ends) > 2 or {len(end) for end in ends} != {2} for ends in self._ranges):
            message = _("“{}” is not a list of minor versions, such as “1.2;1.4-2.1”")
            raise CoheriqDomainError(message.format(text))

    def mention_if_other(self, domain: str, module: str) -> None:
        library = module.partition(".")[0]
        version = get_namespace(sys.modules.get(library)).get("__version__")
        if library in sys.stdlib_module_names:
            library, version = "Python", "{}.{}".format(*sys.version_info)
        elif not isinstance(version, str):
            import importlib.metadata as metadata

            names = metadata.packages_distributions().get(library)
            version = metadata.version(names[0]) if names else "?"

        if not any(ends[0] <= _parse_version(version) <= ends[-1] for ends in self._ranges):
            message = _("Domain “{}” was tested with {} {}, and this is {}")
            say_once(message.format(domain, library, self._text, version))


class Deferred:
    """An override whose module is imported at its first call."""

    def __init__(self, load: Callable[[], Function]) -> None:
        self.load = load

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.load()(*args, **kwargs)


def _make_numpy_check() -> Function:
    """Returns the check that leaves a call to NumPy if an argument has `__array_function__`."""
    ndarray = sys.modules["numpy"].ndarray
    own, reason = ndarray.__array_function__, _("an argument has its own __array_function__")
    plain = frozenset([ndarray, int, float, complex, str, type(None)])

    def check(first: object = None, /, *args: object, **kwargs: object) -> None:
        if type(first) is ndarray and not args and not kwargs:
            return
        for value in (first, *args, *kwargs.values()):
            if (kind := type(value)) in plain:
                continue
            for each in set(map(type, value)) - plain if kind in (list, tuple) else (kind,):  # type: ignore[call-overload]
                if getattr(each, "__array_function__", own) is not own:
                    raise native.Decline(reason)

    return check


class Adopted(Candidate):
    forwarder_type = native.AdoptedForwarder
    module: str

    def __init__(self, domain: str, module: str, name: str) -> None:
        super().__init__(None, domain, name, module)  # type: ignore[arg-type]
        self.tested: Versions | None = None
        self.check: Function | None = None
        # The module that defines the domain, or nothing if its description does.
        self.definer = ""
        self.is_wanted = False

    def join(self, builder: native.DomainBuilder) -> None:
        builder.add_candidate(self.name)
        self._builder = builder

    def capture(self, found: object) -> bool:
        """Takes what the module has as the reference. Tells whether that is a function."""
        if self.reference is None and isinstance(found, type):
            say_once(_("{}.{} is a class, so it is not adopted").format(self.module, self.name))
        elif self.reference is None and callable(found):
            functools.update_wrapper(self.forwarder, found, updated=())
            self.reference = found
        return self.reference is not None

    def load_reference(self) -> Function:
        if self.reference is None:
            found = getattr(importlib.import_module(self.module), self.name, None)
            if not self.capture(found):
                message = _("Domain “{}” declares “{}” in module {}, which does not define it")
                raise CoheriqDomainError(message.format(self.domain, self.name, self.module))
        assert self.reference is not None
        return self.reference

    def _load_domain(self) -> bool:
        """Tells whether the domain of its name is the one that adopts it."""
        if self._builder is None or not self.is_usable:
            try:
                if self.definer:
                    importlib.import_module(self.definer)
                else:
                    native.get_engine_variable(self.domain)
            except CoheriqDomainError:
                # The program has taken the name.
                return False
            except ImportError as error:
                name = type(error).__name__
                say_once(_("Cannot import {}: {}: {}").format(self.definer, name, error))
        return self.is_usable

    def _implementation_of(self, engine: str) -> Function:
        implementation = super()._implementation_of(engine)
        return implementation.load() if isinstance(implementation, Deferred) else implementation

    def get_implementation(self, forwarder: native.Forwarder) -> Function:
        if not self._load_domain():
            return self.load_reference()
        return super().get_implementation(forwarder)

    def bind(self, forwarder: native.Forwarder) -> Function:
        reference = self.load_reference()
        # What an engine imports may use the library, and cannot know that it should not.
        if self.domain in _binding.domains:
            return reference

        outer, _binding.domains = _binding.domains, (*_binding.domains, self.domain)
        try:
            if self._load_domain():
                return super().bind(forwarder)
        finally:
            _binding.domains = outer

        forwarder._set_target(reference)
        return reference

    def _guard(self, engine: str, override: Function) -> Function:
        if self.tested is not None:
            self.tested.mention_if_other(self.domain, self.module)

        check = self.check
        if check is None and hasattr(self.reference, "_implementation") and "numpy" in sys.modules:
            check = _make_numpy_check()

        is_watched = native.watch(self.forwarder, self.domain, None, self.name) is not None
        return native.guard(check, override, None if is_watched else self.follower(engine))

    def observe(self, observer: Function | None) -> None:
        # Measurements hold for one version of the library.
        if observer is not None and self.reference is not None:
            watch_package(self.module)
        super().observe(observer)

    def get_attribute(self, forwarder: native.Forwarder, name: str) -> Any:
        return getattr(self.load_reference(), name)

    def reduce(self, forwarder: native.Forwarder) -> Any:
        home = get_namespace(sys.modules.get(forwarder.__module__))
        if home.get(forwarder.__qualname__) is forwarder:
            return forwarder.__qualname__

        from pkgutil import resolve_name

        return resolve_name, (f"{self.module}:{self.name}",)


def get_candidate(domain: str, module: str, name: str) -> Adopted:
    key = (domain, module, name)
    return _candidates.get(key) or _candidates.setdefault(key, Adopted(*key))


def _place(candidates: Iterable[Adopted]) -> None:
    replace_everywhere([(candidate.reference, candidate.forwarder) for candidate in candidates])


def _await_lazy(namespace: dict[str, Any], waiting: dict[str, Adopted]) -> None:
    """Adopts what the module's `__getattr__` gives, when the program first asks for it."""
    find = namespace["__getattr__"]

    def find_and_adopt(name: str) -> Any:
        found, candidate = find(name), waiting.get(name)
        if candidate is None or not candidate.capture(found) or found is not candidate.reference:
            return found
        _place([candidate])
        return candidate.forwarder

    namespace["__getattr__"] = find_and_adopt


def _adopt_module(candidates: list[Adopted], module: object) -> None:
    namespace = get_namespace(module)
    _place([each for each in candidates if each.capture(namespace.get(each.name))])

    lazy = {each.name: each for each in candidates if each.name not in namespace}
    if lazy and "__getattr__" in namespace:
        _await_lazy(namespace, lazy)


def take_over(candidates: Iterable[Candidate]) -> None:
    """Puts the adopted ones in their modules: now, or as soon as those are imported."""
    by_module: dict[str, list[Adopted]] = {}
    for candidate in candidates:
        if isinstance(candidate, Adopted) and not candidate.is_wanted:
            candidate.is_wanted = True
            by_module.setdefault(candidate.module, []).append(candidate)

    for module, wanted in by_module.items():
        when_imported(module, functools.partial(_adopt_module, wanted))


# COHERIQ_ADOPT holds entries of the form MODULE:NAME,NAME:DEFINER:DOMAIN, with “;” between them.


def make_entry(domain: str, definer: str, module: str, names: Iterable[str]) -> str:
    escaped = domain.replace("%", "%25").replace(";", "%3B")
    return f"{module}:{','.join(names)}:{definer}:{escaped}"


def describe(candidates: Iterable[Candidate], definer: str) -> list[str]:
    """Returns the entries for one domain's candidates."""
    names: dict[tuple[str, str], list[str]] = {}
    for candidate in candidates:
        if isinstance(candidate, Adopted) and definer != "__main__":
            names.setdefault((candidate.domain, candidate.module), []).append(candidate.name)
    return [make_entry(domain, definer, module, each) for (domain, module), each in names.items()]


def list_variables(entries: list[str], path: bytes | None, earlier: bytes | None) -> list[bytes]:
    folders = [os.fsencode(_SITE), *([path] if path else [])]
    wanted = [*(earlier.split(b";") if earlier else []), *map(os.fsencode, entries)]
    if os.pathsep in _SITE:
        say_once(_("No library can be adopted, since PYTHONPATH cannot hold {}").format(_SITE))
        return []
    return [b"PYTHONPATH", b":".join(folders), b"COHERIQ_ADOPT", b";".join(dict.fromkeys(wanted))]


def prepare(entries: Iterable[str]) -> None:
    """Adopts what the entries list, without defining the domains."""
    for entry in entries:
        if entry.count(":") < 3:
            say_once(_("COHERIQ_ADOPT is damaged at “{}”").format(entry))
            continue

        module, names, definer, escaped = entry.split(":", 3)
        domain = escaped.replace("%3B", ";").replace("%25", "%")
        candidates = [get_candidate(domain, module, name) for name in names.split(",")]
        for candidate in candidates:
            candidate.definer = definer
        take_over(candidates)
