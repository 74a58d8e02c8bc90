# SPDX-License-Identifier: LGPL-2.1-or-later
"""Three engines in Python for the C library of examples/hello. C programs can use them too:

COHERIQ_PLUGIN_PATH=examples/python/plugins HELLO_ENGINE=effusive ./dev run hello
"""

import gi

import coheriq

gi.require_version("Hello", "1")
from gi.repository import Hello  # noqa: E402


@coheriq.register_engine("hello", "excited")
class Excited(Hello.Domain):  # type: ignore[misc]
    def do_greet(self, name: str) -> str:
        return f"{super().do_greet(name)}!"


@coheriq.register_engine("hello", "fond")
class Fond(Hello.Domain):  # type: ignore[misc]
    def do_greet(self, name: str) -> str:
        return str(super().do_greet(f"dear {name}"))


@coheriq.register_engine("hello", "effusive")
class Effusive(Excited, Fond):
    """Its bases are the engines that it inherits from."""
