# SPDX-License-Identifier: LGPL-2.1-or-later
"""Calls the C library of examples/hello, with the engine named on the command line.

./dev run python3 examples/python/greet.py herald
COHERIQ_PLUGIN_PATH=examples/python/plugins ./dev run python3 examples/python/greet.py fanfare
"""

import sys

import gi

import coheriq

gi.require_version("Hello", "1")
from gi.repository import Hello  # noqa: E402

if len(sys.argv) > 1:
    coheriq.enable_engine("hello", sys.argv[1])

print(Hello.greet("world"))
print("Engine:", coheriq.active_engine("hello"))
