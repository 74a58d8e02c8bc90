# SPDX-License-Identifier: LGPL-2.1-or-later
"""Checks what a `do_*` method returns. PyGObject would hand C a zero for anything wrong."""

import numbers
import operator
from collections.abc import Sequence
from typing import Any

from gi._gi import Direction, ObjectInfo, TypeTag

from ._core import _
from ._gi import GObject

_RANGES = {
    getattr(TypeTag, f"{prefix}INT{bits}"): range(first, first + 2**bits)
    for bits in (8, 16, 32, 64)
    for prefix, first in (("", -(2 ** (bits - 1))), ("U", 0))
}
_FLOAT_MAX = 3.4028234663852886e38


def _fits(value: Any, kind: Any, is_nullable: bool) -> bool:
    tag = kind.get_tag()
    if tag == TypeTag.VOID:
        return True
    if value is None:
        return is_nullable
    if tag in _RANGES:
        return hasattr(value, "__index__") and operator.index(value) in _RANGES[tag]
    if tag in (TypeTag.FLOAT, TypeTag.DOUBLE):
        if not isinstance(value, numbers.Real):
            return False
        return not _FLOAT_MAX < abs(float(value)) < float("inf") or tag == TypeTag.DOUBLE
    if tag in (TypeTag.UTF8, TypeTag.FILENAME):
        if isinstance(value, bytes):
            return tag == TypeTag.FILENAME and b"\0" not in value
        # Encoding raises for a lone surrogate.
        return isinstance(value, str) and (tag == TypeTag.FILENAME or b"\0" not in value.encode())
    if tag in (TypeTag.ARRAY, TypeTag.GLIST, TypeTag.GSLIST):
        element = kind.get_param_type(0)
        is_sequence = isinstance(value, Sequence) or hasattr(value, "__array__")
        return is_sequence and all(_fits(item, element, False) for item in value)
    if tag == TypeTag.GHASH:
        return hasattr(value, "items") and all(
            _fits(part, kind.get_param_type(i), False)
            for item in value.items()
            for i, part in enumerate(item)
        )
    if tag == TypeTag.INTERFACE:
        return _fits_type(value, kind.get_interface())
    return True


def _fits_type(value: Any, info: Any) -> bool:
    if hasattr(info, "get_values"):
        return isinstance(value, int)
    if not hasattr(info, "get_g_type") or info.get_g_type() == GObject.TYPE_NONE:
        return not isinstance(value, numbers.Number | str)
    if not isinstance(info, ObjectInfo) and info.get_g_type().is_a(GObject.TYPE_VALUE):
        return True
    return hasattr(value, "__gtype__") and bool(value.__gtype__.is_a(info.get_g_type()))


def _describe(kind: Any) -> str:
    is_named = kind.get_tag() == TypeTag.INTERFACE
    return str(kind.get_interface().get_name() if is_named else kind.get_tag_as_string())


def _type_of(argument: Any) -> Any:
    # PyGObject 3.52 renamed it.
    return (getattr(argument, "get_type_info", None) or argument.get_type)()


def _length_argument(kind: Any) -> int:
    if kind.get_tag() != TypeTag.ARRAY:
        return -1
    return int((getattr(kind, "get_array_length_index", None) or kind.get_array_length)())


class Results:
    """What a virtual function gives back: its return value, and then its out arguments."""

    def __init__(self, vfunc: Any) -> None:
        returned = vfunc.get_return_type()
        arguments = vfunc.get_arguments()
        lengths = {_length_argument(kind) for kind in (returned, *map(_type_of, arguments))}

        self.can_fail = bool(vfunc.can_throw_gerror())
        self._has_status = self.can_fail and returned.get_tag() == TypeTag.BOOLEAN
        self._kinds = [
            (_type_of(argument), argument.may_be_null())
            for i, argument in enumerate(arguments)
            if argument.get_direction() != Direction.IN and i not in lengths
        ]
        if returned.get_tag() != TypeTag.VOID or returned.is_pointer():
            self._kinds.insert(0, (returned, vfunc.may_return_null()))

    def check(self, method: str, result: Any) -> Any:
        """Returns the result for PyGObject, or raises."""
        if not self._kinds:
            return None
        if self._has_status and len(self._kinds) == 1 and result is None:
            return True

        values = result if len(self._kinds) > 1 and isinstance(result, tuple) else (result,)
        if self._has_status and values and values[0] is False:
            raise RuntimeError(_("{} returned False, and gave no reason").format(method))

        if (
            len(values) != len(self._kinds)
            or (self._has_status and values[0] is not True)
            or not all(_fits(v, *kind) for v, kind in zip(values, self._kinds, strict=True))
        ):
            wanted = [_describe(kind) for kind, _is_nullable in self._kinds]
            if self._has_status:
                wanted[0] = "True"
            raise TypeError(
                _("{} must return {}, not {:.80}").format(method, ", ".join(wanted), repr(result))
            )

        return tuple(values) if len(self._kinds) > 1 else result
