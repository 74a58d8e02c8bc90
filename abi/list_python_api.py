# SPDX-License-Identifier: LGPL-2.1-or-later
"""Prints the Python package's public names, one a line, with their parameters or bases."""

import importlib
import inspect
from collections.abc import Iterator
from typing import Any

MODULES = ("coheriq", "coheriq.kernels")


def describe_parameters(function: Any) -> str:
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        return "(…)"
    return str(inspect.Signature([p.replace(annotation=p.empty) for p in parameters]))


def describe(name: str, value: Any) -> Iterator[str]:
    if not inspect.isclass(value):
        yield name + (describe_parameters(value) if callable(value) else "")
        return

    yield f"{name} is a class"
    for base in value.__mro__[1:-1]:
        if not base.__name__.startswith("_"):
            yield f"{name} is a {base.__name__}"

    for owner in value.__mro__:
        for member in vars(owner) if owner.__module__.startswith("coheriq") else ():
            is_special = member.endswith("__") and inspect.isroutine(getattr(value, member))
            if is_special or not member.startswith("_"):
                yield from describe(f"{name}.{member}", getattr(value, member))


def main() -> None:
    lines: set[str] = set()
    for module in map(importlib.import_module, MODULES):
        for name in module.__all__:
            lines.update(describe(f"{module.__name__}.{name}", getattr(module, name)))
    print(*sorted(lines), sep="\n")


if __name__ == "__main__":
    main()
