# SPDX-License-Identifier: LGPL-2.1-or-later
"""Sends a script's or a notebook's candidates to another process, which cannot import them.

pickle and copy go by a candidate's name, as they do for any function. With cloudpickle and dill,
one that cannot be imported travels as its reference, with the names of its domain and of itself.
A process that has the candidate, as a forked one does, takes its own.
"""

from __future__ import annotations

import importlib
import sys
import types

from ._core import native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

Key = tuple[str, str]

# By the names of domain and candidate.
forwarders: dict[Key, native.Forwarder] = {}


def revive(key: Key, marked_in: str, reference: object) -> object:
    """Pickles refer to this function by name. A declared reference is given by its module's."""
    if key not in forwarders and marked_in != "__main__":
        import contextlib

        # A test module, for one, may not be on a worker's path.
        with contextlib.suppress(ModuleNotFoundError):
            importlib.import_module(marked_in)

    if key in forwarders:
        return forwarders[key]
    if isinstance(reference, str):
        return getattr(importlib.import_module(reference), key[1])
    return reference


def _is_importable(forwarder: native.Forwarder) -> bool:
    module = vars(forwarder).get("__module__", "__main__")
    found: object = sys.modules.get(module) if module != "__main__" else None
    for name in forwarder.__qualname__.split("."):
        found = getattr(found, name, None)
    return found is forwarder


def _reduce_by_value(forwarder: native.Forwarder) -> Any:
    """Returns a name, by which the forwarder is to be found, or a recipe."""
    if forwarder._after is not None or _is_importable(forwarder):
        return forwarder.__qualname__

    candidate = forwarder._candidate
    origin = candidate.origin or candidate.declared_by
    reference = candidate.reference if candidate.origin is not None else candidate.module
    return revive, ((candidate.domain, candidate.name), origin.module, reference)


def reduce(forwarder: native.Forwarder, caller: types.FrameType | None) -> Any:
    """Serves `__reduce__`, given the frame that called it.

    cloudpickle is recognized by that frame, since joblib, Ray and Numba each carry a copy of it.
    It never asks about a marked Python function: it takes the forwarder for the function.
    """
    module = caller.f_globals.get("__name__", "") if caller is not None else ""
    # It sends a cached function by name too, and that name is now the forwarder's.
    is_by_value = "cloudpickle" in module.split(".") and not hasattr(forwarder, "cache_info")
    return _reduce_by_value(forwarder) if is_by_value else forwarder.__qualname__


def teach_dill(dill: Any) -> None:
    def save(pickler: Any, forwarder: native.Forwarder) -> None:
        recipe = _reduce_by_value(forwarder)
        if isinstance(recipe, str):
            pickler.save_global(forwarder, recipe)
        else:
            pickler.save_reduce(*recipe, obj=forwarder)

    # A program may have another module of that name.
    if hasattr(dill, "register"):
        dill.register(native.Forwarder)(save)
