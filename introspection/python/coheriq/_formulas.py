# SPDX-License-Identifier: LGPL-2.1-or-later
"""Turns Python's values into the arrays and real numbers of a formula, and runs it."""

import functools
import numbers
import operator
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, SupportsIndex

import numpy

from . import _kernels
from ._array import Array
from ._core import _
from ._operands import is_gobject, operand, output, real, store, to_numpy
from ._rows import DTYPES

# NumPy 1 lets an array's precision prevail over a scalar's, as NumPy 2 does for Python's numbers.
_SCALARS_ARE_WEAK = (numpy.zeros(1, "float32") * numpy.float64(1)).dtype == numpy.float32


class Kind(NamedTuple):
    """All that a formula's text depends on of one of its values."""

    # The text for the value, in which {0} and {1} name its array, or its one or two numbers.
    template: str
    n_numbers: int
    # That of NumPy's array or scalar, or None for one of Python's numbers.
    dtype: numpy.dtype[Any] | None = None

    def write(self, name: str) -> tuple[str, list[str]]:
        """Returns the text for a value of this kind, and the names that it needs declared."""
        names = [f"{name}_{i}" for i in range(max(self.n_numbers, 1))]
        return self.template.format(*names), names


ARRAYS = [Kind("{0}", 0, dtype) for dtype in DTYPES]
REAL = Kind("{0}", 1)
_COMPLEX = Kind("complex({0}, {1})", 2)
_TRUTH = Kind("({0} != 0)", 1)
_MASK = Kind("({0} != 0)", 0, numpy.dtype(bool))


def convert(value: Any, name: str) -> tuple[Kind, list[Any]]:
    """Returns the kind of a value, and its array or its numbers."""
    if isinstance(value, bool | numpy.bool_):
        return _TRUTH, [float(value)]
    if isinstance(value, numbers.Complex):
        return _convert_number(value, name)

    if not isinstance(value, Array) and not is_gobject(value):
        value = to_numpy(value)
        if value.dtype == bool:
            return _MASK, [operand(value.astype("float32"))]
        if value.dtype.kind not in "iufc":
            raise TypeError(
                _("“{}” must be an array or a number, not {}").format(name, value.dtype)
            )

    array = operand(value)
    return ARRAYS[array._code], [array]


def _convert_number(value: Any, name: str) -> tuple[Kind, list[Any]]:
    if isinstance(value, numbers.Real):
        kind, parts = REAL, [real(value, name)]
    else:
        kind, parts = _COMPLEX, [float(value.real), float(value.imag)]

    if isinstance(value, numpy.generic) and not _SCALARS_ARE_WEAK:
        dtype = operand(numpy.empty(0, numpy.result_type(value, "float32"))).dtype
        kind = Kind(f"{dtype.name}({kind.template})", kind.n_numbers, dtype)
    return kind, parts


def compile_text(text: str, declared: Iterable[tuple[Kind, Sequence[str]]]) -> _kernels.Formula:
    arrays: list[str] = []
    scalars: list[str] = []
    for kind, names in declared:
        (scalars if kind.n_numbers else arrays).extend(names)
    return _kernels.Formula(text, tuple(arrays), tuple(scalars))


def run(formula: _kernels.Formula, parts: Sequence[Any], out: Any) -> tuple[Any, ...]:
    """Runs a formula on what `convert` gave. `out` is None, one output, or a tuple of them."""
    arrays = tuple(part for part in parts if type(part) is not float)
    scalars = tuple(part for part in parts if type(part) is float)
    if out is None:
        return formula.run(arrays, scalars, ())

    outs = tuple(out) if isinstance(out, tuple | list) else (out,)
    if len(outs) != formula.n_results:
        raise ValueError(
            _("“out” must hold one output for each of the {} results").format(formula.n_results)
        )

    # An output that an engine cannot write, such as a strided one, gets a copy afterwards.
    targets = [None if given is None else output(given, "out") for given in outs]
    stand_ins = {
        i: Array(given.shape, given.dtype.newbyteorder("="))
        for i, given in enumerate(outs)
        if given is not None and targets[i] is None
    }
    results = formula.run(arrays, scalars, tuple(stand_ins.get(*at) for at in enumerate(targets)))
    for i, stand_in in stand_ins.items():
        store(stand_in, outs[i])
    return tuple(new if given is None else given for new, given in zip(results, outs, strict=True))


@functools.lru_cache(maxsize=256)
def _compile_named(text: str, kinds: tuple[tuple[str, Kind], ...]) -> _kernels.Formula:
    # This reports a mistake at its place in the user's own text.
    formula = compile_text(text, [(kind, [name]) for name, kind in kinds])
    if all(kind.template == "{0}" for _name, kind in kinds):
        return formula

    declared = []
    for name, kind in kinds:
        value, names = kind.write(f"_{name}_part")
        text = f"{name} = {value}; {text}"
        declared.append((kind, names))
    return compile_text(text, declared)


def evaluate(text: str, values: Mapping[str, Any] | None = None, *, out: Any = None) -> Any:
    """Computes a formula such as "a * x + exp(y)" in one pass, with no array for any step of it.

    `values` gives the array or the number for each name. Several results, separated by commas, come
    as a tuple, and then so does `out`. A result with no dimensions is a `float` or a `complex`.
    """
    if not isinstance(text, str):
        raise TypeError(_("A formula is a str, not {}").format(type(text).__name__))
    if not isinstance(values, Mapping | None):
        raise TypeError(_("“values” must be a mapping, not {}").format(type(values).__name__))

    kinds, parts = [], []
    words = set(re.findall(r"\b[^\W\d]\w*", text))
    for name, value in (values or {}).items():
        if name in words:
            kind, own_parts = convert(value, name)
            kinds.append((name, kind))
            parts += own_parts

    results = run(_compile_named(text, tuple(kinds)), parts, out)
    return results[0] if len(results) == 1 else results


def write_axis(axis: SupportsIndex | None) -> str:
    if axis is not None and not hasattr(axis, "__index__"):
        raise TypeError(_("“{}” must be an integer, not {}").format("axis", type(axis).__name__))
    return str(None if axis is None else operator.index(axis))


def reduce(name: str, x: Any, axis: SupportsIndex | None, out: Any) -> Any:
    array = operand(x, axis is None)
    return evaluate(f"{name}(x, axis={write_axis(axis)})", {"x": array}, out=out)
