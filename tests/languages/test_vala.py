# SPDX-License-Identifier: LGPL-2.1-or-later
"""A domain in C, with its caller or its engine in Vala."""

import json
import shutil

import pytest


@pytest.fixture
def plugins(build_dir):
    return build_dir / "examples" / "vala"


@pytest.mark.parametrize(
    ("engine", "greeting"),
    [("reference", "Hello, Vala"), ("loud", "HELLO, VALA"), ("herald", "GOOD MORNING, VALA")],
)
def test_vala_calls_a_c_plugin(run, engine, greeting):
    assert run("hello-vala", engine) == [greeting, f"engine: {engine}"]
    assert run("hello-vala", HELLO_ENGINE=engine) == [greeting, f"engine: {engine}"]


def test_vala_catches_a_wrong_name(run):
    assert "Did you mean “loud”?" in run("hello-vala", "lout", status=1)[0]


@pytest.mark.parametrize(
    ("engine", "greetings"),
    [
        ("whisper", ["(hello, a)", "(hello, b)"]),
        ("whisper+polite", ["(good morning, a)", "(and to you, b)"]),
        ("loud+whisper", ["(HELLO, A)", "(HELLO, B)"]),
    ],
)
def test_c_calls_a_vala_plugin(run, plugins, engine, greetings):
    lines = run("hello", "A", "B", HELLO_ENGINE=engine, COHERIQ_PLUGIN_PATH=plugins)
    assert lines == [*greetings, "2 + 3 = 5"]


def test_a_vala_plugin_owns_only_what_it_overrides(run, plugins):
    lines = run("coheriq", "inspect", "--json", "hello", "whisper", COHERIQ_PLUGIN_PATH=plugins)
    assert json.loads("".join(lines))["candidates"] == {"add": "reference", "greet": "whisper"}


def test_a_vala_plugin_reports_why_it_cannot_register(run, plugins, tmp_path):
    """Its library, described under a second name, finds its own name taken."""
    folder = tmp_path / "hello"
    folder.mkdir()
    shutil.copy(plugins / "hello" / "libwhisper.so", folder)
    text = (plugins / "hello" / "whisper.plugin").read_text()
    (folder / "whisper.plugin").write_text(text)
    (folder / "again.plugin").write_text(text.replace("Engine=whisper", "Engine=again"))

    lines = run("hello-vala", "whisper+again", status=1, COHERIQ_PLUGIN_PATH=tmp_path)
    assert "“again”" in lines[0]
    assert "already has an engine" in lines[0]
