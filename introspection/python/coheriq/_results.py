# SPDX-License-Identifier: LGPL-2.1-or-later
"""Turns a workload's result, or a call's argument, into the tree that the core compares.

A tree is made of None, booleans, 64-bit integers, floats, text, bytes, lists, dictionaries with
text for keys, and the three records below. It shares nothing that can change with its source.
"""

import array
import dataclasses
import datetime
import decimal
import enum
import fractions
import itertools
import math
import numbers
import pathlib
import sys
import types
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import Any, NamedTuple

from ._core import _
from ._errors import printable

# The core gives up at about this depth too.
MAX_DEPTH = 32
# A sparse array of up to this many elements is compared as a dense one.
MAX_DENSE = 2**22

_KNOWN_BY_TEXT = (
    enum.Enum,
    datetime.date,
    datetime.time,
    datetime.timedelta,
    pathlib.PurePath,
    uuid.UUID,
)


class Array(NamedTuple):
    element_type: str
    shape: tuple[int, ...]
    data: bytes


class Raised(NamedTuple):
    type: str
    message: str


class Opaque(NamedTuple):
    reason: str


def name_type(value: object) -> str:
    return printable(
        f"{type(value).__module__}.{type(value).__qualname__}".removeprefix("builtins.")
    )


def _element_type(cls: type) -> str | None:
    if issubclass(cls, bool):
        return "bool"
    if issubclass(cls, numbers.Rational):
        return "int64" if issubclass(cls, numbers.Integral) else None
    if issubclass(cls, numbers.Complex):
        return "float64" if issubclass(cls, numbers.Real) else "complex128"
    return None


def _pack(items: list[Any], shape: tuple[int, ...]) -> Array | None:
    """Returns the array for numbers of one kind. Among floats, the integer 0 counts as one."""
    kinds = set(map(_element_type, set(map(type, items))))
    if "int64" in kinds and len(kinds) > 1:
        if any(item != 0 for item in items if isinstance(item, numbers.Integral)):
            return None
        kinds.remove("int64")

    if kinds == {"int64"} and min(items) >= -(2**63) and max(items) < 2**63:
        return Array("int64", shape, array.array("q", items).tobytes())
    if kinds == {"float64"}:
        return Array("float64", shape, array.array("d", items).tobytes())
    if kinds in ({"complex128"}, {"complex128", "float64"}):
        parts = [part for item in items for part in (item.real, item.imag)]
        return Array("complex128", shape, array.array("d", parts).tobytes())
    return None


def _pack_rows(items: list[Any]) -> Array | None:
    """Returns the array for a list of numbers, or of rows that have one length."""
    shape: tuple[int, ...] = (len(items),)
    seen: set[int] = set()
    while items and set(map(type, items)) <= {list, tuple}:
        # A list that holds itself would never end.
        if len(set(map(len, items))) > 1 or id(items[0]) in seen:
            return None
        seen.add(id(items[0]))
        shape += (len(items[0]),)
        items = list(itertools.chain.from_iterable(items))
    return _pack(items, shape)


def _has_opaque_part(tree: Any) -> bool:
    return isinstance(tree, Opaque) or (isinstance(tree, list) and any(map(_has_opaque_part, tree)))


def get_fields(value: Any) -> dict[str, Any] | None:
    """Returns the fields of a dataclass, an attrs class or a namespace, as `==` would see them."""
    if dataclasses.is_dataclass(type(value)):
        return {f.name: getattr(value, f.name) for f in dataclasses.fields(value) if f.compare}
    if hasattr(type(value), "__attrs_attrs__"):
        return {f.name: getattr(value, f.name) for f in value.__attrs_attrs__ if f.eq}
    return dict(vars(value)) if isinstance(value, types.SimpleNamespace) else None


