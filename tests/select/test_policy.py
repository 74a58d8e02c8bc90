# SPDX-License-Identifier: LGPL-2.1-or-later
"""select (class, bytes, location). The tool also asserts that it allocates nothing."""

import pytest


def select(machine, *questions):
    words = [word for question in questions for word in question]
    return machine.tool("select", *words).stdout.split()


def test_with_no_rows_it_is_the_reference(sample):
    sample.install("fast", map="0 1")
    assert select(sample, ("map", 1000, "host")) == ["reference"]
    assert sample.measured() == []

    sample.auto()
    assert select(sample, ("map", 1000, "host"), ("unknown", 1000, "host")) == ["fast", "reference"]


def test_the_answer_changes_at_the_crossover(sample):
    # At 8 bytes an item, they cross at 4000 bytes, between two measured sizes.
    sample.install("nimble", map="0 10")
    sample.install("mighty", map="4500 1")
    sample.coheriq("probe")

    sizes = [0, 1, 128, 2048, 3200, 5200, 8192, 32768, 2**40, 2**64 - 1]
    answers = select(sample, *[("map", size, "host") for size in sizes])
    assert answers == ["nimble"] * 5 + ["mighty"] * 5


def test_moving_the_data_counts_in_both_directions(sample):
    # Moving an item takes 16 ns.
    sample.install("host", map="0 10", fold="0 40")
    gpu = {"circuits": "card:device:1", "location": "card", "transfer": 2}
    sample.install("gpu", map="2000 1", fold="0 1", **gpu)
    sample.coheriq("probe")

    cases = {
        ("map", 32768, "host"): "host",
        ("map", 32768, "elsewhere"): "host",
        ("map", 32768, "card"): "gpu",
        ("map", 32768, ""): "gpu",
        ("fold", 32768, "host"): "gpu",
        ("map", 128, "card"): "host",
        ("map", 1024, "card"): "gpu",
        ("map", 1024, ""): "host",
    }
    assert dict(zip(cases, select(sample, *cases), strict=True)) == cases


@pytest.mark.parametrize(("cost", "winner"), [(9.6, "host"), (9.4, "gpu")])
def test_within_five_percent_the_host_wins(sample, cost, winner):
    sample.install("host", map="0 10")
    sample.install("gpu", map=f"0 {cost}", circuits="card:device:1")
    sample.auto()
    assert select(sample, ("map", 2048, "host")) == [winner]
