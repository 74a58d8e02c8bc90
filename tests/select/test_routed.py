# SPDX-License-Identifier: LGPL-2.1-or-later
"""The choices of `routed`, from fixture engines and a written passport."""

import copy

import pytest

SMALL, LARGE = 64, 2**18


@pytest.fixture(scope="module")
def blank(kernels):
    """A passport that is current for these engines. Each test writes its own times into it."""
    kernels.install("base", kernels="sum axpb")
    kernels.install("child", "X-Coheriq-Bases=base", kernels="axpb")
    kernels.install("summer", kernels="sum")
    kernels.install("card", kernels="sum axpb", location="card")
    # A cold start of its own is what measures them.
    kernels.coheriq("inspect", "routed")
    return kernels.read_passport()


@pytest.fixture
def write(kernels, blank):
    def write_times(times):
        """`times` maps a request and a class to the milliseconds at a small and a large size."""
        passport = copy.deepcopy(blank)
        for engine, entry in passport["engines"].items():
            for circuit in entry["circuits"]:
                request = engine + (f"@{circuit['index']}" if circuit["index"] else "")
                usual = (100, 100) if engine == "reference" else (200, 200)
                for row in circuit["rows"]:
                    small, large = times.get((request, row["class"]), usual)
                    row["ms"] = large if row.get("judged") else small
        kernels.write_passport(passport)

    return write_times


def lineage(kernels):
    return kernels.json("inspect", "routed")["lineage"]


def calls(kernels, *triples):
    words = [str(word) for triple in triples for word in triple]
    result = kernels.run(kernels.built / "kernel-calls", *words, COHERIQ_KERNELS_ENGINE="routed")
    return result.stdout.splitlines()


def test_with_no_winner_it_is_the_reference(kernels, write):
    write({})
    assert lineage(kernels) == ["routed", "reference"]
    assert calls(kernels, ("sum", SMALL, "new")) == ["reference cpu host"]


def test_calls_go_by_class_and_size(kernels, write):
    write({("summer", "reduction"): (1, 50), ("base", "reduction"): (50, 1)})
    assert set(lineage(kernels)) == {"routed", "summer", "base", "reference"}
    assert calls(kernels, ("sum", SMALL, "new"), ("sum", LARGE, "new"), ("axpb", LARGE, "new")) == [
        "summer cpu host",
        "base cpu host",
        "reference cpu host",
    ]


def test_a_winner_that_is_anothers_ancestor_is_reached_through_it(kernels, write):
    write({("base", "elementwise-map"): (1, 50), ("child", "elementwise-map"): (50, 1)})
    assert lineage(kernels) == ["routed", "child", "base", "reference"]
    assert calls(kernels, ("axpb", SMALL, "new"), ("axpb", LARGE, "new")) == [
        "base cpu host",
        "child cpu host",
    ]


def test_a_call_runs_the_code_that_was_measured_and_not_a_siblings(kernels, write):
    wins = {("summer", name): (1, 1) for name in ("elementwise-map", "scan")}
    write({**wins, ("base", "reduction"): (1, 1)})
    assert lineage(kernels) == ["routed", "summer", "base", "reference"]
    assert calls(kernels, ("axpb", SMALL, "new")) == ["reference cpu host"]


def test_calls_go_by_where_the_data_is(kernels, write):
    write(
        {
            ("base", "reduction"): (1, 10),
            ("base", "elementwise-map"): (1, 80),
            ("base", "scan"): (1, 1),
            ("card@1", "reduction"): (5, 1),
            ("card@1", "elementwise-map"): (5, 1),
            ("card@1", "transfer"): (20, 20),
        }
    )
    assert lineage(kernels) == ["routed", "card", "base", "reference"]
    assert calls(
        kernels,
        ("sum", LARGE, "borrowed"),
        ("sum", LARGE, "new"),
        ("axpb", LARGE, "borrowed"),
        ("axpb", SMALL, "new"),
    ) == ["base cpu host", "card second card", "card second host", "base cpu host"]


def test_a_device_that_is_never_worth_the_journey_is_left_out(kernels, write):
    write({("card", "reduction"): (1, 1), ("card", "transfer"): (500, 500)})
    assert lineage(kernels) == ["routed", "reference"]


@pytest.mark.parametrize("engine", ["routed", "layer+auto"])
def test_verify_measures_first_what_an_engine_goes_by(kernels, blank, engine):
    kernels.install("layer", "X-Coheriq-Auto=false", kernels="sum")
    kernels.passport_path.unlink()
    assert kernels.json("verify", engine)["ok"]
    assert kernels.read_passport()["engines"].keys() == blank["engines"].keys()
