# SPDX-License-Identifier: LGPL-2.1-or-later
"""Stand-ins for a fused function's arguments, which write down what it does to them."""

import functools
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import numpy
from numpy.lib.mixins import NDArrayOperatorsMixin

from . import _kernels
from ._core import _
from ._formulas import Kind, convert, write_axis
from ._rows import DTYPES

_OPERATIONS = frozenset(_kernels.list_operations())
_UFUNC_REDUCTIONS = {"add": "sum", "maximum": "max", "minimum": "min"}

# No formula has more terms than this, so a long loop need not be traced to its end.
_MAX_STEPS = 65536


def refuse(what: str, advice: str = "") -> NoReturn:
    raise TypeError(f"{_('A fused function cannot trace {}.').format(what)} {advice}".rstrip())


class Trace:
    """The steps of one run of a function."""

    def __init__(self) -> None:
        # For each step, its text with {} for each operand, and the operands: steps, or literals.
        self._steps: list[tuple[str, Sequence[int | str]]] = []
        self.declared: list[tuple[Kind, list[str]]] = []
        # The arrays that the function uses but was not given, by the identity of the original.
        self.captured: dict[int, tuple[Any, Tracer]] = {}

    def add(self, text: str, operands: Sequence[Any], sample: Any) -> "Tracer":
        if len(self._steps) == _MAX_STEPS:
            raise ValueError(_("A fused function takes at most {} steps").format(_MAX_STEPS))
        self._steps.append((text, [self._refer_to(value) for value in operands]))
        return Tracer(self, len(self._steps) - 1, sample)

    def add_input(self, kind: Kind) -> "Tracer":
        text, names = kind.write(f"v{len(self.declared)}")
        self.declared.append((kind, names))
        sample: Any = True if "!=" in text else 1j if kind.n_numbers == 2 else 1.0
        if kind.dtype is not None:
            sample = kind.dtype.type(1) if kind.n_numbers else numpy.ones(1, kind.dtype)

        tracer = self.add(text, (), sample)
        tracer._is_input = True
        return tracer

    def admit(self, value: Any) -> Any:
        """Returns a tracer for an array, and a number as it is."""
        if isinstance(value, Tracer):
            if value._trace is not self:
                refuse(_("a value that is left over from another call"))
            return value

        kind, _parts = convert(value, type(value).__name__)
        if kind.n_numbers:
            return value
        if id(value) not in self.captured:
            self.captured[id(value)] = value, self.add_input(kind)
        return self.captured[id(value)][1]

    def _refer_to(self, value: Any) -> int | str:
        if isinstance(value, Tracer):
            return value._step
        kind, parts = convert(value, type(value).__name__)
        return kind.template.format(*map(repr, parts))

    def write(self, results: Sequence[Any]) -> str:
        """Returns the formula for some results, without the steps that they do not need."""

        def name(operand: int | str) -> str:
            return f"t{operand}" if isinstance(operand, int) else operand

        ends = [self._refer_to(self.admit(result)) for result in results]
        needed = set(ends)
        lines = [",".join(map(name, ends))]
        for step, (text, operands) in reversed(list(enumerate(self._steps))):
            if step in needed:
                needed.update(operands)
                lines.append(f"{name(step)}={text.format(*map(name, operands))}")
        return "\n".join(reversed(lines))


def _sample_of(value: Any) -> Any:
    return value._sample if isinstance(value, Tracer) else value


def _apply(name: str, function: Callable[..., Any], *operands: Any) -> "Tracer":
    trace = next(value._trace for value in operands if isinstance(value, Tracer))
    admitted = [trace.admit(value) for value in operands]
    samples = [_sample_of(value) for value in admitted]
    with numpy.errstate(all="ignore"):
        sample = function(*samples)
    if not any(isinstance(value, numpy.ndarray | numpy.generic) for value in samples):
        sample = numpy.asarray(sample).item()
    return trace.add(f"{name}({','.join('{}' for _operand in operands)})", admitted, sample)


def _refuse_options(function: str, options: dict[str, Any]) -> None:
    for name, value in options.items():
        if value is not None:
            refuse(_("the argument “{}” of {}").format(name, function))


def _reduce(
    name: str, a: "Tracer", axis: Any = None, *more: Any, keepdims: bool = False, **options: Any
) -> "Tracer":
    dtype = options.pop("dtype", more[0] if more and name in ("sum", "mean") else None)
    if dtype is not None:
        a, more = a.astype(dtype), more[1:]
    _refuse_options(name, {**options, **dict(zip(("out", "keepdims"), more, strict=False))})

    sample = getattr(numpy, name)(a._sample, keepdims=keepdims or axis is not None)
    if not isinstance(axis, tuple):
        text = f"{name}({{}},axis={write_axis(axis)},keepdims={bool(keepdims)})"
        return a._trace.add(text, [a], sample)

    # From the last axis to the first, so that no axis that is still to come changes its number.
    axes = [int(write_axis(one)) for one in axis]
    if len(set(axes)) < len(axes) or min(axes, default=0) < 0 <= max(axes, default=0):
        refuse(_("axes that repeat, or that count from both ends"))
    for one in sorted(axes, key=abs, reverse=True):
        a = _reduce(name, a, one, keepdims=keepdims)
    return a


