# SPDX-License-Identifier: LGPL-2.1-or-later
"""The projects in C that `coheriq new` writes: built, tested, installed and used."""

from starters import AWKWARD, find_owner, install, list_engines


def test_a_c_engine_for_a_new_domain(shell):
    engine = AWKWARD + "c"
    shell("coheriq", "new", "--folder", "library", "--", "domain", AWKWARD)
    install(shell, "library")
    shell("coheriq", "new", "--folder", "c", "--", "engine", AWKWARD, engine)
    install(shell, "c")

    assert list_engines(shell, AWKWARD)[engine] == "ok"
    assert find_owner(shell, AWKWARD, engine, "sum_of_squares") == engine


def test_a_c_engine_for_kernels(shell):
    assert "kernels-mine" in shell("coheriq", "new", "engine", "kernels", "mine")
    install(shell, "kernels-mine")

    assert list_engines(shell, "kernels")["mine"] == "ok"
    assert find_owner(shell, "kernels", "mine", "axpb") == "mine"


def test_a_c_engine_for_any_other_domain(shell):
    shell("coheriq", "new", "engine", "hello", "idle")
    install(shell, "hello-idle")

    assert shell("coheriq", "run", "hello=idle+loud", "--", "hello").startswith("HELLO, WORLD")


def test_an_installed_engine_is_not_shadowed(shell):
    refused = shell.attempt("coheriq", "new", "engine", "hello", "loud")
    assert (refused.returncode, "already has an engine “loud”" in refused.stderr) == (1, True)
    assert list(shell.folder.iterdir()) == []
