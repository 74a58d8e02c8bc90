# SPDX-License-Identifier: LGPL-2.1-or-later
"""Residence, batching, memory, faults, forks and threads."""

import os
import re
import signal

import pytest

VALIDATE = os.environ.get("COHERIQ_TEST_VALIDATE", "validate,")
MEMORY_KINDS = [VALIDATE, f"{VALIDATE}discrete"]


def test_a_chain_is_batched_and_stays_on_the_device(scenario):
    stats = scenario("chain", debug=f"{VALIDATE}discrete,stats").stats
    assert (stats["dispatches"], stats["uploads"], stats["downloads"]) == (200, 1, 1)
    assert stats["submissions"] <= 5
    assert stats["allocations"] == 2


def test_validation_catches_a_missing_barrier(scenario):
    result = scenario("chain", debug="validate,no-barriers", status=-signal.SIGTRAP)
    assert "SYNC-HAZARD" in result.stderr


@pytest.mark.parametrize("debug", MEMORY_KINDS)
@pytest.mark.parametrize("name", ["mappings", "threads"])
def test_scenario_is_right(scenario, name, debug):
    scenario(name, debug=debug, COHERIQ_STRICT=1)


@pytest.mark.parametrize("debug", MEMORY_KINDS)
def test_an_array_that_does_not_fit_lives_on_the_host(scenario, debug):
    result = scenario("overflow", debug=f"{debug},stats,memory={4 << 20}", COHERIQ_STRICT=1)
    assert result.stats["dispatches"] == 1


def test_an_array_past_the_real_heap_lives_on_the_host(scenario):
    assert scenario("huge", engine="vulkan@llvmpipe", COHERIQ_STRICT=1).stdout == "host\n"


def test_what_the_device_cannot_do_is_handed_on_and_counted(scenario):
    assert scenario("unsupported", debug="range=65536", engine="vulkan@llvmpipe").stdout == "1 0\n"
    result = scenario("unsupported", debug=f"{VALIDATE}range=65536,no-float64,no-float-controls")
    assert result.stdout == "1 1\n"
    assert "more than the device can bind" in result.stderr
    assert "no double precision" in result.stderr


def test_an_operation_without_a_row_is_unsupported(run, build_dir):
    program = build_dir / "tests/vulkan/compile-shaders"
    assert run(program, "expression", "32", "tanh", debug=VALIDATE).stdout.endswith("\n2\n")
    result = run(program, "expression", "32", "gamma", status=2)
    assert re.search("no operation .gamma", result.stderr)


def run_faults(scenario, debug):
    *rounds, hand_ons = scenario("faults", debug=debug).stdout.splitlines()
    return rounds, int(hand_ons)


@pytest.mark.parametrize("first", [1, 2, 3, 4, 6, 9])
def test_failed_allocations_give_right_answers_or_errors(scenario, first):
    rounds, hand_ons = run_faults(scenario, f"discrete,fail-allocation={first}")
    assert set(rounds) <= {"right", "no-memory"}
    assert hand_ons > 0 or "no-memory" in rounds


@pytest.mark.parametrize("first", [1, 3])
def test_shared_memory_outlasts_failed_allocations(scenario, first):
    rounds, hand_ons = run_faults(scenario, f"fail-allocation={first}")
    assert rounds == ["right"] * 3
    assert hand_ons > 0


@pytest.mark.parametrize("number", [1, 2, 3])
def test_a_failed_pipeline_hands_one_call_on(scenario, number):
    assert run_faults(scenario, f"discrete,fail-pipeline={number}") == (["right"] * 3, 1)


@pytest.mark.parametrize("submission", range(1, 8))
def test_a_lost_device_poisons_its_arrays_and_the_program_goes_on(scenario, submission):
    rounds, hand_ons = run_faults(scenario, f"discrete,lose-device={submission}")
    assert set(rounds) == {"poisoned", "right"}
    assert rounds[-1] == "right"
    assert hand_ons > 0


@pytest.mark.parametrize("debug", ["", "discrete"])
def test_a_forked_child_gets_an_error(scenario, debug):
    # The child has lost the driver's threads, and so what only they point to.
    lines = scenario("forks", debug=debug, LSAN_OPTIONS="detect_leaks=0").stdout.splitlines()
    assert ["forked child" in line for line in lines] == [True] * 4


def test_the_pipeline_cache_is_kept_and_damage_is_ignored(scenario, tmp_path):
    def cached_bytes():
        result = scenario("leaves", XDG_CACHE_HOME=tmp_path, G_MESSAGES_DEBUG="Coheriq")
        return int(re.search(r"(\d+) bytes of cached", result.stdout + result.stderr)[1])

    assert cached_bytes() == 0
    assert cached_bytes() > 0
    (file,) = (tmp_path / "coheriq/vulkan").iterdir()
    file.write_bytes(file.read_bytes()[:-1] + b"\xff\xff")
    assert cached_bytes() == 0
    assert cached_bytes() > 0


def test_a_relative_cache_folder_is_ignored(scenario, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scenario("leaves", XDG_CACHE_HOME="cache", HOME=tmp_path / "home", MESA_SHADER_CACHE_DISABLE=1)
    assert [path.name for path in tmp_path.iterdir()] == ["home"]
    assert len(list(tmp_path.glob("home/.cache/coheriq/vulkan/*"))) == 1


def test_an_unwritable_cache_does_no_harm(scenario, tmp_path):
    (tmp_path / "coheriq").touch()
    scenario("chain", XDG_CACHE_HOME=tmp_path)


@pytest.mark.parametrize(("width", "size"), [(128, 4), (512, 16)])
def test_other_subgroup_sizes(run, build_dir, width, size):
    result = run(
        build_dir / "tests/vulkan/test-splitting",
        "/lowered/teams",
        engine="vulkan@llvmpipe",
        debug="stall-scan",
        LP_NATIVE_VECTOR_WIDTH=width,
        MESA_SHADER_CACHE_DISABLE="true",
        G_MESSAGES_DEBUG="Coheriq",
    )
    assert f"subgroups of {size}\n" in result.stdout + result.stderr
