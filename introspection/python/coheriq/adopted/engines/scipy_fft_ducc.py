# SPDX-License-Identifier: LGPL-2.1-or-later
from .._definition import define_engine

define_engine("scipy.fft", "ducc")
