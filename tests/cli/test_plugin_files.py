# SPDX-License-Identifier: LGPL-2.1-or-later
"""Plugin files as people save them, and as they break. Warnings are fatal throughout."""

import os

import pytest

GOOD = ["reference", "base", "diamond", "fickle", "left", "right"]
CLEAN = """[Plugin]
Description=Größer
Module=fickle
X-Coheriq-Domain=toy
X-Coheriq-Engine=fickle
X-Coheriq-Bases=left;right
X-Coheriq-Domain-Version=2.3
"""
SAVED = {
    "clean": CLEAN.encode(),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "byte-order-mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "spaces": CLEAN.replace("=", " = ").replace(";", " ; ").replace("\n", " \t\n  ").encode(),
    "no-last-newline": CLEAN.rstrip().encode(),
    "comments": ("# mine\n\n" + CLEAN.replace("right", "right;") + "\n\n").encode(),
}


def usable(coheriq):
    return [engine["name"] for engine in coheriq.engines() if engine["status"] == "ok"]


@pytest.mark.parametrize("form", SAVED)
def test_saved_forms_load_like_a_clean_file(coheriq, form):
    (coheriq.folder / "mine.plugin").write_bytes(SAVED[form])
    coheriq.link_library("fickle", "fickle")

    assert coheriq.json("inspect", "toy", "fickle")["lineage"] == [
        "fickle",
        "left",
        "right",
        "base",
        "reference",
    ]
    assert "Größer" in coheriq("list", "toy").stdout


@pytest.mark.parametrize(
    ("lines", "shown"),
    [
        (["Description=plain", "Description[eo]=simpla"], "simpla"),
        (["Description=plain", "Description[fi]=tavallinen"], "plain"),
        (["Description=ends in \\"], "ends in \\"),
        (["Description=C:\\dir\\"], None),
    ],
)
def test_a_description_never_breaks_a_plugin(coheriq, lines, shown):
    coheriq.write("mine", "X-Coheriq-Engine=mine", "X-Coheriq-Bases=left", HYBRID, *lines)

    (engine,) = (e for e in coheriq.engines(LANGUAGE="eo") if e["name"] == "mine")
    assert (engine["status"], engine["description"]) == ("ok", shown)


NAMED = "X-Coheriq-Engine=bad"
HYBRID = "X-Coheriq-Hybrid=true"
BROKEN_FILES = {
    "empty": (b"", "no [Plugin] group"),
    "binary": (b"\x7fELF\0\0", "not a text file"),
    "prose": (b"[Plugin]\nthis is no key\n", "this is no key"),
    "latin-1": (b"[Plugin]\nX-Coheriq-Engine=b\xe4d\n", "UTF-8"),
    "huge": (b"#" * 300_000, "limit of 262144 bytes"),
    "no name": (["Module=base"], "no X-Coheriq-Engine"),
    "reserved name": (["X-Coheriq-Engine=auto", "Module=base"], "reserved"),
    "long name": (["X-Coheriq-Engine=" + "x" * 241], "limit of 240"),
    "no module": ([NAMED], "no Module"),
    "path for a module": ([NAMED, "Module=../toy/base"], "must be a name"),
    "no library": ([NAMED, "Module=gone"], "libgone.so is missing"),
    "other domain": ([NAMED, "X-Coheriq-Domain=kernels"], "for domain “kernels”"),
    "wrong version": ([NAMED, "Module=m", "X-Coheriq-Domain-Version=2.2"], "is at version 2.3.1"),
    "bad version": ([NAMED, "Module=m", "X-Coheriq-Domain-Version=new"], "not a list of versions"),
    "bad flag": ([NAMED, "X-Coheriq-Hybrid=maybe"], "true or false"),
    "hybrid of nothing": ([NAMED, HYBRID], "no X-Coheriq-Bases"),
    "missing base": ([NAMED, HYBRID, "X-Coheriq-Bases=left;gone"], "“gone” is not installed"),
    "own base": ([NAMED, HYBRID, "X-Coheriq-Bases=bad"], "cycle"),
    "repeated base": ([NAMED, HYBRID, "X-Coheriq-Bases=left;right;left"], "“left” twice"),
    "base before heir": ([NAMED, HYBRID, "X-Coheriq-Bases=base;fickle;diamond"], "no consistent"),
    "reference first": ([NAMED, HYBRID, "X-Coheriq-Bases=reference;base"], "no consistent"),
    "many bases": ([NAMED, HYBRID, "X-Coheriq-Bases=" + "left;" * 65], "limit of 64"),
}


