# SPDX-License-Identifier: LGPL-2.1-or-later
"""Writes a built tree into two manylinux wheels, which need no compiler and no system GLib.

auditwheel checks and tags them, but does not gather their libraries. It would give GLib new
sonames, and a process that also has PyGObject would then hold two copies of GObject.
"""

import argparse
import json
import os
import re
import shutil
import sys
import tempfile
import tomllib
from pathlib import Path

from bundle import SOURCE, SYSTEM, is_elf, run, write_terms

PROJECT = tomllib.loads((SOURCE / "pyproject.toml").read_text())["project"]
LIBRARIES = Path("coheriq/_libs")
KERNELS = LIBRARIES / "coheriq-1/engines/kernels"
MAX_CORE_BYTES = 8 * 2**20

CORE_ENGINES = ("simd", "routed")
FURTHER_ENGINES = ("blas", "fftw", "cpu", "vulkan")
GLIB = re.compile(r"libg(lib|module|object|io)-2\.0\.so")

# All that a wheel may take from the system, by the file's name up to ".so" or ".a". Any other is
# refused, so that no new licence gets in unnoticed.
CORE_LICENCES = {
    "libblkid": "LGPL-2.1-or-later",
    "libffi": "MIT",
    "libgio-2.0": "LGPL-2.1-or-later",
    "libglib-2.0": "LGPL-2.1-or-later",
    "libgmodule-2.0": "LGPL-2.1-or-later",
    "libgobject-2.0": "LGPL-2.1-or-later",
    "libjansson": "MIT",
    "libmount": "LGPL-2.1-or-later",
    "libpcre2-8": "BSD-3-Clause",
    "libselinux": "libselinux-1.0",
    "libz": "Zlib",
}
FURTHER_LICENCES = {
    "libfftw3": "GPL-2.0-or-later",
    "libfftw3f": "GPL-2.0-or-later",
    "libopenblas": "BSD-3-Clause",
}


def read_info(build: Path, name: str) -> dict[str, str]:
    return dict(json.loads((build / f"meson-info/intro-{name}.json").read_text()))


def install(build: Path, stage: Path) -> Path:
    run("meson", "install", "-C", build, "--no-rebuild", "--quiet", "--destdir", stage)
    return stage


def find_one(stage: Path, pattern: str) -> Path:
    found = list(stage.rglob(pattern))
    if len(found) != 1:
        sys.exit(f"The build has no {pattern}, which a wheel needs.")
    return found[0]


def list_needed(binary: Path) -> list[str]:
    return run("patchelf", "--print-needed", binary).split()


