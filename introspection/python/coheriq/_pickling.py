# SPDX-License-Identifier: LGPL-2.1-or-later
"""Sends a script's or a notebook's candidates to another process, which cannot import them.

Such a candidate travels as its reference, with the names of its domain and of itself. A process
that has the candidate, as a forked one does, takes its own.
"""

from __future__ import annotations

import types

from ._core import native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

Key = tuple[str, str]

# By the names of domain and candidate.
forwarders: dict[Key, native.Forwarder] = {}


def revive(key: Key, reference: object) -> object:
    """Pickles refer to this function by name."""
    return forwarders.get(key, reference)


def _is_importable(forwarder: native.Forwarder) -> bool:
    return (
        vars(forwarder).get("__module__") != "__main__" and "<locals>" not in forwarder.__qualname__
    )


def reduce(forwarder: native.Forwarder, key: Key, reference: Any) -> Any:
    """Returns a name, by which pickle is to find the forwarder, or a recipe.

    cloudpickle never asks about a marked Python function: it takes the forwarder for the function.
    """
    if _is_importable(forwarder) or isinstance(reference, types.FunctionType | type | None):
        return forwarder.__qualname__
    # A Numba function is pickled by value even by pickle, and a cached one never is.
    if isinstance(reference.__reduce_ex__(4), str):
        return forwarder.__qualname__
    return revive, (key, reference)


def teach_dill(dill: Any) -> None:
    def save(pickler: Any, forwarder: native.Forwarder) -> None:
        candidate, reference = forwarder._candidate, vars(forwarder).get("__wrapped__")
        if _is_importable(forwarder) or not isinstance(reference, types.FunctionType):
            recipe = forwarder.__reduce__()
        else:
            recipe = (revive, ((candidate.domain, candidate.name), reference))

        if isinstance(recipe, str):
            pickler.save_global(forwarder, recipe)
        else:
            pickler.save_reduce(*recipe, obj=forwarder)

    dill.register(native.Forwarder)(save)
