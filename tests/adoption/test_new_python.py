# SPDX-License-Identifier: LGPL-2.1-or-later
"""The projects in Python that `coheriq new` writes: tested, installed and used."""

import tomllib

from starters import AWKWARD, find_owner, install, list_engines

NEW = ("coheriq", "new", "--language", "python")


def test_an_engine_for_a_new_domain(shell):
    engine = AWKWARD + "py"
    shell(*NEW, "--folder", "library", "--", "domain", AWKWARD)
    install(shell, "library")
    shell(*NEW, "--folder", "engine", "--", "engine", AWKWARD, engine)
    install(shell, "engine")

    assert list_engines(shell, AWKWARD)[engine] == "ok"
    assert find_owner(shell, AWKWARD, engine, "sum_of_squares") == engine
    assert "entry-points" not in (shell.folder / "engine" / "pyproject.toml").read_text()

    refused = shell.attempt("coheriq", "new", "--", "engine", AWKWARD, "c")
    assert (refused.returncode, "--language python" in refused.stderr) == (1, True)


def test_an_engine_for_kernels(shell):
    shell(*NEW, "engine", "kernels", "mine")
    install(shell, "kernels-mine")

    assert find_owner(shell, "kernels", "mine", "axpb") == "mine"
    project = tomllib.loads((shell.folder / "kernels-mine" / "pyproject.toml").read_text())
    entry_points = project["project"]["entry-points"]
    assert entry_points == {"coheriq.engines.kernels": {"mine": "kernels_mine"}}


def test_an_engine_for_a_new_domain_in_c(shell):
    shell("coheriq", "new", "domain", "library.x")
    install(shell, "library-x")
    shell(*NEW, "engine", "library.x", "mine")
    install(shell, "library-x-mine")

    assert find_owner(shell, "library.x", "mine", "sum_of_squares") == "mine"
    shell("coheriq", "run", "library.x=mine", "--", "library-x/build/test-library_x")


def test_an_engine_for_any_other_domain(shell):
    shell(*NEW, "engine", "hello", "idle")
    install(shell, "hello-idle")

    assert shell("coheriq", "run", "hello=idle+loud", "--", "hello").startswith("HELLO, WORLD")
