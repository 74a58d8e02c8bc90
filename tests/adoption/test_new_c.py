# SPDX-License-Identifier: LGPL-2.1-or-later
"""The projects in C that `coheriq new` writes: built, tested, installed and used."""

from starters import AWKWARD, find_owner, install, list_engines, load_in_a_host


def test_a_c_engine_for_a_new_domain(shell):
    engine = AWKWARD + "c"
    shell("coheriq", "new", "--folder", "library", "--", "domain", AWKWARD)
    install(shell, "library")
    shell("coheriq", "new", "--folder", "c", "--", "engine", AWKWARD, engine)
    install(shell, "c")

    assert list_engines(shell, AWKWARD)[engine] == "ok"
    assert find_owner(shell, AWKWARD, engine, "sum_of_squares") == engine


def test_a_c_engine_for_kernels(shell, build_dir):
    assert "kernels-mine" in shell("coheriq", "new", "engine", "kernels", "mine")
    install(shell, "kernels-mine")

    assert list_engines(shell, "kernels")["mine"] == "ok"
    assert find_owner(shell, "kernels", "mine", "axpb") == "mine"
    assert find_owner(shell, "kernels", "mine", "gemm") == "reference"
    assert "gsize hop," in (shell.folder / "kernels-mine/kernels_mine.c").read_text()
    assert load_in_a_host(shell, build_dir, "data/coheriq-1/engines/kernels") == ["mine"]


def test_a_c_engine_overrides_a_domain_as_its_author_left_it(shell):
    shell("coheriq", "new", "domain", "real")
    header, code = (shell.folder / f"real/real-domain.{kind}" for kind in "hc")
    rows = "X (D, void, reset) X (D, const char *, next, (char **, words), (gsize, n))"
    rows += " X (D, void, stamp, (int, hour), (struct tm *, when))"
    header.write_text(header.read_text().replace("  X (D, gboolean", f"  {rows} X (D, gboolean"))
    code.write_text(
        code.read_text()
        + "static void real_domain_real_reset (RealDomain *self) {}\n"
        + "static void real_domain_real_stamp (RealDomain *self, int hour, struct tm *when) {}\n"
        + "static const char *real_domain_real_next (RealDomain *self, char **words, gsize n)"
        + " { return words[n]; }\n"
    )
    install(shell, "real")

    shell("coheriq", "new", "engine", "real", "mine")
    install(shell, "real-mine")

    assert "verify" in shell("meson", "test", "--list", "-C", "real-mine/build")
    for candidate in ("reset", "next", "sum_of_squares"):
        assert find_owner(shell, "real", "mine", candidate) == "mine"

    # The last pointer is no result, so only a typelib could tell what Python gets.
    shell("coheriq", "new", "engine", "real", "other", "--language", "python")
    code = (shell.folder / "real-other/real_other.py").read_text()
    assert "# def do_stamp(self, *arguments):" in code


def test_a_c_engine_for_a_domain_that_names_no_header(shell, source_dir):
    shell("coheriq", "new", "engine", "hello", "idle")
    install(shell, "hello-idle")

    assert shell("coheriq", "run", "hello=idle+loud", "--", "hello").startswith("HELLO, WORLD")

    # What its comment asks for makes the overrides count.
    code = shell.folder / "hello-idle/hello_idle.c"
    header = source_dir / "examples/hello/hello.h"
    code.write_text(code.read_text().replace("#if 0", f'#include "{header}"\n#if 1'))
    shell("meson", "install", "-C", "hello-idle/build")

    assert "+  override_greet" in shell("sh", "-c", "nm hello-idle/build/*.so | sed 's/.* t/+ /'")


def test_an_installed_engine_is_not_shadowed(shell):
    refused = shell.attempt("coheriq", "new", "engine", "hello", "loud")
    assert (refused.returncode, "already has an engine “loud”" in refused.stderr) == (1, True)
    assert list(shell.folder.iterdir()) == []
