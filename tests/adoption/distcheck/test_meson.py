# SPDX-License-Identifier: LGPL-2.1-or-later
"""Installing with Meson: from an archive, as a subproject, and with nothing optional at hand."""

import json
import re
import shlex
import shutil

import pytest

HOST_ENGINES = ["reference", "simd", "blas", "fftw", "cpu"]


def list_engines(shell, command="coheriq"):
    report = json.loads(shell(command, "list", "--json", "kernels"))
    return {engine["name"] for engine in report["domains"][0]["engines"]}


def build_sum(shell, user_dir):
    flags = shlex.split(shell("pkg-config", "--cflags", "--libs", "coheriq-kernels-1"))
    shell("cc", user_dir / "sum.c", "-o", "sum", *flags)


def use_prefix(shell, prefix):
    """Sets the variables that any prefix needs."""
    shell.prepend("PATH", prefix / "bin")
    shell.prepend("LD_LIBRARY_PATH", prefix / "lib")
    shell.prepend("PKG_CONFIG_PATH", prefix / "lib/pkgconfig")
    shell.prepend("XDG_DATA_DIRS", f"{prefix}/share:/usr/share")
    for folder in prefix.glob("lib/python*/*-packages"):
        shell.prepend("PYTHONPATH", folder)


@pytest.fixture(scope="module")
def installed(new_user, repository):
    shell = new_user()
    shell.prefix = shell.folder / "any prefix"
    shell("meson", "setup", "-Dauto_features=disabled", "dist", repository)
    shell("meson", "dist", "-C", "dist", "--no-tests")
    (archive,) = shell.folder.glob("dist/meson-dist/*.tar.xz")
    shell("tar", "-xf", archive)
    (source,) = shell.folder.glob("coheriq-*")

    options = [f"--prefix={shell.prefix}", "--libdir=lib", "-Dtests=false", "-Dexamples=disabled"]
    shell("meson", "setup", *options, "build", source)
    shell("meson", "install", "-C", "build")
    for folder in (source, shell.folder / "build", shell.folder / "dist"):
        shutil.rmtree(folder)

    use_prefix(shell, shell.prefix)
    return shell


def test_the_command_needs_no_variable(installed, new_user):
    engines = list_engines(new_user(), installed.prefix / "bin/coheriq")
    assert engines >= {*HOST_ENGINES, "vulkan", "mpi"}


def test_a_c_program_runs_on_each_engine(installed, user_dir):
    build_sum(installed, user_dir)
    for engine in [*HOST_ENGINES, "vulkan", "mpi+cpu"]:
        assert installed("./sum", COHERIQ_KERNELS_ENGINE=engine) == f"{engine} 6\n"


def test_the_engines_load_in_a_hosts_peas_engine(installed, source_dir):
    peas = 2 if installed.attempt("pkg-config", "libpeas-2").returncode == 0 else 1
    packages = ("coheriq-1", "libpeas-2" if peas == 2 else "libpeas-1.0")
    flags = shlex.split(installed("pkg-config", "--cflags", "--libs", *packages))
    plugins = source_dir / "tests/plugins"
    sources = (plugins / "host.c", plugins / "toy/toy.c", f"-I{plugins}/toy")
    installed("cc", "-D_GNU_SOURCE", f"-DPEAS_API={peas}", *sources, "-o", "host", *flags)

    folder = installed.prefix / "lib/coheriq-1/engines/kernels"
    extensions = installed("./host", "after", "kernels", folder).split()[1::2]
    assert set(extensions) == {path.stem for path in folder.glob("*.plugin")} >= {"cpu", "simd"}


def test_a_python_program_runs(installed, interpreter, user_dir):
    assert installed(interpreter, user_dir / "sum.py", COHERIQ_KERNELS_ENGINE="cpu") == "cpu 6\n"


def test_a_vala_program_builds(installed):
    program = 'void main () { print ("%s", CoheriqKernels.Dtype.FLOAT32.get_name ()); }'
    (installed.folder / "name.vala").write_text(program)
    installed("valac", "--pkg", "coheriq-kernels-1", "--ccode", "name.vala")
    flags = shlex.split(installed("pkg-config", "--cflags", "--libs", "coheriq-kernels-1"))
    installed("cc", "name.c", "-o", "name", *flags)
    assert installed("./name") == "float32"


def test_the_manual_and_the_completion_are_installed(installed):
    assert (installed.prefix / "share/man/man1/coheriq.1").exists()
    assert (installed.prefix / "share/bash-completion/completions/coheriq").exists()