class Converter:
    """Makes trees.

    Args:
        tolerance: that of the workload.
        may_iterate: whether it may go through an iterable of unknown kind, which could use it up.
    """

    def __init__(self, tolerance: float, *, may_iterate: bool) -> None:
        self._tolerance = tolerance
        self._may_iterate = may_iterate
        self._path: list[object] = []

    def convert(self, value: Any) -> Any:
        if value is None or isinstance(value, bool):
            return value
        if len(self._path) == MAX_DEPTH or any(value is outer for outer in self._path):
            return Opaque(_("It is nested too deeply"))

        self._path.append(value)
        try:
            return self._convert(value)
        except MemoryError:
            raise
        except Exception as error:
            message = _("Reading a {} raised {!r}").format(name_type(value), error)
            return Opaque(printable(message))
        finally:
            self._path.pop()

    def _convert(self, value: Any) -> Any:
        numpy = sys.modules.get("numpy")
        sparse = sys.modules.get("scipy.sparse")

        if isinstance(value, str):
            text = str.__str__(value)
            return (
                text if printable(text) == text else {"text": text.encode(errors="surrogatepass")}
            )
        if isinstance(value, bytes | bytearray):
            return bytes(value)
        if numpy is not None and isinstance(value, numpy.ndarray | numpy.generic):
            return self._convert_array(numpy, value)
        if isinstance(value, numbers.Complex | decimal.Decimal):
            return self._convert_number(value)
        if isinstance(value, BaseException):
            return Raised(name_type(value), printable(str(value)))
        if isinstance(value, _KNOWN_BY_TEXT):
            return {type(value).__name__: printable(str(value))}
        if (fields := get_fields(value)) is not None:
            return self._convert_mapping(fields)
        if sparse is not None and sparse.issparse(value):
            return {"sparse": self._convert_sparse(numpy, value)}
        if type(value).__module__.partition(".")[0] == "pandas" and hasattr(value, "axes"):
            columns = [column for _name, column in value.items()] if value.ndim > 1 else [value]
            labels = tuple(tuple(axis.tolist()) for axis in value.axes)
            return self.convert({"labels": labels, "columns": [c.to_numpy() for c in columns]})
        if isinstance(value, Mapping):
            return self._convert_mapping(value)
        if isinstance(value, Set):
            return self._convert_mapping(dict.fromkeys(value, "member"))
        if isinstance(value, memoryview) and value.format == "B" and value.ndim == 1:
            return bytes(value)
        if hasattr(type(value), "__array__") and not hasattr(type(value), "tolist"):
            return self.convert(value.__array__())
        if hasattr(value, "tolist"):
            return self.convert(value.tolist())
        if isinstance(value, tuple):
            # A tuple is a record, each of whose floats has its own scale.
            return list(map(self.convert, value))
        if self._can_list(value):
            items = list(value)
            return _pack_rows(items) or list(map(self.convert, items))

        message = _("It is a {}. Return its contents, or give the workload a compare= function")
        return Opaque(message.format(name_type(value)))

    def _can_list(self, value: object) -> bool:
        if self._may_iterate:
            return isinstance(value, Iterable) and not isinstance(value, Iterator)
        return isinstance(value, Sequence) and not isinstance(value, range)

    def _convert_number(self, value: Any) -> Any:
        if isinstance(value, numbers.Integral):
            number = int(value)
            return number if -(2**63) <= number < 2**64 else {"integer": hex(number)}
        if isinstance(value, decimal.Decimal):
            return self.convert(fractions.Fraction(value) if value.is_finite() else float(value))
        if isinstance(value, numbers.Rational):
            parts = {"numerator": value.numerator, "denominator": value.denominator}
            return self.convert(value.numerator if value.denominator == 1 else parts)
        # As bytes, a NaN is equal to itself when an argument is compared with its earlier self.
        if isinstance(value, numbers.Real) and not math.isnan(value):
            return float(value)
        return _pack([value], ())

    def _convert_mapping(self, mapping: Mapping[Any, Any]) -> Any:
        tree = {}
        for key, value in mapping.items():
            name = self.convert(key.item() if type(key).__module__ == "numpy" else key)
            if _has_opaque_part(name):
                return Opaque(_("It has a {} for a key").format(name_type(key)))

            # The brackets keep the key 1 apart from the key "1".
            if not isinstance(name, str) or name.startswith("<"):
                name = f"<{name!r}>"
            tree[name] = self.convert(value)
        return tree

    def _convert_array(self, numpy: Any, value: Any) -> Any:
        dtype = value.dtype
        if dtype.names is not None:
            return self._convert_mapping({name: value[name] for name in dtype.names})
        if isinstance(value, getattr(sys.modules.get("numpy.ma"), "MaskedArray", ())):
            # What lies under the mask means nothing.
            mask, data = numpy.ma.getmaskarray(value), numpy.array(numpy.ma.getdata(value))
            data[mask] = numpy.zeros((), dtype)
            return self._convert_mapping({"mask": mask, "data": data})

        if dtype.kind in "mM":
            return self._convert_mapping({dtype.name: value.astype("int64")})
        if dtype.kind not in "biufc":
            return self.convert(value.tolist())

        name = dtype.name
        if dtype.kind in "fc" and name not in ("float32", "complex64"):
            name = "float64" if dtype.kind == "f" else "complex128"
        if value.ndim == 0:
            return self.convert(numpy.asarray(value, name).item())
        return Array(name, value.shape, numpy.asarray(value, name).tobytes())

    def _convert_sparse(self, numpy: Any, value: Any) -> Any:
        """The format, the order of the entries and the zeros among them do not count."""
        if math.prod(value.shape) <= MAX_DENSE:
            return self.convert(value.toarray())

        entries = value.tocoo(copy=True)
        entries.sum_duplicates()
        places = getattr(entries, "coords", None) or (entries.row, entries.col)
        order = numpy.lexsort(places[::-1])
        data = entries.data[order]

        # Where one engine's terms cancel exactly, another's may leave a rounding error.
        keep = data != 0
        if data.dtype.kind in "fc":
            sizes = numpy.abs(data)
            keep &= ~(sizes <= self._tolerance * sizes[numpy.isfinite(sizes)].max(initial=0))

        places = numpy.transpose(places)[order][keep]
        return self.convert({"shape": value.shape, "places": places, "values": data[keep]})
