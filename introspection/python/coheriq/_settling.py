# SPDX-License-Identifier: LGPL-2.1-or-later
"""Lets the import system see that one thread waits for another to settle a domain.

A module that uses a candidate as it is imported waits for the thread that is settling the domain,
whose engine may be waiting to import that module. The core and importlib each look for such a
cycle, but only among their own locks. So settling also takes one of importlib's.
"""

from __future__ import annotations

import importlib
import os

from ._core import _, native
from ._errors import CoheriqDomainError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# These are not public, so do without them if they go.
_machinery = getattr(importlib, "_bootstrap", None)
_lock: Any = getattr(_machinery, "_ModuleLockManager", None)
_deadlock: Any = getattr(_machinery, "_DeadlockError", ())


def settle(function: Callable[..., Any], domain: str, name: str) -> Any:
    """Calls a function of the core that settles a domain, which must be one defined in Python."""
    if _lock is None or native.active_engine(domain) is not None:
        return function(domain, name)

    try:
        # A forked child must not wait for a thread that only its parent has.
        with _lock(f"<domain {domain} in process {os.getpid()}>"):
            return function(domain, name)
    except _deadlock:
        message = _(
            "Domain “%s” was used while its own engine was being set up. An engine must not use "
            "its domain as it loads or starts"
        )
        raise CoheriqDomainError(message % domain) from None
