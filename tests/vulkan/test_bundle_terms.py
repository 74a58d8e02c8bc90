# SPDX-License-Identifier: LGPL-2.1-or-later
"""A bundle carries the whole terms of what it takes from the system, or says which it lacks."""

import importlib
import subprocess
from pathlib import Path

import pytest


@pytest.fixture
def write_terms(source_dir, monkeypatch):
    monkeypatch.syspath_prepend(source_dir / "tools/bundle")
    return importlib.import_module("bundle").write_terms


def test_the_loaders_notice_comes_with_the_licence_that_it_cites(write_terms, tmp_path):
    query = ["pkg-config", "--variable=libdir", "vulkan"]
    loader = Path(subprocess.check_output(query, text=True).strip(), "libvulkan.so.1")

    assert write_terms(tmp_path, [loader]) == []
    assert "| libvulkan.so.1 | libvulkan1 | vulkan-loader 1." in (tmp_path / "INDEX.md").read_text()
    assert "Khronos" in (tmp_path / "libvulkan1").read_text()
    assert "Grant of Patent License" in (tmp_path / "common-licenses/Apache-2.0").read_text()


def test_a_library_from_no_package_is_reported(write_terms, tmp_path):
    stray = tmp_path / "libvulkan.so.1"
    stray.touch()

    assert write_terms(tmp_path / "terms", [stray]) == ["libvulkan.so.1"]
    assert "| libvulkan.so.1 | not found |" in (tmp_path / "terms/INDEX.md").read_text()