def _clip(a: Any, a_min: Any = None, a_max: Any = None, **options: Any) -> Any:
    low, high = options.pop("min", a_min), options.pop("max", a_max)
    _refuse_options("clip", options)
    a = a if low is None else numpy.maximum(a, low)
    return a if high is None else numpy.minimum(a, high)


def _round(a: Any, decimals: int = 0) -> Any:
    scale = 10.0 ** abs(decimals)
    if decimals < 0:
        return numpy.rint(a / scale) * scale
    return numpy.rint(a * scale) / scale if decimals else numpy.rint(a)


def _where(condition: Any, *choices: Any) -> "Tracer":
    if len(choices) != 2:
        refuse(_("“where” with no values to choose from"))
    return _apply("where", numpy.where, condition, *choices)


def _astype(a: "Tracer", dtype: Any, copy: bool = True) -> "Tracer":
    wanted = numpy.dtype(dtype)
    if wanted.kind == "b":
        return _apply("not_equal", numpy.not_equal, a, 0)
    if wanted not in DTYPES:
        refuse(_("a cast to {}").format(wanted))
    sample = numpy.ones(1, wanted) if numpy.ndim(a._sample) else wanted.type(1)
    return a._trace.add(f"{wanted.name}({{}})", [a], sample)


def _full_like(a: "Tracer", fill_value: Any) -> "Tracer":
    return _where(True, fill_value, a)


# NumPy's functions that are not ufuncs. An array has some of them as methods too.
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: functools.partial(_reduce, name) for name in ("sum", "mean", "max", "min")},
    **{name: functools.partial(_apply, name, getattr(numpy, name)) for name in ("real", "imag")},
    "amax": functools.partial(_reduce, "max"),
    "amin": functools.partial(_reduce, "min"),
    "angle": functools.partial(_apply, "angle", numpy.angle),
    "around": _round,
    "astype": _astype,
    "clip": _clip,
    "conj": numpy.conj,
    "conjugate": numpy.conj,
    "copy": lambda a: Tracer(a._trace, a._step, a._sample),
    "full_like": _full_like,
    "ones_like": lambda a: _full_like(a, 1),
    "round": _round,
    "round_": _round,
    "where": _where,
    "zeros_like": lambda a: _full_like(a, 0),
}


class Tracer(NDArrayOperatorsMixin):
    """An array or a number whose value is not known yet."""

    __slots__ = ("_is_input", "_sample", "_step", "_trace")

    def __init__(self, trace: Trace, step: int, sample: Any) -> None:
        self._trace = trace
        self._step = step
        # A value of the same type, on which NumPy works out the types of results.
        self._sample = sample
        self._is_input = False

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        name = ufunc.__name__
        if method == "reduce" and name in _UFUNC_REDUCTIONS:
            return _reduce(_UFUNC_REDUCTIONS[name], *inputs, **{"axis": 0, **options})
        if name == "matmul":
            refuse(_("a matrix product"), _("Call gemv or gemm outside it."))
        if method != "__call__" or name not in _OPERATIONS:
            refuse(f"“{name}”" if method == "__call__" else f"“{name}.{method}”")

        (out,) = options.pop("out", (None,))
        _refuse_options(name, options)
        result = _apply(name, ufunc, *inputs)
        if out is None:
            return result
        if isinstance(out, Tracer) and not isinstance(out._sample, numpy.ndarray):
            return result
        if not isinstance(out, Tracer) or out._is_input:
            refuse(_("a write to an array that it did not make"), _("Return it, and pass out=."))

        out._step = result.astype(out.dtype)._step
        return out

    def __array_function__(self, func: Any, types: Any, args: Any, kwargs: Any) -> Any:
        if func.__name__ not in _FUNCTIONS:
            refuse(f"“{func.__name__}”")
        return _FUNCTIONS[func.__name__](*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        if name == "dtype":
            return numpy.result_type(self._sample)
        if name in ("real", "imag"):
            return _FUNCTIONS[name](self)
        if name.startswith("_") or not hasattr(numpy.ndarray, name):
            raise AttributeError(name)
        if name not in _FUNCTIONS:
            refuse(f"“.{name}”")
        return functools.partial(_FUNCTIONS[name], self)

    def __round__(self, decimals: int = 0) -> Any:
        return _round(self, decimals)

    def __bool__(self) -> NoReturn:
        refuse(
            _("an “if”, “while”, “and”, “or” or “not” on one of its arguments"),
            _("Use numpy.where, or & | ~."),
        )

    def __float__(self) -> NoReturn:
        refuse(
            _("the conversion of an argument to a Python number, as by float() or the math module"),
            _("Use NumPy’s function."),
        )

    __int__ = __complex__ = __float__

    def __index__(self) -> NoReturn:
        refuse(
            _("an argument that is used as an axis, an index or a count"),
            _("Write that number in the function."),
        )

    def __getitem__(self, *index: object) -> NoReturn:
        refuse(_("indexing, len() or a loop over an array"))

    __setitem__ = __iter__ = __len__ = __getitem__

    def __array__(self, *args: object, **options: object) -> NoReturn:
        refuse(
            _("the conversion of an argument to an array, as by numpy.asarray or a kernel"),
            _("To change its type, use astype."),
        )
