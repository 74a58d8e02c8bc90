# SPDX-License-Identifier: LGPL-2.1-or-later
"""Verifying, probing and `auto`, for a domain that is defined in Python."""

import json

import pytest

import coheriq

LIBRARY = """
    import time
    from coheriq import AccelerationDomain
    domain = AccelerationDomain("mylib", env_prefix="MYLIB")

    @domain.acceleration_candidate
    def squares(values):
        time.sleep(0.02)
        return [x * x for x in values]

    @domain.workload("map", [10], check_sizes=[3], candidate="squares")
    def counting(size, seed):
        print("noise")
        values = [complex(seed % 7, i) for i in range(size)]
        return lambda: squares(values)

    domain.materialize()
"""
ENGINE = """
    import coheriq
    engine = coheriq.AccelerationEngine("mylib", {name!r}, auto={auto})
    engine.override("squares")(lambda values: {result})
    engine.materialize()
"""
RIGHT = "[x**2 for x in values]"


def add_engine(sandbox, name, result, auto=True):
    code = ENGINE.format(name=name, result=result, auto=auto)
    sandbox.entry_point("mylib", name, f"mylib_{name}", code)


def test_verify_and_probe(sandbox):
    sandbox.write("mylib.py", LIBRARY)
    add_engine(sandbox, "fast", RIGHT)
    add_engine(sandbox, "wrong", "values")
    add_engine(sandbox, "raising", "1 / 0")

    sandbox.command("verify", "mylib", "fast")
    failed = sandbox.command("verify", "mylib", "raising", status=1)
    assert "ZeroDivisionError" in failed.stdout + failed.stderr

    report = json.loads(sandbox.command("probe", "mylib", "--quick", "--json").stdout)
    timed = {row["engine"] for row in report["rows"] if row["status"] == "ok"}
    assert (timed, report["chosen"]) == ({"reference", "fast"}, "fast")


def test_auto_sees_the_programs_own_path_and_notices_changed_code(sandbox):
    sandbox.write("private/mylib.py", LIBRARY)
    add_engine(sandbox, "fast", RIGHT)
    add_engine(sandbox, "manual", RIGHT, auto=False)
    program = """
        import sys
        sys.path.append("private")
        import coheriq, mylib
        print(*mylib.squares([3]), coheriq.active_engine(mylib))
    """
    assert sandbox.python(program, MYLIB_ENGINE="auto").lines == ["9 fast"]

    add_engine(sandbox, "fast", "values")
    assert sandbox.python(program, MYLIB_ENGINE="auto").lines == ["9 reference"]


def test_auto_in_a_single_script(sandbox):
    choose = """
    if __name__ == "__main__":
        coheriq.enable_engine(domain, "auto")
        print(coheriq.active_engine(domain))
    """
    script = LIBRARY + ENGINE.format(name="fast", result=RIGHT, auto=True) + choose
    assert sandbox.python(script).lines == ["fast"]


@pytest.mark.parametrize("use", ["coheriq.enable_engine(mylib, 'auto')", "mylib.squares([1])"])
def test_ctrl_c_stops_a_cold_auto(sandbox, use):
    # The helper's problem is never ready, so only the signal can end the program.
    stuck = "os.kill(int(os.environ['PROGRAM']), signal.SIGINT); time.sleep(600)"
    library = LIBRARY.replace("import time", "import os, signal, time")
    sandbox.write("mylib.py", library.replace('print("noise")', stuck))
    add_engine(sandbox, "fast", RIGHT)
    program = f"""
        import os, signal, coheriq, mylib
        signal.signal(signal.SIGINT, signal.default_int_handler)
        os.environ["PROGRAM"] = str(os.getpid())
        try:
            {use}
        except KeyboardInterrupt:
            print(coheriq.active_engine(mylib))
        coheriq.enable_engine(mylib, "fast")
        print(*mylib.squares([3]))
    """
    assert sandbox.python(program, MYLIB_ENGINE="auto").lines == ["None", "9"]


def test_bad_workloads(library):
    for sizes, options in [([], {}), ([-1], {}), ([1], {"tolerance": float("nan")})]:
        with pytest.raises(coheriq.CoheriqDomainError):
            library.workload("map", sizes, **options)
    with pytest.raises(coheriq.CoheriqTypeError):
        library.workload("map", 10)
    with pytest.raises(coheriq.CoheriqTypeError):
        library.workload("map", [1], compare=True)
