# SPDX-License-Identifier: LGPL-2.1-or-later
"""A marked class stays a real class, and constructing it builds the engine's."""

import copy
import dataclasses
import importlib
import inspect
import pickle
import pydoc

import pytest

import coheriq
from coheriq import AccelerationDomain, AccelerationEngine

LIBRARY = """
    import dataclasses, typing
    from coheriq import AccelerationDomain
    domain = AccelerationDomain(__name__)

    @domain.acceleration_candidate
    class Box:
        def __init__(self, size, label="box"):
            self.size = size
            self.inits = getattr(self, "inits", 0) + 1

        @classmethod
        def empty(cls):
            return cls(0)

    class Crate(Box):
        def __init__(self, slats):
            super().__init__(slats * 2)

    class SmallCrate(Crate):
        pass

    @dataclasses.dataclass(slots=True, frozen=True)
    @domain.acceleration_candidate
    class Point:
        x: int
        y: int = 0

    @domain.acceleration_candidate
    class Pair(typing.NamedTuple):
        a: int
        b: int

    @domain.acceleration_candidate
    class Bare:
        pass

    domain.materialize()
"""


@pytest.fixture
def module(importable, name):
    importable.write(f"{name}.py", LIBRARY)
    return importlib.import_module(name)


# Some of these overrides leave parameters out.
pytestmark = pytest.mark.filterwarnings("ignore::coheriq.CoheriqWarning")


def enable(module, **overrides):
    engine = AccelerationEngine(module, "fast")
    for candidate, implementation in overrides.items():
        engine.override(implementation, name=candidate)
    engine.materialize()
    coheriq.enable_engine(module, engine)
    return engine


def test_looking_and_subclassing_settle_nothing(module):
    assert type(module.Box) is type
    assert isinstance(None, module.Box | None)
    assert str(inspect.signature(module.Box)) == "(size, label='box')"
    assert str(inspect.signature(module.SmallCrate)) == "(slats)"
    assert list(inspect.signature(module.Point).parameters) == ["x", "y"]
    assert list(inspect.signature(module.Pair).parameters) == ["a", "b"]
    assert "label='box'" in pydoc.render_doc(module.Box)
    assert module.Crate(2).size == 4
    assert coheriq.active_engine(module) is None


def test_the_reference(module):
    point = dataclasses.replace(module.Point(1), y=2)
    match point:
        case module.Point(x, y):
            assert (x, y) == (1, 2)
        case _:
            pytest.fail("a Point does not match its class")

    for protocol in range(2, pickle.HIGHEST_PROTOCOL + 1):
        for value in (point, module.Pair(1, b=2)):
            assert pickle.loads(pickle.dumps(value, protocol)) == value
    assert vars(copy.deepcopy(module.Box.empty())) == {"size": 0, "inits": 1}
    with pytest.raises(TypeError, match="takes no arguments"):
        module.Bare(1)


def test_a_derived_class(module):
    class FastBox(module.Box):
        pass

    enable(module, Box=FastBox)
    for box in (module.Box(0), module.Box.empty(), copy.copy(module.Box(size=0))):
        assert type(box) is FastBox
        assert isinstance(box, module.Box)
        assert vars(box) == {"size": 0, "inits": 1}
    assert type(module.Crate(1)) is module.Crate


def test_an_unrelated_class(module):
    engine = enable(module, Box=bytearray, Point=complex)
    assert module.Box(2) == bytearray(2)
    assert module.Point(1, 2) == 1 + 2j

    # What the reference built stays what it is.
    plain = engine.next_implementation("Box")(3)
    for twin in (copy.copy(plain), pickle.loads(pickle.dumps(plain))):
        assert (type(twin), twin.size) == (module.Box, 3)


def test_a_factory_that_wraps_what_the_next_builds(module):
    engine = enable(module, Box=lambda size: engine.next_implementation("Box")(size + 1))
    assert [vars(module.Box(n)) for n in (1, 2)] == [{"size": n, "inits": 1} for n in (2, 3)]
    assert vars(module.Crate(1)) == {"size": 2, "inits": 1}


def test_reloading(module):
    old = module.Box
    importlib.reload(module)
    assert (type(module.Box(1)), type(old(1))) == (module.Box, old)


def test_an_immutable_class_is_refused(name):
    domain = AccelerationDomain(name)
    with pytest.raises(coheriq.CoheriqTypeError, match="immutable"):
        domain.acceleration_candidate(dict)
    assert domain.acceleration_candidate("dict")(lambda: {}).__name__ == "<lambda>"


def test_the_signature_of_a_class_with_no_constructor_of_its_own(module, name):
    domain = AccelerationDomain(f"{name}_units")

    @domain.acceleration_candidate
    class Metres(float):
        pass

    assert str(inspect.signature(Metres)) == "(*args, **kwargs)"
    assert str(inspect.signature(module.Bare)) == "()"


def test_a_bare_new_works_under_a_factory(name):
    domain = AccelerationDomain(name)

    @domain.acceleration_candidate
    class Strict:
        def __init__(self, value):
            self.value = value

    @domain.acceleration_candidate
    class Lenient:
        def __init__(self, value=0):
            self.value = value

    class Child(Lenient):
        pass

    domain.materialize()
    engine = AccelerationEngine(domain, "wrapping")
    engine.override("Strict")(lambda value: engine.next_implementation("Strict")(value + 1))
    engine.override("Lenient")(lambda *args: engine.next_implementation("Lenient")(*args))
    engine.materialize()
    coheriq.enable_engine(domain, engine)

    assert (Strict(1).value, vars(Strict.__new__(Strict))) == (2, {})
    with pytest.raises(TypeError, match="value"):
        Strict()

    # The second object tends to get the address of the first, whose `__init__` is never called.
    for value in range(20):
        Lenient.__new__(Lenient)
        assert Child(value).value == value
