# SPDX-License-Identifier: LGPL-2.1-or-later
"""Defines the bundled domains and their engines."""

from __future__ import annotations

import functools
import importlib
import sys

from .._adoption import Deferred
from .._bundled import FUNCTIONS, get_prefix
from .._core import _, native
from .._domain import AccelerationDomain
from .._engine import AccelerationEngine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_UARRAY_DOMAIN = "numpy.scipy.fft"
_NONE_SET: object = ([], [])
_OTHER_BACKEND = _("a backend of scipy.fft is set")
# The packages that the engines of those names need.
_PACKAGES = {"mkl": "mkl_fft", "ducc": "ducc0"}


def keep_scipy_backends(*args: object, **kwargs: object) -> None:
    """Declines while the program has set, registered or skipped a backend of `scipy.fft`."""
    backends = sys.modules.get("scipy.fft._backend")
    if backends is None:
        return

    # SciPy has no public way to ask.
    shared, local, _is_own = backends.ua.get_state()._pickle()
    chosen, registered, _is_last = shared[_UARRAY_DOMAIN]
    if (
        chosen[0] is not backends._ScipyBackend
        or registered
        or (local and local.get(_UARRAY_DOMAIN, _NONE_SET) != _NONE_SET)
    ):
        raise native.Decline(_OTHER_BACKEND)


def define_domain(
    name: str, tested: str, check: Callable[..., object] | None = None
) -> AccelerationDomain:
    domain = AccelerationDomain(name, get_prefix(name), version="1.0")
    for module, functions in FUNCTIONS[name].items():
        domain.adopt(module, *functions, tested=tested, check=check)
    domain.materialize()
    return domain


def _load_override(domain: str, engine: str, name: str) -> Any:
    calls = importlib.import_module(f"{__package__}._{domain.replace('.', '_')}")
    backends = importlib.import_module(
        f"{__package__}._{engine if engine in _PACKAGES else 'kernels'}"
    )
    return calls.make_override(name, backends.get_backend(engine))


def define_engine(domain: str, name: str) -> None:
    # As in `kernels`, a device that the processor emulates runs only when it is named.
    auto = name != "vulkan" or native.has_hardware("kernels", name)
    engine = AccelerationEngine(domain, name, domain_version="1.0", auto=auto)
    for functions in FUNCTIONS[domain].values():
        for function in functions:
            load = functools.partial(_load_override, domain, name, function)
            engine.override(Deferred(load), name=function)

    @engine.on_check
    def check() -> None:
        if name in _PACKAGES:
            importlib.import_module(_PACKAGES[name])
        else:
            native.check_engine("kernels", name)

    engine.materialize()
