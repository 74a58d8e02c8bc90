# SPDX-License-Identifier: LGPL-2.1-or-later
import shutil

import pytest


def entries(coheriq, name, **options):
    found = [engine for engine in coheriq.engines(**options) if engine["name"] == name]
    return [(engine["status"], engine["origin"]) for engine in found]


def test_the_variable_comes_before_the_users_folder(coheriq, tmp_path):
    users = coheriq.write_hybrid("mine", "right", tmp_path / "data/coheriq-1/engines/toy")
    assert entries(coheriq, "mine") == [("ok", str(users))]

    first = coheriq.write_hybrid("mine", "left")
    assert entries(coheriq, "mine") == [("ok", str(first)), ("shadowed", str(users))]
    assert f"[shadowed] Shadowed by {first}" in coheriq("list", "toy").stdout
    assert coheriq.json("inspect", "toy", "mine")["lineage"][1] == "left"


def test_a_broken_file_does_not_hide_a_good_one(coheriq):
    broken = coheriq.write("left", "X-Coheriq-Engine=left", "Module=gone")

    assert entries(coheriq, "left") == [
        ("broken", str(broken)),
        ("ok", str(coheriq.toy / "left.plugin")),
    ]
    assert coheriq.json("inspect", "toy", "diamond")["available"]


def test_a_folder_listed_twice_counts_once(coheriq):
    path = f"{coheriq.toy.parent}::{coheriq.toy}/..:/no/such/folder"

    assert len(entries(coheriq, "left", COHERIQ_PLUGIN_PATH=path)) == 1


def test_a_plugin_may_have_a_folder_of_its_own(coheriq):
    path = coheriq.write_hybrid("mine", "left", coheriq.folder / "mine")

    assert entries(coheriq, "mine") == [("ok", str(path))]


@pytest.mark.parametrize("entry", ["", ".", "./"])
def test_the_current_folder_is_never_searched(coheriq, entry):
    coheriq.write_hybrid("mine", "left")
    path = f"{entry}:{coheriq.toy.parent}:"

    assert entries(coheriq, "mine", cwd=coheriq.root, COHERIQ_PLUGIN_PATH=path) == []


@pytest.mark.parametrize("name", ["..", "../outside", "toy/../toy", "/", "."])
def test_a_name_cannot_lead_outside_the_search_path(coheriq, tmp_path, name):
    (tmp_path / "outside").mkdir()
    for bait in ["...domain", "outside.domain", "outside/outside.domain", "plugins/..domain"]:
        shutil.copy(coheriq.toy / "toy.domain", tmp_path / bait)

    assert "No domain" in coheriq("list", name, status=1).stderr


def test_a_domain_with_a_slash_has_an_escaped_folder(coheriq):
    (coheriq.root / "a%2Fb").mkdir()
    shutil.copy(coheriq.toy / "toy.domain", coheriq.root / "a%2Fb/a%2Fb.domain")

    assert "a/b" in [domain["name"] for domain in coheriq.json("list")["domains"]]


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ("Version=1", "either a Type-Function or a Python-Module"),
        ("Version=new\nType-Function=f", "not a version"),
        ("Library=libgone.so\nType-Function=f", "libgone.so"),
        ("Library={toy}/libtoy.so\nType-Function=gone_get_type", "gone_get_type"),
        ("Library={toy}/libtoy.so\nType-Function=toy_device_get_type", "not the type of a"),
        ("Library={toy}/libtoy.so\nType-Function=toy_domain_get_type", "no domain of that name"),
    ],
)
def test_a_broken_description_gives_the_cause(coheriq, keys, reason):
    (coheriq.root / "bad").mkdir()
    (coheriq.root / "bad/bad.domain").write_text("[Domain]\n" + keys.format(toy=coheriq.toy))

    assert reason in coheriq("inspect", "bad", "reference", status=1).stderr
    assert "diamond" in coheriq("list").stdout
