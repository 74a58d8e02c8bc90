# SPDX-License-Identifier: LGPL-2.1-or-later
"""Shows the kernels' threads to threadpoolctl, through which scikit-learn and others limit them."""

from typing import Any

from . import _kernels
from ._installation import VERSION

_LIBRARY = {
    "user_api": "coheriq",
    "internal_api": "coheriq",
    "filename_prefixes": ("libcoheriq-kernels",),
}


class _Controller:
    def get_num_threads(self) -> int:
        return _kernels.count_threads()

    def set_num_threads(self, num_threads: int) -> None:
        _kernels.limit_threads(max(1, min(num_threads, 2**31 - 1)))

    def get_version(self) -> str:
        return VERSION


def register(threadpoolctl: Any) -> None:
    if not hasattr(threadpoolctl, "LibController"):
        return

    controller = type("CoheriqController", (_Controller, threadpoolctl.LibController), _LIBRARY)
    if hasattr(threadpoolctl, "register"):
        threadpoolctl.register(controller)
    else:
        # Versions 3.0 and 3.1, of which Debian 12 has one, have only these tables.
        setattr(threadpoolctl, controller.__name__, controller)
        threadpoolctl._SUPPORTED_LIBRARIES[controller.__name__] = _LIBRARY
        threadpoolctl._ALL_USER_APIS.append(_LIBRARY["user_api"])
