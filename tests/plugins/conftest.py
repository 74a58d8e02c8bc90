# SPDX-License-Identifier: LGPL-2.1-or-later
import os
import subprocess

import pytest


class Application:
    """Runs host.c, whose header lists its steps, and writes plugins for it."""

    def __init__(self, scratch, build_dir):
        self.scratch = scratch
        self.built = build_dir / "tests/plugins"
        self.toy = self.built / "toy"
        self.stub = build_dir / "coheriq/coheriq-1/libcoheriq-stub.so"
        self.folder = scratch / "app"
        self.folder.mkdir()

        # The toy domain is known, but none of its engines.
        self.path = scratch / "path"
        (self.path / "toy").mkdir(parents=True)
        (self.path / "toy/toy.domain").write_text("[Domain]\nType-Function=toy_domain_get_type\n")

    def run(self, *command, status=0, **variables):
        environment = {
            **os.environ,
            "COHERIQ_PLUGIN_PATH": self.path,
            "XDG_DATA_HOME": self.scratch / "data",
            "XDG_CACHE_HOME": self.scratch / "cache",
            **variables,
        }
        done = subprocess.run(
            command, env=environment, cwd=self.scratch, capture_output=True, text=True, timeout=300
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def host(self, *arguments, **options):
        done = self.run(self.built / "host", *arguments, **options)
        assert done.stderr == ""
        return done.stdout.splitlines()

    def __call__(self, *steps, domain="toy", **options):
        return self.host("do", f"domain={domain}", *steps, **options)

    def write(self, module, *keys, library=None, folder=None):
        folder = folder or self.folder
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / f"{module}.plugin"
        path.write_text("\n".join(["[Plugin]", f"Name={module}", f"Module={module}", *keys, ""]))
        if library is not None:
            (folder / f"lib{module}.so").symlink_to(library)
        return path

    def write_engine(self, name, *keys, domain="toy", **options):
        keys = [f"X-Coheriq-Domain={domain}", f"X-Coheriq-Engine={name}", *keys]
        return self.write(name, *keys, **options)

    def write_hybrid(self, name, bases, **options):
        keys = [f"X-Coheriq-Bases={bases}", "X-Coheriq-Hybrid=true"]
        return self.write_engine(name, *keys, **options)


@pytest.fixture
def app(tmp_path, build_dir):
    return Application(tmp_path, build_dir)
