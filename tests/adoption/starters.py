# SPDX-License-Identifier: LGPL-2.1-or-later
"""What the tests of the projects that `coheriq new` writes share."""

import json

# Whatever has a meaning in C, Meson, Python, TOML, a key file, a path, a shell or a template.
AWKWARD = " -1 \"a'\\n/..??/%s $(b) @LIBRARY@ {{id}}\n#é名*/ "


def list_engines(shell, domain, *command):
    report = json.loads(shell(*(command or ["coheriq"]), "list", "--json", "--", domain))
    return {engine["name"]: engine["status"] for engine in report["domains"][0]["engines"]}


def find_owner(shell, domain, engine, candidate):
    report = json.loads(shell("coheriq", "inspect", "--json", "--", domain, engine))
    return report["candidates"][candidate]


def load_in_a_host(shell, build_dir, folder):
    """Gives the engines that an application's own PeasEngine finds and loads in a folder."""
    return shell(build_dir / "tests/plugins/host", "list", folder).split()[1::2]


def install(shell, project):
    """Installs a project for the user alone, as its README says."""
    prefix = shell.folder / "prefix"
    engines = shell.folder / "data" / "coheriq-1" / "engines"
    options = [f"--prefix={prefix}", "--libdir=lib", f"-Denginesdir={engines}"]
    options += ["--werror", "--fatal-meson-warnings"]
    shell.environment["PYTHONUSERBASE"] = str(prefix)
    # Verifying all of the kernels takes long, so that is left to ./dev distcheck.
    shell.build(project, *options, verify=not project.startswith("kernels"))
    shell.prepend("PKG_CONFIG_PATH", prefix / "lib" / "pkgconfig")
    shell.prepend("LD_LIBRARY_PATH", prefix / "lib")
    shell.prepend("GI_TYPELIB_PATH", prefix / "lib" / "girepository-1.0")
