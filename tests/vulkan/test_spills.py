# SPDX-License-Identifier: LGPL-2.1-or-later
"""AMD's compiler, which Mesa runs without a GPU, keeps every shader's values in registers."""

import re
from pathlib import Path

import pytest

SPILLS = ["Spilled SGPRs", "Spilled VGPRs", "Scratch size"]


@pytest.fixture
def compile_for(run, build_dir, tmp_path):
    (driver,) = Path("/usr/share/vulkan/icd.d").glob("radeon_icd*.json")

    def compile_shaders(family, debug, *variant):
        """Gives the compiler's counts for each variant."""
        result = run(
            build_dir / "tests/vulkan/compile-shaders",
            *variant,
            debug=f"registers,{debug}",
            RADV_FORCE_FAMILY=family,
            VK_ICD_FILENAMES=driver,
            VK_DRIVER_FILES=driver,
            XDG_CACHE_HOME=tmp_path,
        )
        device, count = result.stdout.splitlines()
        lines = re.findall(r"(?m)^coheriq-vulkan-shader: (.*?); (.*)", result.stderr)
        assert family in device.lower()
        assert len(lines) == int(count)
        return [(name, dict(p.split("=") for p in counts.split("; "))) for name, counts in lines]

    return compile_shaders


def spilling(variants):
    return [name for name, counts in variants if any(int(counts[s]) for s in SPILLS)]


@pytest.mark.parametrize(
    ("family", "debug"), [("navi21", ""), ("vega10", ""), ("navi21", "no-subgroups")]
)
def test_no_variant_spills(compile_for, source_dir, family, debug):
    variants = compile_for(family, debug)
    sources = (source_dir / "engines/vulkan/shaders").glob("*.comp")

    assert {name.split("-")[0] for name, _ in variants} == {path.stem for path in sources}
    assert spilling(variants) == []


def test_a_spill_would_be_noticed(compile_for):
    tile_of_128_by_512 = ["gemm", "32", "0", "1", "3", "1"]
    assert spilling(compile_for("vega10", "", *tile_of_128_by_512)) == ["gemm-32 0 1 3 1"]
