# SPDX-License-Identifier: LGPL-2.1-or-later
"""Plants each bug of parcel-mutant.c in a C domain of other result types."""

import re

import pytest


def pytest_generate_tests(metafunc):
    if "bug" in metafunc.fixturenames:
        source = metafunc.definition.path.with_name("parcel-mutant.c").read_text(encoding="utf-8")
        metafunc.parametrize("bug", re.findall(r'IS \("([\w-]+)"\)', source))


@pytest.fixture(scope="module")
def machine(make_machine):
    machine = make_machine("parcel")
    (machine.folder / "parcel.domain").write_text(
        f"[Domain]\nLibrary={machine.built}/libparcel.so\nType-Function=parcel_domain_get_type\n"
    )
    machine.install_mutant("parcel-mutant")
    return machine


def choose(machine, **variables):
    variables = {"PARCEL_ENGINE": "auto", "PARCEL_WORKLOAD": "digest", **variables}
    return machine.run(machine.built / "active-engine", "parcel", **variables).strip()


def test_the_sound_engine_passes_and_is_chosen(machine):
    assert machine.json("verify", "mutant", "--strict")["ok"]
    assert choose(machine) == "mutant"


def test_verify_catches_and_auto_refuses(machine, bug):
    report = machine.json("verify", "mutant", status=1, MUTANT_BUG=bug)

    assert {(miss["class"], miss["status"]) for miss in report["misses"]} == {
        (bug.split("-")[0], "wrong")
    }
    assert choose(machine, MUTANT_BUG=bug) == "reference"
