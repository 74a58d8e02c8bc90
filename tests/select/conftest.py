# SPDX-License-Identifier: LGPL-2.1-or-later
import json
import os
import shutil
import subprocess

import pytest


class Machine:
    """A home with a cache, and a search path on which a test installs engines for one domain."""

    def __init__(self, scratch, build_dir, domain):
        self.built = build_dir / "tests/select"
        self.scratch = scratch
        self.domain = domain
        self.cache = scratch / "cache"
        self.log = scratch / "log"
        self.folder = scratch / "plugins" / domain
        self.folder.mkdir(parents=True)
        self.env = {
            **os.environ,
            "COHERIQ_PLUGIN_PATH": str(self.folder.parent),
            "XDG_CACHE_HOME": str(self.cache),
            "TMPDIR": str(scratch),
            "G_DEBUG": "fatal-warnings",
            "SAMPLE_HELPER": str(self.built / "sample-tool"),
            "SAMPLE_LOG": str(self.log),
        }

    def write_plugin(self, name, module, keys, script=None):
        lines = ["[Plugin]", f"Name={module}", f"X-Coheriq-Engine={name}", *keys, "[Script]"]
        lines += [f"{key}={value}" for key, value in (script or {}).items()]
        (self.folder / f"{module}.plugin").write_text("\n".join(lines) + "\n", encoding="utf-8")

    def install(self, name, *keys, fixture=None, module=None, **script):
        fixture = fixture or {"sample": "actor", "kernels": "stand-in"}[self.domain]
        module = module or name
        library = self.folder / f"lib{module}.so"
        library.unlink(missing_ok=True)
        shutil.copy(self.built / f"lib{fixture}.so", library)
        self.write_plugin(name, module, [f"Module={module}", *keys], script)

    def install_hybrid(self, name, bases, *keys):
        self.write_plugin(name, name, [f"X-Coheriq-Bases={bases}", "X-Coheriq-Hybrid=true", *keys])

    def start(self, *command, **variables):
        env = {key: value for key, value in {**self.env, **variables}.items() if value is not None}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, env=env, encoding="utf-8", **pipes)

    def run(self, *command, status=0, **variables):
        with self.start(*command, **variables) as process:
            out, err = process.communicate(timeout=300)
        assert process.returncode == status, out + err
        return subprocess.CompletedProcess(command, status, out, err)

    def coheriq(self, verb, *arguments, **options):
        return self.run("coheriq", verb, self.domain, *arguments, **options)

    def json(self, *arguments, **options):
        return json.loads(self.coheriq(*arguments, "--json", **options).stdout)

    def tool(self, *arguments, **options):
        return self.run(self.built / "sample-tool", *map(str, arguments), **options)

    def auto(self, **options):
        return self.tool("enable", "auto", **options).stdout.strip()

    def take_log(self, event="measured"):
        """The engines to which `event` has happened since the last call, with their variables."""
        lines = self.log.read_text(encoding="utf-8").splitlines() if self.log.exists() else []
        self.log.unlink(missing_ok=True)
        records = [line.split("\t") for line in lines]
        return [(name, names.split()) for name, what, _, names in records if what == event]

    def measured(self):
        return sorted(name for name, _ in self.take_log())

    @property
    def passport_path(self):
        (path,) = (self.cache / "coheriq").glob("passport-*")
        return path

    def read_passport(self):
        return json.loads(self.passport_path.read_text(encoding="utf-8"))

    def write_passport(self, passport):
        self.passport_path.write_text(json.dumps(passport), encoding="utf-8")


@pytest.fixture
def sample(tmp_path, build_dir):
    """The sample domain, whose reference takes 100 ns an item."""
    machine = Machine(tmp_path, build_dir, "sample")
    (machine.folder / "sample.domain").write_text(
        f"[Domain]\nLibrary={machine.built}/libsample.so\nType-Function=sample_domain_get_type\n"
    )
    return machine


@pytest.fixture
def pack(tmp_path, build_dir):
    """The domain of pack.c, whose library is its one plugin too."""
    machine = Machine(tmp_path, build_dir, "pack")
    machine.install("planted", fixture="pack")
    (machine.folder / "pack.domain").write_text(
        f"[Domain]\nLibrary={machine.folder}/libplanted.so\nType-Function=pack_domain_get_type\n"
    )
    return machine


@pytest.fixture(scope="module")
def kernels(tmp_path_factory, build_dir):
    """The kernels domain, with the bundled engines kept out of probes."""
    machine = Machine(tmp_path_factory.mktemp("kernels"), build_dir, "kernels")
    for engine in machine.json("list")["domains"][0]["engines"]:
        if engine["name"] not in ("reference", "routed"):
            machine.install_hybrid(engine["name"], "absent")
    return machine
