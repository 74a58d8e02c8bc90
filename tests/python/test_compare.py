# SPDX-License-Identifier: LGPL-2.1-or-later
"""coheriq compare, on programs that use a marked library."""

import json
import sys

import pytest
from recorded import compare, install, program

FAST = "\ndef mean(values): return sum(values) / len(values)"
# It is off by a millionth, and only for seven values.
SUBTLE = "\ndef mean(values): return sum(values) / len(values) * (1 + 1e-6 * (len(values) == 7))"
SAME = "\ndef same(value): return value"
MEANS = "for n in range(1, 11): print(stats.mean([0.5 * i + 1 for i in range(n)]))"


def test_a_subtly_wrong_engine_is_shown_and_its_call_kept(sandbox):
    picky = """
        def mean(values):
            if len(values) > 3:
                raise coheriq.Decline("too long")
            return sum(values) / len(values) * (1 + 2e-13)
    """
    install(sandbox, fast=FAST, subtle=SUBTLE, picky=picky)
    command = program(sandbox, MEANS)
    # The variable must not keep the program off the reference.
    done = compare(sandbox, "--keep", "kept", "--", *command, STATS_ENGINE="subtle")
    wrong, picky = done.rows["mean", "subtle"], done.rows["mean", "picky"]

    assert done.stdout == sandbox.run(*command).stdout
    assert done.report["best"] == {"stats": "fast"}
    assert done.report["speedup"] > 1
    assert done.rows["mean", "fast"]["speedup"] > 10
    assert (wrong["status"], wrong["calls"], wrong["missed"]) == ("wrong", 10, 1)
    assert "speedup" not in wrong
    assert "mean(list[7])" in done.stderr
    assert picky["answered_by"] == {"picky": 3, "reference": 7}
    assert picky["difference"] == pytest.approx(2e-13, rel=0.01)
    assert "7 declined: too long" in done.stderr
    assert "Calls: 10, all kept" in done.stderr

    line = done.stderr.splitlines()[-1].partition("with: ")[2]
    assert "coheriq run stats=fast -- " in line
    sandbox.write(
        "program.py", "import coheriq, stats\nstats.mean([1])\nprint(coheriq.active_engine(stats))"
    )
    assert sandbox.run("sh", "-c", line).lines == ["fast"]

    (kept,) = (sandbox.folder / "kept").iterdir()
    verify = ("coheriq", "verify", "stats", "--json", "--recording", kept)
    (miss,) = json.loads(sandbox.run(*verify, "subtle", status=1).stdout)["checks"]
    assert (miss["status"], miss["workload"]) == ("wrong", "mean(list[7])")
    assert json.loads(sandbox.run(*verify, "fast").stdout)["answered_itself"] == 1


@pytest.mark.parametrize(
    ("choice", "status", "verdict"),
    [("stats=fast", 0, "ok"), ("stats=subtle", 1, "wrong"), ("stats=fsat", 1, "unavailable")],
)
def test_a_named_engine_decides_the_status(sandbox, choice, status, verdict):
    install(sandbox, fast=FAST, subtle=SUBTLE)
    done = compare(sandbox, choice, "--", *program(sandbox, "stats.mean([1.5] * 7)"), status=status)

    assert [row["status"] for row in done.report["rows"]] == [verdict]


def test_engines_that_crash_hang_or_scribble_are_shown_with_the_call(sandbox):
    before = "\ndef mean(values):\n  result = sum(values) / len(values)\n  if len(values) == 3: "
    faults = {"crash": "os.abort()", "hang": "time.sleep(99)", "scribble": "values.clear()"}
    install(
        sandbox, **{name: f"{before}{fault}\n  return result" for name, fault in faults.items()}
    )
    command = program(sandbox, "for n in 2, 3, 4: stats.mean([1] * n)")
    done = compare(sandbox, "--", *command, COHERIQ_PROBE_TIMEOUT=2)

    assert {key[1]: (row["status"], row["arguments"]) for key, row in done.rows.items()} == {
        "crash": ("crashed", "mean([1, 1, 1])"),
        "hang": ("timeout", "mean([1, 1, 1])"),
        "scribble": ("wrong", "mean([1, 1, 1])"),
    }
    assert done.report["best"] == {}
    assert "Nothing would help" in done.stderr


