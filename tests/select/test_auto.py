# SPDX-License-Identifier: LGPL-2.1-or-later
"""How `auto` chooses."""

import pytest


def test_the_geometric_mean_decides_and_not_the_sum(sample):
    sample.install("even", map="0 20", fold="0 20")
    sample.install("lopsided", map="0 1", fold="0 90")
    assert sample.auto() == "lopsided"

    report = sample.json("inspect", "auto")
    assert report["lineage"] == ["lopsided", "reference"]
    assert report["choice"]["classes"] == ["map", "fold"]
    ranking = report["choice"]["ranking"]
    assert [place["engine"] for place in ranking] == ["lopsided", "even", "reference"]
    assert ranking[0]["ms"] == pytest.approx(256e-6 * 90**0.5, rel=1e-3)
    assert "“auto” chooses “lopsided”" in sample.coheriq("inspect", "auto").stdout

    assert sample.auto(SAMPLE_WORKLOAD="fold") == "even"
    assert sample.auto(SAMPLE_WORKLOAD=" map , fold,") == "lopsided"
    refusal = sample.tool("enable", "auto", SAMPLE_WORKLOAD="flod", status=1).stderr
    assert "No class “flod” in domain “sample” (from SAMPLE_WORKLOAD)" in refusal
    assert "Did you mean “fold”? Installed:" in refusal


@pytest.mark.parametrize(("cost", "winner"), [(9.6, "host"), (9.4, "gpu")])
def test_within_five_percent_the_host_wins(sample, cost, winner):
    sample.install("host", map="0 10", fold="0 10")
    sample.install("gpu", map=f"0 {cost}", fold=f"0 {cost}", circuits="card:device:1")
    assert sample.auto() == winner


def test_an_engine_that_gains_next_to_nothing_is_not_chosen(sample):
    sample.install("meek", map="0 97", fold="0 97")
    assert "within 5%" in sample.coheriq("inspect", "auto").stdout
    assert sample.auto() == "reference"


def test_a_full_probe_is_judged_at_the_standard_size_and_so_is_a_newcomer(sample):
    sample.install("steady", map="0 10", fold="0 10")
    sample.install("late", map="5000 1", fold="5000 1")
    assert sample.auto() == "steady"
    assert sample.json("probe")["chosen"] == "late"

    sample.install("later", map="4000 0.5", fold="4000 0.5")
    assert sample.auto() == "later"


def test_a_quick_probe_does_not_forgive_what_a_full_one_found_wrong(sample):
    sample.install("shallow", map="0 1", fold="0 1", act="wrong-if-large")
    assert sample.json("probe", "--quick")["chosen"] == "shallow"
    assert sample.json("probe")["chosen"] == "reference"

    for _ in range(2):
        assert sample.json("probe", "--quick")["chosen"] == "reference"
    assert "In fold at size 1024" in sample.coheriq("inspect", "auto").stdout

    sample.install("shallow", map="0 1", fold="0 1")
    assert sample.auto() == "shallow"


def test_a_warm_start_runs_no_helper_and_loads_only_its_choice(sample):
    sample.install("fast", map="0 10")
    sample.install("slow", map="0 50")
    sample.install("layer", "X-Coheriq-Auto=false")
    assert sample.auto() == "fast"
    sample.take_log()

    result = sample.tool("enable", "auto", SAMPLE_HELPER="/nonexistent")
    assert (result.stdout, result.stderr) == ("fast\n", "")
    assert [name for name, _ in sample.take_log("loaded")] == ["fast"]
    assert sample.tool("enable", "layer+auto").stdout == "layer+fast\n"


def test_a_choice_that_stops_working_gives_way_to_the_next(sample):
    dongle = sample.scratch / "dongle"
    dongle.touch()
    sample.install("best", map="0 1", needs=dongle)
    sample.install("shy", map="0 2", act="only-in-helper")
    sample.install("good", map="0 10")
    assert sample.auto() == "best"

    dongle.unlink()
    result = sample.tool("enable", "auto")
    assert result.stdout == "good\n"
    assert "dongle is missing" in result.stderr
    assert sample.read_passport()["engines"]["best"]["circuits"][0]["status"] == "unavailable"


