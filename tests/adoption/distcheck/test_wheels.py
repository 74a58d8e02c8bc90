# SPDX-License-Identifier: LGPL-2.1-or-later
"""The manylinux wheels: on a machine with only Python, and beside each PyGObject."""

import email
import json
import os
import re
import shutil
import zipfile
from pathlib import Path

import pytest

# A Python engine for a typed domain, which takes both the extension modules and PyGObject.
BOTH = """
import sys
for name in sys.argv[1:]:
    __import__(name)
    if name == "coheriq" == sys.argv[1]:
        assert "gi" not in sys.modules

import coheriq, gi
from coheriq import kernels
gi.require_versions({"Coheriq": "1", "CoheriqKernels": "1"})
from gi.repository import Coheriq, CoheriqKernels

@coheriq.register_engine("kernels", "sevenfold", ["cpu"])
class Sevenfold(CoheriqKernels.Domain):
    def do_sum(self, x):
        return True, 7 * super().do_sum(x)[1], 0

Coheriq.enable_engine("kernels", "sevenfold")
print(coheriq.active_engine("kernels"), f"{kernels.sum([1.0, 2.0, 3.0]):g}")
"""
PRINT_GLIB = """
import re
paths = re.findall(r"/.*/libg(?:lib|module|object|io)-2.*", open("/proc/self/maps").read())
print(*sorted(set(paths)), sep="\\n")
"""


@pytest.fixture(scope="module")
def make_wheels(new_user, source_dir):
    def make(*python):
        shell = new_user()
        # This builds in the checkout, where the compiler's cache is welcome.
        del shell.environment["CCACHE_DISABLE"]
        shell(source_dir / "dev", "wheel", "the wheels", *python)
        (core,) = shell.folder.glob("the wheels/coheriq_gobject-*manylinux*.whl")
        (engines,) = shell.folder.glob("the wheels/coheriq_gobject_engines-*manylinux*.whl")
        return core, engines

    return make


@pytest.fixture(scope="module")
def wheels(make_wheels):
    return make_wheels()


def read_metadata(wheel):
    with zipfile.ZipFile(wheel) as archive:
        (name,) = (name for name in archive.namelist() if name.endswith("/METADATA"))
        return email.message_from_bytes(archive.read(name))


def test_the_core_wheel_is_small_and_has_no_gpl_code(wheels):
    assert wheels[0].stat().st_size <= 8 * 2**20
    assert not re.search(r"\bGPL", read_metadata(wheels[0])["License-Expression"])

    def has_fftw(wheel):
        with zipfile.ZipFile(wheel) as archive:
            return any(b"fftw-3." in archive.read(name) for name in archive.namelist())

    assert [has_fftw(wheel) for wheel in wheels] == [False, True]


def test_each_wheel_states_its_licences_and_carries_the_notices(wheels):
    assert "GPL-2.0-or-later" in read_metadata(wheels[1])["License-Expression"].split()

    for wheel, borrowed in zip(wheels, ("libglib", "libfftw3"), strict=True):
        notices = read_metadata(wheel).get_all("License-File")
        assert any(notice.startswith(borrowed) for notice in notices)
        with zipfile.ZipFile(wheel) as archive:
            files = {name.partition(".dist-info/licenses/")[2] for name in archive.namelist()}
        assert files >= set(notices)


def test_auditwheel_finds_nothing_outside_the_core_wheel(wheels, new_user, build_dir):
    report = new_user()(build_dir / "wheel-venv/bin/auditwheel", "show", wheels[0])
    assert re.search(
        r'consistent with the following platform tag: "manylinux', " ".join(report.split())
    )


class Root:
    """A machine with Python, the libraries that Python itself links, and nothing else."""

    def __init__(self, shell, interpreter):
        self.shell = shell
        self.folder = shell.folder / "root"
        code = (
            "import sys, os; print(os.path.realpath(sys.executable), os.path.dirname(os.__file__))"
        )
        self.python, library = shell(interpreter, "-c", code).split()
        left_out = shutil.ignore_patterns("site-packages", "test", "config-*", "sitecustomize.py")
        shutil.copytree(library, self.inside(library), ignore=left_out)

        binaries = [self.python, *Path(library).glob("lib-dynload/*.so")]
        # manylinux promises these too, and NumPy needs them.
        promised = ["libstdc++.so.6", "libpthread.so.0", "libdl.so.2", "librt.so.1", "libmvec.so.1"]
        binaries += [shell("cc", f"-print-file-name={name}").strip() for name in promised]
        needed = re.findall(r"(?m)^\t.*?(/\S+) \(0x", shell("ldd", *binaries))
        for path in {os.path.normpath(path) for path in [*binaries, *needed]}:
            self.inside(path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, self.inside(path))
        for name in ("tmp", "dev", "proc"):
            (self.folder / name).mkdir()

        shell(interpreter, "-m", "venv", "venv")

    def inside(self, path):
        return self.folder / str(path).lstrip("/")

    def install(self, folder, *packages):
        self.shell(
            "venv/bin/pip", "install", "--no-compile", "--target", self.inside(folder), *packages
        )

    def attempt(self, *arguments, path):
        enter = 'mount --rbind /dev "$0/dev"; mount --rbind /proc "$0/proc"; exec chroot "$0" "$@"'
        as_root = [] if os.getuid() == 0 else ["--map-root-user"]
        command = ["unshare", "--mount", *as_root, "sh", "-ec", enter, self.folder, self.python]
        variables = {"PATH": "/usr/sbin:/usr/bin", "XDG_CACHE_HOME": "/tmp", "TMPDIR": "/tmp"}
        return self.shell.attempt(*command, *arguments, PYTHONPATH=path, **variables)

    def __call__(self, *arguments, path):
        done = self.attempt(*arguments, path=path)
        assert done.returncode == 0, done.stderr
        return done.stdout