def test_start_up_counts_against_an_engine(sandbox):
    install(sandbox, heavy="time.sleep(0.3)" + FAST)
    done = compare(sandbox, "--", *program(sandbox, "stats.mean([1])"))

    assert done.rows["mean", "heavy"]["speedup"] > 10
    assert (done.report["best"], done.report["speedup"]) == ({}, 1)


def test_engines_that_need_different_engines_of_another_domain_are_not_combined(sandbox):
    needs = "coheriq.enable_engine('base', {!r})"
    sandbox.write(
        "base.py",
        """
        import coheriq
        domain = coheriq.AccelerationDomain("base")
        domain.acceleration_candidate("f")(lambda: 0)
        domain.materialize()
        for name in "ab":
            coheriq.AccelerationEngine("base", name).materialize()
        """,
    )
    install(sandbox, on_a=needs.format("a") + FAST)
    sandbox.write(
        "other.py",
        (sandbox.folder / "stats.py").read_text().replace('"stats", "STATS"', '"other", "OTHER"'),
    )
    for name, delay in ("a", 0.008), ("b", 0):
        code = f"""
            import coheriq, time
            {needs.format(name)}
            engine = coheriq.AccelerationEngine("other", "on_{name}")
            engine.override("mean")(lambda values: time.sleep({delay}) or sum(values) / len(values))
            engine.materialize()
        """
        sandbox.entry_point("other", f"on_{name}", f"other_{name}", code)
    code = "import other\nfor _ in range(15): stats.mean([1]), other.mean([1])"
    done = compare(sandbox, "--", *program(sandbox, code))

    assert [row["status"] for row in done.report["rows"]] == ["ok"] * 3
    assert done.report["best"] == {"stats": "on_a", "other": "on_a"}


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        ("stats.apply(lambda: 1)", "An argument cannot be stored"),
        ("stats.apply(sum, (i for i in range(3)))", "cannot pickle 'generator'"),
        ("stats.apply(os.urandom, 8)", "not repeat"),
        ("stats.apply(os.getpid)", "does not repeat its own result"),
        ("stats.apply(object)", "It is a object"),
        ("stats.x = 1; stats.apply(eval, '__import__(\"stats\").x')", "did not in the program"),
        ("stats.apply(os._exit, 0)", "The reference cannot replay it"),
    ],
)
def test_no_engine_is_blamed_for_a_call_that_cannot_be_checked(sandbox, call, reason):
    install(sandbox, fast="\ndef apply(f, *args): return f(*args)" + SAME)
    done = compare(
        sandbox, "stats=fast", "--", *program(sandbox, f"import os\nstats.same(1)\n{call}")
    )

    assert done.rows["same", "fast"]["status"] == "ok"
    assert done.rows["apply", "fast"]["status"] == "unchecked"
    assert reason in done.rows["apply", "fast"]["reason"]
    assert reason in done.stderr


def test_a_replaced_container_is_unchecked(sandbox):
    other = """
        engine.override("Box")(lambda value: [value])
        def unbox(box): return box[0]
    """
    install(sandbox, other=other, plain="\ndef unbox(box): return box.value")
    done = compare(sandbox, "--", *program(sandbox, "print(stats.unbox(stats.Box(3)))"))

    assert done.lines == ["3"]
    assert {key: row["status"] for key, row in done.rows.items()} == {
        ("Box", "other"): "unchecked",
        ("Box", "plain"): "unchecked",
        ("unbox", "other"): "unchecked",
        ("unbox", "plain"): "ok",
    }


