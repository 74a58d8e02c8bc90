# SPDX-License-Identifier: LGPL-2.1-or-later
"""No C files call each other in a circle, going by the symbols of the objects that were built."""

import graphlib
import itertools
import json
import os
import subprocess
from collections import defaultdict
from pathlib import Path

import pytest

LIBRARY = ("coheriq/core", "coheriq/select")
PARTS = [LIBRARY, ("coheriq/kernels",), ("coheriq/cli",), ("introspection/python",)]
PARTS += [(f"engines/{name}",) for name in ("blas", "fftw", "mpi", "routed", "simd", "vulkan")]


def find_uses(objects):
    """From {source: [object…]}, gives {source: {source that it uses: [symbol…]}}."""
    sources = {str(path): source for source, paths in objects.items() for path in paths}
    definers, needs = {}, defaultdict(set)
    for line in subprocess.check_output(["nm", "-AgP", *sources], text=True).splitlines():
        path, _, symbol = line.rpartition(": ")
        name, kind, *_ = symbol.split()
        if kind == "U":
            needs[sources[path]].add(name)
        else:
            definers[name] = sources[path]

    uses = {source: defaultdict(list) for source in objects}
    for source, names in needs.items():
        for name in sorted(names & definers.keys()):
            if definers[name] != source:
                uses[source][definers[name]].append(name)
    return uses


def find_circle(uses):
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as error:
        circle = error.args[1][::-1]
        steps = itertools.pairwise(circle)
        return [f"{user} uses {', '.join(uses[user][used])} of {used}" for user, used in steps]
    return []


@pytest.fixture(scope="module")
def objects_of(source_dir, build_dir):
    commands = json.loads((build_dir / "compile_commands.json").read_text())

    def find(folders):
        objects = defaultdict(list)
        for command in commands:
            source = os.path.relpath(build_dir / command["file"], source_dir)
            is_in_part = source.startswith(tuple(f"{folder}/" for folder in folders))
            if is_in_part and not command["output"].startswith("tests/"):
                objects[source].append(build_dir / command["output"])
        return objects

    return find


@pytest.mark.parametrize("folders", PARTS, ids=lambda folders: folders[0])
def test_no_circle(objects_of, folders):
    objects = objects_of(folders)
    if not objects:
        pytest.skip("It is not built")

    assert find_circle(find_uses(objects)) == []


def test_every_engine_of_several_files_is_checked(source_dir):
    engines = [path for path in source_dir.glob("engines/*") if len(list(path.glob("*.c"))) > 1]

    assert {(f"engines/{path.name}",) for path in engines} <= set(PARTS)


def test_the_core_uses_nothing_of_selection(objects_of):
    uses = find_uses(objects_of(LIBRARY))
    crossings = {(Path(a).parts[1], Path(b).parts[1]) for a in uses for b in uses[a]}

    assert ("select", "core") in crossings
    assert ("core", "select") not in crossings


def test_a_circle_is_found(tmp_path):
    for name, other in ("ab", "bc", "ca"):
        (tmp_path / f"{name}.c").write_text(
            f"int {other} (); int {name} () {{ return {other} (); }}"
        )
    subprocess.run(["cc", "-c", "a.c", "b.c", "c.c"], cwd=tmp_path, check=True)
    uses = find_uses({name: [tmp_path / f"{name}.o"] for name in "abc"})

    assert sorted(find_circle(uses)) == ["a uses b of b", "b uses c of c", "c uses a of a"]
