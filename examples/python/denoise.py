# SPDX-License-Identifier: LGPL-2.1-or-later
"""A program that uses smooth.py. It names no engine:

export COHERIQ_PLUGIN_PATH=examples/python/plugins
SMOOTH_ENGINE=kernels COHERIQ_KERNELS_ENGINE=cpu ./dev run python3 examples/python/denoise.py
"""

import math
import random

import smooth

import coheriq

generator = random.Random(1)
clean = [math.sin(i / 500) for i in range(10_000)]
noisy = [value + generator.gauss(0, 0.3) for value in clean]
smoothed = smooth.diffuse(noisy, 100)

print(f"Error before: {math.dist(noisy, clean):.3f}")
print(f"Error after:  {math.dist(smoothed, clean):.3f}")
print("Engine:", coheriq.active_engine(smooth))
