# SPDX-License-Identifier: LGPL-2.1-or-later
"""Shows a candidate's signature, and finds where an override's differs from it."""

import ast
import inspect
import keyword
import sys
from collections.abc import Callable, Iterator
from inspect import Parameter, Signature
from typing import Any

from ._core import _

Function = Callable[..., Any]

_POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
_STARS = {Parameter.VAR_POSITIONAL: "*", Parameter.VAR_KEYWORD: "**"}


class _Source(str):
    """Text that a signature shows without quotes."""

    __repr__ = str.__str__


def get_signature(function: Function, annotation_format: str = "FORWARDREF") -> Signature:
    """From Python 3.14, an annotation may name what is imported only for a type checker."""
    options: dict[str, Any] = {}
    if sys.version_info >= (3, 14):
        import annotationlib

        options["annotation_format"] = annotationlib.Format[annotation_format]
    return inspect.signature(function, **options)


def _signature_of(function: Function) -> Signature | None:
    try:
        return get_signature(function, "STRING")
    except Exception:
        # A proxy may answer the search for its attributes with any exception.
        return None


def _find_async_kind(function: Function) -> Callable[[Any], bool] | None:
    """Returns the test of inspect's that it passes, if it is async."""
    layers = (function, inspect.unwrap(function), type(function).__call__)
    tests = (inspect.iscoroutinefunction, inspect.isasyncgenfunction)
    return next((test for layer in layers for test in tests if test(layer)), None)


def _as_source(text: str, parse: Callable[[str], object]) -> _Source | None:
    try:
        parse(text)
    except (SyntaxError, ValueError, TypeError):
        return None
    return _Source(text)


def _show_annotation(annotation: object) -> Any:
    if annotation is Parameter.empty:
        return annotation
    text = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    return _as_source(text, lambda text: ast.parse(text, mode="eval")) or Parameter.empty


def _show_default(default: object) -> Any:
    if default is Parameter.empty:
        return default
    return _as_source(repr(default), ast.literal_eval) or _Source("...")


def describe(name: str, function: Function) -> str | None:
    """Returns a declaration without its colon. A default that is no literal is written `...`."""
    signature = _signature_of(function)
    if signature is None:
        return None

    parameters = [
        p.replace(annotation=_show_annotation(p.annotation), default=_show_default(p.default))
        for p in signature.parameters.values()
    ]
    is_class = isinstance(function, type)
    returns = Signature.empty if is_class else _show_annotation(signature.return_annotation)
    kind = "class" if is_class else "async def" if _find_async_kind(function) else "def"
    name = name if name.isidentifier() and not keyword.iskeyword(name) else "_"
    return f"{kind} {name}{signature.replace(parameters=parameters, return_annotation=returns)}"


def _are_alike(ours: object, theirs: object) -> bool:
    # A stub has `...`, and each module has its own sentinel for "not given".
    is_sentinel = type(ours) is type(theirs) and repr(ours) == object.__repr__(ours)
    if ours is theirs or theirs is ... or is_sentinel:
        return True
    try:
        return bool(ours == theirs) or repr(ours) == repr(theirs)
    except Exception:
        return repr(ours) == repr(theirs)


def _compare_defaults(ours: Parameter, theirs: Parameter) -> Iterator[str]:
    if ours.default is Parameter.empty:
        if theirs.default is not Parameter.empty:
            yield _("“{}” has the default {!r} in place of none").format(ours.name, theirs.default)
    elif theirs.default is Parameter.empty:
        yield _("“{}” has no default in place of {!r}").format(ours.name, ours.default)
    elif not _are_alike(ours.default, theirs.default):
        message = _("“{}” has the default {!r} in place of {!r}")
        yield message.format(ours.name, theirs.default, ours.default)


def _compare_parameters(candidate: Signature, override: Signature) -> Iterator[str]:
    ours, theirs = candidate.parameters, override.parameters
    our_kinds, their_kinds = ({p.kind for p in side.values()} for side in (ours, theirs))
    by_position = [p for p in theirs.values() if p.kind in _POSITIONAL]
    unmatched = {name: p for name, p in theirs.items() if p.kind not in _STARS}

    for position, parameter in enumerate(ours.values()):
        name, kind = parameter.name, parameter.kind
        if kind in _STARS:
            if kind not in their_kinds:
                yield _("it lacks “{}”").format(_STARS[kind] + name)
            continue

        in_place = by_position[position] if position < len(by_position) else None
        match = unmatched.get(name) if kind != Parameter.POSITIONAL_ONLY else None
        if match is None and kind in _POSITIONAL and in_place is not None:
            is_free = kind == Parameter.POSITIONAL_ONLY or in_place.name not in ours
            match = unmatched.get(in_place.name) if is_free else None

        if match is None:
            needed: set[object] = {Parameter.VAR_POSITIONAL} if kind in _POSITIONAL else set()
            needed |= {Parameter.VAR_KEYWORD} if kind != Parameter.POSITIONAL_ONLY else set()
            if not needed <= their_kinds:
                yield _("it lacks “{}”").format(name)
            continue

        del unmatched[match.name]
        if kind != Parameter.POSITIONAL_ONLY and match.name != name:
            yield _("“{}” is called “{}”").format(name, match.name)
        elif kind != Parameter.POSITIONAL_ONLY and match.kind == Parameter.POSITIONAL_ONLY:
            yield _("“{}” cannot be given by name").format(name)
        elif kind in _POSITIONAL and match is not in_place:
            yield _("“{}” is not parameter {}").format(name, position + 1)
        yield from _compare_defaults(parameter, match)

    for name, extra in unmatched.items():
        # It may spell out what the candidate takes through a star.
        star = Parameter.VAR_POSITIONAL if extra.kind in _POSITIONAL else Parameter.VAR_KEYWORD
        if star not in our_kinds:
            yield _("it has an extra parameter, “{}”").format(name)


def find_differences(candidate: Function, override: Function) -> list[str]:
    """Annotations do not count, and `*args` and `**kwargs` in the override stand for anything."""
    ours, theirs = _signature_of(candidate), _signature_of(override)
    if theirs is None or ours is None:
        return []

    differences = list(_compare_parameters(ours, theirs))
    our_kind, their_kind = _find_async_kind(candidate), _find_async_kind(override)
    if (our_kind is None) != (their_kind is None):
        differences.append(_("it is async") if their_kind else _("it is not async"))
    elif our_kind is not their_kind:
        differences.append(_("only one of them is an asynchronous generator"))
    return differences
