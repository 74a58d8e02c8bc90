# SPDX-License-Identifier: LGPL-2.1-or-later
"""`python3 -m coheriq`, and the pytest plugin."""

import json
import sys

import pytest

LIBRARY = """
    from coheriq import AccelerationDomain
    print("importing")
    domain = AccelerationDomain("{domain}", env_prefix="MYLIB")
    who = domain.acceleration_candidate("who")(lambda: "reference")
    domain.materialize()
"""
ENGINE = """
    import coheriq, mylib
    print("loading")
    engine = coheriq.AccelerationEngine(mylib, "fast")
    engine.override("who")(lambda: "fast")
    engine.materialize()
    coheriq.AccelerationEngine(mylib, "derived", [engine]).materialize()
"""
SUITE = """
    import pytest, mylib
    WHO = mylib.who()

    @pytest.mark.coheriq_xfail("{domain}", "fast", strict=True)
    def test_is_reference():
        assert WHO == "reference"
"""


def install(sandbox, domain="mylib"):
    sandbox.write("mylib.py", LIBRARY.format(domain=domain))
    sandbox.entry_point(domain, "fast", "mylib_fast", ENGINE)
    sandbox.entry_point(domain, "derived", "mylib_derived", "import mylib_fast")
    sandbox.write("test_it.py", SUITE.format(domain=domain))


def test_the_command_imports_the_domain_by_its_name(sandbox):
    install(sandbox)
    assert sandbox.command("list", "mylib").stdout.split()[-2:] == ["derived", "fast"]
    report = json.loads(sandbox.command("inspect", "--json", "mylib", "derived").stdout)
    assert report["lineage"] == ["derived", "fast", "reference"]
    assert report["candidates"] == {"who": "fast"}
    assert "derived" in sandbox.command("inspect", "--", "mylib").stdout
    assert "No domain" not in sandbox.command("probe", "--class", "a", "mylib", status=1).stderr

    program = [sys.executable, "-c", "import mylib; print(mylib.who())"]
    assert sandbox.command("run", "mylib=fast", "--", *program).lines[-1] == "fast"


def test_a_list_has_every_domain_with_entry_points_and_imports_none(sandbox):
    install(sandbox, "other.name")
    sandbox.entry_point("mylib", "quick", "mylib_quick", "raise SystemExit")
    done = sandbox.command("list", "--json")
    engines = {
        domain["name"]: [(engine["name"], engine["status"]) for engine in domain["engines"][1:]]
        for domain in json.loads(done.stdout)["domains"]
    }
    assert engines["other.name"] == [("derived", "ok"), ("fast", "ok")]
    assert (engines["mylib"], done.stderr) == ([("quick", "ok")], "")


def test_the_command_imports_what_it_is_told_to(sandbox):
    install(sandbox, "other.name")
    assert "No domain" in sandbox.command("list", "other.name", status=1).stderr
    assert "derived" in sandbox.command("--import", "mylib", "list", "other.name").stdout
    assert "Cannot import absent" in sandbox.command("--import=absent", "list", status=1).stderr
    assert "needs the name" in sandbox.command("--import", status=2).stderr
    assert "needs the name" in sandbox.command("--import=", "list", status=2).stderr


def run_suite(sandbox, *arguments, **options):
    command = [sys.executable, "-m", "pytest", "--strict-markers", "-p", "no:cacheprovider"]
    return sandbox.run(*command, *arguments, **options)


def test_a_suite_runs_on_the_reference_by_default(sandbox):
    install(sandbox)
    assert "1 passed" in run_suite(sandbox).stdout


@pytest.mark.parametrize(("domain", "engine"), [("mylib", "fast"), ("other.name", "derived")])
def test_a_suite_runs_against_an_engine(sandbox, domain, engine):
    install(sandbox, domain)
    output = run_suite(sandbox, "--coheriq-engine", f"{domain}={engine}").stdout
    assert f"coheriq engine: {domain}={engine}" in output
    assert "1 xfailed" in output


@pytest.mark.parametrize(
    ("choice", "message"),
    [("mylib=fsat", "Did you mean “fast”"), ("absent=x", "No domain"), ("mylib", "DOMAIN=ENGINE")],
)
def test_a_suite_fails_without_its_engine(sandbox, choice, message):
    install(sandbox)
    sandbox.write("test_it.py", "def test_nothing(): pass")
    assert message in run_suite(sandbox, f"--coheriq-engine={choice}", status=4).stderr


@pytest.mark.parametrize(
    ("code", "cause"), [("raise SystemExit(0)", "SystemExit"), ("def f(:", "SyntaxError")]
)
def test_a_library_that_cannot_be_imported_is_a_failure(sandbox, code, cause):
    sandbox.write("mylib.py", code)
    sandbox.write("test_it.py", "def test_nothing(): pass")
    assert f"Cannot import mylib: {cause}" in sandbox.command("list", "mylib", status=1).stderr
    assert cause in run_suite(sandbox, "--coheriq-engine=mylib=fast", status=4).stderr


def test_the_processes_of_a_suite_get_its_engine(sandbox):
    install(sandbox)
    sandbox.write(
        "test_it.py",
        """
        import multiprocessing, mylib

        def test_worker():
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                assert pool.apply(eval, ["__import__('mylib').who()"]) == "fast"
        """,
    )
    assert "1 passed" in run_suite(sandbox, "--coheriq-engine=mylib=fast").stdout
