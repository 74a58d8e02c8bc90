# SPDX-License-Identifier: LGPL-2.1-or-later
"""An override that declines a call, and calls that are traced."""

import asyncio
import contextlib
import functools
import json
import types

import pytest

import coheriq
from coheriq import AccelerationDomain, AccelerationEngine, Decline


def accelerate(name, reference, *overrides):
    """Returns the marked reference, under a hybrid with an engine for each override."""
    domain = AccelerationDomain(name)
    marked = domain.acceleration_candidate(reference, name="f")
    domain.materialize()
    for number, override in enumerate(overrides):
        engine = AccelerationEngine(domain, f"e{number}")
        engine.override(override, name="f")
        engine.materialize()
    coheriq.enable_engine(domain, "+".join(f"e{n}" for n in range(len(overrides))))
    return marked


def only(value, x, *, scale=1):
    if x != value:
        raise Decline(f"needs {value}")
    return f"engine for {value}", scale


def test_the_next_implementation_answers(name):
    marked = accelerate(
        name,
        lambda x, *, scale=1: ("reference", scale / x),
        lambda x, *, scale=1: only(1, x, scale=scale),
        functools.partial(only, 2),
    )
    for _time in ("binding", "bound"):
        assert [marked(x, scale=8) for x in (1, 2, 4)] == [
            ("engine for 1", 8),
            ("engine for 2", 8),
            ("reference", 2),
        ]
    with pytest.raises(ZeroDivisionError) as caught:
        marked(0)
    assert caught.value.__context__ is None


def test_a_class_declines_in_its_constructor(name):
    class Box:
        def __init__(self, size):
            self.sizes = [*getattr(self, "sizes", ()), size]

    class Small(Box):
        def __init__(self, size):
            if size > 9:
                raise Decline("too large")
            super().__init__(size)

    accelerate(name, Box, Small)
    assert [(type(box), box.sizes) for box in map(Box, (1, 10))] == [(Small, [1]), (Box, [10])]


def test_a_coroutine_declines(name):
    async def reference(x):
        return "reference"

    async def override(x):
        await asyncio.sleep(0)
        return only(1, x)[0]

    marked = accelerate(name, reference, override)
    assert [asyncio.run(marked(x)) for x in (1, 2)] == ["engine for 1", "reference"]


def test_overrides_that_could_decline_late_behave_as_themselves(name):
    async def waits(x):
        return x

    def yields(x):
        yield x

    for function in (waits, yields):
        marked = accelerate(name + function.__name__, function, function)
        with contextlib.closing(marked(1)) as started:
            assert started.__qualname__ == function.__qualname__
        with pytest.raises(TypeError, match="positional"):
            marked(1, 2)

    @types.coroutine
    def old_style(x):
        yield
        return x

    async def wait_for(awaitable):
        return await awaitable

    assert asyncio.run(wait_for(accelerate(name, old_style, old_style)(3))) == 3


def test_a_generator_declines_before_its_first_item(name):
    def reference(x):
        yield "reference"

    def override(x):
        if x == 0:
            raise Decline
        try:
            sent = yield "first"
        except KeyError:
            return
        yield sent
        if x == 2:
            raise Decline("too late")
        return "end"

    marked = accelerate(name, reference, override)
    assert (list(marked(0)), list(marked(1))) == (["reference"], ["first", None])

    generator = marked(1)
    assert (next(generator), generator.send("sent")) == ("first", "sent")
    with pytest.raises(StopIteration, match="end"):
        next(generator)
    with contextlib.contextmanager(marked)(1):
        raise KeyError
    with pytest.raises(Decline, match="too late"):
        list(marked(2))


LIBRARY = """
    import coheriq
    domain = coheriq.AccelerationDomain("lib", env_prefix="LIB")
    root = domain.acceleration_candidate("root")(lambda x: x**0.5)

    @domain.acceleration_candidate
    class Box:
        def __init__(self):
            print("built")

    domain.materialize()

    engine = coheriq.AccelerationEngine(domain, "fast")

    @engine.override("root")
    def fast_root(x):
        if x != 4:
            raise coheriq.Decline("knows only 4")
        return 2.0

    engine.materialize()
    print(root(4), root(9), root(16), type(Box()).__name__)
    assert coheriq.get_active_impl(root) is fast_root
"""


def test_strict_forbids_it(sandbox):
    done = sandbox.python(LIBRARY, status=1, LIB_ENGINE="fast", COHERIQ_STRICT=1)
    assert "coheriq.Decline: knows only 4" in done.stderr
    assert "CoheriqEngineError" in done.stderr.splitlines()[-1]
    assert "COHERIQ_STRICT forbids: knows only 4" in done.stderr


def test_a_trace_counts_calls_and_reasons(sandbox):
    done = sandbox.python(LIBRARY, LIB_ENGINE="trace+fast", COHERIQ_TRACE="json")
    assert done.lines == ["built", "2.0 3.0 4.0 Box"]
    report = json.loads(done.stderr)
    assert {name: row["answered_by"] for name, row in report["candidates"].items()} == {
        "root": {"fast": 1, "reference": 2},
        "Box": {"reference": 1},
    }
    assert report["declined"] == [
        {"candidate": "root", "engine": "fast", "reason": "knows only 4", "calls": 2}
    ]
