# SPDX-License-Identifier: LGPL-2.1-or-later
"""Lets separately shipped engines accelerate a library.

A library marks candidates with an `AccelerationDomain`, someone else replaces them with an
`AccelerationEngine`, and a user picks one with `enable_engine`. The registry is libcoheriq's, so
domains and engines written in other languages take part too.
"""

from . import _source
from ._activation import REFERENCE, active_engine, available_engines, enable_engine, known_domains
from ._domain import AccelerationDomain
from ._engine import AccelerationEngine
from ._engine_class import register_engine
from ._errors import (
    CoheriqDomainError,
    CoheriqDomainNotFoundError,
    CoheriqEngineError,
    CoheriqEngineInheritanceError,
    CoheriqEngineNotFoundError,
    CoheriqError,
    CoheriqLibraryError,
    CoheriqTypeError,
    CoheriqUserError,
)
from ._installation import VERSION

__version__ = VERSION

__all__ = [
    "REFERENCE",
    "AccelerationDomain",
    "AccelerationEngine",
    "CoheriqDomainError",
    "CoheriqDomainNotFoundError",
    "CoheriqEngineError",
    "CoheriqEngineInheritanceError",
    "CoheriqEngineNotFoundError",
    "CoheriqError",
    "CoheriqLibraryError",
    "CoheriqTypeError",
    "CoheriqUserError",
    "active_engine",
    "available_engines",
    "enable_engine",
    "known_domains",
    "register_engine",
]

_source.install()