@pytest.mark.parametrize("fault", BROKEN_FILES)
def test_a_broken_file_is_listed_with_its_reason(coheriq, fault):
    content, reason = BROKEN_FILES[fault]
    if isinstance(content, bytes):
        (coheriq.folder / "bad.plugin").write_bytes(content)
    else:
        coheriq.write("bad", *content)

    (bad,) = [engine for engine in coheriq.engines() if engine["status"] != "ok"]
    assert (bad["name"], bad["status"]) == ("bad", "broken")
    assert reason in bad["reason"]
    assert reason in coheriq("list", "toy").stdout
    assert reason in coheriq("inspect", "toy", "bad", status=1).stderr
    assert usable(coheriq) == GOOD
    assert coheriq.json("inspect", "toy", "diamond")["available"]


def test_a_pipe_or_a_dead_link_is_not_read(coheriq):
    os.mkfifo(coheriq.folder / "pipe.plugin")
    (coheriq.folder / "link.plugin").symlink_to("nowhere")

    reasons = {engine["name"]: engine["reason"] for engine in coheriq.engines()}
    assert "not a regular file" in reasons["pipe"]
    assert "No such file" in reasons["link"]


@pytest.mark.parametrize(
    ("library", "keys", "reason"),
    [
        ("unlinked", [], "undefined symbol: absent_register"),
        ("toy", [], "lacks the function peas_register_types"),
        ("fickle", [], "registers no engine of that name"),
        ("fickle", ["Loader=cobol"], "no loader for “cobol”"),
        ("fickle", ["Depends=gone"], "“gone”, which is not installed"),
        (None, [], "libbad.so"),
    ],
)
def test_a_plugin_that_fails_to_load_gives_the_cause(coheriq, library, keys, reason):
    coheriq.write("bad", NAMED, "Module=bad", *keys)
    if library:
        coheriq.link_library("bad", library)
    else:
        (coheriq.folder / "libbad.so").write_text("not a library\n" * 20)

    assert reason in coheriq("inspect", "toy", "bad", status=1).stderr
    assert coheriq.json("inspect", "toy", "diamond")["available"]


def test_a_wrong_version_is_refused_before_the_code_runs(coheriq):
    coheriq.write("bad", NAMED, "Module=bad", "X-Coheriq-Domain-Version=3.0")
    coheriq.link_library("bad", "fickle")

    assert "noise" not in coheriq("inspect", "toy", "bad", status=1, TOY_FAULT="noise").stderr
    assert "noise" in coheriq("inspect", "toy", "fickle", TOY_FAULT="noise").stderr


def test_code_and_file_must_agree_on_bases(coheriq):
    coheriq.write("left", "X-Coheriq-Engine=left", "Module=left", "X-Coheriq-Bases=fickle")
    coheriq.link_library("left", "left")

    assert "list different bases" in coheriq("inspect", "toy", "left", status=1).stderr


def test_bases_that_only_the_code_lists_are_loaded(coheriq):
    coheriq.write("left", "X-Coheriq-Engine=left", "Module=left")
    coheriq.link_library("left", "left")

    assert coheriq.json("inspect", "toy", "left")["lineage"] == ["left", "base", "reference"]


def test_cycles_and_impossible_orders(coheriq):
    coheriq.write_hybrid("hen", "egg")
    coheriq.write_hybrid("egg", "hen")
    coheriq.write_hybrid("upside-down", "base;left")

    assert "cycle" in coheriq("inspect", "toy", "hen", status=1).stderr
    assert "no consistent order" in coheriq("inspect", "toy", "upside-down", status=1).stderr
    assert not {"hen", "egg"} & set(usable(coheriq))
