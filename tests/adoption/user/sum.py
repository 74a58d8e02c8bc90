# SPDX-License-Identifier: LGPL-2.1-or-later
"""A user's program, which the tests run against an installed Coheriq."""

import coheriq
from coheriq import kernels

total = kernels.sum([1.0, 2.0, 3.0])
print(coheriq.active_engine("kernels"), f"{total:g}")
