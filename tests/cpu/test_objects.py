# SPDX-License-Identifier: LGPL-2.1-or-later
"""Code that every x86-64 processor runs has no instruction of a later set."""

import re
import subprocess

import pytest


def disassemble(path):
    command = ["objdump", "--disassemble", "--no-show-raw-insn", path]
    listing = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    instructions = re.findall(r"^ *[0-9a-f]+:\t(.+)$", listing, re.MULTILINE)
    assert instructions
    return instructions


def find_avx(instructions):
    """Every instruction with a VEX or EVEX prefix on vectors starts with a v."""
    return [line for line in instructions if line.startswith("v")]


def find_avx512(instructions):
    return [line for line in instructions if re.search(r"%zmm|%k\d|mm(1[6-9]|[23]\d)", line)]


@pytest.fixture
def folder(build_dir):
    return build_dir / "engines" / "simd"


@pytest.mark.parametrize(
    "name",
    [
        "libsimd-baseline-32.a",
        "libsimd-baseline-64.a",
        "libsimd-common.a",
        "libsimd.so.p/instructions.c.o",
    ],
)
def test_baseline_has_no_avx(folder, name):
    assert find_avx(disassemble(folder / name)) == []


@pytest.mark.parametrize("precision", [32, 64])
def test_avx2_has_avx_but_no_avx512(folder, precision):
    instructions = disassemble(folder / f"libsimd-avx2-{precision}.a")
    assert find_avx(instructions)
    assert find_avx512(instructions) == []


@pytest.mark.parametrize("precision", [32, 64])
def test_avx512_has_avx512(folder, precision):
    assert find_avx512(disassemble(folder / f"libsimd-avx512-{precision}.a"))


@pytest.mark.parametrize("precision", [32, 64])
def test_fftw_keeps_avx_to_one_build_of_its_loops(build_dir, precision):
    folder = build_dir / "engines" / "fftw"
    if not (folder / "fftw.plugin").exists():
        pytest.skip("the fftw engine was not built")

    for name in ("kernels", "lanes-baseline"):
        assert find_avx(disassemble(folder / f"libfftw-{name}-{precision}.a")) == []
    instructions = disassemble(folder / f"libfftw-lanes-avx2-{precision}.a")
    assert find_avx(instructions)
    assert find_avx512(instructions) == []
