# SPDX-License-Identifier: LGPL-2.1-or-later
"""A marked function passes for the function that it was."""

import asyncio
import copy
import doctest
import functools
import importlib
import inspect
import pickle
import pydoc
import sys
import typing
from unittest import mock

import pytest

import coheriq
from coheriq import AccelerationDomain, AccelerationEngine

LIBRARY = '''
    from coheriq import AccelerationDomain
    domain = AccelerationDomain(__name__, env_prefix="LIB")

    @domain.acceleration_candidate
    def scale(x: int, /, by: int = 2, *, offset: int = 0) -> int:
        """Scales.

        >>> scale(2)
        4
        """
        return x * by + offset

    class Ruler:
        @domain.acceleration_candidate
        def measure(self, x):
            return (self, x)

        @domain.acceleration_candidate
        @classmethod
        def kind(cls):
            return cls

    @domain.acceleration_candidate
    async def wait():
        return "done"

    domain.materialize()
'''
ENGINE = """
    from coheriq import AccelerationEngine
    import {name}
    engine = AccelerationEngine({name}, "fast")
    engine.override("scale")(lambda x, by=2, *, offset=0: {result!r})
    engine.materialize()
"""


@pytest.fixture
def module(importable, name):
    importable.write(f"{name}.py", LIBRARY)
    return importlib.import_module(name)


def test_looking_at_it_settles_nothing(module):
    scale = module.scale
    assert (scale.__name__, scale.__module__) == ("scale", module.__name__)
    assert str(inspect.signature(scale)) == "(x: int, /, by: int = 2, *, offset: int = 0) -> int"
    assert inspect.isfunction(scale)
    assert inspect.getfullargspec(scale).kwonlydefaults == {"offset": 0}
    assert "return x * by" in inspect.getsource(scale)
    assert typing.get_type_hints(scale)["by"] is int
    assert "Scales." in pydoc.render_doc(module)
    assert repr(scale).startswith("<function scale")
    assert coheriq.active_engine(module) is None


def test_sphinx(sandbox):
    marked_class = """
    @domain.acceleration_candidate
    class Box:
        def __init__(self, size: int): ...
    domain.materialize()"""
    sandbox.write("lib.py", LIBRARY.replace("\n    domain.materialize()", marked_class))
    sandbox.write("conf.py", "extensions = ['sphinx.ext.autodoc']")
    sandbox.write("index.rst", ".. automodule:: lib\n   :members:\n   :undoc-members:")
    # Settling the domain would fail.
    sandbox.run(sys.executable, "-m", "sphinx", "-Wqb", "text", ".", "out", LIB_ENGINE="absent")

    page = (sandbox.folder / "out/index.txt").read_text()
    assert "lib.scale(x: int, /, by: int = 2, *, offset: int = 0) -> int\n\n   Scales." in page
    assert "class lib.Box(size: int)" in page
    assert "measure(x)" in page


def test_calls(module):
    ruler = module.Ruler()
    assert module.scale(3, by=4, offset=1) == 13
    assert ruler.measure(1) == module.Ruler.measure(ruler, 1) == (ruler, 1)
    assert inspect.ismethod(ruler.measure)
    assert ruler.kind() is module.Ruler
    assert inspect.iscoroutinefunction(module.wait)
    assert asyncio.run(module.wait()) == "done"


def test_doctest_mock_and_pickle(module):
    assert doctest.testmod(module) == (0, 1)
    with mock.patch.object(module, "scale", autospec=True) as fake:
        module.scale(1, by=3)
        with pytest.raises(TypeError):
            module.scale()
    fake.assert_called_once_with(1, by=3)

    for marked in (module.scale, module.Ruler.measure):
        assert pickle.loads(pickle.dumps(marked)) is copy.deepcopy(marked) is marked


def test_an_exception_reaches_the_caller_unchanged(library):
    problem = KeyError("mine")
    engine = AccelerationEngine(library, "failing")
    engine.override("first")(mock.Mock(side_effect=problem))
    engine.override("second")(library.second)
    engine.materialize()
    coheriq.enable_engine(library, engine)

    with pytest.raises(KeyError) as caught:
        library.first()
    assert caught.value is problem
    with pytest.raises(RecursionError):
        library.second()


def test_reloading_a_library(module, importable):
    before = module.scale
    assert before(2) == 4
    importable.write(f"{module.__name__}.py", LIBRARY.replace("x * by", "x * by * 10"))
    importlib.reload(module)

    assert module.scale(2) == before(2) == 40
    assert pickle.loads(pickle.dumps(before)) is module.scale
    with pytest.raises(coheriq.CoheriqDomainError):
        module.domain.materialize()


def test_reloading_an_engine(module, importable, name):
    importable.write(f"{name}_fast.py", ENGINE.format(name=name, result="old"))
    engine = importlib.import_module(f"{name}_fast")
    coheriq.enable_engine(module, "fast")
    assert module.scale(1) == "old"

    importable.write(f"{name}_fast.py", ENGINE.format(name=name, result="newer"))
    importlib.reload(engine)
    importlib.reload(module)
    assert module.scale(1) == "newer"


