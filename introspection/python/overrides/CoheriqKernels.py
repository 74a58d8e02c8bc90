# SPDX-License-Identifier: LGPL-2.1-or-later
"""Lets `numpy.asarray` read the arrays that a Python engine of the kernels domain is given."""

from typing import Any

from gi.module import get_introspection_module

__all__: list[str] = []


def _to_numpy(self: Any, dtype: Any = None, copy: bool | None = None) -> Any:
    from coheriq import kernels

    return kernels.asarray(self).__array__(dtype, copy)


get_introspection_module("CoheriqKernels").Array.__array__ = _to_numpy
