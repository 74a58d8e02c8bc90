# SPDX-License-Identifier: LGPL-2.1-or-later
"""Checks and guards the `do_*` methods of Python subclasses of a typed domain."""

import contextlib
import functools
import sys
from collections.abc import Callable, Iterable
from typing import Any, NoReturn

from ._core import _, native
from ._errors import PYTHON_ERRORS, CoheriqEngineError, from_gerror, note_decline, to_gerror
from ._gi import Coheriq, GLib, GObject
from ._names import identity_of
from ._vfuncs import Results


def is_domain_class(cls: object) -> bool:
    return isinstance(cls, type) and issubclass(cls, Coheriq.Domain)


def _call_next(engine: Any, vfunc: Any, *args: object) -> Any:
    # The next engine may have an attribute of its own with the invoker's name, such as `log`.
    invoke = getattr(vfunc.get_container().get_g_type().pytype, vfunc.get_name())
    try:
        return invoke(engine.get_next(engine.__gtype__), *args)
    except GLib.Error as error:
        if error.domain != PYTHON_ERRORS:
            raise
        exception = from_gerror(error.domain, error.code, error.message)
    raise exception


class _NextImplementation:
    """Takes the place of a domain's own `do_*`, so that `super()` follows the lineage."""

    def __init__(self, vfunc: Any, is_candidate: bool) -> None:
        self._vfunc = vfunc
        self._is_candidate = is_candidate

    def __get__(self, engine: object, owner: type) -> Any:
        if engine is None:
            return self._vfunc.__get__(None, owner)
        if not self._is_candidate:
            return lambda *args: True
        return functools.partial(_call_next, engine, self._vfunc)


def _stop(method: str) -> NoReturn:
    """Ends the process, as the core does for a candidate that has no way to report a failure."""
    import traceback

    with contextlib.suppress(Exception):
        traceback.print_exc()
        message = _("{} failed, and its candidate has no way to report that").format(method)
        print(f"coheriq: {message}", file=sys.stderr, flush=True)
        sys.stdout.flush()
    native.stop()


def _guard(cls: type, function: Callable[..., Any], vfunc: Any) -> Callable[..., Any]:
    name = vfunc.get_name()
    method = f"{cls.__name__}.do_{name}"
    is_candidate = vfunc.get_container().get_g_type() != Coheriq.Engine.__gtype__
    results = Results(vfunc)

    @functools.wraps(function)
    def guarded(self: Any, *args: object) -> Any:
        if type(self) is not cls and identity_of(cls) is not None:
            # This is super(). A base has an instance of its own, on which the core calls its
            # stages, and other engines may come before it.
            return _call_next(self, vfunc, *args) if is_candidate else True

        try:
            if name == "check" and "_coheriq_failure" in vars(self):
                raise vars(self)["_coheriq_failure"]
            try:
                return results.check(method, function(self, *args))
            except native.Decline as decline:
                if not is_candidate:
                    raise
                note_decline(self.get_domain_name(), self.get_name(), name, decline)
            return results.check(method, _call_next(self, vfunc, *args))
        except BaseException as exception:
            if results.can_fail or not is_candidate:
                domain, code, message = to_gerror(exception)
                raise GLib.Error(message, domain, code) from None
            _stop(method)

    return guarded


def _guard_init(cls: Any) -> None:
    """PyGObject swallows an exception in `__init__`, so it is kept for the engine's check."""
    own = vars(cls).get("__init__")

    @functools.wraps(cls.__init__)
    def __init__(self: Any, *args: object, **kwargs: object) -> None:
        try:
            if own is not None:
                own(self, *args, **kwargs)
            else:
                super(cls, self).__init__(*args, **kwargs)
        except BaseException as exception:
            if type(self) is not cls:
                raise
            self._coheriq_failure = exception

    cls.__init__ = __init__


def _is_introspected(cls: type) -> bool:
    return "__info__" in vars(cls) or cls.__module__.startswith(("gi.", "__gi__"))


def _find_methods(cls: type) -> dict[str, Any]:
    """Returns the class's own `do_*` methods, and those of mixins, which PyGObject ignores."""
    methods: dict[str, Any] = {}
    seen = set()
    for base in cls.__mro__:
        # PyGObject has hooked these up already, or the lineage reaches them.
        is_inherited = base is not cls and (
            identity_of(base) is not None
            or (issubclass(base, GObject.Object) and issubclass(cls.__base__ or object, base))
        )
        for name, value in vars(base).items():
            if name.startswith("do_") and name not in seen and not _is_introspected(base):
                seen.add(name)
                if not is_inherited:
                    methods[name] = value
    return methods


def _refuse_unknown(cls: Any, name: str, known: Iterable[str]) -> None:
    signals = {*vars(cls).get("__gsignals__", ()), *GObject.signal_list_names(cls.__base__)}
    signals |= {str(v) or k for k, v in vars(cls).items() if isinstance(v, GObject.Signal)}
    others = {"get_property", "set_property", *(signal.replace("-", "_") for signal in signals)}
    for base in cls.__mro__:
        if "__info__" in vars(base):
            others |= {vfunc.get_name() for vfunc in base.__info__.get_vfuncs()}
    if name.removeprefix("do_") in others:
        return

    import difflib

    message = _("{}.{} overrides nothing.").format(cls.__name__, name)
    for match in difflib.get_close_matches(name, known, n=1):
        message += " " + _("Did you mean “{}”?").format(match)
    raise CoheriqEngineError(message)


def _prepare_subclass(cls: Any) -> None:
    """Runs as `__init_subclass__`, just before PyGObject hooks the methods up."""
    if "__gtype__" in vars(cls) or _is_introspected(cls):
        return

    vfuncs = {}
    for base in cls.__mro__[1:]:
        if "__info__" in vars(base) and issubclass(base, Coheriq.Engine):
            for vfunc in base.__info__.get_vfuncs():
                name = f"do_{vfunc.get_name()}"
                vfuncs[name] = vfunc
                if not isinstance(vars(base)[name], _NextImplementation):
                    setattr(base, name, _NextImplementation(vfunc, base is not Coheriq.Engine))

    methods = _find_methods(cls)
    # Each class needs a check of its own, to report a failed `__init__`.
    methods.setdefault("do_check", lambda self: super(cls, self).do_check())
    for name, function in methods.items():
        if name not in vfuncs:
            _refuse_unknown(cls, name, vfuncs)
        elif not callable(function):
            raise CoheriqEngineError(_("{}.{} is not a method").format(cls.__name__, name))
        else:
            setattr(cls, name, _guard(cls, function, vfuncs[name]))

    _guard_init(cls)


Coheriq.Engine.__init_subclass__ = classmethod(_prepare_subclass)
