# SPDX-License-Identifier: LGPL-2.1-or-later
"""Offers the core the engines of entry points, and imports Python plugins for it.

libpeas's own loader would empty `sys.argv`, edit `sys.path` and the builtins, and refuse a module
that is imported already.
"""

from __future__ import annotations

import functools
import importlib
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder

from . import _adoption, _bundled, _entry_points, _helper
from ._core import _, native
from ._domain import domains, publish_signatures
from ._errors import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


class _PluginFinder:
    """Finds top-level modules in the folders of loaded plugins, once nothing else has them."""

    def __init__(self) -> None:
        self.folders: list[str] = []

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        return _find_in(self.folders, name) if path is None else None


_finder = _PluginFinder()


def _find_in(folders: list[str], name: str) -> ModuleSpec | None:
    spec = PathFinder.find_spec(name, folders)
    # Any subfolder would pass for a namespace package.
    return spec if spec is not None and spec.origin is not None else None


def _is_same_module(name: str, wanted: ModuleSpec) -> bool:
    from importlib.util import find_spec

    spec = getattr(sys.modules[name], "__spec__", None) if name in sys.modules else find_spec(name)
    origin = spec.origin if spec is not None else None
    return os.path.realpath(origin or os.devnull) == os.path.realpath(wanted.origin or "")


def _name_in_folder(module: str, folder: str) -> str:
    """Returns the name under which to import a plugin's module."""
    top = module.partition(".")[0]
    wanted = _find_in([folder], top)
    if wanted is not None:
        _finder.folders = [folder, *(other for other in _finder.folders if other != folder)]
        if _finder not in sys.meta_path:
            sys.meta_path.append(_finder)

    if wanted is not None and not _is_same_module(top, wanted):
        # The name is taken, so the module goes into a package that stands for its folder.
        import hashlib
        from importlib.util import module_from_spec

        package = f"_coheriq_plugins_{hashlib.sha256(os.fsencode(folder)).hexdigest()[:12]}"
        spec = ModuleSpec(package, None, is_package=True)
        spec.submodule_search_locations = [folder]
        sys.modules.setdefault(package, module_from_spec(spec))
        module = f"{package}.{module}"

    return module


class _Source:
    """The methods behind a `CoheriqSource`."""

    # Whether a domain counts as known as soon as it has entry points. The command asks for that.
    lists_domains = False

    def list_domains(self) -> list[bytes]:
        points = _entry_points.find_engines(None) if self.lists_domains else ()
        names = [*(domain for domain, *_rest in points), *_entry_points.find_domains()]
        return [printable(name).encode() for name in names if name]

    def list_engines(self, domain: str) -> list[tuple[str | None, ...]]:
        # Measuring starts with a listing.
        _helper.announce(domain)

        rows: list[tuple[str | None, ...]] = [row[1:] for row in _entry_points.find_engines(domain)]
        # A program's own domain of the same name has other candidates.
        if domain not in domains or _bundled.is_bundled(domains[domain].origin.module):
            rows += _bundled.list_engines(domain)
        return [tuple(field and printable(field) for field in row) for row in rows]

    def list_adoption_variables(
        self, names: list[str] | None, path: bytes | None, earlier: bytes | None
    ) -> list[bytes]:
        """Takes the values of PYTHONPATH and COHERIQ_ADOPT. Returns names and values in turn."""
        for name, module in _entry_points.find_domains().items() if names is None else ():
            try:
                if name not in domains:
                    importlib.import_module(module)
            except Exception as error:
                message = _("Cannot import {}: {}: {}").format(module, type(error).__name__, error)
                _adoption.say_once(message)

        entries = [
            entry
            for name in ({**_bundled.FUNCTIONS, **domains} if names is None else names)
            for entry in (
                _adoption.describe(domains[name].candidates.values(), domains[name].definer)
                if name in domains
                else _bundled.describe(name)
            )
        ]
        return _adoption.list_variables(entries, path, earlier) if entries else []

    def load_module(self, module: str, folder: str | None) -> None:
        loading = _helper.loading
        outer = (loading.engine_or_plugin, loading.from_folder)
        loading.engine_or_plugin, loading.from_folder = True, folder is not None
        try:
            # What made an earlier try fail may have been installed since.
            importlib.invalidate_caches()
            name = module if folder is None else _name_in_folder(module, folder)
            importlib.import_module(name)
            _helper.watch_package(name)
            if folder is not None and (_helper.is_embedded() or "coheriq._command" in sys.modules):
                publish_signatures()
        finally:
            loading.engine_or_plugin, loading.from_folder = outer


source = _Source()


@functools.cache
def install() -> None:
    """Adds the source once, even if the package is reloaded."""
    native.add_source(source)