def test_arguments_are_replayed_as_they_were_and_results_of_any_kind_compared(sandbox):
    engine = """
        import numpy
        def same(value):
            if isinstance(value, numpy.ndarray) and value.strides[0] < 0:
                raise coheriq.Decline(f"{value.strides} {value.flags.writeable}")
            return value * numpy.float32(1 + 3e-7) if hasattr(value, "dtype") else value
        def apply(function, *args): return function(*args)
    """
    install(sandbox, fast=engine)
    code = """
        import contextlib, itertools, random, numpy
        grid = numpy.arange(12, dtype="float32").reshape(3, 4)
        grid.flags.writeable = False
        stats.same(grid), stats.same(grid[::-1, ::2])
        items, generator, values = iter([1, 2, 3]), random.Random(1), [3, 1, 2]
        print(stats.apply(next, items), next(items))
        print(stats.apply(random.Random.getrandbits, generator, 32), generator.random())
        print(stats.apply(list.pop, values), values, next(stats.apply(itertools.count)))
        with contextlib.suppress(ValueError):
            stats.apply(int, "x")
    """
    command = program(sandbox, code)
    done = compare(sandbox, "stats=fast", "--", *command)

    assert done.stdout == sandbox.run(*command).stdout
    assert done.rows["same", "fast"]["declined"] == {"(-16, 8) False": 1}
    assert 1e-7 < done.rows["same", "fast"]["difference"] < 1e-6
    assert (done.rows["apply", "fast"]["checked"], done.rows["apply", "fast"]["unchecked"]) == (
        5,
        0,
    )


@pytest.mark.parametrize("is_guarded", [True, False])
def test_a_script_with_its_own_domain_is_not_run_twice(sandbox, is_guarded):
    script = f"""
        import coheriq
        domain = coheriq.AccelerationDomain("own", "OWN")
        class Two:
            value = 2
        double = domain.acceleration_candidate("double")(lambda x: 2 * x.value)
        domain.materialize()
        engine = coheriq.AccelerationEngine(domain, "off")
        engine.override("double")(lambda x: 5)
        engine.materialize()
        if {'__name__ == "__main__"' if is_guarded else True}:
            print(double(Two()), file=open("runs", "a"))
    """
    done = compare(sandbox, "--", sys.executable, sandbox.write("own.py", script))

    assert (sandbox.folder / "runs").read_text() == "4\n"
    assert [row["status"] for row in done.report["rows"]] == [
        "wrong" if is_guarded else "unchecked"
    ]


def test_a_failing_command_keeps_its_input_and_status(sandbox):
    install(sandbox, fast=FAST)
    python, script = program(sandbox, "print(stats.mean([int(input())]))\nraise SystemExit(7)")
    done = sandbox.run("sh", "-c", f"echo 4 | coheriq compare -- {python} {script}", status=7)

    assert done.lines == ["4.0"]
    assert "failed with status 7" in done.stderr
    assert "fast" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("compare", 2, "The command to run is missing"),
        ("compare stats -- touch ran", 2, "not of the form"),
        ("compare --max-size 1X -- touch ran", 2, "--max-size needs a number"),
        ("compare --max-time nan -- touch ran", 2, "--max-time needs a number"),
        ("compare --report no/such -- touch ran", 1, "Cannot write the report"),
        ("compare -- ./nothing", 1, "Cannot run “./nothing”"),
        ("compare stast=fast -- true", 1, "no calls to a domain “stast”"),
        ("compare -- true", 0, "No calls were recorded"),
        ("record -- touch ran", 2, "give it with -o"),
        ("record -o no/such -- touch ran", 1, "Cannot write the recording"),
        ("record -o . -- touch ran", 1, "Is a directory"),
    ],
)
def test_mistakes_are_named_before_the_command_runs(sandbox, arguments, status, message):
    assert message in sandbox.run("coheriq", *arguments.split(), status=status).stderr
    assert not (sandbox.folder / "ran").exists()
