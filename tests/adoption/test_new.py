# SPDX-License-Identifier: LGPL-2.1-or-later
"""Where `coheriq new` writes, and what it refuses."""

import keyword
import sys

import pytest


@pytest.mark.parametrize(
    ("name", "folder"),
    [("my.pkg", "my-pkg"), ("../../Été", "ete"), ("3d", "my-3d"), ("signal", "my-signal")],
)
def test_a_name_gives_a_plain_folder_here(shell, name, folder):
    shell("coheriq", "new", "domain", name)
    assert [path.name for path in shell.folder.iterdir()] == [folder]


def test_names_with_no_ascii_do_not_share_a_folder(shell):
    shell("coheriq", "new", "domain", "名")
    shell("coheriq", "new", "domain", "前")
    assert len(list(shell.folder.iterdir())) == 2


def test_no_module_is_named_like_one_of_pythons(source_dir):
    taken = (source_dir / "coheriq/cli/templates/taken-names.txt").read_text().split()
    names = {name.lower() for name in [*sys.stdlib_module_names, *keyword.kwlist]}
    assert {name for name in names if name[0] != "_"} <= set(taken)


@pytest.mark.parametrize("existing", ["mine", "mine/meson.build", "mine/.hidden"])
def test_it_never_overwrites(shell, existing):
    path = shell.folder / existing
    path.parent.mkdir(exist_ok=True)
    path.write_text("precious")

    done = shell.attempt("coheriq", "new", "domain", "mine")
    assert done.returncode == 1
    assert "“mine” exists" in done.stderr
    assert [p.read_text() for p in shell.folder.rglob("*") if p.is_file()] == ["precious"]


def test_an_empty_folder_serves(shell):
    shell("coheriq", "new", "--folder", ".", "domain", "mine")
    assert (shell.folder / "mine-domain.h").exists()


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["domain", ""], 1, "cannot be empty"),
        (["domain", "x" * 241], 1, "limit of 240"),
        (["domain", b"\xff"], 1, "not valid UTF-8"),
        (["domain", "kernels"], 1, "already installed"),
        (["engine", "kernels", "auto"], 1, "reserved"),
        (["engine", "kernals", "mine"], 1, "Did you mean “kernels”?"),
        (["domain", "mine", "--folder", "/dev/null/mine"], 1, "Cannot make the folder"),
        (["domain", "mine", "--language", "cobol"], 2, "not “cobol”"),
        (["domain", "a", "b"], 2, "Unexpected argument “b”"),
        (["engine", "kernels"], 2, "missing"),
        (["plugin", "mine"], 2, "not “plugin”"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(shell, arguments, status, cause):
    done = shell.attempt("coheriq", "new", *arguments)
    assert (done.returncode, cause in done.stderr) == (status, True), done.stderr
    assert list(shell.folder.iterdir()) == []