@pytest.fixture(scope="module")
def root(new_user, interpreter, wheels):
    root = Root(new_user(), interpreter)
    root.install("core", "--no-index", wheels[0])
    root.install("all", *wheels, "numpy")
    assert [path for path in root.folder.rglob("libglib*") if "coheriq" not in str(path)] == []
    return root


def test_the_core_wheel_alone_runs_a_domain_and_lists_simd(root):
    code = """
import coheriq
domain = coheriq.AccelerationDomain("mylib")
work = domain.acceleration_candidate("work")(lambda: "plain")
domain.materialize()
engine = coheriq.AccelerationEngine("mylib", "fast")
engine.override(lambda: "fast", name="work")
engine.materialize()
coheriq.enable_engine("mylib", "fast")
print(work(), *coheriq.available_engines("kernels"))
"""
    assert root("-c", code, path="/core") == "fast reference routed simd\n"


@pytest.mark.parametrize("engine", ["simd", "cpu"])
def test_the_engines_run_with_only_python(root, engine):
    code = f"""
import coheriq, numpy
from coheriq import kernels
coheriq.enable_engine("kernels", "{engine}")
x = numpy.random.default_rng(0).random((200, 200))
numpy.testing.assert_allclose(kernels.gemm(x, x), x @ x, rtol=1e-12)
numpy.testing.assert_allclose(kernels.rfft(x), numpy.fft.rfft(x), atol=1e-10)
"""
    root("-c", code, path="/all")


def test_helpers_run_with_only_python(root):
    report = root("-m", "coheriq", "verify", "--json", "kernels", "simd", path="/core")
    assert {check["status"] for check in json.loads(report)["checks"]} == {"ok"}


def test_vulkan_says_that_it_lacks_the_loader(root):
    done = root.attempt("-m", "coheriq", "inspect", "kernels", "vulkan", path="/all")
    assert "libvulkan" in done.stdout + done.stderr


@pytest.mark.parametrize("missing", ["libgio-2.0.so.0", "libcoheriq-1.so.0"])
def test_a_missing_library_is_an_import_error_that_names_it(root, missing):
    shutil.copytree(
        root.inside("core"), root.inside(missing), ignore=shutil.ignore_patterns(missing)
    )
    last_line = root.attempt("-c", "import coheriq", path=f"/{missing}").stderr.splitlines()[-1]
    assert last_line.startswith("ImportError")
    assert missing in last_line


@pytest.fixture(scope="module", params=["debian", "conda-forge"])
def beside(request, new_user, interpreter, build_dir, wheels, make_wheels):
    """An environment with the wheels and a PyGObject, whose GLib lies under `prefix`."""
    shell = new_user()
    shell.prefix = "/usr/lib/"
    if request.param == "conda-forge":
        interpreter = build_dir / "conda/bin/python3"
        shell.prefix = f"{(build_dir / 'conda').resolve()}/"
        wheels = make_wheels(interpreter)

    shell(interpreter, "-m", "venv", "--system-site-packages", "venv")
    shell.prepend("PATH", shell.folder / "venv/bin")
    shell("pip", "install", "--no-index", *wheels)
    shell.environment["G_DEBUG"] = "fatal-warnings"
    return shell


@pytest.mark.parametrize("order", ["coheriq gi", "gi coheriq"])
def test_beside_pygobject_there_is_one_gobject(beside, order):
    result, *libraries = beside("python", "-c", BOTH + PRINT_GLIB, *order.split()).splitlines()

    assert result == "sevenfold 42"
    assert len(libraries) == 4
    assert all(path.startswith(beside.prefix) for path in libraries), libraries


def test_a_glib_that_is_loaded_is_completed(beside):
    code = """
import ctypes, sys
ctypes.CDLL("libglib-2.0.so.0")
sys.modules["gi"] = None
import coheriq
"""
    libraries = beside("python", "-c", code + PRINT_GLIB).splitlines()
    assert len(libraries) == 4
    assert all(path.startswith(beside.prefix) for path in libraries), libraries


def test_a_glib_that_is_too_old_is_an_import_error(beside):
    (beside.folder / "old.c").write_text("const unsigned glib_minor_version = 72;")
    beside("cc", "-shared", "old.c", "-Wl,-soname,libglib-2.0.so.0", "-o", "libglib-2.0.so.0")

    code = "import ctypes; ctypes.CDLL('./libglib-2.0.so.0'); import coheriq"
    last_line = beside.attempt("python", "-c", code).stderr.splitlines()[-1]
    assert last_line.startswith("ImportError: Coheriq needs GLib 2.74")
    assert "GLib 2.72" in last_line
