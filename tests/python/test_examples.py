# SPDX-License-Identifier: LGPL-2.1-or-later
"""The programs of examples/python."""

import sys

import pytest


@pytest.fixture
def examples(source_dir):
    return source_dir / "examples/python"


@pytest.mark.parametrize(
    ("engine", "greeting"),
    [
        ("herald", "GOOD MORNING, WORLD"),
        ("excited", "Hello, world!"),
        ("effusive", "Hello, dear world!"),
        ("fanfare", "HELLO, DEAR WORLD"),
    ],
)
def test_c_and_python_agree(sandbox, examples, engine, greeting):
    path = {"COHERIQ_PLUGIN_PATH": examples / "plugins"}
    from_python = sandbox.run(sys.executable, examples / "greet.py", engine, **path)
    assert from_python.lines == [greeting, f"Engine: {engine}"]
    assert sandbox.run("hello", HELLO_ENGINE=engine, **path).lines[0] == greeting


def test_the_engine_gives_the_same_result(sandbox, examples):
    path = {"COHERIQ_PLUGIN_PATH": examples / "plugins"}
    plain, fast = (
        sandbox.run(sys.executable, examples / "denoise.py", SMOOTH_ENGINE=engine, **path).lines
        for engine in ("", "kernels")
    )
    assert (plain.pop(), fast.pop()) == ("Engine: reference", "Engine: kernels")
    assert plain == fast
    assert float(plain[1].split()[-1]) < float(plain[0].split()[-1]) / 4
