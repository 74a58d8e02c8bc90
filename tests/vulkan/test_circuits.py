# SPDX-License-Identifier: LGPL-2.1-or-later
"""Finding and choosing devices, and saying why there are none."""

import json
import os

import pytest


def with_libraries(folder):
    return {"LD_LIBRARY_PATH": f"{folder}:{os.environ.get('LD_LIBRARY_PATH', '')}"}


@pytest.fixture
def fake(build_dir, tmp_path):
    (tmp_path / "libvulkan.so.1").symlink_to(build_dir / "tests/vulkan/libfake-loader.so")
    return lambda devices: with_libraries(tmp_path) | {"FAKE_DEVICES": devices}


@pytest.fixture
def circuits(run):
    def list_circuits(**options):
        report = run("coheriq", "inspect", "kernels", "vulkan", "--json", **options).stdout
        return [(c["index"], c["name"], c["kind"]) for c in json.loads(report)["circuits"]]

    return list_circuits


def test_the_best_real_gpu_comes_first(circuits, fake):
    assert circuits(**fake("01234")) == [
        (0, "NVIDIA Large", "device"),
        (1, "AMD Small", "device"),
        (2, "Intel Integrated", "device"),
        (3, "Emulator", "software"),
    ]


def test_lavapipe_is_software(circuits):
    assert [kind for _, name, kind in circuits() if "llvmpipe" in name] == ["software"]


@pytest.mark.parametrize(
    ("engine", "opened"),
    [("vulkan", "NVIDIA Large"), ("vulkan@1", "AMD Small"), ("vulkan@intel", "Intel Integrated")],
)
def test_the_chosen_device_is_the_one_opened(scenario, fake, engine, opened):
    result = scenario("chain", engine=engine, status=1, **fake("0123"))
    assert f"“{opened}” could not be opened: out of device memory" in result.stderr


def test_an_unknown_circuit_is_refused(scenario):
    assert "llvmpipe" in scenario("chain", engine="vulkan@abacus", status=1).stderr


def test_no_loader(scenario, tmp_path):
    (tmp_path / "libvulkan.so.1").touch()
    result = scenario("chain", status=1, **with_libraries(tmp_path))
    assert "unavailable: there is no loader" in result.stderr


def test_no_driver(scenario, tmp_path):
    missing = tmp_path / "missing.json"
    result = scenario("chain", status=1, VK_ICD_FILENAMES=missing, VK_DRIVER_FILES=missing)
    assert "unavailable: there is no driver" in result.stderr


def test_no_device(scenario, fake):
    assert "unavailable: no driver finds a device" in scenario("chain", status=1, **fake("")).stderr


def test_an_old_device(scenario, fake):
    result = scenario("chain", status=1, **fake("4"))
    assert "Antique: its driver is older than Vulkan 1.2" in result.stderr


@pytest.mark.parametrize("word", ["stat", "statsx", "range", "range=100", "groups=-1", "stats=1"])
def test_a_bad_debugging_word_is_refused(scenario, word):
    assert f"COHERIQ_VULKAN_DEBUG has “{word}”" in scenario("chain", debug=word, status=1).stderr
