# SPDX-License-Identifier: LGPL-2.1-or-later
"""The manual page and the completion say what the command does."""

import re

import pytest

# Calls the completion as Bash does, which makes "=" a word of its own.
COMPLETE = r"""
. "$0"
COMP_LINE=$1 COMP_POINT=${#1}
shift
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
word=${COMP_WORDS[-1]}
_coheriq coheriq "${word#=}" "${COMP_WORDS[-2]}"
for reply in "${COMPREPLY[@]}"; do echo "$reply"; done
"""


def test_the_page_has_every_command_and_option_and_no_others(shell, source_dir):
    done = shell.attempt(
        "groff", "-man", "-ww", "-Tascii", "-rIN=7n", "-P-cbou", source_dir / "data/coheriq.1"
    )
    assert (done.returncode, done.stderr) == (0, "")
    sections = dict(re.findall(r"(?ms)^([A-Z][A-Z ]+)\n(.*?)(?=^[A-Z])", done.stdout))

    commands = re.findall(r"(?m)^  ([a-z]+) ", shell("coheriq", "--help"))
    assert re.findall(r"(?m)^ {7}([a-z]+)", sections["COMMANDS"]) == commands

    helps = "".join(shell("coheriq", command, "--help") for command in commands)
    options = {"--version", *re.findall(r"--[a-z-]+", helps)}
    assert set(re.findall(r"(?m)^ {7}(?:-[a-z], )?(--[a-z-]+)", sections["OPTIONS"])) == options


@pytest.fixture
def complete(shell, source_dir):
    for domain in ("toy", 'top $(touch x) "y"'):
        folder = shell.folder / "data/coheriq-1/engines" / domain
        folder.mkdir(parents=True)
        (folder / f"{domain}.domain").write_text("[Domain]\nType-Function=none\n")
        for engine in ("fast", "faster"):
            keys = f"X-Coheriq-Engine={engine}\nX-Coheriq-Bases=a;b\nX-Coheriq-Hybrid=true"
            (folder / f"{engine}.plugin").write_text(f"[Plugin]\n{keys}\n")

    def complete(line):
        words = re.findall(r"=|[^ =]+", line) + ([""] if line.endswith(" ") else [])
        script = source_dir / "data/coheriq.bash"
        return shell("bash", "-c", COMPLETE, script, line, *words).splitlines()

    return complete


@pytest.mark.parametrize(
    ("line", "offers"),
    [
        ("coheriq in", ["inspect"]),
        ("coheriq --v", ["--version"]),
        ("coheriq list --j", ["--json"]),
        ("coheriq list --json ke", ["kernels"]),
        ("coheriq list toy ", []),
        ("coheriq inspect toy ", ["reference", "fast", "faster"]),
        ("coheriq inspect nowhere ", []),
        ("coheriq run toy", ["toy="]),
        ("coheriq run toy=", ["reference", "fast", "faster", "auto"]),
        ("coheriq run kernels=auto toy=fa", ["fast", "faster"]),
        ("coheriq run toy=fast -- coheri", ["coheriq"]),
        ("coheriq new ", ["domain", "engine"]),
        ("coheriq new --language ", ["c", "python"]),
        ("coheriq new --language=p", ["python"]),
        ("coheriq new --language=c engine ke", ["kernels"]),
        ("coheriq new domain ", []),
    ],
)
def test_completion(complete, line, offers):
    found = list(dict.fromkeys(complete(line)))
    assert set(offers) <= set(found) if " -- " in line else found == offers


def test_a_name_stays_text(complete, shell):
    (offer,) = complete("coheriq list top")
    assert shell("bash", "-c", f"printf %s {offer}") == 'top $(touch x) "y"'
    assert not (shell.folder / "x").exists()
