# SPDX-License-Identifier: LGPL-2.1-or-later
"""The projects in Python that `coheriq new` writes: tested, installed and used."""

import json
import tomllib

from starters import AWKWARD, find_owner, install, list_engines, load_in_a_host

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


def test_a_new_domain_works_without_coheriq(shell):
    shell(*NEW, "domain", "alone")
    absent = "import sys; sys.modules['coheriq'] = None; import alone; "

    assert (
        shell("python3", "-c", absent + "print(alone.sum_of_squares(3))", cwd="alone") == "14.0\n"
    )


def test_an_engine_for_kernels(shell, build_dir):
    shell(*NEW, "engine", "kernels", "mine")
    install(shell, "kernels-mine")

    assert find_owner(shell, "kernels", "mine", "axpb") == "mine"
    for folder in ("kernels-mine", "data/coheriq-1/engines/kernels"):
        assert load_in_a_host(shell, build_dir, folder) == ["mine"]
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
    assert find_owner(shell, "hello", "idle", "greet") == "idle"
    assert "def do_add(self, a, b):" in (shell.folder / "hello-idle/hello_idle.py").read_text()


LIBRARY = """
import coheriq
import numpy

domain = coheriq.AccelerationDomain("real", env_prefix="REAL")

@domain.acceleration_candidate
def smooth(x: numpy.ndarray, /, width=3, *, dtype=numpy.float32, end="):\\n") -> list[float]:
    return [float(v) * width for v in x]

@domain.acceleration_candidate(name="odd \\"name\\"")
def engine():
    return 1

@domain.acceleration_candidate
async def fetch(url):
    return url

@domain.acceleration_candidate
class Text:
    def __init__(self, text, size=0):
        self.text = text

@domain.workload("smoothing", sizes=[10])
def _smoothing(size, seed):
    return lambda: smooth(range(size))

domain.materialize()
"""


def test_an_engine_has_the_real_signatures_and_a_verify_test(shell):
    (shell.folder / "real.py").write_text(LIBRARY)
    shell.prepend("PYTHONPATH", shell.folder)
    shell("python3", "-m", "coheriq", *NEW[1:], "engine", "real", "mine")
    install(shell, "real-mine")

    code = (shell.folder / "real-mine/real_mine.py").read_text()
    assert "def smooth(x: numpy.ndarray, /, width=3, *, dtype=..., end=" in code
    assert "def __init__(self, text, size=0)" in code
    assert "verify" in shell("meson", "test", "--list", "-C", "real-mine/build")

    report = json.loads(shell("python3", "-m", "coheriq", "inspect", "--json", "real", "mine"))
    owned = [name for name, owner in report["candidates"].items() if owner == "mine"]
    assert (sorted(owned), report["warnings"]) == (['odd "name"', "smooth"], [])
