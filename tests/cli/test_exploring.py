# SPDX-License-Identifier: LGPL-2.1-or-later
"""What a newcomer can learn from `list`, `inspect` and the help."""

import fcntl
import os
import re
import shlex
import struct
import subprocess
import termios

import pytest

LONG = "Words that go on for well over one line of a narrow terminal, 名前 and all, and then end"


@pytest.fixture
def wordy(coheriq):
    keys = ["Name=Wordy One", f"Description={LONG}", "Version=2.5", "Authors=Ada;Bo"]
    keys += ["Website=https://example.org/wordy", "X-Coheriq-Engine=wordy"]
    coheriq.write("wordy", *keys, "X-Coheriq-Bases=left", "X-Coheriq-Hybrid=true")


def test_list_gives_a_command_that_turns_an_engine_on(coheriq):
    hint = re.search(r"coheriq (run .*)\)", coheriq("list", "toy").stdout)[1]
    command = hint.replace("ENGINE", "left").replace("PROGRAM", "printenv TOY_ENGINE")

    assert coheriq(*shlex.split(command)).stdout == "left\n"


@pytest.mark.parametrize("arguments", [["list", "toy"], ["inspect", "toy", "wordy"]])
def test_text_wraps_at_words(coheriq, wordy, arguments):
    whole = coheriq(*arguments).stdout
    wrapped = coheriq(*arguments, COLUMNS="50").stdout

    assert LONG in whole
    assert wrapped.split() == whole.split()
    widths = [len(line) + 2 * ("名前" in line) for line in wrapped.splitlines() if "/" not in line]
    assert 45 < max(widths) <= 50


def test_a_terminal_sets_the_width(coheriq, wordy):
    ours, theirs = os.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 50, 0, 0))
    subprocess.run(["coheriq", "list", "toy"], env=coheriq.env, stdout=theirs, check=True)
    os.close(theirs)

    shown = b""
    with os.fdopen(ours, "rb", buffering=0) as terminal, pytest.raises(OSError, match="Errno 5"):
        while True:
            shown += terminal.read(4096)

    assert shown.decode().splitlines() == coheriq("list", "toy", COLUMNS="50").stdout.splitlines()


def test_inspect_describes_a_domain(coheriq):
    report = coheriq.json("inspect", "toy")

    assert report["variable"] == "TOY_ENGINE"
    assert report["candidates"]["add"] == "int add (int a, int b)"
    assert report["classes"] == []
    assert report["engines"] == coheriq.engines()

    text = coheriq("inspect", "toy").stdout
    for part in ("TOY_ENGINE=ENGINE", "int add (int a, int b)", "The left engine", "workloads"):
        assert part in text


def test_inspect_lists_workload_classes(coheriq):
    assert {"fft", "reduction"} <= set(coheriq.json("inspect", "kernels")["classes"])
    assert "reduction" in coheriq("inspect", "kernels").stdout


def test_inspect_of_an_unknown_domain(coheriq):
    assert "Did you mean “toy”?" in coheriq("inspect", "tyo", status=1).stderr


def test_inspect_describes_a_plugin(coheriq, wordy):
    assert coheriq.json("inspect", "toy", "wordy")["plugin"] == {
        "name": "Wordy One",
        "description": LONG,
        "version": "2.5",
        "authors": ["Ada", "Bo"],
        "website": "https://example.org/wordy",
    }
    assert re.search(
        r"Version +2\.5\n +Authors +Ada, Bo", coheriq("inspect", "toy", "wordy").stdout
    )


def test_each_help_has_examples_that_use_its_own_options(coheriq):
    commands = re.findall(r"(?m)^  ([a-z]+) ", coheriq("--help").stdout)
    assert len(commands) >= 6

    for command in commands:
        options, examples = coheriq(command, "--help").stdout.split("Examples:\n")
        assert examples.startswith(f"  coheriq {command}")
        assert set(re.findall(r"--[a-z]+", examples)) <= set(re.findall(r"--[a-z]+", options))


def test_a_new_engine_takes_its_header_from_the_description(coheriq, tmp_path):
    keys = [f"Library={coheriq.toy}/libtoy.so", "Type-Function=toy_domain_get_type"]
    keys += ["Header=toy/all.h", "Package=toy-2.0"]
    (coheriq.folder / "toy.domain").write_text("\n".join(["[Domain]", *keys, ""]))
    coheriq("new", "engine", "toy", "mine", cwd=tmp_path)

    code = (tmp_path / "toy-mine/toy_mine.c").read_text()
    assert "#include <toy/all.h>" in code
    assert "#if 0" not in code
    assert "dependency('toy-2.0')" in (tmp_path / "toy-mine/meson.build").read_text()
