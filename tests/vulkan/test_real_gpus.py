# SPDX-License-Identifier: LGPL-2.1-or-later
"""What real GPUs do and lavapipe does not, as faulty-loader.c plays it. Times are the loader's."""

import os
import re

import pytest

SLICE = 100_000  # microseconds


@pytest.fixture
def faulty(scenario, build_dir, tmp_path):
    (tmp_path / "libvulkan.so.1").symlink_to(build_dir / "tests/vulkan/libfaulty-loader.so")
    libraries = f"{tmp_path}:{os.environ.get('LD_LIBRARY_PATH', '')}"

    def run_scenario(name, debug="", **faults):
        variables = {f"FAULT_{fault.upper()}": value for fault, value in faults.items()}
        return scenario(
            name, debug=debug, engine="vulkan@llvmpipe", LD_LIBRARY_PATH=libraries, **variables
        )

    return run_scenario


def submissions(text):
    """The time of each submission that had workgroups."""
    return [int(time) for time in re.findall(r"submitted ([1-9]\d*)", text)]


@pytest.mark.parametrize("debug", ["", "discrete"])
@pytest.mark.parametrize(
    ("dropped", "outcomes"),
    [(2, ["poisoned", "right", "right"]), (3, ["right", "poisoned", "right"])],
)
def test_a_dropped_submission_is_never_a_success(faulty, debug, dropped, outcomes):
    assert faulty("sums", debug, drop=dropped).stdout.split() == outcomes


@pytest.mark.parametrize("dropped", [1, 3, 5, 7])
def test_a_dropped_submission_among_others_is_noticed(faulty, dropped):
    *rounds, _ = faulty("faults", "discrete", drop=dropped).stdout.split()
    assert set(rounds) == {"poisoned", "right"}


def test_submissions_grow_to_a_slice_on_a_fast_device(faulty):
    times = submissions(faulty("long_potential", group_time=1000).stderr)
    assert sum(times) == 264 * 1000
    assert times[0] < SLICE / 3
    assert 0.95 * SLICE <= max(times) <= SLICE
    assert len(times) <= 5


def test_submissions_shrink_to_a_slice_on_a_slow_device(faulty):
    # At four times the first pace, the first two stay under the shortest watchdog's 0.5 s.
    times = submissions(faulty("long_gemm", "slice=25000", group_time=2000).stderr)
    assert sum(times) == 400 * 2000
    assert max(times[:2]) < 5 * 25000
    assert all(0.9 * 25000 <= time <= 25000 for time in times[2:-1])


def test_submissions_follow_a_device_that_slows_down(faulty):
    times = submissions(faulty("long_potential", group_time=3000, slowdown=6).stderr)
    assert max(times) > 2 * SLICE
    assert len([time for time in times if time > SLICE]) <= 2


def test_speed_on_the_device_is_not_assumed_across_the_bus(faulty):
    log = faulty("crowded_gemm", "discrete,memory=16777216,slice=25000", group_time=1).stderr
    on_device, on_host = map(submissions, log.split("full\n"))
    assert sum(on_device) == sum(on_host) == 400
    assert on_host[0] == on_device[0] < 100


def test_a_device_without_a_clock_is_timed_by_the_host(faulty):
    assert faulty("long_gemm", "stats,slice=20000", no_clock=1).stats["dispatches"] > 2


@pytest.mark.parametrize(("name", "groups"), [("deep_gemm", 64), ("wide_gemv", 128)])
def test_a_small_output_still_fills_the_device(faulty, name, groups):
    times = submissions(faulty(name, "slice=1000000", group_time=1).stderr)
    assert sum(times) > groups
    assert len(times) <= 2


def test_a_cancelled_kernel_submits_no_more(faulty):
    result = faulty("cancels", "slice=20000", group_time=500, cancel=5)
    assert result.stdout.split() == ["cancelled"] * 3
    assert result.stderr.split("returned")[0].count("submitted") == 5


def test_a_submission_that_fails_for_memory_is_made_again_with_less(faulty):
    assert faulty("spare", resident=4 << 20).stderr.count("refused") == 1


def test_a_recording_that_fails_for_memory_is_made_again(faulty):
    assert faulty("retries", "discrete", recording=2).stdout.split() == ["right"]


@pytest.mark.parametrize("debug", ["", "discrete"])
def test_queued_work_outlasts_a_want_of_memory(faulty, debug):
    outcomes = faulty("retries", debug, refuse=2, refusals=6).stdout.split()
    assert outcomes == ["no-memory", "no-memory", "right"]


def test_the_memory_budget_is_respected(faulty):
    faulty("overflow", budget=5 << 20)


def test_subgroups_are_not_used_where_they_may_be_partial(faulty):
    assert faulty("faults", partial=1).stdout.split() == ["right"] * 3 + ["0"]
