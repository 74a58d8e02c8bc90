# SPDX-License-Identifier: LGPL-2.1-or-later
"""Lets separately shipped engines accelerate a library.

A library marks candidates with an `AccelerationDomain`, someone else replaces them with an
`AccelerationEngine`, and a user picks one with `enable_engine`. The registry is libcoheriq's, so
domains and engines written in other languages take part too.
"""

# Importing typing and threading would double the time of this import. So the modules loaded here
# have a TYPE_CHECKING of their own and use _thread, and the rest are imported where needed.

import sys

from . import _bundled, _imports, _pickling, _source
from ._activation import (
    active_engine,
    available_engines,
    enable_engine,
    get_active_impl,
    known_domains,
)
from ._core import REFERENCE
from ._domain import AccelerationDomain
from ._engine import AccelerationEngine
from ._engine_class import register_engine
from ._errors import (
    CoheriqDomainError,
    CoheriqDomainNotFoundError,
    CoheriqDomainWarning,
    CoheriqEngineError,
    CoheriqEngineInheritanceError,
    CoheriqEngineNotFoundError,
    CoheriqError,
    CoheriqLibraryError,
    CoheriqTypeError,
    CoheriqUserError,
    CoheriqWarning,
)
from ._installation import VERSION
from ._native import Decline

__version__ = VERSION

__all__ = [
    "REFERENCE",
    "AccelerationDomain",
    "AccelerationEngine",
    "CoheriqDomainError",
    "CoheriqDomainNotFoundError",
    "CoheriqDomainWarning",
    "CoheriqEngineError",
    "CoheriqEngineInheritanceError",
    "CoheriqEngineNotFoundError",
    "CoheriqError",
    "CoheriqLibraryError",
    "CoheriqTypeError",
    "CoheriqUserError",
    "CoheriqWarning",
    "Decline",
    "active_engine",
    "available_engines",
    "enable_engine",
    "get_active_impl",
    "known_domains",
    "register_engine",
]


def _meet_pygobject(_module: object) -> None:
    from ._typelibs import add_search_paths

    add_search_paths()
    # If the typelib was loaded without its overrides, nothing else would guard `do_*` methods.
    if "gi.repository.Coheriq" in sys.modules:
        from . import _subclasses  # noqa: F401


_source.install()
_imports.when_imported("gi", _meet_pygobject)
_imports.when_imported("dill", _pickling.teach_dill)
_bundled.follow_variables()