class Wheel:
    """The files of one wheel, in a folder."""

    def __init__(self, root: Path, name: str, version: str, licences: dict[str, str]) -> None:
        self.root = root
        self.name = name
        self.version = version
        self.licences = licences
        self.info = root / f"{name.replace('-', '_')}-{version}.dist-info"
        # The system's files that are copied, or linked into an engine.
        self.borrowed: list[Path] = []
        self.info.mkdir(parents=True)
        (root / KERNELS).mkdir(parents=True)

    def add_engines(self, stage: Path, engines: tuple[str, ...]) -> None:
        for engine in engines:
            plugin = find_one(stage, f"kernels/{engine}.plugin")
            (module,) = re.findall(r"(?m)^Module=(.*)", plugin.read_text())
            shutil.copy(plugin, self.root / KERNELS)
            # A wheel holds no links, so a hybrid gets a copy of the stub.
            shutil.copy(plugin.with_name(f"lib{module}.so"), self.root / KERNELS)

    def find_binaries(self) -> list[Path]:
        return sorted(path for path in self.root.rglob("*") if is_elf(path))

    def add_system_libraries(self) -> dict[str, str]:
        """Copies what the binaries need, but for glibc. Returns the sonames that were changed."""
        ours = self.root / LIBRARIES
        listing = run("env", f"LD_LIBRARY_PATH={ours}", "ldd", *self.find_binaries())
        (ours / "glib").mkdir()
        renamed = {}

        for soname, path in dict(re.findall(r"(?m)^\t(\S+) => (.+) \(0x", listing)).items():
            if SYSTEM.match(soname) or (ours / soname).exists():
                continue

            self.borrowed.append(Path(path))
            if GLIB.match(soname):
                shutil.copy(path, ours / "glib" / soname)
            else:
                # Under its own soname, it could be handed to a module that needs a newer one.
                renamed[soname] = soname.replace(".so", "-coheriq.so", 1)
                shutil.copy(path, ours / renamed[soname])

        return renamed

    def make_relocatable(self, renamed: dict[str, str]) -> None:
        for path in self.find_binaries():
            path.chmod(0o755)
            run("strip", "--strip-unneeded", path)
            if path.name in renamed.values():
                run("patchelf", "--set-soname", path.name, path)
            for soname in renamed.keys() & list_needed(path):
                run("patchelf", "--replace-needed", soname, renamed[soname], path)

            # An RPATH comes before LD_LIBRARY_PATH, which may hold a GLib that is too old.
            folder = f"$ORIGIN/{os.path.relpath(self.root / LIBRARIES, path.parent)}"
            run("patchelf", "--force-rpath", "--set-rpath", f"{folder}:{folder}/glib", path)

    def drop_text_of_gpl(self) -> None:
        """It would tell a reader, or a licence scanner, that there is such code here."""
        for path in self.info.glob("licenses/common-licenses/GPL*"):
            path.unlink()
        with (self.info / "licenses/INDEX.md").open("a") as index:
            index.write(
                "\nEach notice covers a whole source package. Where it cites the GPL, that is for "
                "programs and scripts that are not in this wheel.\n"
            )

    def describe(self, summary: str, tag: str, *fields: str) -> None:
        stems = {re.sub(r"\.(so|a)\b.*", "", path.name) for path in self.borrowed}
        if unknown := stems - self.licences.keys():
            sys.exit(f"{self.name} would hold {', '.join(sorted(unknown))}, which it must not.")
        if unknown_terms := write_terms(self.info / "licenses", self.borrowed):
            sys.exit(f"No licence notice was found for {', '.join(unknown_terms)}.")

        licences = sorted({PROJECT["license"], *(self.licences[stem] for stem in stems)})
        if not any(licence.startswith("GPL") for licence in licences):
            self.drop_text_of_gpl()

        notices = sorted(path for path in (self.info / "licenses").rglob("*") if path.is_file())
        metadata = [
            "Metadata-Version: 2.4",
            f"Name: {self.name}",
            f"Version: {self.version}",
            f"Summary: {summary}",
            f"License-Expression: {' AND '.join(licences)}",
            *(f"License-File: {path.relative_to(self.info / 'licenses')}" for path in notices),
            f"Requires-Python: {PROJECT['requires-python']}",
            *fields,
        ]
        (self.info / "METADATA").write_text("\n".join([*metadata, ""]))
        (self.info / "WHEEL").write_text(
            f"Wheel-Version: 1.0\nGenerator: coheriq\nRoot-Is-Purelib: false\nTag: {tag}\n"
        )

    def pack(self, provided: list[str]) -> Path:
        """Writes the wheel, and has auditwheel check it. Another wheel has what is `provided`."""
        plain, tagged = self.root.with_suffix(".plain"), self.root.with_suffix(".tagged")
        plain.mkdir()
        run(sys.executable, "-m", "wheel", "pack", "--dest-dir", plain, self.root)

        excluded = [f"--exclude={soname}" for soname in provided]
        repair = (sys.executable, "-m", "auditwheel", "repair", f"--wheel-dir={tagged}")
        run(*repair, *excluded, *plain.iterdir())
        return find_one(tagged, "*manylinux*.whl")


