# SPDX-License-Identifier: LGPL-2.1-or-later
"""Python subclasses of a C domain, in a Python program."""

import textwrap

import gi
import pytest

import coheriq

gi.require_version("Hello", "1")
from gi.repository import Coheriq, GObject, Hello  # noqa: E402

PRELUDE = """
import coheriq, gi
gi.require_version("Hello", "1")
from gi.repository import Hello
"""


def run(sandbox, code, **options):
    return sandbox.python(PRELUDE + textwrap.dedent(code), **options)


def lineage(engine):
    head = Coheriq.inspect_engine("hello", engine)
    return [entry.get_name() for entry in head.get_lineage()]


def test_super_follows_the_lineage_and_each_engine_has_its_own_state(sandbox):
    program = """
        class Tagging:
            def do_activate(self):
                self.tag = self.get_name()

            def do_greet(self, name):
                return super().do_greet(name) + " " + self.tag

        @coheriq.register_engine("hello", "base")
        class Base(Tagging, Hello.Domain):
            pass

        @coheriq.register_engine("hello", "left")
        class Left(Base):
            def do_greet(self, name):
                return super().do_greet(name) + " <"

        @coheriq.register_engine("hello", "right")
        class Right(Base):
            def do_add(self, a, b):
                return super().do_add(a, b) * 10

        @coheriq.register_engine("hello", "top", ["loud"])
        class Top(Left, Right):
            def do_greet(self, name):
                return super().do_greet(name) + " ^"

        coheriq.enable_engine("hello", Top)
        print(Hello.greet("x"), Hello.add(1, 2))
    """
    assert run(sandbox, program).lines == ["HELLO, X base < ^ 30"]


def test_a_method_declines(sandbox):
    program = """
        @coheriq.register_engine("hello", "picky", ["loud"])
        class Picky(Hello.Domain):
            def do_greet(self, name):
                if name != "x":
                    raise coheriq.Decline("knows only x")
                return "Hi"

        print(Hello.greet("x"), Hello.greet("y"))
    """
    assert run(sandbox, program, HELLO_ENGINE="picky").lines == ["Hi HELLO, Y"]
    done = run(sandbox, program, status=1, HELLO_ENGINE="picky", COHERIQ_STRICT=1)
    assert "COHERIQ_STRICT forbids: knows only x" in done.stderr


def test_super_passes_an_attribute_that_has_a_candidates_name(sandbox):
    program = """
        @coheriq.register_engine("hello", "base")
        class Base(Hello.Domain):
            def add(self, a, b):
                return -1

            def do_activate(self):
                self.greet = "a setting"

        @coheriq.register_engine("hello", "top")
        class Top(Base):
            def do_add(self, a, b):
                return super().do_add(a, b) * 10

            def do_greet(self, name):
                return super().do_greet(name) + "!"

        print(Hello.greet("x"), Hello.add(1, 2))
    """
    assert run(sandbox, program, HELLO_ENGINE="top").lines == ["Hello, x! 30"]


def test_the_introspected_function_takes_bases_from_inheritance(name):
    a, b = (type(f"{name}{n}", (Hello.Domain,), {"__module__": __name__}) for n in "ab")
    Coheriq.register_engine("hello", "a", None, a)
    Coheriq.register_engine("hello", "b", None, b.__gtype__)

    class Both(a, b):
        pass

    Coheriq.register_engine("hello", "both", None, Both)
    assert lineage("both") == ["both", "a", "b", "reference"]


def test_a_misspelt_method_is_an_error():
    class Mixin:
        def do_chekc(self):
            pass

    with pytest.raises(coheriq.CoheriqEngineError, match="Did you mean “do_greet”"):

        class Misspelt(Hello.Domain):
            def do_gret(self, name):
                pass

    with pytest.raises(coheriq.CoheriqEngineError, match="do_chekc"):

        class Mixed(Hello.Domain, Mixin):
            pass


def test_signals_and_properties_are_not_misspelt():
    @coheriq.register_engine("hello", "signalling")
    class Signalling(Hello.Domain):
        __gsignals__ = {"ping": (GObject.SignalFlags.RUN_LAST, int, ())}  # noqa: RUF012
        level = GObject.Property(type=int, default=3)

        def do_ping(self):
            return self.level

    assert Coheriq.inspect_engine("hello", "signalling").emit("ping") == 3


@pytest.mark.parametrize("method", ["__init__", "do_check", "do_activate"])
def test_a_failure_in_set_up_is_the_cause(name, method):
    def fail(self):
        raise OSError("no luck")

    cls = type(name, (Hello.Domain,), {method: fail, "__module__": __name__})
    coheriq.register_engine("hello", name)(cls)
    with pytest.raises(coheriq.CoheriqEngineError, match="no luck") as caught:
        coheriq.enable_engine("hello", name)
    assert isinstance(caught.value.__cause__, OSError)
    assert coheriq.active_engine("hello") is None


def test_misuse(name):
    with pytest.raises(coheriq.CoheriqTypeError):
        coheriq.register_engine("hello", name)(dict)
    with pytest.raises(coheriq.CoheriqEngineError, match="register_engine"):
        coheriq.AccelerationEngine("hello", name).override("greet")(str)
    with pytest.raises(coheriq.CoheriqTypeError, match="typelib is given by its name"):
        coheriq.enable_engine(Hello, "loud")


@pytest.mark.parametrize(
    ("body", "message"),
    [("1 / 0", "ZeroDivisionError"), ("None", "must return gint32"), ("2**31", "must return")],
)
def test_a_candidate_without_an_error_never_returns_zero(sandbox, body, message):
    program = f"""
        @coheriq.register_engine("hello", "bad")
        class Bad(Hello.Domain):
            def do_add(self, a, b):
                return {body}

        print("before")
        print(Hello.add(1, 2))
    """
    done = run(sandbox, program, status=1, HELLO_ENGINE="bad")
    assert done.lines == ["before"]
    assert message in done.stderr


def test_an_engine_of_the_kernels(sandbox):
    program = """
        import numpy, pytest
        from coheriq import kernels
        from gi.repository import CoheriqKernels
        problem = KeyError("mine")

        @coheriq.register_engine("kernels", "numpy")
        class WithNumPy(CoheriqKernels.Domain):
            def do_axpb(self, a, x, b, out):
                if a == 0:
                    return super().do_axpb(a, x, b, out)
                kernels.asarray(out)[...] = a * numpy.asarray(x) - b

            def do_max(self, x):
                raise problem

        coheriq.enable_engine(kernels, "numpy")
        print(*kernels.axpb(2, [1, 2], 1), *kernels.axpb(0, [1], 1))
        with pytest.raises(KeyError) as caught:
            kernels.max([1])
        assert caught.value is problem
    """
    assert run(sandbox, program).lines == ["1.0 3.0 1.0"]


def test_after_shutdown_the_next_implementation_answers(sandbox, build_dir):
    program = f"""
        import ctypes
        ctypes.CDLL({str(build_dir / "tests/python/liblate.so")!r})

        for tag in "ab":
            @coheriq.register_engine("hello", tag)
            class Tagged(Hello.Domain):
                def do_greet(self, name):
                    return super().do_greet(name) + "!"
    """
    early = "import atexit\natexit.register(lambda: print(Hello.greet('handler'), flush=True))"
    done = sandbox.python(early + PRELUDE + textwrap.dedent(program), HELLO_ENGINE="a+loud+b")
    assert done.lines == ["HELLO, HANDLER!!", "HELLO, LATE"]
