# SPDX-License-Identifier: LGPL-2.1-or-later
"""Tells a module that runs again, after a reload or a failed import, from one that repeats itself.

Only the first may define a name a second time.
"""

import sys
from types import FrameType


class Origin:
    """The run of a module's body that the calling code belongs to."""

    def __init__(self) -> None:
        frame: FrameType | None = sys._getframe()
        while frame is not None and frame.f_code.co_name != "<module>":
            frame = frame.f_back

        names = frame.f_globals if frame is not None else {}
        self.module: str = names.get("__name__", "__main__")
        # Each import and each reload makes a new one.
        self._spec = names.get("__spec__")

    def reruns(self, earlier: "Origin | None") -> bool:
        return (
            earlier is not None
            and earlier.module == self.module
            and earlier._spec is not self._spec
        )
