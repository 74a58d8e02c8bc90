# SPDX-License-Identifier: LGPL-2.1-or-later
"""A bundle runs from a folder that it was moved to, with none of the system's libraries."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

GLIBC = r"(ld-linux.*|lib(c|m|mvec|dl|pthread|resolv|rt|util|gcc_s|stdc\+\+))\.so.*"


@pytest.fixture(scope="module")
def make_bundle(source_dir, build_dir):
    script = source_dir / "tools/bundle/bundle.py"
    return lambda folder: subprocess.run(
        [sys.executable, script, build_dir, folder], capture_output=True, text=True
    )


@pytest.fixture(scope="module")
def node(make_shell, make_bundle):
    """A shell like a bare machine's: each library but glibc's is hidden behind an empty file."""
    shell = make_shell({"PATH": "/usr/sbin:/usr/bin:/sbin:/bin", "LC_ALL": "C.UTF-8"})
    done = make_bundle(shell.folder / "first")
    assert done.returncode == 0, done.stderr
    shell.bundle = (shell.folder / "first").rename(shell.folder / "moved")

    shell.hidden = shell.folder / "hidden"
    shell.hidden.mkdir()
    for name in re.findall(r"(?m)^\t(\S+)", shell("ldconfig", "-p")):
        if not re.fullmatch(GLIBC, name):
            (shell.hidden / name).touch()
    return shell


def run(node, program, *arguments, **variables):
    return node(node.bundle / "run", program, *arguments, LD_LIBRARY_PATH=node.hidden, **variables)


def list_engines(report):
    return {engine["name"] for engine in json.loads(report)["domains"][0]["engines"]}


def test_the_systems_glib_cannot_be_used(node, build_dir):
    done = node.attempt(build_dir / "coheriq/cli/coheriq", "list", LD_LIBRARY_PATH=node.hidden)
    assert (done.returncode, "file too short" in done.stderr) == (127, True)


def test_everything_resolves_inside_the_folder(node):
    programs = [path for path in node.bundle.glob("bin/*") if path.resolve().suffix != ".py"]
    binaries = [*programs, *node.bundle.rglob("*.so*")]
    listing = node("ldd", *binaries)
    outside = {
        name
        for name, path in re.findall(r"(\S+) => (\S+)", listing)
        if not path.startswith(str(node.bundle))
    }
    assert "libc.so.6" in outside
    assert {name for name in outside if not re.fullmatch(GLIBC, name)} == set()


def test_it_has_the_builds_engines_but_mpi(node, build_dir):
    built = node(build_dir / "coheriq/cli/coheriq", "list", "--json", "kernels")
    bundled = run(node, "coheriq", "list", "--json", "kernels")
    assert list_engines(bundled) == list_engines(built) - {"mpi"}


def test_the_examples_and_the_conformance_suite_run(node):
    engines = list_engines(run(node, "coheriq", "list", "--json", "kernels"))
    engine = next(name for name in ("cpu", "simd", "reference") if name in engines)

    assert run(node, "hello", HELLO_ENGINE="herald").startswith("GOOD MORNING, WORLD")
    cases = run(node, "coheriq-conformance", "-r", "/scan", COHERIQ_KERNELS_ENGINE=engine)
    assert re.search(r"(?m)^ok \d+ /scan/\S+$", cases)


def test_heat_draws_its_picture(node):
    run(node, "heat", "--size=32", "--steps=4", "--output=heat.png")
    assert (node.folder / "heat.png").read_bytes().startswith(b"\x89PNG")


def test_the_gpu_benchmark_runs(node):
    """On whichever device there is. Python and the driver need the system's other libraries."""
    hidden = node.folder / "hidden-glib"
    hidden.mkdir()
    for path in [*node.hidden.glob("libg*-2.0.so*"), node.hidden / "libvulkan.so.1"]:
        shutil.copy(path, hidden)

    command = (sys.executable, node.bundle / "share/coheriq/bench/gpu.py", "--json", "--repeats=1")
    report = node(node.bundle / "run", *command, "axpb-small", LD_LIBRARY_PATH=hidden)
    assert dict(json.loads(report)["rows"][0]["ms"])["coheriq"] > 0


def test_helpers_start(node):
    report = json.loads(run(node, "coheriq", "probe", "--quick", "--json", "kernels", "simd"))
    assert {row["status"] for row in report["rows"] if row["engine"] == "simd"} == {"ok"}


def test_a_program_builds_with_its_headers(node, source_dir):
    folder = next(node.bundle.glob("lib*/**/pkgconfig"))
    query = ("pkg-config", "--cflags", "--libs", "coheriq-kernels-1")
    flags = node(*query, PKG_CONFIG_LIBDIR=folder).split()
    assert not [flag for flag in flags if "/" in flag and str(node.bundle) not in flag]

    node("cc", source_dir / "tests/adoption/user/sum.c", "-o", "sum", *flags)
    assert node("./sum") == "reference 6\n"


def test_it_is_small_and_states_its_glibc(node):
    assert sum(path.lstat().st_size for path in node.bundle.rglob("*")) < 60 * 2**20

    stated = re.search(r"glibc 2\.(\d+) or later", (node.bundle / "README.md").read_text())
    assert 17 <= int(stated[1]) <= int(os.confstr("CS_GNU_LIBC_VERSION").split(".")[1])


def test_it_never_overwrites(make_bundle, tmp_path):
    (tmp_path / "notes").write_text("precious")
    done = make_bundle(tmp_path)
    assert (done.returncode, "not an empty folder" in done.stderr) == (1, True)
    assert [path.name for path in tmp_path.iterdir()] == ["notes"]
