# SPDX-License-Identifier: LGPL-2.1-or-later
"""`adopt`, on small libraries that know nothing of Coheriq."""

import os
import sys

import pytest

import coheriq

LIBRARY = """
    import warnings
    __version__ = "1.4.2"
    def who(x=0, *, new=None):
        "Says who answers."
        if x < 0:
            warnings.warn("negative", stacklevel=2)
        return "library"
"""
DOMAIN = """
    import coheriq
    domain = coheriq.AccelerationDomain("plain", "PLAIN")
    domain.adopt("plain", "who", "gone", tested="1.2-1.10")
    domain.materialize()

    @domain.workload("asking", sizes=[1])
    def ask(size, seed):
        import plain
        return lambda: plain.who(size)
"""
ENGINE = """
    import coheriq
    engine = coheriq.AccelerationEngine("plain", "fast")
    @engine.override
    def who(x=0):
        if x < 0:
            raise coheriq.Decline("is negative")
        return "engine"
    engine.materialize()
"""
ENABLE = 'import coheriq; coheriq.enable_engine("plain", "fast")\n'


@pytest.fixture
def installed(sandbox):
    sandbox.write("plain.py", LIBRARY)
    sandbox.entry_point("plain", "fast", "plain_fast", ENGINE)
    sandbox.write("plain_domain.py", DOMAIN)
    sandbox.write("plain_domain-1.dist-info/METADATA", "Name: plain_domain\nVersion: 1\n")
    sandbox.write(
        "plain_domain-1.dist-info/entry_points.txt", "[coheriq.domains]\nplain = plain_domain\n"
    )
    return sandbox


def run(sandbox, code, *choices, **options):
    program = sandbox.write("program.py", code)
    arguments = choices or ["plain=fast"]
    return sandbox.command("run", *arguments, "--", sys.executable, program, **options)


def test_installing_and_looking_change_nothing(installed):
    program = """
        import sys, coheriq
        print("plain" in coheriq.known_domains(), coheriq.active_engine("plain"))
        print(*coheriq.available_engines("plain"))
        import plain_domain, plain_fast
        print("plain" in sys.modules)
        import plain
        print(type(plain.who).__name__)
    """
    assert installed.python(program).lines == ["True None", "reference fast", "False", "function"]


@pytest.mark.parametrize("is_first", [True, False])
def test_the_order_of_imports_does_not_matter(installed, is_first):
    installed.write("user.py", "from plain import who as alias")
    imports = "import plain, user; from plain import who\n"
    report = "print(plain.who(), user.alias(), who(), hasattr(plain, 'gone'))"
    done = installed.python((ENABLE + imports if is_first else imports + ENABLE) + report)
    assert (done.lines, done.stderr) == (["engine engine engine False"], "")


def test_an_engine_may_be_enabled_while_the_library_is_half_imported(installed):
    installed.write("plain.py", ENABLE + "__version__ = '1.4'\ndef who(): return 'library'")
    assert installed.python("from plain import who; print(who())").lines == ["engine"]


def test_the_variable_adopts_once_the_domain_is_imported(installed):
    program = "import plain, plain_domain; print(plain.who())"
    assert installed.python(program, PLAIN_ENGINE="fast").lines == ["engine"]


def test_it_passes_for_its_original(installed):
    program = """
        import copy, inspect, math, pickle, subprocess, sys, coheriq, plain
        originals = [plain.who, math.sqrt]
        domain = coheriq.AccelerationDomain("maths")
        domain.adopt("math", "sqrt")
        domain.materialize()
        coheriq.enable_engine("maths", "reference")
        coheriq.enable_engine("plain", "fast")

        for original, adopted in zip(originals, [plain.who, math.sqrt]):
            assert adopted is not original and adopted == original == adopted and adopted != len
            assert {original: 1}[adopted] and {adopted: 1}[original]
            for look in (repr, inspect.signature, inspect.getdoc, inspect.isfunction):
                assert look(adopted) == look(original)
            assert original.__module__ == adopted.__module__ == inspect.getmodule(adopted).__name__
            assert copy.deepcopy(adopted) is adopted
            for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
                for dumps in (pickle.dumps, pickle._dumps):
                    stored = dumps([original, adopted], protocol)
                    assert pickle.loads(stored) == [adopted] * 2 and b"coheriq" not in stored

        class Holder:
            root, who = math.sqrt, plain.who
        assert Holder().root(4) == 2 and inspect.ismethod(Holder().who)
        print(originals[0](), coheriq.get_active_impl(plain.who).__module__)
    """
    assert installed.python(program).lines == ["library plain_fast"]


def test_the_library_answers_what_is_declined_or_does_not_fit(installed):
    program = ENABLE + "import plain\nprint(plain.who(-1), plain.who(new=1))\nplain.who(1, 2)"
    done = installed.python(program, status=1)
    assert done.lines == ["library library"]
    assert "program.py:3: UserWarning: negative" in done.stderr
    assert "TypeError: who() takes from 0 to 1 positional" in done.stderr
    assert "forbids: is negative" in installed.python(program, status=1, COHERIQ_STRICT=1).stderr


def test_a_check_comes_before_every_engine(installed):
    check = 'def check(x=0):\n        if x == 7: raise coheriq.Decline("is lucky")\n    domain ='
    domain = DOMAIN.replace("domain =", check).replace("tested=", "check=check, tested=")
    installed.write("plain_domain.py", domain)
    done = run(
        installed, "import plain; print(plain.who(7), plain.who(8))", "--trace", "plain=fast"
    )
    assert done.lines == ["library engine"]
    assert "is lucky" in done.stderr


