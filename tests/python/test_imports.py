# SPDX-License-Identifier: LGPL-2.1-or-later
"""What the package imports, what it does without, and what it says when something is missing."""

import ast
import graphlib
import importlib.util
import pathlib
import shutil
import sys

import pytest

import coheriq

PACKAGE = pathlib.Path(coheriq.__file__).parent
needs_typelib = pytest.mark.skipif(
    not (PACKAGE / "../../Coheriq-1.typelib").exists() or not importlib.util.find_spec("gi"),
    reason="built without introspection, or PyGObject is not installed",
)

LIBRARY = """
    import time, coheriq
    domain = coheriq.AccelerationDomain("mylib", env_prefix="MYLIB")
    who = domain.acceleration_candidate("who")(lambda: time.sleep(0.02) or 1)
    domain.workload("waiting", [1], candidate="who")(lambda size, seed: who)
    domain.materialize()
"""
ENGINE = """
    import coheriq
    engine = coheriq.AccelerationEngine("mylib", "fast")
    engine.override("who")(lambda: 1)
    engine.on_check(lambda: None)
    engine.materialize()
"""


def imports_of(path, modules):
    """Those inside functions count too."""
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom) and node.level == 1:
            names = [node.module] if node.module else [alias.name for alias in node.names]
            yield from (name if name in modules else "__init__" for name in names)
        elif isinstance(node, ast.ImportFrom | ast.Import):
            names = [getattr(node, "module", None) or alias.name for alias in node.names]
            assert "coheriq" not in [name.partition(".")[0] for name in names], path


def test_no_modules_import_each_other_in_a_circle():
    modules = {path.name.partition(".")[0] for path in PACKAGE.iterdir()}
    graph = {path.stem: set(imports_of(path, modules)) for path in PACKAGE.glob("*.py")}
    assert "_core" in graph["_errors"]
    graphlib.TopologicalSorter(graph).prepare()


def test_plain_python_needs_no_pygobject(sandbox):
    sandbox.write("gi.py", "import os; os._exit(9)")
    sandbox.write("mylib.py", LIBRARY)
    sandbox.entry_point("mylib", "fast", "mylib_fast", ENGINE)
    sandbox.write("test_it.py", "import mylib\ndef test_it(): assert mylib.who() == 1")
    program = """
        import coheriq, mylib
        from coheriq import kernels
        print(mylib.who(), coheriq.active_engine(mylib), kernels.sum([1, 2]))
    """
    assert sandbox.python(program, MYLIB_ENGINE="auto").lines == ["1 fast 3.0"]
    assert "fast" in sandbox.command("inspect", "mylib", "fast").stdout
    suite = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider"]
    assert "1 passed" in sandbox.run(*suite, "--coheriq-engine=mylib=fast").stdout


@needs_typelib
@pytest.mark.parametrize(
    ("imports", "variables"),
    [
        ("import coheriq, gi", {"GI_TYPELIB_PATH": ""}),
        ("import gi, coheriq", {"GI_TYPELIB_PATH": ""}),
        ("import gi; gi.require_version('Coheriq', '1'); import gi.repository.Coheriq", {}),
    ],
)
def test_pygobject_sees_the_same_registry(sandbox, imports, variables):
    sandbox.write("mylib.py", LIBRARY)
    sandbox.entry_point("mylib", "fast", "mylib_fast", ENGINE)
    program = f"""
        {imports}
        from gi.repository import Coheriq
        import coheriq, mylib
        Coheriq.enable_engine("mylib", "fast")
        Coheriq.DomainBuilder.new("other", None, None).materialize()
        coheriq.enable_engine("other", "reference")
        print(coheriq.active_engine(mylib), Coheriq.active_engine("other"))
        print(type(gi.__loader__).__name__)
    """
    done = sandbox.python(program, **variables)
    assert (done.lines, done.stderr) == (["fast reference", "SourceFileLoader"], "")


REPORT = """
    try:
        import coheriq
        coheriq.register_engine("kernels", "mine")
    except ImportError as error:
        print(error)
"""


@pytest.mark.parametrize("stand_in", ["gi/__init__.py", "gi.py"])
def test_a_missing_pygobject_is_named(sandbox, stand_in):
    sandbox.write(stand_in, "")
    assert "needs PyGObject" in sandbox.python(REPORT).stdout


@needs_typelib
def test_a_missing_typelib_is_named(sandbox):
    shutil.copytree(PACKAGE, sandbox.folder / "coheriq")
    assert "typelib Coheriq-1" in sandbox.python(REPORT, GI_TYPELIB_PATH="").stdout


def test_a_missing_extension_is_named(sandbox):
    ignored = shutil.ignore_patterns("_native.*")
    shutil.copytree(PACKAGE, sandbox.folder / "coheriq", ignore=ignored)
    assert "No module named 'coheriq._native'" in sandbox.python(REPORT).stdout


@pytest.mark.parametrize(
    "surroundings",
    [
        "sys.modules['gi'] = sys.modules['dill'] = types.SimpleNamespace()",
        "sys.path.append(''); os.mkdir('gone'); os.chdir('gone'); os.rmdir('../gone')",
    ],
    ids=["stubbed modules", "no working directory"],
)
def test_a_library_imports_in_odd_surroundings(sandbox, surroundings):
    sandbox.write("mylib.py", LIBRARY)
    program = f"import os, sys, types; {surroundings}; import mylib; print(mylib.who())"
    assert sandbox.python(program).lines == ["1"]
