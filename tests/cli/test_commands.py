# SPDX-License-Identifier: LGPL-2.1-or-later
import pytest


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["lsit"],
        ["list", "toy", "extra"],
        ["list", "--colour"],
        ["inspect"],
        ["run", "toy=left"],
        ["run", "toy=left", "--"],
        ["run", "--", "true"],
        ["run", "toy", "--", "true"],
        ["run", "toy=", "--", "true"],
        ["run", "toy=left", "toy=right", "--", "true"],
    ],
)
def test_bad_usage(coheriq, arguments):
    result = coheriq(*arguments, status=2)

    assert "Usage: coheriq" in result.stderr
    assert result.stdout == ""


def test_help_and_version(coheriq):
    assert "inspect" in coheriq("--help").stdout
    assert "--json" in coheriq("list", "--help").stdout
    assert coheriq("--version").stdout.startswith("coheriq 1.")


def test_list(coheriq):
    lines = coheriq("list", "toy").stdout.splitlines()

    assert [line.split()[0] for line in lines] == [
        "toy",
        "reference",
        "base",
        "diamond",
        "fickle",
        "left",
        "right",
    ]
    assert "The left engine (bases: base)" in lines[5]
    assert {"toy", "kernels"} <= {domain["name"] for domain in coheriq.json("list")["domains"]}


def test_list_of_an_unknown_domain(coheriq):
    assert "Did you mean “toy”?" in coheriq("list", "tyo", status=1).stderr


def test_inspect(coheriq):
    report = coheriq.json("inspect", "toy", "diamond")

    assert report["lineage"] == ["diamond", "left", "right", "base", "reference"]
    assert report["candidates"] == {
        "trail": "left",
        "add": "left",
        "bump": "right",
        "halve": "reference",
        "make_list": "reference",
    }
    assert report["origins"]["right"] == str(coheriq.toy / "right.plugin")
    assert [circuit["kind"] for circuit in report["circuits"]] == ["device", "software"]
    assert report["available"]


def test_inspect_warns_of_a_wholly_shadowed_base(coheriq):
    assert "“base” is wholly shadowed" in coheriq("inspect", "toy", "left").stdout
    assert len(coheriq.json("inspect", "toy", "diamond")["warnings"]) == 1
    assert coheriq.json("inspect", "toy", "base")["warnings"] == []


def test_inspect_says_why_an_engine_cannot_run(coheriq):
    report = coheriq.json("inspect", "toy", "fickle+base", status=1, TOY_FAULT="check")

    assert not report["available"]
    assert "the check fault" in report["reason"]
    assert report["lineage"] == ["fickle+base", "fickle", "base", "reference"]


def test_a_noisy_plugin_does_not_spoil_a_report(coheriq):
    assert coheriq.json("inspect", "toy", "fickle", TOY_FAULT="noise")["available"]


def test_run_sets_variables_and_passes_everything_through(coheriq):
    script = 'printf "%s|" "$TOY_ENGINE" "$COHERIQ_KERNELS_ENGINE" "$@"; exit 7'
    arguments = ["sh", "-c", script, "sh", "a b", "--", "$x", "--help"]

    result = coheriq("run", "toy=right+left", "kernels=reference", "--", *arguments, status=7)

    assert result.stdout == "right+left|reference|a b|--|$x|--help|"


def test_run_refuses_before_it_starts_the_program(coheriq):
    result = coheriq("run", "toy=lefft", "--", "echo", "ran", status=1)

    assert "Did you mean “left”?" in result.stderr
    assert result.stdout == ""
    assert "no-such-program" in coheriq("run", "toy=left", "--", "no-such-program", status=1).stderr


def test_names_stay_text(coheriq):
    name = '"<b>%s\x1b[31m\x1f$(x)/..'
    coheriq.write("odd", f"X-Coheriq-Engine={name}", "X-Coheriq-Bases=left", "X-Coheriq-Hybrid=1")

    assert coheriq.json("inspect", "toy", name)["lineage"][0] == name
    assert "\x1b" not in coheriq("list", "toy").stdout
    assert coheriq("run", f"toy={name}", "--", "printenv", "TOY_ENGINE").stdout == name + "\n"


def test_names_survive_where_no_locale_is_set(coheriq):
    coheriq.write_hybrid("größe", "left")

    assert "größe" in coheriq("list", "toy", LC_ALL="C").stdout
    assert "“größe”?" in coheriq("inspect", "toy", "grße", status=1, LC_ALL="C").stderr
