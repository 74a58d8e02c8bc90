# SPDX-License-Identifier: LGPL-2.1-or-later
"""Reads the entry points by which installed packages offer engines and domains."""

from __future__ import annotations

import os
import sys
from importlib.machinery import PathFinder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    # The rest of its group's name, its name, module and origin, and its package's summary.
    Point = tuple[str, str, str, str, str | None]


def _may_have_entry_points(group: str) -> bool:
    """Looks at the files themselves, since importing importlib.metadata takes far longer."""
    if any(f is not PathFinder and hasattr(f, "find_distributions") for f in sys.meta_path):
        return True

    wanted = group.encode()
    for folder in sys.path:
        try:
            children = os.listdir(folder or ".")
        except NotADirectoryError:
            return True
        except (OSError, TypeError, ValueError):
            continue

        for child in children:
            if child.lower().endswith(("dist-info", "egg-info")):
                try:
                    with open(os.path.join(folder, child, "entry_points.txt"), "rb") as file:
                        if wanted in file.read():
                            return True
                except OSError:
                    continue

    return False


def _find(prefix: str, suffix: str | None) -> Iterator[Point]:
    """Yields the entry points of one group, or with no suffix of all that have the prefix."""
    if not _may_have_entry_points(prefix + (suffix or "")):
        return

    import importlib.metadata

    seen = set()
    for distribution in importlib.metadata.distributions():
        try:
            points = [
                (rest, point.name, point.module)
                for point in distribution.entry_points
                if (rest := point.group.removeprefix(prefix)) != point.group
                and suffix in (None, rest)
            ]
            metadata: Any = distribution.metadata if points else None
        except (OSError, TypeError, ValueError, AttributeError, AssertionError):
            # One package's damaged metadata must not hide the entry points of the others.
            continue

        if not points or metadata.get("Name", id(distribution)) in seen:
            continue
        seen.add(metadata.get("Name"))
        origin = f"entry point of {metadata.get('Name')} {metadata.get('Version')}"
        for point in points:
            yield *point, origin, metadata.get("Summary")


def find_engines(domain: str | None) -> Iterator[Point]:
    """Yields the domain, name, module, origin and description of one or every domain's engines."""
    return _find("coheriq.engines.", domain)


def find_domains() -> dict[str, str]:
    """Returns the module of each published domain. Of two with one name, the first counts."""
    return {point[1]: point[2] for point in reversed(list(_find("coheriq.domains", "")))}
