# SPDX-License-Identifier: LGPL-2.1-or-later
"""The benchmarks that `./dev bench` runs. docs/performance.md describes the method."""
