# SPDX-License-Identifier: LGPL-2.1-or-later
"""Writes POTFILES and the template into the folder given, from the sources as they are now."""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = ["coheriq", "engines", "examples", "introspection"]
MARKED = re.compile(r'\b(N?_|g_dngettext) ?\(\s*["G]|translatable="yes"')


def list_sources() -> list[str]:
    paths = (path for folder in FOLDERS for path in (ROOT / folder).rglob("*"))
    return sorted(
        str(path.relative_to(ROOT))
        for path in paths
        if path.suffix in (".c", ".h", ".py", ".ui") and MARKED.search(path.read_text("utf-8"))
    )


def main() -> None:
    folder = Path(sys.argv[1]).resolve()
    (folder / "POTFILES").write_text("".join(f"{source}\n" for source in list_sources()))

    template = subprocess.run(
        [
            "xgettext",
            f"--files-from={folder / 'POTFILES'}",
            "--from-code=UTF-8",
            "--package-name=coheriq",
            "--foreign-user",
            "--add-comments=Translators:",
            "--add-location=file",
            "--keyword=_",
            "--keyword=N_",
            "--keyword=g_dngettext:2,3",
            "--output=-",
        ],
        cwd=ROOT,
        stdout=subprocess.PIPE,
        check=True,
    ).stdout
    # With no date, the template changes only when a message does.
    (folder / "coheriq-1.pot").write_bytes(re.sub(rb'"POT-Creation-Date: .*\n', b"", template))


if __name__ == "__main__":
    main()