def add_package(wheel: Wheel, stage: Path, extensions: Path) -> str:
    """Adds the Python package, with the extension modules from another stage. Returns its tag."""
    package = find_one(stage, "coheriq/_installation.py").parent
    left_out = shutil.ignore_patterns("*.so", "__pycache__")
    shutil.copytree(package, wheel.root / "coheriq", ignore=left_out, dirs_exist_ok=True)
    shutil.copy(package.with_name("pytest_coheriq.py"), wheel.root)

    native = find_one(extensions, "coheriq/_native.*.so")
    for module in native.parent.glob("*.so"):
        shutil.copy(module, wheel.root / "coheriq")

    template = (SOURCE / "introspection/python/coheriq/_installation.py.in").read_text()
    values = {
        "VERSION": wheel.version,
        "LIBRARY_DIR": LIBRARIES.name,
        "TYPELIB_DIR": f"{LIBRARIES.name}/girepository-1.0",
    }
    text = re.sub(r"@(\w+)@", lambda match: values[match[1]], template)
    (wheel.root / "coheriq/_installation.py").write_text(text)

    groups = {"console_scripts": PROJECT["scripts"], **PROJECT["entry-points"]}
    with (wheel.info / "entry_points.txt").open("w") as file:
        for group, points in groups.items():
            print(f"[{group}]", *(f"{k} = {v}" for k, v in points.items()), sep="\n", file=file)

    # As in _native.cpython-313t-x86_64-linux-gnu.so.
    abi = native.name.split("-")[1]
    return f"cp{abi.rstrip('t')}-cp{abi}"


def add_libraries(wheel: Wheel, stage: Path) -> None:
    libdir = find_one(stage, "libcoheriq-1.so.0").parent
    find_one(libdir, "Coheriq-1.typelib")

    shutil.copytree(libdir / "girepository-1.0", wheel.root / LIBRARIES / "girepository-1.0")
    for name in (
        "libcoheriq-1.so.0",
        "libcoheriq-kernels-1.so.0",
        "coheriq-1/libcoheriq-stub.so",
        "coheriq-1/engines/kernels/kernels.domain",
    ):
        shutil.copy(libdir / name, wheel.root / LIBRARIES / name)

    # The folders of the adopted domains, which hold only their descriptions.
    for folder in (libdir / "coheriq-1/engines").iterdir():
        if "Python-Module=coheriq." in "".join(f.read_text() for f in folder.glob("*.domain")):
            shutil.copytree(folder, wheel.root / LIBRARIES / folder.relative_to(libdir))


def write_wheels(build: Path, extension_build: Path, scratch: Path) -> tuple[Path, Path]:
    version = read_info(build, "projectinfo")["version"]
    platform = f"linux_{os.uname().machine}"
    stage = install(build, scratch / "stage")
    extensions = stage if extension_build == build else install(extension_build, scratch / "other")

    core = Wheel(scratch / "core", PROJECT["name"], version, CORE_LICENCES)
    python_tag = add_package(core, stage, extensions)
    add_libraries(core, stage)
    core.add_engines(stage, CORE_ENGINES)
    renamed = core.add_system_libraries()
    core.make_relocatable(renamed)
    extras = [
        field
        for extra, needs in PROJECT["optional-dependencies"].items()
        for field in (
            f"Provides-Extra: {extra}",
            *(f'Requires-Dist: {need}; extra == "{extra}"' for need in needs),
        )
    ]
    core.describe(PROJECT["description"], f"{python_tag}-{platform}", *extras)

    further = Wheel(scratch / "further", f"{core.name}-engines", version, FURTHER_LICENCES)
    further.add_engines(stage, FURTHER_ENGINES)
    further.make_relocatable(renamed)
    provided = [path.name for path in core.find_binaries()]
    for path in further.find_binaries():
        if needed := [n for n in list_needed(path) if n not in provided and not SYSTEM.match(n)]:
            sys.exit(f"{path.name} needs {', '.join(needed)}. Install its static library.")

    for package in ("openblas", "fftw3", "fftw3f"):
        folder = run("pkg-config", "--variable=libdir", package).strip()
        further.borrowed.append(Path(folder, f"lib{package}.a"))
    further.describe(
        "Coheriq's blas, fftw, cpu and vulkan engines. With FFTW, it is under the GPL",
        f"py3-none-{platform}",
        f"Requires-Dist: {core.name} == {version}",
    )

    return core.pack([]), further.pack(provided)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("extension_build", type=Path, help="the tree with the extension modules")
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)

    with tempfile.TemporaryDirectory() as scratch:
        core, further = write_wheels(options.build, options.extension_build, Path(scratch))
        if core.stat().st_size > MAX_CORE_BYTES:
            sys.exit(f"{core.name} is larger than the limit of {MAX_CORE_BYTES} bytes.")
        for wheel in (core, further):
            print(shutil.copy(wheel, options.folder))


if __name__ == "__main__":
    main()
