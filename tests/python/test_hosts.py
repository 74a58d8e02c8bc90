# SPDX-License-Identifier: LGPL-2.1-or-later
"""Python plugins, in programs that have not imported the package."""

import json
import sys

import pytest
import test_adopting as adopting

ENGINE = """
import atexit, builtins, sys
import coheriq, gi
gi.require_version("CoheriqKernels", "1")
from gi.repository import CoheriqKernels
assert not hasattr(builtins, "_")
print("loaded")
atexit.register(print, "exit handler")

@coheriq.register_engine("kernels", "py")
class Engine(CoheriqKernels.Domain):
    def do_sum(self, x):
        {body}
"""
GREETER = """
import coheriq
from gi.repository import Hello

@coheriq.register_engine("hello", "py")
class Engine(Hello.Domain):
    def do_greet(self, name):
        return "Python greets " + name
"""


@pytest.fixture
def host(sandbox, build_dir):
    def run(code, *arguments, **variables):
        sandbox.plugin("kernels", "py", code, module="py_engine")
        program = build_dir / "tests/python/host"
        variables.update(COHERIQ_KERNELS_ENGINE="py", PYTHONPATH="")
        return sandbox.run(program, *arguments, **variables).lines

    return run


def test_a_c_program_starts_python_once_and_loses_no_output(host):
    lines = host(ENGINE.format(body="return True, super().do_sum(x)[1] * 7, 0"))
    assert lines == ["loaded", *["sum 42"] * 5, "exit handler", "sum 42"]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("raise ValueError('no luck')", "error ValueError: no luck"),
        (
            "return 6.0",
            "error TypeError: Engine.do_sum must return True, gdouble, gdouble, not 6.0",
        ),
        ("return True, '6', 0", "must return"),
        ("return False, 0, 0", "gave no reason"),
    ],
)
def test_a_failure_reaches_c_as_an_error(host, body, message):
    assert sum(message in line for line in host(ENGINE.format(body=body))) == 6


def test_a_child_forked_while_python_is_busy_gets_a_result(host):
    body = """return True, super().do_sum(x)[1] * 7, 0

    def do_synchronize(self):
        sum(range(10_000))
    """
    assert host(ENGINE.format(body=body), "fork") == ["loaded", *["sum 42"] * 21, "exit handler"]


def test_a_fork_by_python_itself_is_prepared_once(host):
    code = """
        import coheriq, os
        os.register_at_fork(before=lambda: print("forking"))
        child = os.fork()
        if child == 0:
            os._exit(7)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
        coheriq.AccelerationEngine("kernels", "py").materialize()
    """
    assert host(code) == ["forking", "7", *["sum 6"] * 6]


def test_another_python_on_the_path_is_ignored(host, sandbox):
    version = f"python{sys.version_info.major}.{sys.version_info.minor}"
    sandbox.write("other/bin/python3", "#!/bin/sh").chmod(0o755)
    sandbox.write(f"other/lib/{version}/os.py", "raise ImportError")
    lines = host(ENGINE.format(body="return True, 1, 0"), PATH=sandbox.folder / "other/bin")
    assert lines.count("sum 1") == 6


def test_a_failed_import_is_an_error_and_no_warning(host):
    assert sum("No module named 'absent'" in line for line in host("import absent")) == 6


def test_a_missing_loader_is_an_error_and_no_warning(host, tmp_path):
    lines = host("", PEAS_PLUGIN_LOADERS_DIR=tmp_path)
    assert sum("Python loader, which is not installed" in line for line in lines) == 6


def test_the_c_command_loads_a_python_domain(sandbox):
    sandbox.write("plugins/lib/lib.domain", "[Domain]\nPython-Module=lib\n")
    sandbox.write(
        "lib.py",
        """
        import coheriq
        print("noise")
        domain = coheriq.AccelerationDomain("lib")
        domain.acceleration_candidate(len)
        domain.materialize()
        """,
    )
    report = json.loads(sandbox.run("coheriq", "inspect", "--json", "lib", "reference").stdout)
    assert report["candidates"] == {"len": "reference"}


@pytest.mark.parametrize(
    "use",
    [
        "import gi; gi.require_version('Hello', '1'); from gi.repository import Hello\n"
        "print(Hello.greet('you'))",
        "import ctypes; greet = ctypes.CDLL('libhello.so').hello_greet\n"
        "greet.restype = ctypes.c_char_p; print(greet(b'you').decode())",
    ],
    ids=["introspection", "ctypes"],
)
def test_a_running_interpreter_is_left_alone(sandbox, use):
    sandbox.plugin("hello", "py", GREETER, module="py_engine")
    check = (
        "print(sys.argv[1:], hasattr(builtins, '_'), 'loader.so' in open('/proc/self/maps').read())"
    )
    done = sandbox.python(f"import builtins, sys\n{use}\n{check}", "argument", HELLO_ENGINE="py")
    assert done.lines == ["Python greets you", "['argument'] False False"]


def test_a_python_domain_is_listed_with_its_entry_points(sandbox):
    sandbox.write("plugins/lib/lib.domain", "[Domain]\nPython-Module=never_imported\n")
    sandbox.entry_point("lib", "fast", "lib_fast", "raise SystemExit")
    sandbox.write(
        "plugins/lib/mine.plugin",
        "[Plugin]\nX-Coheriq-Engine=mine\nX-Coheriq-Bases=fast\nX-Coheriq-Hybrid=true\n",
    )
    (domain,) = json.loads(sandbox.run("coheriq", "list", "--json", "lib").stdout)["domains"]
    statuses = {engine["name"]: engine["status"] for engine in domain["engines"]}
    assert statuses == {"reference": "ok", "fast": "ok", "mine": "ok"}


def test_the_command_finds_an_adopted_domain(sandbox):
    sandbox.write("plain.py", adopting.LIBRARY)
    sandbox.write("plugins/plain/described.py", adopting.DOMAIN)
    sandbox.write("plugins/plain/plain.domain", "[Domain]\nPython-Module=described")
    sandbox.plugin("plain", "fast", adopting.ENGINE, module="plain_fast")
    code = "import plain; print(plain.who())"
    command = ["coheriq", "run", "plain=fast", "--", sys.executable, "-c", code]
    assert sandbox.run(*command).lines == ["engine"]