@pytest.mark.parametrize("language", ["c", "python"])
def test_a_new_engine_is_listed_verified_and_enabled(installed, interpreter, user_dir, language):
    installed.prepend("PATH", installed.folder / "python")
    (installed.folder / "python").mkdir(exist_ok=True)
    shutil.copy(interpreter, installed.folder / "python")

    installed("coheriq", "new", "--language", language, "engine", "kernels", language)
    installed.build(f"kernels-{language}")

    assert language in list_engines(installed)
    build_sum(installed, user_dir)
    assert installed("coheriq", "run", f"kernels={language}", "--", "./sum") == f"{language} 6\n"


@pytest.mark.parametrize("prefix", ["/usr", "/usr/local"])
def test_the_systems_python_would_find_the_package(new_user, repository, interpreter, prefix):
    shell = new_user()
    options = ["-Dauto_features=disabled", "-Dintrospection=enabled", "-Dpython=enabled"]
    shell("meson", "setup", f"--prefix={prefix}", "-Dtests=false", *options, "build", repository)
    files = json.loads(shell("meson", "introspect", "--installed", "build")).values()
    searched = shell(interpreter, "-c", "import site; print(*site.getsitepackages())").split()

    for name in ("coheriq/__init__.py", "coheriq/_kernels.cpython", "gi/overrides/Coheriq.py"):
        (folder,) = (path.partition(f"/{name}")[0] for path in files if f"/{name}" in path)
        assert folder in searched
        assert folder.startswith(f"{prefix}/lib")


def test_as_a_subproject(new_user, repository, user_dir):
    shell = new_user()
    project = shutil.copytree(user_dir, shell.folder / "project")
    (project / "subprojects").mkdir()
    (project / "subprojects/coheriq.wrap").write_text(
        f"[wrap-git]\nurl = {repository.as_uri()}\nrevision = main\n\n[provide]\n"
        "dependency_names = coheriq-1, coheriq-kernels-1\nprogram_names = coheriq\n"
    )

    prefix = shell.folder / "prefix"
    shell.build("project", "--wrap-mode=forcefallback", f"--prefix={prefix}", "--libdir=lib")
    assert shell("project/build/sum", COHERIQ_KERNELS_ENGINE="cpu") == "cpu 6\n"

    shutil.rmtree(project)
    use_prefix(shell, prefix)
    assert shell("coheriq", "run", "kernels=cpu", "--", "sum") == "cpu 6\n"


def hide_optional_dependencies(shell, interpreter):
    """Leaves only the required programs on PATH, and the required packages for pkg-config."""
    tools, packages = shell.folder / "tools", shell.folder / "packages"
    tools.mkdir()
    packages.mkdir()

    wanted = ["gio-2.0", "gmodule-no-export-2.0", "jansson"]
    for name in wanted:
        shutil.copy(shell("pkg-config", "--path", name).strip(), packages)
        needs = shell("pkg-config", "--print-requires", "--print-requires-private", name)
        wanted += set(re.findall(r"(?m)^\S+", needs)) - set(wanted)

    names = "ar as cc cp glib-compile-resources ld ln meson mkdir ninja nm pkg-config readelf rm sh"
    for name in names.split():
        (tools / name).symlink_to(shutil.which(name, path="/usr/bin:/bin"))

    # An interpreter that has neither PyGObject nor NumPy.
    shell(interpreter, "-m", "venv", "--without-pip", "bare")
    shell.environment.update(PATH=str(tools), PKG_CONFIG_LIBDIR=str(packages))
    return shell.folder / "bare/bin/python3"


def test_with_every_optional_dependency_missing(new_user, repository, interpreter, user_dir):
    shell = new_user()
    prefix = shell.folder / "prefix"
    bare = hide_optional_dependencies(shell, interpreter)

    options = [f"--prefix={prefix}", "--libdir=lib", f"-Dinterpreter={bare}", "-Doptimization=0"]
    shell("meson", "setup", *options, "--werror", "build", repository)
    shell("meson", "install", "-C", "build")
    use_prefix(shell, prefix)

    assert list(prefix.rglob("*.typelib")) + list(prefix.rglob("gi")) == []
    assert list_engines(shell) & {"blas", "fftw", "cpu", "vulkan", "mpi"} == set()
    build_sum(shell, user_dir)
    assert shell("./sum") == "reference 6\n"
    known = shell(bare, "-c", "import coheriq; print(*coheriq.known_domains())")
    assert known.split() == ["kernels", "librosa", "numpy.fft", "scipy.fft", "scipy.signal"]
