# SPDX-License-Identifier: LGPL-2.1-or-later
"""What `verify` makes of a Python domain's results, arguments and judges."""

import json
import pathlib

import pytest

DOMAIN = pathlib.Path(__file__).with_name("results_domain.py")


def test_each_kind_of_result_gets_its_verdict(sandbox):
    sandbox.write("results_domain.py", DOMAIN.read_text())
    done = sandbox.command("verify", "--json", "results_domain", "e", status=1)
    checks = {check["class"]: check for check in json.loads(done.stdout)["checks"]}

    assert len(checks) > 50
    assert {n: c.get("reason") for n, c in checks.items() if c["status"] != n.split()[0]} == {}
    for name, part in [
        ("wrong field", "0.5 in place of 0.25 at result[1]"),
        ("wrong dataclass", "result['energy'][0]"),
        ("wrong change", "2 of solve"),
        ("wrong raising", "ZeroDivisionError"),
        ("wrong by assertion", "it holds other data"),
        ("unchecked object", "compare="),
    ]:
        assert part in checks[name]["reason"]


LIBRARY = """
    import dataclasses, random, time
    import coheriq
    domain = coheriq.AccelerationDomain("lib")
    kept = []

    @domain.acceleration_candidate
    def solve(values):
        {reference}

    @domain.workload("class", [100], candidate="solve", compare={compare})
    def problem(size, seed):
        generator = random.Random(seed)
        values = generator.sample(range(size), size)
        return lambda: {call}

    domain.materialize()
    engine = coheriq.AccelerationEngine(domain, "e")
    engine.override(lambda values: {override}, name="solve")
    engine.materialize()

    @dataclasses.dataclass
    class Answer:
        value: int
"""


REUSE = "kept.clear() or kept.extend(values) or kept"

HYBRID = """
    import time
    import coheriq
    domain = coheriq.AccelerationDomain("lib")
    domain.acceleration_candidate(type("Box", (), {}), name="Box")
    for name in "ab":
        slow = domain.acceleration_candidate(lambda: time.sleep(0.02), name=name)
        domain.workload(name, [1])(lambda size, seed, slow=slow: slow)
    domain.materialize()

    for name in "ab":
        engine = coheriq.AccelerationEngine(domain, name)
        engine.override(lambda: None, name=name)
        if HAS_CONTAINER and name == "a":
            engine.override(type("Box", (), {}), name="Box")
        engine.materialize()
"""


def library(reference, override, call="solve(values)", compare=None):
    return LIBRARY.format(reference=reference, override=override, call=call, compare=compare)


def probe(sandbox, *parts, **options):
    sandbox.write("lib.py", library(*parts, **options))
    report = json.loads(sandbox.command("probe", "lib", "--quick", "--json").stdout)
    return {row["engine"]: row for row in report["rows"]}


@pytest.mark.parametrize(
    ("reference", "override", "call"),
    [
        # On input that an earlier run has sorted, this engine fails.
        ("values.sort()", "1 / (values != sorted(values)) and values.sort()", "solve(values)"),
        ("return values", "values", "solve([generator.random()])"),
    ],
    ids=["in place", "random"],
)
def test_each_timed_call_gets_a_fresh_problem(sandbox, reference, override, call):
    rows = probe(sandbox, reference, override, call)
    assert [row["status"] for row in rows.values()] == ["ok", "ok"]


def test_a_generator_is_consumed_inside_the_timed_call(sandbox):
    lazy = "{'items': (time.sleep(0.001) or value for value in values[:10])}"
    rows = probe(sandbox, "return {'items': values[:10]}", lazy)
    # No sleep is ever shorter than it was asked to be.
    assert (rows["e"]["status"], rows["e"]["ms"] >= 10) == ("ok", True)


def test_a_deferred_array_is_computed_inside_the_timed_call(sandbox):
    deferred = "type('Lazy', (), {'__array__': lambda self: time.sleep(0.01) or values})()"
    rows = probe(sandbox, "return values", deferred)
    assert (rows["e"]["status"], rows["e"]["ms"] >= 10) == ("ok", True)


def test_an_engine_that_overrides_a_container_joins_no_hybrid(sandbox):
    for has_container, chosen in [(False, {"a+b", "b+a"}), (True, {"a", "b"})]:
        sandbox.write("lib.py", HYBRID.replace("HAS_CONTAINER", repr(has_container)))
        report = json.loads(sandbox.command("probe", "lib", "--quick", "--json").stdout)
        assert report["chosen"] in chosen


@pytest.mark.parametrize(
    ("reference", "override", "status"),
    [
        ("return values[:]", REUSE, "wrong"),
        (f"return {REUSE}", "values[:]", "ok"),
        (f"return {REUSE}", REUSE, "ok"),
    ],
    ids=["engine", "reference", "both"],
)
def test_only_an_engine_is_wrong_to_overwrite_an_earlier_result(
    sandbox, reference, override, status
):
    row = probe(sandbox, reference, override)["e"]
    assert row["status"] == status
    assert status == "ok" or "earlier run" in row["reason"]


def test_who_answered_is_true_when_an_engine_declines(sandbox):
    declining = "(_ for _ in ()).throw(coheriq.Decline('never'))"
    row = probe(sandbox, "return 1", declining)["e"]
    assert (row["status"], row["answered_by"], row["handed_on"]) == ("ok", "reference", True)


@pytest.mark.parametrize(
    ("call", "message"), [("solve(values).absent", "AttributeError"), ("solve()", "TypeError")]
)
def test_a_workloads_own_exception_is_no_result(sandbox, call, message):
    sandbox.write("lib.py", library("return 1", "1", call))
    done = sandbox.command("verify", "lib", "e", status=1)
    assert message in done.stdout + done.stderr


def test_a_judge_in_a_script_gets_the_scripts_classes(sandbox):
    judge = "lambda expected, actual: expected == Answer(abs(actual.value))"
    script = library("time.sleep(0.02); return Answer(1)", "Answer(-1)", compare=judge)
    choose = """
    if __name__ == "__main__":
        coheriq.enable_engine(domain, "auto")
        print(coheriq.active_engine(domain))
    """
    assert sandbox.python(script + choose).lines == ["e"]
