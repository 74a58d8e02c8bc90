# SPDX-License-Identifier: LGPL-2.1-or-later
"""Plants each bug of records.py in a Python domain of other result types."""

import json
import os
import sys
from pathlib import Path

import pytest
from records import BUGS, KINDS


@pytest.fixture
def machine(make_machine):
    machine = make_machine("records")
    machine.env["PYTHONPATH"] += f"{os.pathsep}{Path(__file__).parent}"
    return machine


def verify(machine, *arguments, **options):
    command = [sys.executable, "-m", "coheriq", "--import", "records", "verify", "records"]
    return json.loads(machine.run(*command, *arguments, "--json", **options))


def choose(machine, bug):
    script = "import coheriq, records; records.slow(0); print(coheriq.active_engine('records'))"
    variables = {"RECORDS_ENGINE": "auto", "RECORDS_WORKLOAD": "slow", "MUTANT_BUG": bug}
    return machine.run(sys.executable, "-c", script, **variables).strip()


def test_verify_catches_every_bug(machine):
    misses = verify(machine, "mutant", status=1)["misses"]

    assert {miss["class"] for miss in misses} == set(BUGS)
    assert {miss["status"] for miss in misses} <= {"wrong", "failed"}


def test_verify_passes_other_right_answers(machine):
    report = verify(machine, "sound", "--strict")

    assert {check["class"] for check in report["checks"]} > set(BUGS)
    assert {check["status"] for check in report["checks"]} == {"ok"}


def test_auto_chooses_the_mutant_while_it_is_sound(machine):
    assert choose(machine, "none") == "mutant"


@pytest.mark.parametrize("kind", KINDS)
def test_auto_refuses(machine, kind):
    assert choose(machine, f"{kind}-{next(iter(KINDS[kind][2]))}") != "mutant"
