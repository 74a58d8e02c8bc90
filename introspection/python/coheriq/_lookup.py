# SPDX-License-Identifier: LGPL-2.1-or-later
"""Finds a Python-defined domain that is given only by its name."""

import importlib
import sys

from ._core import native
from ._domain import domains
from ._entry_points import find_domains


def import_published(name: str) -> None:
    """Imports the module that an entry point names for a domain, unless Python has defined it."""
    if name not in domains and (module := find_domains().get(name)) is not None:
        importlib.import_module(module)


def import_domain(name: str) -> None:
    """Imports a published domain, or the module named after an unknown one, if there is one."""
    import_published(name)
    module = name.replace("-", "_")
    if name in native.known_domains() or not all(part.isidentifier() for part in module.split(".")):
        return

    from importlib.util import find_spec

    top = module.partition(".")[0]
    if top not in sys.stdlib_module_names and (top in sys.modules or find_spec(top) is not None):
        try:
            importlib.import_module(module)
        except ModuleNotFoundError as error:
            if not f"{module}.".startswith(f"{error.name}."):
                raise
            importlib.import_module(top)


def split_choice(choice: str) -> tuple[str, str]:
    """Splits DOMAIN=ENGINE. Either name may hold the sign too, so a known domain decides where."""
    for domain in sorted(native.known_domains(), key=len, reverse=True):
        if choice.startswith(f"{domain}="):
            return domain, choice[len(domain) + 1 :]

    domain, _sign, engine = choice.partition("=")
    return domain, engine
