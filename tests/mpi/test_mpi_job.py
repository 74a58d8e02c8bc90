# SPDX-License-Identifier: LGPL-2.1-or-later
"""How a job starts, shares its host, and ends, above all when one rank goes wrong."""

import json
import os
import re

import pytest
from ranks import ENGINES, IS_SANITIZED, launch, succeed


@pytest.fixture
def scenario(build_dir):
    return build_dir / "tests/mpi/scenario"


@pytest.mark.parametrize(("n_ranks", "name"), [(None, "fork"), (3, "fork"), (2, "late")])
def test_ends_well(scenario, n_ranks, name):
    lines = succeed(n_ranks, "mpi+spy", scenario, name).stdout.splitlines()
    assert lines.count("result 100") == (n_ranks or 1)
    assert ("late" in lines) == (name == "late")


@pytest.mark.parametrize("name", ["enable-in-thread", "exit-in-thread"])
def test_one_thread_initializes_and_finalizes(scenario, name):
    assert succeed(2, "mpi+spy", scenario, name).stdout.splitlines() == ["result 100"] * 2


def test_only_a_job_of_one_rank_is_cancelled(scenario):
    assert succeed(2, "mpi+spy", scenario, "cancel").stdout.splitlines() == ["result 100"] * 2
    result = launch(None, "mpi+spy", scenario, "cancel")
    assert (result.returncode, "was cancelled" in result.stderr) == (3, True)


def on_first_rank(*command, delay=0):
    """Every other rank exits at once."""
    script = f'[ "$OMPI_COMM_WORLD_RANK" = 0 ] || exit 0; sleep {delay}; exec "$@"'
    return ["sh", "-c", script, "sh", *command]


def test_inspection_is_not_collective():
    command = ["coheriq", "inspect", "kernels", "mpi", "--json"]
    report = json.loads(succeed(2, "", *on_first_rank(*command)).stdout)
    assert report["available"]
    assert set(report["candidates"].values()) == {"mpi"}


@pytest.mark.parametrize(
    ("name", "causes"),
    [
        ("return", ["rank 0: laplacian (100 float32", "rank 2: exiting"]),
        ("finalize", ["rank 2: exiting"]),
        ("exit-5", ["rank 2: exiting with status 5"]),
        ("killed", ["signal 9"]),
        ("one-wrong", ["error: dot: the arrays must have", "rank 2: exiting with status 3"]),
        ("one-absent", ["rank 1: enable_engine failed", "The device is unplugged"]),
        ("broken-map", ["rank 2: axpb failed: The device melted"]),
        ("broken-stencil", ["rank 2: laplacian failed: The device melted"]),
        ("broken-while-others-sleep", ["rank 2 stops the job: axpb failed: The device melted"]),
        ("other-kernel", ["rank 0: laplacian (", "rank 2: max (100 float32)"]),
        ("other-length", ["rank 0: laplacian (100 float32", "rank 2: laplacian (101 float32"]),
        ("root-maps-all", ["rank 0: map (100 float32)", "rank 1: laplacian ("]),
        ("other-contents", ["rank 2: dot (", "must be the same on every rank"]),
        ("threads", ["threads must take turns"]),
    ],
)
def test_one_rank_stops_all(scenario, name, causes):
    result = launch(3, "mpi+spy", scenario, name, timeout=60)
    assert result.returncode != 0
    assert "result" not in result.stdout.split()
    for cause in causes:
        assert cause in result.stderr + result.stdout


def test_a_rank_that_never_joins(scenario):
    # Open MPI itself notices only a rank that exits after another has begun to initialize.
    command = on_first_rank(scenario, delay=0.5)
    result = launch(2, "mpi+spy", *command, timeout=60, COHERIQ_MPI_JOIN_TIMEOUT="1")
    assert result.returncode != 0
    assert "within 1 s" in result.stderr or "exiting improperly" in result.stderr


