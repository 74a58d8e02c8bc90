# SPDX-License-Identifier: LGPL-2.1-or-later
"""Lets coroutines and generators decline. They run after the forwarder's call has returned."""

from __future__ import annotations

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

    flags = getattr(getattr(override, "__code__", None), "co_flags", 0)
    if isinstance(flags, int) and flags & _GENERATOR:
        return lambda *args, **kwargs: generate(override(*args, **kwargs), args, kwargs)
    return coroutine if isinstance(flags, int) and flags & _COROUTINE else override
