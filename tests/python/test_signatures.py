# SPDX-License-Identifier: LGPL-2.1-or-later
"""Signatures: shown by the command, and compared between a candidate and its override."""

import enum
import functools
import json
import sys
import warnings

import pytest

import coheriq
from coheriq import AccelerationDomain, AccelerationEngine

Mode = enum.Enum("Mode", ["A", "B"])


def define(header):
    names = {"NAN": float("nan"), "Mode": Mode}
    exec(f"{header}: pass", names)
    return names["f"]


def materialize(name, candidate, override):
    domain = AccelerationDomain(name)
    domain.acceleration_candidate(candidate, name="f")
    domain.materialize()
    engine = AccelerationEngine(domain, "e")
    engine.override(override, name="f")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        engine.materialize()
    return caught


@pytest.mark.parametrize(
    ("candidate", "override", "difference"),
    [
        ("def f(problem)", "def f(p)", "“problem” is called “p”"),
        ("def f(a, tol=1e-3)", "def f(a, tol=.5)", "“tol” has the default 0.5 in place of 0.001"),
        ("def f(a=1)", "def f(a)", "“a” has no default in place of 1"),
        ("def f(a)", "def f(a=None)", "“a” has the default None in place of none"),
        ("def f(key=min)", "def f(key=max)", "“key” has the default"),
        ("def f(mode=Mode.A)", "def f(mode=Mode.B)", "“mode” has the default <Mode.B"),
        ("def f(a, b)", "def f(a)", "it lacks “b”"),
        ("def f(a, *, b=1)", "def f(a, *rest)", "it lacks “b”"),
        ("def f(a, **options)", "def f(a)", "it lacks “**options”"),
        ("def f(a)", "def f(a, b)", "it has an extra parameter, “b”"),
        ("def f(a)", "def f(a, *, fast=True)", "it has an extra parameter, “fast”"),
        ("def f(a, b)", "def f(b, a)", "“a” is not parameter 1; “b” is not parameter 2"),
        ("def f(a, b)", "def f(a, *, b)", "“b” is not parameter 2"),
        ("def f(a)", "def f(a, /)", "“a” cannot be given by name"),
        ("def f(a)", "async def f(a)", "it is async"),
        ("async def f(a)", "def f(a)", "it is not async"),
    ],
)
def test_drift_is_named(name, candidate, override, difference):
    (warning,) = materialize(name, define(candidate), define(override))
    assert (warning.category, warning.filename) == (coheriq.CoheriqWarning, __file__)
    assert f"the override of “f” differs from the candidate: {difference}" in str(warning.message)


@pytest.mark.parametrize(
    ("candidate", "override"),
    [
        ("def f(a: int, b=[1]) -> int", "def f(a: 'list', b=[1])"),
        ("def f(a, /, *rest, b=2, **options)", "def f(x, *args, b=2, **kwargs)"),
        ("def f(a, b=1, *, c=2)", "def f(*args, **kwargs)"),
        ("def f(a, b=1, *, c=2)", "def f(a, b=1, **rest)"),
        ("def f(a=NAN, b=object(), c=len)", "def f(a=NAN, b=object(), c=...)"),
        ("async def f(a)", "async def f(a)"),
    ],
)
def test_what_is_no_drift(name, candidate, override):
    assert materialize(name, define(candidate), define(override)) == []


def test_compiled_and_wrapped_callables_pass(name):
    assert materialize(name, define("def f(a, b)"), max) == []
    assert materialize(name + "a", define("def f(a)"), functools.cache(define("def f(a)"))) == []


def test_a_proxy_that_refuses_to_be_inspected_passes(name):
    class Proxy:
        def __call__(self): ...

        def __getattr__(self, name):
            raise KeyError(name)

    assert materialize(name, define("def f(a)"), Proxy()) == []


def test_an_asynchronous_generator_is_no_coroutine(name):
    async def generator(a):
        yield a

    (warning,) = materialize(name, define("async def f(a)"), generator)
    assert str(warning.message).endswith("only one of them is an asynchronous generator")


def test_classes_are_compared_by_their_constructors(name):
    class Box:
        def __init__(self, size, label="box"): ...

    class Fast(Box):
        def __init__(self, size): ...

    (warning,) = materialize(name, Box, Fast)
    assert str(warning.message).endswith("it lacks “label”")


def test_a_constructor_may_name_a_type_that_is_not_imported(name):
    # Before Python 3.14, such an annotation has to be quoted.
    absent = "Absent" if sys.version_info >= (3, 14) else "'Absent'"
    box = type("Box", (), {"__init__": define(f"def f(self, size: {absent} = 0)")})

    (warning,) = materialize(name, box, lambda size=1: size)
    assert str(warning.message).endswith("“size” has the default 1 in place of 0")
    coheriq.enable_engine(name, "e")
    assert box() == 1


def test_inspect_shows_signatures_and_drift(sandbox):
    sandbox.write("heavy.py", "def late(n=2): ...")
    sandbox.write(
        "lib.py",
        """
        import coheriq
        domain = coheriq.AccelerationDomain("lib")

        @domain.acceleration_candidate
        async def fetch(x: "Unknown", /, width: int = 3, *, key=len) -> list[float]: ...

        @domain.acceleration_candidate
        class Doc:
            def __init__(self, text, size=0) -> None: ...

        domain.declare_candidate("late", "heavy")
        domain.materialize()
        """,
    )
    engine = """
        import coheriq
        engine = coheriq.AccelerationEngine("lib", "fast")
        engine.override("Doc")(lambda text, size=1: None)
        engine.materialize()
    """
    sandbox.entry_point("lib", "fast", "lib_fast", engine)

    output = " ".join(sandbox.command("inspect", "lib").stdout.split())
    assert "async def fetch(x: Unknown, /, width: int = 3, *, key=...) -> list[float]" in output
    assert "class Doc(text, size=0)" in output
    assert "def late(n=2)" in output

    report = json.loads(sandbox.command("inspect", "--json", "lib", "fast").stdout)
    assert "“size” has the default 1 in place of 0" in report["warnings"][0]

    sandbox.write("plugins/lib/lib.domain", "[Domain]\nPython-Module=lib\n")
    assert "class Doc(text, size=0)" in sandbox.command("inspect", "lib").stdout


def test_annotations_survive_the_mark(name):
    domain = AccelerationDomain(name)
    marked = domain.acceleration_candidate(define("def f(a: int) -> str"))
    assert marked.__annotations__ == {"a": int, "return": str}

    if sys.version_info >= (3, 14):
        lazy = domain.acceleration_candidate(define("def f(a: Unknown)"), name="lazy")
        with pytest.raises(NameError):
            print(lazy.__annotations__)