@pytest.mark.parametrize(
    ("method", "variable", "expected"),
    [("fork", "", "fast"), ("spawn", "", "2"), ("spawn", "fast", "fast")],
)
def test_which_engine_a_worker_gets(sandbox, method, variable, expected):
    sandbox.write("lib.py", LIBRARY)
    sandbox.entry_point("lib", "fast", "lib_fast", ENGINE.format(name="lib", result="fast"))
    program = """
        import multiprocessing, sys
        import coheriq, lib
        if __name__ == "__main__":
            coheriq.enable_engine(lib, "fast")
            with multiprocessing.get_context(sys.argv[1]).Pool(1) as pool:
                print(*pool.map(lib.scale, [1]))
    """
    assert sandbox.python(program, method, LIB_ENGINE=variable).lines == [expected]


@pytest.mark.parametrize("marks", [True, False])
def test_a_declared_candidate_is_imported_only_when_needed(importable, name, marks):
    importable.write(
        f"{name}/__init__.py",
        """
        from coheriq import AccelerationDomain
        domain = AccelerationDomain(__name__)
        solve = domain.declare_candidate("solve", __name__ + ".heavy")
        domain.materialize()
        """,
    )
    decorator = "@domain.acceleration_candidate" if marks else ""
    importable.write(
        f"{name}/heavy.py", f"from . import domain\n{decorator}\ndef solve(x):\n 'Hard.'\n return x"
    )
    package = importlib.import_module(name)
    engine = AccelerationEngine(package, "partial")
    engine.override("solve")(lambda x: x and engine.next_implementation("solve")(x) + 1)
    engine.materialize()
    coheriq.enable_engine(package, engine)

    assert pickle.loads(pickle.dumps(package.solve))(0) == 0
    assert f"{name}.heavy" not in sys.modules
    assert package.solve(1) == 2
    assert (package.solve.__doc__, str(inspect.signature(package.solve))) == ("Hard.", "(x)")
    assert pickle.loads(pickle.dumps(package.solve)) is package.solve
    assert (package.heavy.solve is package.solve) == marks


def test_doctest_leaves_a_declared_candidate_unimported(importable, name):
    declaration = 'heavy_one = domain.declare_candidate("heavy_one", __name__ + ".heavy")'
    importable.write(
        f"{name}/__init__.py",
        LIBRARY.replace("domain.materialize()", f"{declaration}; domain.materialize()"),
    )
    importable.write(f"{name}/heavy.py", "class heavy_one:\n def __init__(self, size=1): ...")
    package = importlib.import_module(name)

    assert doctest.testmod(package) == (0, 1)
    assert f"{name}.heavy" not in sys.modules
    for _time in ("before it is imported", "after"):
        assert str(inspect.signature(package.heavy_one)) == "(size=1)"


def test_a_declared_candidate_that_is_not_there(name):
    domain = AccelerationDomain(name)
    missing = domain.declare_candidate("missing", "json")
    domain.materialize()
    with pytest.raises(coheriq.CoheriqDomainError, match="json, which does not define it"):
        missing()


def test_importing_the_package_is_light(sandbox):
    program = """
        import sys, coheriq
        coheriq.available_engines("kernels")
        print({"numpy", "importlib.metadata", "coheriq._command"} & set(sys.modules))
    """
    assert sandbox.python(program).lines == ["set()"]


def test_warnings_may_be_errors(sandbox):
    sandbox.write("lib.py", LIBRARY)
    sandbox.entry_point("lib", "fast", "lib_fast", ENGINE.format(name="lib", result="fast"))
    program = """
        import lib
        from coheriq import kernels
        print(lib.scale(1), kernels.sum([1, 2]))
    """
    done = sandbox.python(program, PYTHONWARNINGS="error", LIB_ENGINE="fast")
    assert (done.lines, done.stderr) == (["fast 3.0"], "")


def test_reloading_the_package_lists_no_engine_twice(sandbox):
    sandbox.write("lib.py", LIBRARY)
    sandbox.entry_point("lib", "fast", "lib_fast", "")
    program = """
        import importlib, coheriq, lib
        from gi.repository import Coheriq
        importlib.reload(coheriq)
        print(*(info.get_name() for info in Coheriq.list_engines("lib")))
    """
    assert sandbox.python(program).lines == ["reference fast"]


def test_the_methods_of_an_inner_decorator_stay(name):
    domain = AccelerationDomain(name)

    @domain.acceleration_candidate
    @functools.cache
    def square(x):
        return x * x

    domain.materialize()
    assert (square(3), square(3), square.cache_info().hits) == (9, 9, 1)
    square.cache_clear()
    assert square.cache_info().currsize == 0
    assert not hasattr(square, "absent")
