# SPDX-License-Identifier: LGPL-2.1-or-later
"""Building with pip, in an ordinary virtual environment and in one that sees PyGObject."""

import json

import pytest


@pytest.fixture(scope="module", params=["git", "wheel"])
def venv(request, new_user, repository, interpreter):
    shell = new_user()
    sees_system = ["--system-site-packages"] if request.param == "wheel" else []
    shell(interpreter, "-m", "venv", *sees_system, "venv")
    shell.prepend("PATH", shell.folder / "venv/bin")

    if request.param == "git":
        shell("pip", "install", f"git+{repository.as_uri()}", "numpy", "pytest")
        assert shell.attempt("python", "-c", "import gi").returncode == 1
    else:
        shell("pip", "wheel", "--no-deps", "--wheel-dir=wheels", repository)
        shell("pip", "install", "--no-index", *shell.folder.glob("wheels/coheriq_gobject-*.whl"))
    shell.has_pygobject = bool(sees_system)

    # A library, an engine for it, and one for the kernels, each installed by pip too.
    new = ("coheriq", "new", "--language", "python")
    shell(*new, "domain", "mylib")
    shell("pip", "install", "./mylib")
    shell(*new, "engine", "mylib", "fast")
    shell(*new, "engine", "kernels", "mine")
    shell("pip", "install", "./mylib-fast", "./kernels-mine")
    return shell


def test_the_bundled_engines_and_one_from_pip_run(venv, user_dir):
    for engine in ("reference", "cpu", "vulkan", "mine+cpu" if venv.has_pygobject else "simd"):
        assert venv("python", user_dir / "sum.py", COHERIQ_KERNELS_ENGINE=engine) == f"{engine} 6\n"


def test_the_command_lists_and_verifies_an_engine_from_pip(venv):
    assert "fast" in venv("coheriq", "list", "mylib").split()
    venv("coheriq", "verify", "mylib", "fast")


def test_probing_chooses_it(venv):
    assert json.loads(venv("coheriq", "probe", "--json", "mylib"))["chosen"] == "fast"

    code = "import coheriq, mylib; mylib.sum_of_squares(1); print(coheriq.active_engine('mylib'))"
    assert venv("python", "-c", code, MYLIB_ENGINE="auto") == "fast\n"


def test_probing_the_kernels(venv):
    # An engine of a typed domain needs PyGObject.
    engines = ["simd", "mine"] if venv.has_pygobject else ["simd"]
    report = json.loads(venv("coheriq", "probe", "--quick", "--json", "kernels", *engines))
    statuses = {(row["engine"], row["status"]) for row in report["rows"]}
    assert statuses >= {(engine, "ok") for engine in engines}


def test_pytest_finds_the_plugin(venv):
    output = venv("python", "-m", "pytest", "--coheriq-engine", "mylib=fast", cwd="mylib")
    assert "coheriq engine: mylib=fast" in output