def test_without_workloads_or_a_helper_it_is_the_reference_and_says_why(sample, build_dir):
    sample.install("fast", map="0 10")
    result = sample.tool("enable", "auto", SAMPLE_HELPER="/nonexistent")
    assert result.stdout == "reference\n"
    assert "/nonexistent" in result.stderr

    toy = {"COHERIQ_PLUGIN_PATH": str(build_dir / "tests/plugins")}
    text = sample.run("coheriq", "inspect", "toy", "auto", **toy).stdout
    assert "“auto” chooses “reference”. Domain “toy” supplies no workloads" in text
    assert "no workloads" in sample.run("coheriq", "probe", "toy", status=1, **toy).stderr


@pytest.mark.parametrize("name", ["private", "best"])
def test_an_engine_of_the_calling_process_alone_is_never_chosen(sample, name):
    sample.install("best", map="0 1")
    sample.install("good", map="0 10")
    assert sample.tool("define", name).stdout == {"private": "best\n", "best": "good\n"}[name]

    (circuit,) = sample.read_passport()["engines"][name]["circuits"]
    assert "only in the calling process" in circuit["reason"]
    assert sample.auto() == "best"


def test_the_default_helper_finds_a_library_that_has_no_description(sample):
    (sample.folder / "sample.domain").unlink()
    sample.install("plain")
    sample.auto(SAMPLE_HELPER=None)
    assert sample.read_passport()["engines"]["plain"]["circuits"][0]["status"] == "ok"


def test_it_works_in_a_program_that_ignores_its_children(sample):
    sample.install("fast", map="0 10")
    sample.install("crash", map="0 1", fold="0 1", act="crash")
    assert sample.tool("enable-without-children", "auto").stdout == "fast\n"


@pytest.mark.parametrize("closed", ["<&-", "2>&-", "<&- 2>&-", "<&- >&-", "<&- >&- 2>&-"])
def test_it_works_in_a_program_without_standard_streams(sample, closed):
    sample.install("fast", map="0 10")
    sample.install("talker", map="0 1", fold="0 1", act="print")
    sample.run("sh", "-c", f'exec "$0" enable auto {closed}', sample.built / "sample-tool")

    assert [name for name, _ in sample.take_log("used")] == ["fast"]
    assert sample.read_passport()["engines"]["talker"]["circuits"][0]["status"] == "noisy"


def test_the_hybrid_of_the_winners_is_checked_timed_and_chosen(sample):
    sample.install("mapper", map="0 10")
    sample.install("folder", fold="0 20")
    sample.install("middling", map="0 30", fold="0 30")
    assert sample.auto() == "mapper+folder"
    assert sample.measured() == ["folder", "folder", "mapper", "mapper", "middling"]

    assert sample.auto() == sample.json("inspect", "auto")["chosen"] == "mapper+folder"
    assert sample.auto(SAMPLE_WORKLOAD="map") == "mapper"
    assert sample.tool("select", "fold", 2048, "host").stdout == "folder\n"
    assert sample.measured() == []

    sample.install("folder", fold="0 20", act="wrong-in-company")
    assert sample.auto() == "middling"
    assert sample.read_passport()["engines"]["mapper+folder"]["circuits"][0]["status"] == "wrong"


def test_no_hybrid_is_tried_where_overrides_overlap_or_one_is_installed(sample):
    sample.install("mapper", map="0 10", fold="0 90")
    sample.install("folder", fold="0 20")
    assert sample.auto() == "mapper"

    sample.install("mapper", map="0 10")
    sample.install_hybrid("pair", "mapper;folder")
    assert sample.auto() == "pair"
    assert set(sample.read_passport()["engines"]) == {"reference", "mapper", "folder", "pair"}


def test_winners_with_a_common_base_are_joined(sample):
    sample.install("base", map="0 50", fold="0 50")
    sample.install("mapper", "X-Coheriq-Bases=base", map="0 10")
    sample.install("folder", "X-Coheriq-Bases=base", fold="0 20")
    assert sample.auto() == "mapper+folder"


def test_a_winner_is_not_joined_with_its_own_base(sample):
    sample.install("base", map="0 10", fold="0 50")
    sample.install("heir", "X-Coheriq-Bases=base", map="0 90", fold="0 20")
    assert sample.auto() == "base"
    assert set(sample.read_passport()["engines"]) == {"reference", "base", "heir"}
