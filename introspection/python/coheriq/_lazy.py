# SPDX-License-Identifier: LGPL-2.1-or-later
"""Finishes the work that a result has put off, so that it is timed."""

import contextlib
import itertools
from collections.abc import AsyncIterable, Awaitable, Iterable, Iterator, Sized
from typing import Any

from ._results import MAX_DEPTH, get_fields

_PLAIN = frozenset([type(None), bool, int, float, complex, str, bytes])


async def _wait_for(value: Any, max_items: int | None) -> Any:
    if isinstance(value, Awaitable):
        return await value

    items = []
    async for item in value:
        items.append(item)
        if len(items) == max_items:
            break
    return items


def _may_be_deferred(value: Any) -> bool:
    """Tells whether it gives its elements only by `__array__`, which may compute them each time."""
    cls = type(value)
    return hasattr(cls, "__array__") and not (hasattr(cls, "tolist") or hasattr(cls, "axes"))


class Finisher:
    """Replaces iterators with lists of their items, and awaitables with their results, and has
    deferred arrays compute their elements.

    Searching a large result takes time that no engine should be charged for. So a search notes how
    deep such parts lie, and a timed run looks only that deep.
    """

    def __init__(self, depth: int = MAX_DEPTH, max_items: int | None = None) -> None:
        self._max_items = max_items
        self._max_depth = depth
        self._seen: dict[int, object] = {}
        # That of the deepest part that it has finished.
        self.depth = -1

    def finish(self, value: Any, depth: int = 0) -> Any:
        if type(value) in _PLAIN or id(value) in self._seen:
            return value

        is_array = hasattr(type(value), "__array__") or hasattr(type(value), "tocoo")
        if _may_be_deferred(value):
            self.depth = max(self.depth, depth)
            # If this fails, so does reading the result, which reports it.
            with contextlib.suppress(Exception):
                value.__array__()
        if isinstance(value, Awaitable | AsyncIterable):
            import asyncio

            self.depth = max(self.depth, depth)
            return self.finish(asyncio.run(_wait_for(value, self._max_items)), depth)
        if isinstance(value, Iterator) or (
            isinstance(value, Iterable) and not (is_array or isinstance(value, Sized))
        ):
            self.depth = max(self.depth, depth)
            value = itertools.islice(value, self._max_items)
            # An item may be valid only until the next one is taken, as in itertools.groupby.
            if depth < self._max_depth:
                return [self.finish(item, depth + 1) for item in value]
            return list(value)

        return self._finish_parts(value, depth + 1) if depth < self._max_depth else value

    def _finish_parts(self, value: Any, depth: int) -> Any:
        if isinstance(value, tuple):
            items = [self.finish(item, depth) for item in value]
            if all(new is old for new, old in zip(items, value, strict=True)):
                return value
            return getattr(value, "_make", tuple)(items)

        # These are changed in place, and so once.
        self._seen[id(value)] = value
        if isinstance(value, list | dict):
            for key, item in list(enumerate(value) if isinstance(value, list) else value.items()):
                if (finished := self.finish(item, depth)) is not item:
                    value[key] = finished
        else:
            for name, item in (get_fields(value) or {}).items():
                if (finished := self.finish(item, depth)) is not item:
                    object.__setattr__(value, name, finished)
        return value
