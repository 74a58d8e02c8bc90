# SPDX-License-Identifier: LGPL-2.1-or-later
"""Writes a built tree into a folder that runs, wherever it lies, on a machine with only glibc."""

import argparse
import json
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parent.parent

# Programs that are built here go into bin/, although they are not installed.
PROGRAM_FOLDERS = ("examples/", "tests/kernels/conformance", "tests/bench", "tests/vulkan/test-")
# MPI belongs to the cluster, and Python and a desktop to the machine.
LEFT_OUT = re.compile(r"(\b|lib)(mpi|viewer|python|vala)", re.IGNORECASE)
# glibc's own libraries, and the one that it loads itself. A GPU's driver may need them newer.
SYSTEM = re.compile(r"(ld-linux.*|lib(c|m|mvec|dl|pthread|resolv|rt|util|gcc_s|stdc\+\+))\.so")
GLIB_PACKAGES = ("glib-2.0", "gobject-2.0", "gio-2.0")
# Debian's notices leave the full text of well-known licences to this folder.
COMMON_LICENCES = Path("/usr/share/common-licenses")


def run(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True, env={**os.environ, "LC_ALL": "C"})


def is_elf(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def find_package(path: Path) -> list[str]:
    """Gives the name of the Debian package that has the file, and its source and version."""
    if not shutil.which("dpkg-query"):
        return []

    # A package may list a file under /lib that lies in /usr/lib.
    query = ["dpkg-query", "--search", "*" + str(path.resolve()).removeprefix("/usr")]
    found = subprocess.run(query, capture_output=True, text=True).stdout
    owner = re.search(r"(?m)^([^, ]+)(, \S+)*: /", found)
    fields = "--showformat=${Package} ${source:Package} ${source:Version}"
    return run("dpkg-query", "--show", fields, owner[1]).split() if owner else []


def write_terms(folder: Path, borrowed: list[Path]) -> list[str]:
    """Writes the notices of the system's files, and an index. Gives the names that have none."""
    (folder / "common-licenses").mkdir(parents=True)
    shutil.copy(SOURCE / "COPYING", folder / "coheriq")
    index = ["| file | notice | source package |", "|---|---|---|"]
    unknown = []

    for path in sorted(borrowed, key=lambda path: path.name):
        package, *source = find_package(path) or [""]
        notice = Path("/usr/share/doc", package, "copyright")
        if not source or not notice.is_file():
            index.append(f"| {path.name} | not found | |")
            unknown.append(path.name)
            continue

        index.append(f"| {path.name} | {package} | {' '.join(source)} |")
        shutil.copy(notice, folder / package)
        text = notice.read_text(errors="replace")
        for licence in COMMON_LICENCES.glob("*"):
            if str(licence) in text:
                shutil.copy(licence, folder / "common-licenses")

    (folder / "INDEX.md").write_text("\n".join(index) + "\n")
    return unknown


class Bundle:
    def __init__(self, build: Path, root: Path) -> None:
        self.build = build
        self.root = root
        options = json.loads((build / "meson-info/intro-buildoptions.json").read_text())
        self.options = {option["name"]: str(option["value"]) for option in options}
        self.bin = root / self.options["bindir"]
        self.lib = root / self.options["libdir"]
        # The system's files that are copied, or linked into an engine.
        self.borrowed: list[Path] = []
        self.engines = self.lib / "coheriq-1" / "engines"

    def install(self) -> None:
        stage = self.root.with_name("stage")
        run("meson", "install", "-C", self.build, "--no-rebuild", "--quiet", "--destdir", stage)
        (stage / self.options["prefix"].lstrip("/")).rename(self.root)

        unwanted = ["share/gir-1.0", "share/doc", "**/girepository-1.0"]
        paths = [path for pattern in unwanted for path in self.root.glob(pattern)]
        # The adopted domains are of no use without the Python package.
        descriptions = self.engines.glob("*/*.domain")
        paths += [path.parent for path in descriptions if "Python-Module" in path.read_text()]
        for path in [*paths, *self.root.rglob("*")]:
            if path in paths or LEFT_OUT.search(path.name):
                remove(path)

    def add_programs(self) -> None:
        for target in json.loads((self.build / "meson-info/intro-targets.json").read_text()):
            path = Path(target["filename"][0])
            place = str(path.relative_to(self.build))
            is_wanted = place.startswith(PROGRAM_FOLDERS) and not LEFT_OUT.search(place)
            if is_wanted and target["type"] == "executable":
                shutil.copy(path, self.bin)

        # The GPU benchmark calls the library through ctypes, so the machine's own Python will do.
        bench = self.root / "share" / "coheriq" / "bench"
        bench.mkdir(parents=True)
        for path in SOURCE.glob("tests/bench/gpu*.py"):
            shutil.copy(path, bench)
        (self.bin / "gpu-report").symlink_to(os.path.relpath(bench / "gpu_report.py", self.bin))

        hello = self.build / "examples" / "hello"
        if (hello / "libhello.so").exists():
            (self.engines / "hello").mkdir()
            for path in hello.iterdir():
                if path.suffix in (".so", ".plugin", ".domain"):
                    is_library = path.name == "libhello.so"
                    shutil.copy(path, self.lib if is_library else self.engines / "hello")
            description = self.engines / "hello" / "hello.domain"
            description.write_text(description.read_text().replace("=libh", "=../../../libh"))

    def find_binaries(self) -> list[Path]:
        return sorted(path for path in self.root.rglob("*") if is_elf(path))

    def add_libraries(self) -> None:
        """Copies every library that a binary needs, but for the system's own."""
        listing = run("env", f"LD_LIBRARY_PATH={self.lib}", "ldd", *self.find_binaries())
        if missing := re.findall(r"(\S+) => not found", listing):
            sys.exit(f"Cannot find {', '.join(sorted(set(missing)))}.")

        needed = dict(re.findall(r"^\t(\S+) => (.+) \(0x", listing, re.MULTILINE))
        # The engine opens the loader itself, and a machine may have a driver but no loader.
        if (self.engines / "kernels" / "vulkan.plugin").exists():
            folder = run("pkg-config", "--variable=libdir", "vulkan").strip()
            needed["libvulkan.so.1"] = f"{folder}/libvulkan.so.1"

        for name, path in needed.items():
            if not SYSTEM.match(name) and not (self.lib / name).exists():
                shutil.copy(path, self.lib / name)
                self.borrowed.append(Path(path))

        for engine, library in (("blas", "openblas"), ("fftw", "fftw3"), ("fftw", "fftw3f")):
            is_shared = any(name.startswith(f"lib{library}.so") for name in needed)
            if (self.engines / "kernels" / f"{engine}.plugin").exists() and not is_shared:
                folder = run("pkg-config", "--variable=libdir", library).strip()
                self.borrowed.append(Path(folder, f"lib{library}.a"))

    def add_font(self) -> None:
        """A cluster node may have none, and the examples label their pictures."""
        folder = self.root / "share" / "fonts"
        folder.mkdir()
        shutil.copy(HERE / "fonts.conf", folder)
        if shutil.which("fc-match"):
            font = Path(run("fc-match", "--format=%{file}", "sans-serif"))
            if font.is_file():
                shutil.copy(font, folder)
                self.borrowed.append(font)

    def add_terms(self) -> None:
        if unknown := write_terms(self.root / "share" / "licenses", self.borrowed):
            print(
                f"No licence notice was found for {', '.join(unknown)}. "
                "Add theirs to share/licenses/ before you pass the bundle on.",
                file=sys.stderr,
            )

    def make_relocatable(self) -> None:
        links = [path for path in self.lib.rglob("*.so") if path.is_symlink() and path.exists()]
        for path in self.find_binaries():
            path.chmod(0o755)
            run("strip", "--strip-unneeded", path)
            # An RPATH, unlike a RUNPATH, comes before what a cluster's modules put in
            # LD_LIBRARY_PATH.
            # A library that is opened through a link, as the stub is, has the link's $ORIGIN.
            folders = {path.parent, *(link.parent for link in links if link.samefile(path))}
            rpath = ":".join(f"$ORIGIN/{os.path.relpath(self.lib, f)}" for f in sorted(folders))
            run("patchelf", "--force-rpath", "--set-rpath", rpath, path)

    def add_development_files(self) -> None:
        """Adds GLib's headers, which ours include, and makes the .pc files follow the folder."""
        folder = self.lib / "pkgconfig"
        prefix = f"prefix=${{pcfiledir}}/{os.path.relpath(self.root, folder)}"
        for path in folder.glob("*.pc"):
            text = re.sub(r"(?m)^prefix=.*", prefix, path.read_text())
            path.write_text(re.sub(r"(?m)^(Requires\.private|Libs\.private|girdir).*\n", "", text))

        for variable, part in (("includedir", "glib-2.0"), ("libdir", "glib-2.0/include")):
            base = run("pkg-config", f"--variable={variable}", "glib-2.0").strip()
            shutil.copytree(Path(base, part), self.root / "include/glib-2.0", dirs_exist_ok=True)

        version = run("pkg-config", "--modversion", "glib-2.0").strip()
        for index, name in enumerate(GLIB_PACKAGES):
            (self.lib / f"lib{name}.so").symlink_to(f"lib{name}.so.0")
            (folder / f"{name}.pc").write_text(
                f"{prefix}\nlibdir=${{prefix}}/{self.options['libdir']}\n\n"
                f"Name: {name}\nDescription: The copy in Coheriq's bundle\nVersion: {version}\n"
                f"Requires: {' '.join(GLIB_PACKAGES[:index])}\n"
                f"Libs: -L${{libdir}} -Wl,-rpath,${{libdir}} -l{name}\n"
                "Cflags: -I${prefix}/include/glib-2.0\n"
            )

    def describe(self) -> str:
        """Writes the README and the `run` script, and returns the glibc that is needed."""
        needs = run("readelf", "--version-info", "--wide", *self.find_binaries())
        versions = {tuple(map(int, v)) for v in re.findall(r"Name: GLIBC_(\d+)\.(\d+)", needs)}
        values = {
            "GLIBC": ".".join(map(str, max(versions))),
            "MACHINE": platform.machine(),
            "LIBDIR": self.options["libdir"],
            "BINDIR": self.options["bindir"],
            "PROGRAMS": ", ".join(sorted(path.name for path in self.bin.iterdir())),
        }
        for name in ("README.md", "run"):
            text = (HERE / f"{name}.in").read_text()
            (self.root / name).write_text(re.sub(r"@(\w+)@", lambda m: values[m[1]], text))
        (self.root / "run").chmod(0o755)
        return values["GLIBC"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a built tree")
    parser.add_argument("folder", type=Path, help="a folder that is new or empty")
    options = parser.parse_args()
    folder = options.folder.resolve()

    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        sys.exit(f"{options.folder} exists, and is not an empty folder. Name another.")

    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="coheriq-bundle-") as scratch:
        bundle = Bundle(options.build.resolve(), Path(scratch, "bundle"))
        bundle.install()
        bundle.add_programs()
        bundle.add_libraries()
        bundle.add_font()
        bundle.add_terms()
        bundle.make_relocatable()
        bundle.add_development_files()
        glibc = bundle.describe()
        shutil.copytree(bundle.root, folder, symlinks=True, dirs_exist_ok=True)

    size = sum(path.lstat().st_size for path in folder.rglob("*")) / 2**20
    print(f"Wrote {options.folder}: {size:.0f} MiB, for glibc {glibc} or later.")


if __name__ == "__main__":
    main()
