# SPDX-License-Identifier: LGPL-2.1-or-later
"""Follows the guides as a reader would.

A block that starts with a comment naming a file is saved as that file. The commands of a console
block are run, and must print what follows them, where `...` stands for anything.
"""

import re
import subprocess

import pytest


def run_console(block, folder, exports):
    for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
        if command.startswith("export "):
            exports.append(command)
            continue

        script = "\n".join(["set -e -o pipefail", *exports, command])
        result = subprocess.run(["bash", "-c", script], cwd=folder, capture_output=True, text=True)

        assert (result.returncode, result.stderr) == (0, ""), f"{command}\n{result.stdout}"
        assert re.fullmatch(".*".join(map(re.escape, expected.split("..."))), result.stdout), (
            f"{command}\n{result.stdout}"
        )


@pytest.mark.parametrize(
    "pages",
    [
        "README",
        "docs/guide-user",
        "docs/guide-embedding",
        "docs/guide-domain docs/guide-engine",
        "docs/guide-adopt",
        "docs/guide-device",
        "docs/compare docs/recording",
    ],
)
def test_guides(source_dir, tmp_path, pages):
    text = "".join((source_dir / f"{name}.md").read_text() for name in pages.split())
    blocks = re.findall(r"^```(\w+)\n(.*?)^```$", text, re.M | re.S)
    exports = []

    assert 0 < 2 * len(blocks) == text.count("```")
    for language, block in blocks:
        if language == "console":
            run_console(block, tmp_path, exports)
            continue
        # The README's shell block is what runs these tests. `./dev adopted` runs its example.
        if language in ("sh", "text") and pages == "README":
            continue

        heading, content = block.split("\n", 1)
        path = tmp_path / re.fullmatch(r"(?:#|/\*) (\S+)(?: \*/)?", heading)[1]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)


def test_links_lead_somewhere(source_dir):
    pages = [source_dir / "README.md", *source_dir.glob("docs/*.md")]
    links = [
        (page, path, anchor)
        for page in pages
        for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text())
    ]

    assert len(links) > len(pages)
    for page, path, anchor in links:
        target = page.parent / path if path else page
        assert target.exists(), f"{page.name}: {path}"
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            anchors = [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]
            assert anchor in anchors, f"{page.name}: {path}#{anchor}"


def test_the_contents_list_every_page(source_dir):
    listed = re.findall(r"\]\(([\w-]+\.md)", (source_dir / "docs/README.md").read_text())
    assert {"README.md", *listed} == {page.name for page in source_dir.glob("docs/*.md")}
