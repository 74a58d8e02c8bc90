# SPDX-License-Identifier: LGPL-2.1-or-later
"""Recognizes two writers that would lose data, and that use none of NumPy's protocols.

They use an Array as any reader does, so only the calling frame tells them apart. Each function here
is called directly by the method that the writer has called.
"""

import opcode
import sys
from types import FrameType


def _caller() -> FrameType | None:
    return sys._getframe(2).f_back


def is_shuffling() -> bool:
    """Tells whether the caller is compiled, and was called by Python code that names `shuffle`."""
    frame = _caller()
    return (
        frame is not None
        and "shuffle" in frame.f_code.co_names
        and "CALL" in opcode.opname[frame.f_code.co_code[frame.f_lasti]]
    )


def is_scipy_output(array: object) -> bool:
    """Tells whether one of SciPy's functions is converting its argument `output`."""
    frame = _caller()
    return (
        frame is not None
        and str(frame.f_globals.get("__name__")).startswith("scipy.")
        and frame.f_locals.get("output") is array
    )
