# SPDX-License-Identifier: LGPL-2.1-or-later
"""Runs a Python domain's workload, in a helper process."""

import collections
import pickle
import sys
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator
from typing import Any

from ._adoption import take_over
from ._candidate import Candidate
from ._core import _, native
from ._errors import CoheriqError, printable
from ._lazy import Finisher
from ._results import Converter, Opaque

# In one run, the arguments of this many calls of each candidate are compared.
MAX_CALLS = 64
# An engine that returns a buffer of its own overwrites this, so it counts as an argument.
EARLIER = "result of an earlier run"


class _Observer:
    """Sees the outermost calls of candidates in one run, and notes the arguments that change."""

    def __init__(self, tolerance: float, earlier_result: object) -> None:
        self.changed: dict[str, Any] = {}
        self.raised: BaseException | None = None
        self.has_lazy_results = False
        self._tolerance = tolerance
        self._counts: collections.Counter[str] = collections.Counter()
        self._thread = threading.local()
        self._pending = [(EARLIER, earlier_result, self._copy(earlier_result))]

    def _copy(self, value: object) -> Any:
        return Converter(self._tolerance, may_iterate=False).convert(value)

    def __call__(self, name: str, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        if getattr(self._thread, "is_inside", False):
            return function(*args, **kwargs)

        self._thread.is_inside = True
        self._counts[name] += 1
        number = self._counts[name]
        arguments = [*enumerate(args, 1), *kwargs.items()] if number <= MAX_CALLS else []
        call = name if number == 1 else f"{name} (call {number})"
        copies = [(printable(f"{key} of {call}"), arg, self._copy(arg)) for key, arg in arguments]

        try:
            result = function(*args, **kwargs)
        except Exception as error:
            # With no frame of the callee's, this is a call that does not fit the signature.
            is_refusal = isinstance(error, TypeError) and not getattr(
                error.__traceback__, "tb_next", None
            )
            self.raised = None if is_refusal else error
            raise
        finally:
            self._thread.is_inside = False
            self._note_changes(copies)

        # A generator or a coroutine has yet to do its work.
        if isinstance(result, Iterator | AsyncIterator | Awaitable):
            self.has_lazy_results = True
            self._pending += copies
        return result

    def _note_changes(self, copies: Iterable[tuple[str, object, Any]]) -> None:
        for name, value, before in copies:
            if (after := self._copy(value)) != before:
                self.changed[name] = after

    def finish(self) -> dict[str, Any]:
        self._note_changes(self._pending)
        return self.changed


class Workload:
    """The methods behind a `CoheriqWorkload`."""

    def __init__(
        self,
        candidates: Iterable[Candidate],
        prepare: Callable[[int, int], Callable[[], object]],
        compare: Callable[[Any, Any], object] | None,
        tolerance: float,
        description: tuple[object, ...],
    ) -> None:
        # Its class, name and candidate, and its quick, full and check sizes, come first.
        self.description = (*description, tolerance, compare is not None)
        self._candidates = candidates
        self._prepare = prepare
        self._compare = compare
        self._tolerance = tolerance
        self._observer: _Observer | None = None
        self._result: object = None
        self._earlier_result: object = None
        # What the checked runs have shown.
        self._lazy_depth = -1
        self._exception_types: set[type] = set()

    def prepare(self, size: int, seed: int) -> None:
        take_over(self._candidates)
        self._earlier_result = self._result
        self._observer = self._result = None
        self._solve = self._prepare(size, seed)
        if not callable(self._solve):
            raise TypeError(_("A workload must return the function that solves its problem"))

    def get_arguments(self) -> dict[str, Any]:
        """The core calls this before and after a run that it checks."""
        if self._observer is None:
            self._observer = _Observer(self._tolerance, self._earlier_result)
            return {EARLIER: 0}

        changed, self._observer = self._observer.finish(), None
        # To the core, 0.0 is a change from 0 that still agrees with it. So an engine may keep an
        # earlier result intact where the reference overwrites it.
        return {**changed, EARLIER: 0.0 if EARLIER in changed else 0}

    def run(self) -> None:
        if self._observer is not None:
            self._run_checked(self._observer)
            return

        try:
            self._result = self._solve()
            if self._lazy_depth >= 0:
                self._result = Finisher(self._lazy_depth).finish(self._result)
        except Exception as error:
            if type(error) not in self._exception_types:
                raise
            self._result = error

    def _run_checked(self, observer: _Observer) -> None:
        """An exception is a result if the library raised it, and an error if the workload did."""
        finisher, is_library_running = Finisher(), False
        # The observer adds frames to each call of a recursive candidate.
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(4 * limit)
        for candidate in self._candidates:
            candidate.observe(observer)

        try:
            result = self._solve()
            is_library_running = observer.has_lazy_results
            self._result = finisher.finish(result)
        except Exception as error:
            is_result = is_library_running or error is observer.raised
            if not is_result or isinstance(error, CoheriqError | MemoryError):
                raise
            self._result = error
            self._exception_types.add(type(error))
        finally:
            self._lazy_depth = max(self._lazy_depth, finisher.depth)
            sys.setrecursionlimit(limit)
            for candidate in self._candidates:
                candidate.observe(None)

    def get_tree(self) -> Any:
        if self._compare is None or isinstance(self._result, BaseException):
            return Converter(self._tolerance, may_iterate=True).convert(self._result)

        try:
            return pickle.dumps(self._result)
        except Exception as error:
            message = _("A compare= function needs a result that can be pickled: {}")
            return Opaque(printable(message.format(error)))

    def judge(self, pickled: bytes) -> tuple[int, str] | None:
        """Returns the code and message of a `CoheriqResultError`, or None for a right result."""
        assert self._compare is not None
        name = getattr(self._compare, "__name__", "compare")

        if isinstance(self._result, BaseException):
            reason = _("The engine raised {!r}").format(self._result)
            return native.COHERIQ_RESULT_ERROR_WRONG, printable(reason)
        try:
            expected = pickle.loads(pickled)
        except Exception as error:
            reason = _("The reference’s result cannot be unpickled: {!r}").format(error)
            return native.COHERIQ_RESULT_ERROR_UNCHECKED, printable(reason)

        try:
            verdict = self._compare(expected, self._result)
            if verdict is None or verdict:
                return None
            reason = _("{} rejects the result").format(name)
        except Exception as error:
            reason = _("{} rejects the result: {}").format(name, f"{type(error).__name__} {error}")
        return native.COHERIQ_RESULT_ERROR_WRONG, printable(reason.strip())
