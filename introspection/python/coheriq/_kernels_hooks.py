# SPDX-License-Identifier: LGPL-2.1-or-later
"""Ties the kernels to the rest of the process, without importing what the program does not."""

import atexit
import contextlib
import sys
from typing import Any

from . import _kernels, _threadpool
from ._imports import when_imported


def _load_typelib(gi: Any) -> None:
    """PyGObject gives a nameless class, for good, to a type whose typelib it has not loaded."""
    with contextlib.suppress(AttributeError, ImportError, ValueError):
        gi.require_version("CoheriqKernels", "1")
        gi.Repository.get_default().require("CoheriqKernels", "1")


def _report_uncaught_exception() -> None:
    """mpi4py finalizes MPI before there is an exit status, so `mpi` would wait for the others."""
    # pytest and interactive shells set this too, for exceptions that they have caught.
    traceback = getattr(sys, "last_traceback", None)
    if traceback is not None and traceback.tb_frame.f_back is None and not hasattr(sys, "ps1"):
        _kernels.set_exit_status(1)


def install() -> None:
    when_imported("gi", _load_typelib)
    when_imported("threadpoolctl", _threadpool.register)
    atexit.register(_report_uncaught_exception)
