# SPDX-License-Identifier: LGPL-2.1-or-later
"""A Python domain's workloads, by which its engines are verified, probed and chosen."""

import array
import numbers
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from ._core import _
from ._errors import CoheriqDomainError, CoheriqTypeError

Prepare = Callable[[int, int], Callable[[], object]]


def list_sizes(sizes: Iterable[int], argument: str) -> list[int]:
    values = list(sizes) if isinstance(sizes, Iterable) else None
    if values is None or not all(isinstance(size, numbers.Integral) for size in values):
        raise CoheriqTypeError(_("“{}” must be a list of integers").format(argument))
    if not all(0 <= size < 2**63 for size in values):
        raise CoheriqDomainError(_("Each of “{}” must be from 0 to 2⁶³ − 1").format(argument))
    return [int(size) for size in values]


def _flatten(value: Any) -> Iterator[float]:
    if isinstance(value, numbers.Real):
        yield float(value)
    elif isinstance(value, numbers.Complex):
        yield from (float(value.real), float(value.imag))
    elif hasattr(value, "tolist"):
        yield from _flatten(value.tolist())
    elif isinstance(value, Iterable) and not isinstance(value, str | Mapping | set | frozenset):
        for item in value:
            yield from _flatten(item)
    else:
        raise TypeError(
            _("A workload’s result must be numbers, in sequences or arrays, not {}").format(
                type(value).__name__
            )
        )


class Workload:
    """The methods behind a `CoheriqWorkload`."""

    def __init__(self, prepare: Prepare, description: tuple[object, ...]) -> None:
        # Its class, name, candidate and tolerance, and its quick, full and check sizes.
        self.description = description
        self._prepare = prepare
        self._result: object = None

    def prepare(self, size: int, seed: int) -> None:
        self._solve = self._prepare(size, seed)
        if not callable(self._solve):
            raise TypeError(_("A workload must return the function that solves its problem"))

    def run(self) -> None:
        self._result = self._solve()

    def get_result(self) -> bytes:
        return array.array("d", _flatten(self._result)).tobytes()
