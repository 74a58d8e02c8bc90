# SPDX-License-Identifier: LGPL-2.1-or-later
"""What indexing gives for elements that one other process of a job holds."""

from typing import Any, NoReturn

import numpy
from numpy.lib.mixins import NDArrayOperatorsMixin

from ._core import _
from ._excerpt import WRITING_ATTRIBUTES, WRITING_METHODS
from ._rows import Rows

_VIEWING_METHODS = ("ravel", "reshape", "squeeze", "swapaxes", "transpose", "view")
_LAYOUT = ("dtype", "itemsize", "nbytes", "ndim", "shape", "size")


class Remote(NDArrayOperatorsMixin):
    """Elements that can be written, since their holder makes the same write, but not read.

    Python runs `a[i] += 1` as a read, an operation and a write, and the holder's read does not
    communicate. So here the operation runs on a dummy of the same shape and type, which raises the
    errors and makes the collective calls that the holder's does. No value of the dummy gets out.
    """

    _dummy: Any
    _rows: Rows

    def __init__(self, dummy: Any, rows: Rows) -> None:
        vars(self).update(_dummy=dummy, _rows=rows)

    def _refuse(self, *args: object, **options: object) -> NoReturn:
        raise ValueError(
            _(
                "Another rank alone holds the rows {}:{}, so this one cannot read them. Index with "
                "the array’s local_rows, or take numpy.asarray of all of it on every rank"
            ).format(self._rows.numbers.start, self._rows.numbers.stop)
        )

    __array__ = __array_function__ = __contains__ = __reduce_ex__ = _refuse
    __bool__ = __complex__ = __float__ = __format__ = __int__ = __round__ = __str__ = _refuse

    def __repr__(self) -> str:
        numbers = self._rows.numbers
        return f"<another rank’s elements, in rows {numbers.start}:{numbers.stop}>"

    def __len__(self) -> int:
        return len(self._dummy)

    def __getitem__(self, index: Any) -> "Remote":
        return Remote(self._dummy[dummy_of(index)], self._rows)

    def __setitem__(self, index: Any, values: Any) -> None:
        self._dummy[dummy_of(index)] = dummy_of(values)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)

        value = getattr(self._dummy, name)
        if name in _LAYOUT:
            return value
        if name == "T" or name in WRITING_ATTRIBUTES:
            return Remote(value, self._rows)
        if name not in WRITING_METHODS + _VIEWING_METHODS:
            self._refuse()

        def method(*args: Any, **options: Any) -> Remote | None:
            result = value(*map(dummy_of, args), **options)
            return None if result is None else Remote(result, self._rows)

        return method

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self._dummy, name, dummy_of(value))

    def __array_ufunc__(self, ufunc: Any, method: Any, *inputs: Any, **options: Any) -> Any:
        outputs = options.pop("out", ())
        if not all(isinstance(x, Remote) for x in (inputs[:1] if method == "at" else outputs)):
            self._refuse()
        # A NumPy scalar is replaced by an operation in place, not written.
        if outputs and all(isinstance(x._dummy, numpy.ndarray) for x in outputs):
            options["out"] = tuple(map(dummy_of, outputs))

        with numpy.errstate(all="ignore"):
            result = getattr(ufunc, method)(*map(dummy_of, inputs), **options)
        if isinstance(result, tuple):
            return tuple(Remote(part, self._rows) for part in result)
        return None if result is None else Remote(result, self._rows)


def dummy_of(value: Any) -> Any:
    return value._dummy if isinstance(value, Remote) else value
