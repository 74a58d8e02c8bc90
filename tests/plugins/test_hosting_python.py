# SPDX-License-Identifier: LGPL-2.1-or-later
"""Python's engines and domains in an application's own PeasEngine."""

import json
import sys

import pytest

LIBRARY = """
import coheriq, time
domain = coheriq.AccelerationDomain("lib", env_prefix="LIB")

@domain.acceleration_candidate
def work(n):
    time.sleep(0.02)
    return n + 1

@domain.workload("work", sizes=[3])
def sample(size, seed):
    return lambda: work(size)

domain.materialize()
"""
ENGINE = """
import coheriq
engine = coheriq.AccelerationEngine("lib", "fast")
engine.override(lambda n: n + 1, name="work")
engine.materialize()
"""


@pytest.fixture
def library(app):
    (app.path / "lib").mkdir()
    (app.path / "lib/lib.domain").write_text("[Domain]\nPython-Module=lib\n")
    (app.path / "lib/lib.py").write_text(LIBRARY)


@pytest.mark.parametrize("order", ["before", "after"])
def test_every_example_provides_an_extension(app, source_dir, build_dir, order):
    folders = [build_dir / "examples" / name for name in ("hello", "python/plugins/hello")]
    expected = {"loud", "polite", "herald", "excited", "fond", "effusive", "fanfare"}
    if (build_dir / "examples/vala/hello/libwhisper.so").exists():
        folders.append(build_dir / "examples/vala/hello")
        expected.add("whisper")

    assert {line.split()[1] for line in app.host(order, "hello", *folders)} == expected


@pytest.mark.parametrize("way", ["attach", "search"])
def test_helpers_see_private_engines(app, library, way):
    folder = app.folder / "lib"
    keys = ["X-Coheriq-Python-Module=lib_fast"]
    app.write_engine("fast", *keys, domain="lib", library=app.stub, folder=folder)
    (folder / "lib_fast.py").write_text(ENGINE)
    steps = [f"folder={folder}", "attach"] if way == "attach" else [f"search={app.folder}"]

    lines = app(*steps, "verify=fast", "enable=auto", "active", domain="lib")
    assert lines == ["ok", "active fast"]


def test_a_new_engine_whose_name_starts_like_a_library(app, library):
    app.run("coheriq", "new", "engine", "lib", "mine", "--language", "python")
    assert app.host("after", "lib", "lib-mine") == ["engine_lib_mine mine"]


def test_a_host_in_python(app, build_dir):
    code = """
import gi, sys
versions = gi.Repository.get_default().enumerate_versions("Peas")
gi.require_versions({"Peas": max(versions), "Coheriq": "1", "Hello": "1"})
from gi.repository import Coheriq, Hello, Peas
host = Peas.Engine.new()
Coheriq.attach_peas_engine(host)
host.add_search_path(sys.argv[1], None)
Coheriq.enable_engine("hello", "fond")
plugin = host.get_plugin_info("hello_fond")
host.load_plugin(plugin)
create = getattr(host, "create_extension_with_properties", None) or host.create_extension
extension = create(plugin, Coheriq.Plugin, [], [])
print(extension.get_engine_info().get_name())
host.unload_plugin(plugin)
print(Hello.greet("you"))
"""
    folder = build_dir / "examples/python/plugins/hello"
    done = app.run(sys.executable, "-c", code, folder, G_DEBUG="fatal-warnings")
    assert done.stdout.splitlines() == ["fond", "Hello, dear you"]


def test_a_c_plugin_that_claims_a_python_candidate_draws_a_warning(app, library):
    claimer = app.built / "libclaimer.so"
    app.write_engine("claimer", domain="lib", library=claimer, folder=app.path / "lib")
    command = ("coheriq", "inspect", "--json", "lib", "claimer")

    done = app.run(*command)
    assert "WARNING" in done.stderr
    assert "claims “work”" in done.stderr
    assert "claims “work”" in str(json.loads(done.stdout)["warnings"])

    assert "can run" not in app.run("coheriq", "inspect", "lib", "claimer").stdout

    done = app.run("coheriq", "inspect", "lib", "claimer", CLAIM_NOTHING="1")
    assert ("can run" in done.stdout, done.stderr) == (True, "")