def test_array_function_comes_before_every_engine(sandbox):
    program = """
        import coheriq, numpy
        table = {numpy.concatenate: "duck", numpy.median: "duck"}
        class Duck:
            def __array_function__(self, function, types, args, kwargs):
                return table[function]

        domain = coheriq.AccelerationDomain("arrays")
        domain.adopt("numpy", "concatenate", "median")
        domain.materialize()
        engine = coheriq.AccelerationEngine(domain, "fast")
        for name in ("concatenate", "median"):
            engine.override(name)(lambda *args, **kwargs: "engine")
        engine.materialize()
        coheriq.enable_engine(domain, engine)

        x = numpy.ones(3)
        print(numpy.median(x), numpy.median(a=Duck()), numpy.median(x, out=Duck()))
        print(numpy.concatenate([x, x]), numpy.concatenate([x, Duck()]))
    """
    assert sandbox.python(program).lines == ["engine duck duck", "engine duck"]


def test_lazy_names_and_modules_are_not_forced(installed):
    installed.write("inner.py", "print('loaded')\ndef who(): return 'library'")
    installed.write("sleeper.py", "print('woken')")
    installed.write(
        "plain.py",
        """
        __version__ = "1.4"
        def __getattr__(name):
            if name != "who":
                raise AttributeError(name)
            import inner
            return inner.who
        """,
    )
    program = """
        import importlib.util as util, sys, coheriq, plain
        spec = util.find_spec("sleeper")
        spec.loader = util.LazyLoader(spec.loader)
        sys.modules["sleeper"] = util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules["sleeper"])
        coheriq.enable_engine("plain", "fast")
        print("enabled")
        print(plain.who(), plain.who())
    """
    assert installed.python(program).lines == ["enabled", "loaded", "engine engine"]


def test_an_untested_version_is_said_once(installed):
    installed.write("plain.py", LIBRARY.replace("1.4.2", "1.11rc1"))
    done = installed.python(
        ENABLE + "import plain; plain.who(); plain.who()", PYTHONWARNINGS="error"
    )
    assert (
        done.stderr
        == "coheriq: Domain “plain” was tested with plain 1.2-1.10, and this is 1.11rc1\n"
    )


def test_an_engine_may_import_what_uses_the_library(installed):
    installed.write("plain_fast.py", "if True:\n    import plain; print(plain.who())" + ENGINE)
    assert run(installed, "import plain; print(plain.who())").lines == ["library", "engine"]


def test_run_reaches_every_process(installed):
    program = """
        import multiprocessing, subprocess, sys
        from plain import who
        if __name__ == "__main__":
            for method in ("spawn", "forkserver", "fork"):
                with multiprocessing.get_context(method).Pool(1) as pool:
                    print(pool.apply(who), flush=True)
            subprocess.run([sys.executable, "-c", "import plain; print(plain.who())"])
    """
    assert run(installed, program).lines == ["engine"] * 4


def test_run_leaves_the_rest_of_a_process_alone(installed):
    installed.write("sitecustomize.py", "MARK = 1")
    installed.write("plain.py", "raise SystemExit('imported')")
    program = """
        import sys, sitecustomize
        print(sitecustomize.MARK, "coheriq" in sys.modules, sys.path)
    """
    assert run(installed, program).lines == installed.python(program).lines


def test_run_lends_its_package_to_a_python_that_has_none(installed):
    program = """
        import sys
        sys.path[:] = [folder for folder in sys.path if "introspection" not in folder]
        import plain
        print(plain.who())
    """
    assert run(installed, program).lines == ["engine"]


def test_a_trace_adopts_every_domain_on_the_reference(installed):
    done = run(installed, "import plain; print(plain.who())", "--trace")
    assert done.lines == ["library"]
    assert "who" in done.stderr


def test_a_program_s_own_domain_wins(installed):
    program = """
        import plain, coheriq
        domain = coheriq.AccelerationDomain("plain")
        own = domain.acceleration_candidate("own")(lambda: "own")
        domain.materialize()
        print(plain.who(), own())
    """
    assert run(installed, program).lines == ["library own"]


def test_verify_and_pytest_adopt(installed):
    assert "library" in installed.command("verify", "plain", "fast", status=1).stdout
    installed.write(
        "test_it.py",
        """
        import subprocess, sys, plain
        def test_it():
            assert plain.who() == "engine"
            code = "import plain; assert plain.who() == 'engine'"
            subprocess.run([sys.executable, "-c", code], check=True)
        """,
    )
    suite = [sys.executable, "-m", "pytest", "-q", "-pno:cacheprovider", "test_it.py"]
    assert "1 passed" in installed.run(*suite, "--coheriq-engine=plain=fast").stdout


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (("os",), {}, "Name the functions"),
        (("a b", "f"), {}, "not a Python name"),
        (("os", "path.join"), {}, "not a Python name"),
        ((os, "getcwd"), {}, "must be a string"),
        (("os", "getcwd", "getcwd"), {}, "getcwd"),
        (("os", "getcwd"), {"tested": "3"}, "minor versions"),
        (("os", "getcwd"), {"check": 3}, "not a function"),
    ],
)
def test_bad_arguments(name, arguments, options, message):
    with pytest.raises(coheriq.CoheriqDomainError, match=message):
        coheriq.AccelerationDomain(name).adopt(*arguments, **options)


def test_it_is_too_late_after_materialize(library):
    with pytest.raises(coheriq.CoheriqDomainError, match="materialized"):
        library.adopt("os", "getcwd")