def test_bad_timeout(scenario):
    result = launch(None, "mpi+spy", scenario, COHERIQ_MPI_JOIN_TIMEOUT="soon")
    assert result.returncode == 3
    assert "COHERIQ_MPI_JOIN_TIMEOUT must be a whole number" in result.stderr


def test_failure_at_the_end_keeps_its_status(scenario):
    assert launch(2, "mpi+spy", scenario, "fail-at-end").returncode == 4


@pytest.mark.parametrize(
    ("name", "cause"), [("all-wrong", "must have the same shape"), ("all-absent", "is unplugged")]
)
def test_error_on_all_ranks_is_ordinary(scenario, name, cause):
    result = launch(3, "mpi+spy", scenario, name)
    assert result.returncode == 3
    assert result.stderr.count(cause) == 3
    assert "stops the job" not in result.stderr


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("other-scalar", "rank 1: axpb (100 float32, out=100 float32, 2.5, 0)"),
        ("other-contents", "rank 1: dot (100 float32, 100 float32 not split), where the arrays"),
    ],
)
def test_checking_mode(scenario, name, cause):
    succeed(2, "mpi+spy", scenario, name, COHERIQ_MPI_CHECK="0" if "contents" in name else "")
    result = launch(2, "mpi+spy", scenario, name, COHERIQ_MPI_CHECK="1")
    assert result.returncode != 0
    assert cause in result.stderr


def find_places(*arguments, **keywords):
    """Gives each rank's circuit, and each rank's threads."""
    lines = succeed(*arguments, **keywords).stdout.splitlines()
    rows = sorted(line.split() for line in lines if not line.startswith("result"))
    return [row[1] for row in rows], [int(row[2]) for row in rows]


def test_a_device_for_each_rank(scenario):
    assert find_places(3, "mpi+spy", scenario, "placement")[0] == ["left", "right", "left"]
    assert find_places(2, "mpi+spy@emu", scenario, "placement")[0] == ["emulator"] * 2


if "vulkan" in ENGINES:

    @pytest.mark.parametrize(
        ("devices", "chosen"),
        [
            ("012", ["AMD Small"] * 2),
            ("123", ["NVIDIA Large", "AMD Small"]),
            ("01", ["Intel Integrated"] * 2),
        ],
    )
    def test_no_rank_gets_a_slower_sort_of_gpu(scenario, build_dir, tmp_path, devices, chosen):
        (tmp_path / "libvulkan.so.1").symlink_to(build_dir / "tests/vulkan/libfake-loader.so")
        variables = {
            "LD_LIBRARY_PATH": f"{tmp_path}:{os.environ.get('LD_LIBRARY_PATH', '')}",
            "FAKE_DEVICES": devices,
            "G_MESSAGES_DEBUG": "all",
        }
        # The ranks choose before the engine finds that these devices cannot be opened.
        result = launch(2, "mpi+vulkan", scenario, **variables)
        choices = re.findall(r"Rank (\d) takes the circuit .(.*).", result.stdout + result.stderr)
        assert [name for _, name in sorted(choices)] == chosen


if "simd" in ENGINES:

    def test_ranks_share_cores(scenario):
        cores = sorted(os.sched_getaffinity(0))[:2]
        command = ["taskset", "-c", ",".join(map(str, cores)), scenario, "placement"]
        assert find_places(2, "mpi+spy+simd", *command)[1] == [1, 1]
        assert find_places(2, "mpi+spy+simd", *command, COHERIQ_NUM_THREADS="2")[1] == [2, 2]


if not IS_SANITIZED:

    def test_a_rank_holds_only_its_share(scenario):
        lines = succeed(4, "mpi+spy", scenario, "growth").stdout.splitlines()
        growths = [int(line.split()[1]) for line in lines if line.startswith("grew")]
        share = 2 * 4096 * 4096 * 4 / 4
        assert len(growths) == 4
        assert all(0.8 * share < growth < 1.2 * share for growth in growths)
