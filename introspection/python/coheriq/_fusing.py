# SPDX-License-Identifier: LGPL-2.1-or-later
"""The decorator that makes a formula of a Python function."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

from . import _kernels
from ._core import _
from ._formulas import ARRAYS, REAL, Kind, compile_text, convert, run
from ._tracer import Trace, Tracer

# The kinds that extension/formula.c knows, in its order.
_SHORT_KINDS = [*ARRAYS, REAL]

# An argument's position or keyword, and its kind. None, strings and bools stand for themselves.
_Signature = tuple[tuple[int | str, Kind | str | bool | None], ...]


class _Traced(NamedTuple):
    formula: _kernels.Formula
    captured: list[Any]
    gives_tuple: bool


def _trace(function: Callable[..., Any], signature: _Signature) -> _Traced:
    trace = Trace()
    given = {
        place: trace.add_input(kind) if isinstance(kind, Kind) else kind
        for place, kind in signature
    }
    result = function(
        *(value for place, value in given.items() if isinstance(place, int)),
        **{place: value for place, value in given.items() if isinstance(place, str)},
    )

    gives_tuple = isinstance(result, tuple | list)
    results = result if gives_tuple else [result]
    if not results or any(one is None for one in results):
        raise TypeError(_("A fused function must return an array, a number, or a tuple of them"))

    formula = compile_text(trace.write(results), trace.declared)
    return _Traced(formula, [value for value, _tracer in trace.captured.values()], gives_tuple)


def fuse(function: Callable[..., Any]) -> Callable[..., Any]:
    """Makes the engine compute a function of operators and NumPy's ufuncs in one pass.

    The function runs once for each set of argument types, on stand-ins that record what it does.
    Any number that it does not get as an argument is fixed then. The fused function takes `out`,
    and gives what `evaluate` would.
    """
    traces: dict[_Signature, _Traced] = {}
    short_ways: dict[bytes, _kernels.Formula] = {}
    call_known = _kernels.call_known

    def convert_and_call(args: tuple[Any, ...], named: dict[str, Any], out: Any) -> Any:
        given: list[tuple[int | str, Any]] = [*enumerate(args), *named.items()]
        if out is None and any(isinstance(value, Tracer) for _place, value in given):
            return function(*args, **named)

        kinds: list[tuple[int | str, Kind | str | bool | None]] = []
        parts: list[Any] = []
        for place, value in given:
            is_fixed = value is None or isinstance(value, str | bool)
            kind, own_parts = (value, []) if is_fixed else convert(value, str(place))
            kinds.append((place, kind))
            parts += own_parts

        signature = tuple(kinds)
        traced = traces.get(signature)
        if traced is None:
            traced = traces.setdefault(signature, _trace(function, signature))
            short = [_SHORT_KINDS.index(kind) for _place, kind in kinds if kind in _SHORT_KINDS]
            is_usual = traced.gives_tuple == (traced.formula.n_results > 1)
            if len(short) == len(args) and is_usual and not named and not traced.captured:
                short_ways.setdefault(bytes(short), traced.formula)

        for value in traced.captured:
            parts += convert(value, "")[1]
        results = run(traced.formula, parts, out)
        return results if traced.gives_tuple else results[0]

    @functools.wraps(function)
    def fused(*args: Any, out: Any = None, **named: Any) -> Any:
        result = None if named else call_known(short_ways, args, out)
        return convert_and_call(args, named, out) if result is None else result

    return fused
