# SPDX-License-Identifier: LGPL-2.1-or-later
"""The domain `numpy.fft`."""

from .._bundled import FUNCTIONS
from ._definition import define_domain
from ._workloads import add_transforms

domain = define_domain("numpy.fft", "1.24-1.26;2.0-2.4")
add_transforms(domain, FUNCTIONS[domain.name][domain.name])
