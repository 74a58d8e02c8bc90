# SPDX-License-Identifier: LGPL-2.1-or-later
"""Builds one namespace's reference with gi-docgen, with the pages of docs/ as its guides."""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent


def stage_guides(folder: Path) -> list[str]:
    """Copies the pages in the order of the contents, with titles and links as gi-docgen wants."""
    contents = HERE.parent / "README.md"
    linked = re.findall(r"\]\(([\w-]+\.md)", contents.read_text(encoding="utf-8").split("##", 1)[1])
    pages = [contents, *(HERE.parent / name for name in dict.fromkeys(linked))]
    for page in pages:
        text = re.sub(r"\A# (.*)", r"Title: \1", page.read_text(encoding="utf-8"))
        text = re.sub(r"\]\(([\w-]+)\.md(#[\w-]+)?\)", r"](\1.html\2)", text)
        (folder / page.name).write_text(text, encoding="utf-8")
    return [page.name for page in pages]


def stage_images(folder: Path) -> list[str]:
    return [Path(shutil.copy(image, folder)).name for image in sorted(HERE.parent.glob("*.svg"))]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--guides", action="store_true", help="include the guides")
    parser.add_argument("gi_docgen")
    parser.add_argument("version")
    parser.add_argument("gir", type=Path)
    parser.add_argument("output", type=Path)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        guides = stage_guides(folder) if options.guides else []
        images = stage_images(folder) if options.guides else []
        config = (HERE / f"{options.gir.stem}.toml.in").read_text(encoding="utf-8")
        config = config.replace("@VERSION@", options.version)
        config += (HERE / "common.toml.in").read_text(encoding="utf-8")
        config = config.replace("@GUIDES@", json.dumps(guides))
        config = config.replace("@IMAGES@", json.dumps(images))
        (folder / "config.toml").write_text(config, encoding="utf-8")

        shutil.rmtree(options.output, ignore_errors=True)
        return subprocess.call(
            [
                *(options.gi_docgen, "generate", "--quiet", "--fatal-warnings"),
                *("--config", folder / "config.toml", "--add-include-path", options.gir.parent),
                *("--content-dir", folder, "--content-dir", HERE),
                *("--no-namespace-dir", "--output-dir", options.output, options.gir),
            ]
        )


if __name__ == "__main__":
    sys.exit(main())
