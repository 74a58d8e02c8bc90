# SPDX-License-Identifier: LGPL-2.1-or-later
"""The public headers and macros, as strict C and C++ compilers see them."""

import json
import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

SHAPES = Path(__file__).with_name("shapes.c")
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wundef", "-Werror"]
CC = shlex.split(os.environ.get("CC", "cc"))
CXX = ["clang++" if "clang" in CC[-1] else "c++"]
LANGUAGES = {"c": [*CC, "-std=c11"], "c++": [*CXX, "-x", "c++", "-std=c++11"]}
AS_OF_1_0 = "-DCOHERIQ_VERSION_MAX_ALLOWED=COHERIQ_VERSION_1_0"

SIGNATURES = [
    "const char *name (void)",
    "unsigned int area (Box box)",
    "void grow (Box *box, const int by)",
    "void clear (Box *box, GError **error)",
    "Box square (int side, GError **error)",
]


def run(*command, **variables):
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)


@pytest.fixture(scope="module")
def flags(build_dir):
    def ask(option):
        path = os.pathsep.join(
            [str(build_dir / "meson-uninstalled"), os.environ.get("PKG_CONFIG_PATH", "")]
        )
        done = run("pkg-config", option, "coheriq-kernels-1", PKG_CONFIG_PATH=path)
        assert done.returncode == 0, done.stderr
        return shlex.split(done.stdout)

    return ask


@pytest.fixture
def build_shapes(flags, tmp_path):
    def build(language, *options):
        program = tmp_path / "shapes"
        compiler = [*LANGUAGES[language], *WARNINGS, *options, *flags("--cflags")]
        done = run(*compiler, SHAPES, "-o", program, *flags("--libs"))
        assert done.returncode == 0, done.stderr
        return program

    return build


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_domain_compiles_cleanly_and_works(build_shapes, language):
    shapes = build_shapes(language)

    assert run(shapes).stdout.splitlines() == ["box 12", *SIGNATURES]
    assert run(shapes, SHAPES_ENGINE="absent").stdout == "refused 0\n"

    done = run(shapes, SHAPES_ENGINE="trace+hybrid", COHERIQ_TRACE="json")
    rows = json.loads(done.stderr)["candidates"]
    assert done.stdout.startswith("box 13\n")
    assert {name: (row["engine"], row["calls"], row["errors"]) for name, row in rows.items()} == {
        "name": ("reference", 1, 0),
        "area": ("counter", 1, 0),
        "grow": ("reference", 1, 0),
        "clear": ("reference", 1, 1),
        "square": ("reference", 1, 0),
    }


def test_a_domain_of_the_first_release_runs_and_is_reported_as_unwatched(build_shapes):
    shapes = build_shapes("c", AS_OF_1_0)

    done = run(shapes, SHAPES_ENGINE="trace+hybrid")
    assert done.stdout == "box 13\n"
    assert "must be rebuilt to be watched" in done.stderr

    done = run("coheriq", "run", "--trace", "--", shapes, COHERIQ_TRACE="json")
    report = json.loads(done.stderr)
    assert (report["domain"], report["watched"], report["candidates"]) == ("shapes", False, {})


def test_the_umbrella_headers_cover_all_public_ones(source_dir, build_dir):
    installed = json.loads((build_dir / "meson-info/intro-installed.json").read_text())
    public = {Path(path).name for path in installed.values() if "/coheriq-1/coheriq/" in path}
    included = run(*CC, "-M", "-MG", f"-I{source_dir}", f"-I{build_dir}", SHAPES).stdout

    assert len(public) > 10
    assert {name for name in public if name.endswith(".h") and name not in included} == set()


@pytest.fixture
def check(flags, tmp_path):
    def compile_only(code, *options):
        source = tmp_path / "guarded.c"
        source.write_text(code)
        return run(*CC, "-fsyntax-only", *WARNINGS, *options, *flags("--cflags"), source)

    return compile_only


def test_newer_api_draws_a_warning(check):
    code = """
        #include <coheriq/coheriq.h>
        int f (void) { return coheriq_enable_engine ("d", "e", 0); }
        int g (void) { return coheriq_enable_engine_finish (0, 0); }
    """
    errors = re.findall(r"error: (.*)", check(code, AS_OF_1_0).stderr)

    assert len(errors) == 1
    assert "coheriq_enable_engine_finish" in errors[0]
    assert "Not available before 1.1" in errors[0]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ([AS_OF_1_0, "-DCOHERIQ_VERSION_MIN_REQUIRED=COHERIQ_VERSION_1_1"], "must not be below"),
        (["-DCOHERIQ_VERSION_MIN_REQUIRED=G_ENCODE_VERSION(9,0)"], "that these headers know"),
    ],
)
def test_impossible_guards_are_refused(check, options, words):
    assert words in check("#include <coheriq/core/coheriq-version.h>\n", *options).stderr
