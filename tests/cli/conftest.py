# SPDX-License-Identifier: LGPL-2.1-or-later
import json
import os
import subprocess

import pytest


class Command:
    """The coheriq command, with a scratch folder on its search path before the toy plugins."""

    def __init__(self, scratch, build_dir):
        self.toy = build_dir / "tests/plugins/toy"
        self.root = scratch / "plugins"
        self.folder = self.root / "toy"
        self.folder.mkdir(parents=True)
        self.env = {
            **os.environ,
            "COHERIQ_PLUGIN_PATH": f"{self.root}:{self.toy.parent}",
            "XDG_DATA_HOME": str(scratch / "data"),
            "G_DEBUG": "fatal-warnings",
        }

    def __call__(self, *arguments, status=0, cwd=None, **variables):
        result = subprocess.run(
            ["coheriq", *arguments],
            env={**self.env, **variables},
            cwd=cwd,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        assert result.returncode == status, result.stderr
        return result

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    def engines(self, **options):
        (domain,) = self.json("list", "toy", **options)["domains"]
        return domain["engines"]

    def write(self, name, *lines, folder=None):
        path = (folder or self.folder) / f"{name}.plugin"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join(["[Plugin]", *lines, ""]), encoding="utf-8")
        return path

    def write_hybrid(self, name, bases, folder=None):
        keys = [f"X-Coheriq-Engine={name}", f"X-Coheriq-Bases={bases}", "X-Coheriq-Hybrid=true"]
        return self.write(name, *keys, folder=folder)

    def link_library(self, module, target):
        (self.folder / f"lib{module}.so").symlink_to(self.toy / f"lib{target}.so")


@pytest.fixture
def coheriq(tmp_path, build_dir):
    return Command(tmp_path, build_dir)
