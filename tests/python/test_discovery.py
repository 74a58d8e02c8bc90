# SPDX-License-Identifier: LGPL-2.1-or-later
"""Engines of entry points and of plugin files."""

import builtins
import os
import sys

import pytest

import coheriq


def source(domain, engine, bases=None, before="", after=""):
    return f"""
from coheriq import AccelerationEngine
engine = AccelerationEngine({domain.name!r}, {engine!r}, {bases!r})
engine.override("first")(lambda: [{engine!r}, *engine.next_implementation("first")()])
{before}
engine.materialize()
{after}
"""


def test_only_the_engine_and_its_bases_are_imported(importable, library, name):
    importable.entry_point(name, "base", f"{name}_base", source(library, "base"))
    importable.entry_point(name, "idle", f"{name}_idle", "raise SystemExit")
    importable.plugin(
        name, "top", source(library, "top"), "X-Coheriq-Bases=base", module=f"{name}_top"
    )
    importable.write("damaged-1.dist-info/entry_points.txt", f"[coheriq.engines.{name}]\nno sign")

    def imported():
        return {module for module in sys.modules if module.startswith(f"{name}_")}

    assert coheriq.available_engines(name) == ("reference", "base", "idle", "top")
    assert imported() == set()

    state = (list(sys.argv), list(sys.path), dict(vars(builtins)))
    coheriq.enable_engine(name, "top")
    assert library.first() == ["top", "base", "reference"]
    assert imported() == {f"{name}_base", f"{name}_top"}
    assert (sys.argv, sys.path, vars(builtins)) == state
    assert coheriq.available_engines(name) == ("reference", "base", "idle", "top")


@pytest.mark.parametrize("when", ["before", "after"])
@pytest.mark.parametrize("kind", ["entry point", "plugin"])
def test_a_failed_import_is_the_cause_and_can_be_tried_again(importable, library, name, kind, when):
    code = source(library, "fast", **{when: f"import {name}_needed"})
    if kind == "plugin":
        importable.plugin(name, "fast", code, module=f"{name}_fast")
    else:
        importable.entry_point(name, "fast", f"{name}_fast", code)

    with pytest.raises(coheriq.CoheriqEngineError, match=f"{name}_needed") as caught:
        coheriq.enable_engine(name, "fast")
    assert caught.value.__cause__.name == f"{name}_needed"
    assert coheriq.active_engine(name) is None

    importable.write(f"{name}_needed.py", "")
    coheriq.enable_engine(name, "fast")
    assert library.first() == ["fast", "reference"]


@pytest.mark.parametrize(
    ("code", "error", "message"),
    [
        ("", coheriq.CoheriqEngineError, "registers no engine"),
        ("def f(:", coheriq.CoheriqEngineError, "SyntaxError"),
        ("raise SystemExit(3)", coheriq.CoheriqEngineError, "SystemExit: 3"),
        ("raise ValueError('a\\0\\udc80')", coheriq.CoheriqEngineError, "ValueError: a"),
        ("raise KeyboardInterrupt", KeyboardInterrupt, None),
        (None, coheriq.CoheriqEngineInheritanceError, "“absent”"),
    ],
)
def test_broken_modules(importable, library, name, code, error, message):
    code = source(library, "bad", ["absent"]) if code is None else code
    importable.entry_point(name, "bad", f"{name}_bad", code)
    with pytest.raises(error, match=message):
        coheriq.enable_engine(name, "bad")


def test_a_module_that_forgets_to_materialize(importable, library, name):
    code = f"import coheriq; engine = coheriq.AccelerationEngine({name!r}, 'half')"
    importable.entry_point(name, "half", f"{name}_half", code)
    with pytest.raises(coheriq.CoheriqEngineError, match="but does not materialize it"):
        coheriq.enable_engine(name, "half")


def test_modules_of_one_name_are_not_confused(importable, library, name):
    importable.plugin(name, "a", source(library, "a"), module=f"{name}_twin", folder="one")
    importable.plugin(name, "b", source(library, "b"), module=f"{name}_twin", folder="two")
    importable.plugin(name, "c", source(library, "c"), module="os")
    importable.plugin(name, "d", source(library, "d"), module="tabnanny")

    coheriq.enable_engine(name, "a+b+c+d")
    assert library.first() == ["a", "b", "c", "d", "reference"]
    assert sys.modules["os"] is os
    assert hasattr(__import__("tabnanny"), "check")


def test_a_plugin_imports_its_neighbour(importable, library, name):
    importable.plugin(name, "a", source(library, "a"), module=f"{name}_a")
    importable.plugin(
        name, "b", f"import {name}_a" + source(library, "b", ["a"]), module=f"{name}_b"
    )
    coheriq.enable_engine(name, "b")
    assert library.first() == ["b", "a", "reference"]


def test_a_description_leads_to_a_python_domain(importable, name):
    importable.write(f"plugins/{name}/{name}.domain", f"[Domain]\nPython-Module={name}_lib\n")
    importable.write(
        f"plugins/{name}/{name}_lib.py",
        f"import coheriq\ncoheriq.AccelerationDomain({name!r}).materialize()",
    )
    assert coheriq.available_engines(name) == ("reference",)
    assert f"{name}_lib" not in sys.modules
    coheriq.enable_engine(name, "reference")
    assert f"{name}_lib" in sys.modules


def test_an_engine_can_be_imported_again_while_its_error_is_kept(importable, library):
    code = f"""
        import coheriq
        engine = coheriq.AccelerationEngine("{library.name}", "fast")
        engine.override("NAME")(lambda: ["fast"])
        engine.materialize()
    """
    importable.write(f"{library.name}_fast.py", code.replace("NAME", "misspelt"))
    with pytest.raises(coheriq.CoheriqEngineError) as caught:
        __import__(f"{library.name}_fast")

    importable.write(f"{library.name}_fast.py", code.replace("NAME", "first"))
    __import__(f"{library.name}_fast")
    coheriq.enable_engine(library, "fast")
    assert library.first() == ["fast"]
    assert "misspelt" in str(caught.value)


def test_an_import_and_an_activation_that_need_each_other_do_not_hang(sandbox):
    sandbox.write(
        "lib.py",
        """
        import coheriq, threading
        importing, loading = threading.Event(), threading.Event()
        domain = coheriq.AccelerationDomain("lib", env_prefix="LIB")
        who = domain.acceleration_candidate("who")(lambda: "reference")
        domain.materialize()
        """,
    )
    sandbox.write("table.py", "import lib; lib.importing.set(); lib.loading.wait(); lib.who()")
    engine = """
        import coheriq, lib
        lib.loading.set()
        import table
        coheriq.AccelerationEngine("lib", "fast").materialize()
    """
    sandbox.entry_point("lib", "fast", "lib_fast", engine)
    program = """
        import contextlib, coheriq, lib, threading

        def attempt(function, *args):
            with contextlib.suppress(coheriq.CoheriqError):
                function(*args)

        thread = threading.Thread(target=attempt, args=(__import__, "table"))
        thread.start()
        lib.importing.wait()
        attempt(lib.who)
        thread.join()
        print(coheriq.active_engine("lib"))
    """
    # The thread that closes the cycle gives way, with an error or with a half-imported module.
    assert sandbox.python(program, LIB_ENGINE="fast").lines in (["fast"], ["None"])
