# SPDX-License-Identifier: LGPL-2.1-or-later
"""Engines in an application's own PeasEngine. Warnings are fatal throughout."""

import os
import subprocess

import pytest

ORDERS = ["before", "after"]


def engines_of(lines):
    return sorted(line.split()[1] for line in lines)


def listed(lines):
    return [tuple(line.split("\t")[:3]) for line in lines]


def names(lines):
    return [line.split("\t")[0] for line in lines]


@pytest.fixture
def toys(app):
    """The application's folder has the toy engines: a diamond, with a hybrid at its head."""
    app.write_engine("base", library=app.toy / "libbase.so")
    for side in ("left", "right"):
        app.write_engine(side, "X-Coheriq-Bases=base", library=app.toy / f"lib{side}.so")
    app.write_hybrid("diamond", "left;right", library=app.stub)
    return f"folder={app.folder}"


def test_the_library_does_not_link_libpeas(build_dir):
    listing = subprocess.check_output(["ldd", build_dir / "coheriq/libcoheriq-1.so.0"], text=True)
    assert "libgobject" in listing
    assert "libpeas" not in listing


@pytest.mark.parametrize("order", ORDERS)
def test_every_bundled_engine_provides_an_extension(app, build_dir, order):
    lines = app.host(order, "kernels", build_dir / "engines")
    assert engines_of(lines) == sorted(os.environ["BUILT_ENGINES"].split())


@pytest.mark.parametrize("order", ORDERS)
def test_engines_with_bases_provide_extensions(app, toys, order):
    assert engines_of(app.host(order, "toy", app.folder)) == ["base", "diamond", "left", "right"]


def test_loading_activates_nothing_and_dropping_the_host_pulls_nothing_out(app, toys):
    steps = ["load", "active", "enable=diamond", "trail", "drop", "trail"]
    assert app(toys, *steps) == ["active none", *["left>right>base>reference"] * 2]


def test_the_host_may_load_an_engine_that_is_active(app, toys):
    lines = app(toys, "attach", "enable=left", "load", "extensions", "drop", "trail")
    assert engines_of(lines[:-1]) == ["base", "diamond", "left", "right"]
    assert lines[-1] == "left>base>reference"


def test_listed_engines_are_known_once_the_host_is_attached(app, toys):
    assert app(toys, "engines") == []
    assert names(app(toys, "attach", "attach", "engines")) == ["base", "diamond", "left", "right"]


def test_engines_that_the_host_finds_later_are_known(app):
    later = app.write_hybrid("later", "base", folder=app.scratch / "elsewhere")
    app.write_engine("base", library=app.toy / "libbase.so")
    steps = ["attach", f"folder={app.folder}", f"run=mv {later} {app.folder}", "engines"]

    assert names(app(*steps, "rescan", "engines")) == ["base", "base", "later"]


def test_a_hybrid_with_no_library_is_listed_and_runs(app, toys):
    app.write_hybrid("mine", "right;left")
    assert app(toys, "attach", "enable=mine", "trail") == ["right>left>base>reference"]


def test_a_hybrid_may_have_the_tracer_as_a_base(app, toys):
    app.write_hybrid("watched", "trace;left")
    assert ("watched", "ok") in [entry[:2] for entry in listed(app(toys, "attach", "engines"))]


def test_other_plugins_and_other_domains_are_left_alone(app):
    app.write("spelling", "X-Other=1")
    app.write_hybrid("foreign", "reference", domain="kernels")
    steps = [f"folder={app.folder}", "attach", "engines"]

    assert app(*steps) == []
    assert "foreign" in names(app(*steps, domain="kernels"))


@pytest.mark.parametrize("place", ["toy", "toy/own"])
def test_a_file_that_states_no_domain_has_that_of_its_folder(app, place):
    folder = app.folder / place
    app.write("base", "X-Coheriq-Engine=base", library=app.toy / "libbase.so", folder=folder)
    assert app.host("before", "toy", folder) == ["base base"]


def test_a_plugin_that_coheriq_could_not_find_again_registers_at_once(app):
    app.write("base", library=app.toy / "libbase.so")
    assert app(f"folder={app.folder}", "load", "enable=base", "trail") == ["base>reference"]


def test_precedence(app):
    users = app.scratch / "data/coheriq-1/engines/toy"
    folders = [app.path / "toy", app.scratch / "add:ed/toy", app.folder, users]
    files = [str(app.write_hybrid("mine", "reference", folder=folder)) for folder in folders]

    lines = app(f"folder={app.folder}", "attach", "search=add:ed", "engines")
    statuses = ["ok", "shadowed", "shadowed", "shadowed"]
    assert listed(lines) == [("mine", *entry) for entry in zip(statuses, files, strict=True)]


@pytest.mark.parametrize("place", ["path/toy", "data/coheriq-1/engines/toy"])
def test_a_file_that_both_find_counts_once(app, place):
    app.write_hybrid("mine", "reference", folder=app.scratch / place)
    (app.scratch / "link").symlink_to(app.scratch / place)

    for first in ("active", "enable=mine"):
        lines = app(first, "folder=link", "attach", "engines")
        assert [entry[:2] for entry in listed(lines) if entry[0] == "mine"] == [("mine", "ok")]


def test_the_info_has_libpeass_keys(app):
    keys = ["Name[eo]=Mia", "Icon=starred", "Authors=A. Who;B. Whom", "Version=3.1"]
    keys += ["Website=https://example.org/mine", "X-Coheriq-Bases=reference"]
    app.write_engine("mine", *keys, "X-Coheriq-Hybrid=true", library=app.stub)

    # The host compares each with what libpeas read.
    lines = app(f"folder={app.folder}", "load", "extensions", "engines", LANGUAGE="eo")
    assert lines[0] == "mine mine"
    assert lines[1].split("\t")[3:] == ["Mia", "starred"]


@pytest.mark.parametrize("order", ORDERS)
def test_a_plugin_that_links_libpeas_gets_its_kind_of_module(app, order):
    app.write_engine("linked", library=app.built / "liblinked.so")
    assert app.host(order, "toy", app.folder) == ["linked linked"]


def test_a_plugin_built_for_the_first_release_runs(app):
    app.write_engine("fickle", library=app.built / "libreleased.so")

    for step in ("attach", "load"):
        lines = app(f"folder={app.folder}", step, "extensions", "enable=fickle", "trail")
        assert lines == ["fickle>reference"]


def test_other_children_inherit_nothing(app, toys):
    lines = app(toys, "attach", f"search={app.folder}", "engines", "run=env")
    assert [line for line in lines if "=" in line and str(app.folder) in line] == []
    assert f"COHERIQ_PLUGIN_PATH={app.path}" in lines
