# SPDX-License-Identifier: LGPL-2.1-or-later
"""Compares a build's C ABI and Python API with the baselines in this folder, or refreshes them.

Additions pass. Anything that was removed or changed fails. So does a virtual function that is taken
from the padding: check that the size and the other offsets are the same, and refresh.
"""

import argparse
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOURCES = HERE.parent / "coheriq"
ABIDW = [
    *("abidw", "--no-architecture", "--no-comp-dir-path", "--no-corpus-path", "--no-elf-needed"),
    *("--no-parameter-names", "--no-show-locs", "--type-id-style", "hash"),
    *("--drop-undefined-syms", "--exported-interfaces-only"),
]


def find_public_headers() -> list[Path]:
    headers = SOURCES.glob("*/coheriq-*.h")
    return sorted(path for path in headers if not path.stem.endswith("-private"))


def build_layouts(build: Path, folder: Path) -> Path:
    """Makes a library that uses each public structure and enumeration.

    libabigail sees only types that exported functions reach, and none reaches a class structure,
    whose layout every engine depends on.
    """
    text = "".join(header.read_text() for header in find_public_headers())
    names = re.findall(r"^(?:struct _|\} )(Coheriq\w+);?$", text, re.MULTILINE)
    lines = ["#include <coheriq/coheriq-kernels.h>"]
    lines += [f"void layout_of_{name} ({name} *type) {{}}" for name in sorted(set(names))]
    (folder / "layouts.c").write_text("\n".join(lines) + "\n")

    query = [str(build / "tools" / "run"), "pkg-config", "--cflags", "coheriq-kernels-1"]
    flags = shlex.split(subprocess.check_output(query, text=True))
    command = ["cc", "-g", "-shared", "-fPIC", *flags, "layouts.c", "-o", "layouts.so"]
    subprocess.run(command, cwd=folder, check=True)
    return folder / "layouts.so"


def describe(build: Path, folder: Path) -> list[Path]:
    """Writes the build's counterpart of each baseline into the folder."""
    public = [part for header in find_public_headers() for part in ("--header-file", str(header))]
    public.append("--drop-private-types")
    libraries: dict[str, list[str | Path]] = {
        "libcoheriq-1.abi": [*public, build / "coheriq" / "libcoheriq-1.so"],
        "libcoheriq-kernels-1.abi": [*public, build / "coheriq" / "libcoheriq-kernels-1.so"],
        "layouts.abi": [build_layouts(build, folder)],
    }
    for name, arguments in libraries.items():
        subprocess.run([*ABIDW, "--out-file", folder / name, *arguments], check=True)

    lister = [str(build / "tools" / "run"), "python3", str(HERE / "list_python_api.py")]
    (folder / "python-api.txt").write_bytes(subprocess.check_output(lister))
    return [folder / name for name in [*libraries, "python-api.txt"]]


def extends(line: str, old: str) -> bool:
    """Tells whether a line of the Python API is an old one, with at most new optional keywords."""
    head, _, keywords = line.removesuffix(")").partition(", *, ")
    old_head, _, old_keywords = old.removesuffix(")").partition(", *, ")
    new, kept = (set(text.split(", ")) - {""} for text in (keywords, old_keywords))
    return head == old_head and kept <= new and all("=" in keyword for keyword in new - kept)


def keeps(baseline: Path, current: Path) -> bool:
    if baseline.suffix == ".abi":
        command = ["abidiff", "--no-added-syms", "--no-default-suppression"]
        return subprocess.call([*command, str(baseline), str(current)]) == 0

    lines = current.read_text().splitlines()
    released = baseline.read_text().splitlines()
    lost = [old for old in released if not any(extends(line, old) for line in lines)]
    for line in lost:
        print(f"Removed or changed: {line}")
    return not lost


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a built tree, with debug information")
    parser.add_argument("--refresh", action="store_true", help="make the build the baseline")
    options = parser.parse_args()
    broken = []

    with tempfile.TemporaryDirectory() as folder:
        for current in describe(options.build.resolve(), Path(folder)):
            baseline = HERE / current.name
            if options.refresh and baseline.suffix == ".txt":
                lines = {*baseline.read_text().splitlines(), *current.read_text().splitlines()}
                baseline.write_text("".join(f"{line}\n" for line in sorted(lines)))
            elif options.refresh:
                baseline.write_bytes(current.read_bytes())
            elif not keeps(baseline, current):
                broken.append(current.name)

    if broken:
        print(f"The build breaks {', '.join(broken)}.", file=sys.stderr)
        print("If that is meant, run ./dev abi --refresh.", file=sys.stderr)
        return 1

    print("Refreshed the baselines." if options.refresh else "The build keeps the baselines.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
