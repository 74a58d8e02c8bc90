# SPDX-License-Identifier: LGPL-2.1-or-later
"""Lets coroutines and generators decline. They run after the forwarder's call has returned."""

from __future__ import annotations

import functools

from ._core import native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator
    from typing import Any

    Function = Callable[..., Any]
    # Takes note of the exception, and returns the next implementation.
    OnDecline = Callable[[native.Decline], Function]


# Flags of a code object. The inspect module, which has them, takes long to import.
_GENERATOR = 0x20
_COROUTINE = 0x80
_ITERABLE_COROUTINE = 0x100


def _resume(generator: Generator[Any, Any, Any], item: object) -> Generator[Any, Any, Any]:
    """Is `yield from`, for a generator that has given its first item already."""
    try:
        while True:
            try:
                sent = yield item
            except BaseException as error:
                item = generator.throw(error)
                continue
            if sent is None:
                break
            item = generator.send(sent)
    except StopIteration as end:
        return end.value
    return (yield from generator)


def catch_late_declines(override: Function, on_decline: OnDecline) -> Function:
    """Returns any other kind of override as it is."""

    async def coroutine(*args: Any, **kwargs: Any) -> Any:
        try:
            return await override(*args, **kwargs)
        except native.Decline as decline:
            following = on_decline(decline)
        return await following(*args, **kwargs)

    def generate(generator: Any, args: Any, kwargs: Any) -> Generator[Any, Any, Any]:
        try:
            item = next(generator)
        except StopIteration as end:
            return end.value
        except native.Decline as decline:
            following = on_decline(decline)
        else:
            return (yield from _resume(generator, item))
        return (yield from following(*args, **kwargs))

    def start_coroutine(*args: Any, **kwargs: Any) -> Any:
        # Wrong arguments must raise now. This runs none of the body, and keeping it for later
        # would draw a warning if the caller's task were cancelled before it began.
        override(*args, **kwargs).close()
        return coroutine(*args, **kwargs)

    def start_generator(*args: Any, **kwargs: Any) -> Any:
        generator = override(*args, **kwargs)
        # Numba's generators, for one, are only iterators.
        return generate(generator, args, kwargs) if hasattr(generator, "throw") else generator

    flags = getattr(getattr(override, "__code__", None), "co_flags", 0)
    if not isinstance(flags, int) or flags & _ITERABLE_COROUTINE:
        return override
    if not flags & (_GENERATOR | _COROUTINE):
        return override

    # Warnings, and the names of asyncio's tasks, show these.
    for wrapper in (coroutine, generate):
        functools.update_wrapper(wrapper, override, ("__name__", "__qualname__"), ())
    return start_generator if flags & _GENERATOR else start_coroutine
