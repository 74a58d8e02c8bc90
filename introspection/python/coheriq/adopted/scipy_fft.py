# SPDX-License-Identifier: LGPL-2.1-or-later
"""The domain `scipy.fft`."""

from .._bundled import FUNCTIONS
from ._definition import define_domain, keep_scipy_backends
from ._workloads import add_transforms

domain = define_domain("scipy.fft", "1.10-1.17", keep_scipy_backends)
add_transforms(domain, FUNCTIONS[domain.name][domain.name])
