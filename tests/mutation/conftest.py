# SPDX-License-Identifier: LGPL-2.1-or-later
import json
import os
import shutil
import subprocess

import pytest


class Machine:
    """A cache and a search path of its own, with one domain's folder on it."""

    def __init__(self, scratch, build_dir, domain):
        self.built = build_dir / "tests/mutation"
        self.domain = domain
        self.folder = scratch / "plugins" / domain
        self.folder.mkdir(parents=True)
        self.env = {
            **os.environ,
            "COHERIQ_PLUGIN_PATH": str(self.folder.parent),
            "XDG_CACHE_HOME": str(scratch / "cache"),
        }

    def describe(self, engine, *keys):
        lines = ["[Plugin]", f"Name={engine}", f"X-Coheriq-Engine={engine}", *keys]
        (self.folder / f"{engine}.plugin").write_text("\n".join(lines) + "\n")

    def install_mutant(self, module):
        shutil.copy(self.built / f"lib{module}.so", self.folder / "libmutant.so")
        self.describe(
            "mutant", "Module=mutant", "X-Coheriq-Watch-Variables=MUTANT_BUG;MUTANT_KERNEL"
        )

    def run(self, *command, status=0, **variables):
        env = {**self.env, **variables}
        result = subprocess.run(command, env=env, capture_output=True, text=True, timeout=600)
        assert result.returncode == status, result.stdout[-4000:] + result.stderr[-4000:]
        return result.stdout

    def json(self, verb, *arguments, **options):
        return json.loads(self.run("coheriq", verb, self.domain, *arguments, "--json", **options))


@pytest.fixture(scope="module")
def make_machine(tmp_path_factory, build_dir):
    return lambda domain: Machine(tmp_path_factory.mktemp(domain), build_dir, domain)
