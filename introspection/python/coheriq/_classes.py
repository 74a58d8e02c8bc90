# SPDX-License-Identifier: LGPL-2.1-or-later
"""Dispatch of a marked class. It stays the class it was, but for its `__new__`."""

from __future__ import annotations

import _thread
import copyreg
import functools

from ._core import _, native
from ._errors import DomainTypeError
from ._pickling import forwarders

TYPE_CHECKING = False
if TYPE_CHECKING:
    import inspect
    from typing import Any

    from ._pickling import Key


class _Finished(_thread._local):
    """Holds the object that a factory has just built, and whose `__init__` must not run again."""

    instance: object = None

    def __reduce__(self) -> str:
        """A class that is pickled by value takes along the globals of its methods."""
        return "_finished"


_finished = _Finished()


class Interceptor:
    """The `__new__` of a marked class.

    cloudpickle and dill copy a script's class with its attributes, this one among them. The copy
    finds its class at first use, and dispatches only in a process that has the candidate.
    """

    def __init__(self, key: Key, forwarder: native.Forwarder | None, own_new: Any = None) -> None:
        self.marked: Any = None
        self.forwarder = forwarder
        self.own_new = own_new
        self._key = key

    def __reduce__(self) -> tuple[Any, ...]:
        own_new = getattr(self.own_new, "__func__", self.own_new)
        return _revive_interceptor, (self._key, own_new)

    def install(self, marked: Any) -> None:
        self.own_new = vars(marked).get("__new__")
        if isinstance(self.own_new, Interceptor):
            raise DomainTypeError(_("{!r} is already a candidate").format(marked))

        try:
            marked.__new__ = self
        except TypeError:
            raise DomainTypeError(
                _("{!r} is immutable; mark a subclass, or a function that builds it").format(marked)
            ) from None

        self.__set_name__(marked, "__new__")
        self._keep_copies_undispatched()

    def __set_name__(self, owner: type, name: str) -> None:
        # A later decorator, such as dataclass(slots=True), may replace the class with a copy.
        self.marked = owner
        self._constructor = _Constructor(self, owner)

    def find_marked(self, cls: type) -> Any:
        """Returns the marked class, given it or a subclass."""
        if self.marked is None:
            owner = next(base for base in cls.__mro__ if vars(base).get("__new__") is self)
            self.__set_name__(owner, "__new__")
        return self.marked

    def __get__(self, instance: object, owner: type) -> _Constructor:
        if self.marked is None:
            self.find_marked(owner)
        return self._constructor if owner is self.marked else _Constructor(self, owner)

    def _keep_copies_undispatched(self) -> None:
        """Pickle and copy call `__new__` too, but the state that they hold is the reference's."""
        own = vars(self.marked).get("__reduce_ex__")

        def __reduce_ex__(instance: Any, protocol: int) -> Any:
            marked = self.find_marked(type(instance))
            recipe: Any = (
                own(instance, protocol)
                if own is not None
                else super(marked, instance).__reduce_ex__(protocol)
            )
            if type(instance) is not marked or isinstance(recipe, str):
                return recipe

            function, args, *state = recipe
            if function is vars(copyreg)["__newobj__"]:
                return (_restore, (args[0], args[1:], {}), *state)
            if function is vars(copyreg)["__newobj_ex__"]:
                return (_restore, args, *state)
            return recipe

        self.marked.__reduce_ex__ = __reduce_ex__

    def original_new(self, cls: Any) -> Any:
        if self.own_new is not None:
            return self.own_new.__get__(None, cls)
        return super(self.find_marked(cls), cls).__new__

    def allocate(self, cls: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """Does what `__new__` did before the class was marked."""
        new = self.original_new(cls)
        if new is not object.__new__:
            return new(cls, *args, **kwargs)
        if (args or kwargs) and cls.__init__ is object.__init__:
            raise TypeError(f"{cls.__name__}() takes no arguments")
        return new(cls)

    def build_reference(self, /, *args: Any, **kwargs: Any) -> Any:
        instance = self.allocate(self.marked, args, kwargs)
        if self.marked in type(instance).__mro__:
            type(instance).__init__(instance, *args, **kwargs)
        return instance


class _Constructor:
    """What `owner.__new__` gives. It has the signature that the class would have unmarked."""

    __name__ = "__new__"

    def __init__(self, interceptor: Interceptor, owner: Any) -> None:
        self._interceptor = interceptor
        self._owner = owner

    def __call__(self, cls: type, /, *args: Any, **kwargs: Any) -> Any:
        interceptor = self._interceptor
        forwarder = interceptor.forwarder
        if cls is not interceptor.marked or forwarder is None:
            return interceptor.allocate(cls, args, kwargs)

        if forwarder._target is None:
            forwarder._candidate.bind(forwarder)
        # The reference won. It is another interceptor's if a reload has superseded this class.
        if isinstance(getattr(forwarder._target, "__self__", None), Interceptor):
            return interceptor.allocate(cls, args, kwargs)

        # This is `cls.__new__(cls)`, whose caller goes on to fill in the reference's state.
        if not args and not kwargs and self._needs_arguments:
            return interceptor.allocate(cls, args, kwargs)

        instance = forwarder(*args, **kwargs)
        # Python goes on to call `__init__` on any instance of the class that we return.
        if cls in type(instance).__mro__:
            _skip_next_init(instance)
        return instance

    @functools.cached_property
    def _needs_arguments(self) -> bool:
        try:
            self.__signature__.bind(self._owner)
        except TypeError:
            return True
        except ValueError:
            pass
        return False

    @property
    def __signature__(self) -> inspect.Signature:
        from ._signatures import get_signature

        owner = self._owner if self._interceptor.marked in self._owner.__mro__ else None
        for base in (owner or self._interceptor.marked).__mro__[:-1]:
            new = vars(base).get("__new__")
            new = new.own_new if isinstance(new, Interceptor) else new
            if isinstance(new, staticmethod):
                return get_signature(new.__func__)
            if "__init__" in vars(base):
                return get_signature(base.__init__)

        # A built-in base, such as `int`, may take arguments in its `__new__` alone.
        if self._interceptor.original_new(self._interceptor.marked) is not object.__new__:
            return get_signature(lambda cls, *args, **kwargs: None)
        return get_signature(lambda cls: None)


def _restore(cls: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """Pickles refer to this function by name."""
    interceptor = vars(cls).get("__new__")
    if isinstance(interceptor, Interceptor):
        return interceptor.allocate(cls, args, kwargs)
    return cls.__new__(cls, *args, **kwargs)


def _revive_interceptor(key: Key, own_new: Any) -> Interceptor:
    """Pickles refer to this function by name."""
    return Interceptor(key, forwarders.get(key), own_new and staticmethod(own_new))


def _guard_init(cls: Any) -> Any:
    own = vars(cls).get("__init__")

    def __init__(self: object, /, *args: Any, **kwargs: Any) -> None:
        if self is _finished.instance:
            _finished.instance = None
        elif own is not None:
            own(self, *args, **kwargs)
        else:
            super(cls, self).__init__(*args, **kwargs)

    return __init__


_GUARD_CODE = _guard_init(object).__code__


def _skip_next_init(instance: object) -> None:
    cls: Any = type(instance)
    if cls.__init__ is object.__init__:
        return

    if getattr(vars(cls).get("__init__"), "__code__", None) != _GUARD_CODE:
        # It keeps our module, where dill then finds its globals.
        cls.__init__ = functools.wraps(cls.__init__, ("__qualname__", "__doc__"))(_guard_init(cls))
    _finished.instance = instance
