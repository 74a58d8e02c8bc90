# SPDX-License-Identifier: LGPL-2.1-or-later
"""What the engines of the adopted domains do besides computing."""

import shutil
import sys

import pytest

DOMAINS = ("numpy.fft", "scipy.fft", "scipy.signal", "librosa")
ONE_CALL = """
    import coheriq, numpy
    {}
    assert numpy.allclose(numpy.fft.fft(numpy.ones(2**14))[:2], [2**14, 0])
    print(coheriq.active_engine("kernels"))
"""


def test_neither_run_nor_enabling_imports_a_library(runner):
    for library in ("numpy", "scipy", "librosa"):
        (runner.folder / f"{library}.py").write_text("raise SystemExit('imported')")
    path = f"import sys; sys.path.insert(0, {str(runner.folder)!r})"
    (runner.folder / "sitecustomize.py").write_text(path)

    code = f"import coheriq\nfor d in {DOMAINS}: coheriq.enable_engine(d, 'cpu')\nprint('done')"
    choices = [f"{domain}=cpu" for domain in DOMAINS]
    for command in ([sys.executable, "-m", "coheriq"], [shutil.which("coheriq")]):
        done = runner.call(
            "sh", "-c", 'PYTHONPATH="$PWD:$PYTHONPATH" "$@"', "sh",
            *command, "run", *choices, "--", sys.executable, "-c", code,
        )  # fmt: skip
        assert (done.lines, done.stderr) == (["done"], "")


def test_the_variable_is_enough_where_coheriq_is_imported(runner):
    program = "if True:" + ONE_CALL.format("")
    assert runner.call(sys.executable, "-c", program).lines == ["None"]
    assert runner.call(sys.executable, "-c", program, COHERIQ_NUMPY_FFT_ENGINE="cpu").lines == [
        "cpu"
    ]


def test_a_declined_call_leaves_kernels_unsettled(runner):
    code = """
        import coheriq, numpy
        numpy.fft.fft(numpy.ones(8, numpy.longdouble))
        print(coheriq.active_engine("kernels"))
    """
    assert runner.script("numpy.fft=cpu", code).lines == ["None"]


@pytest.mark.parametrize(
    ("engine", "kernels", "answered"),
    [
        ("cpu", "fftw", 1),
        ("cpu", "trace+cpu", 1),
        ("cpu", "reference", 0),
        ("cpu", "vulkan", 0),
        ("cpu", "mpi+cpu", 0),
        ("vulkan", "cpu", 1),
    ],
)
def test_another_engine_of_kernels_is_used_only_where_that_is_safe(
    runner, need, engine, kernels, answered
):
    need(engine, kernels.partition("+")[0])
    code = ONE_CALL.format(f"coheriq.enable_engine('kernels', {kernels!r})")
    isolated = {"OMPI_MCA_plm": "isolated", "OMPI_MCA_btl": "self", "OMPI_MCA_pml": "ob1"}
    done = runner.script(
        f"numpy.fft={engine}", code, OMPI_MCA_ess_singleton_isolated="1", **isolated
    )
    assert (done.lines, done.answered["fft"]) == ([kernels], answered)
    assert answered or list(done.reasons) == [f"the kernels domain runs on “{kernels}”"]


@pytest.mark.parametrize(
    ("kernels", "active", "answered"), [("fftw", "fftw", 1), ("mpi+cpu", "None", 0)]
)
def test_the_variable_of_kernels_is_respected(runner, kernels, active, answered):
    done = runner.script("numpy.fft=cpu", ONE_CALL.format(""), COHERIQ_KERNELS_ENGINE=kernels)
    assert (done.lines, done.answered["fft"]) == ([active], answered)


@pytest.mark.parametrize("engine", ["cpu", "vulkan"])
def test_threads_and_forks(runner, need, engine):
    need(engine)
    code = """
        import concurrent.futures, multiprocessing, numpy

        def is_right(k):
            wave = numpy.exp(2j * numpy.pi * k * numpy.arange(2**15) / 2**15)
            return numpy.allclose(numpy.fft.fft(wave, norm="forward"), numpy.arange(2**15) == k)

        with concurrent.futures.ThreadPoolExecutor(4) as threads:
            print(all(threads.map(is_right, range(12))))
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(all(pool.map(is_right, range(4))))
    """
    done = runner.script(f"numpy.fft={engine}", code)
    assert done.lines == ["True", "True"]
    # A device does not survive a fork, so there the library answers.
    assert done.answered["fft"] == (16 if engine == "cpu" else 12)


@pytest.mark.parametrize("domain", ["scipy.fft", "scipy.signal"])
def test_scipy_s_backends_come_first(runner, domain):
    code = f"""
        import numpy, scipy.fft, scipy.signal

        class Backend:
            __ua_domain__ = "numpy.scipy.fft"
            calls = 0
            def __ua_function__(method, args, kwargs):
                assert {{scipy.fft.rfft: True}}[method]
                Backend.calls += 1
                return NotImplemented

        def report():
            Backend.calls = 0
            (scipy.fft.rfft if "fft" in {domain!r} else scipy.signal.welch)(numpy.ones(256))
            print(Backend.calls > 0)

        with scipy.fft.set_backend(Backend):
            report()
        report()
        scipy.fft.set_global_backend(Backend, try_last=False)
        scipy.fft.register_backend("scipy")
        report()
    """
    done = runner.script(f"{domain}=cpu", code)
    assert (done.lines, done.answered.total()) == (["True", "False", "True"], 1)


def test_array_function_comes_first_and_originals_pickle(runner):
    code = """
        import pickle, numpy
        original = getattr(numpy.fft.fft, "__wrapped__")
        class Duck:
            def __array_function__(self, function, types, args, kwargs):
                return {numpy.fft.fft: function.__module__}[function]
        restored = pickle.loads(pickle.dumps([original, numpy.fft.fft]))
        print(numpy.fft.fft(Duck()), restored == [original] * 2)
    """
    done = runner.script("numpy.fft=cpu", code)
    assert done.lines == ["numpy.fft True"]
    assert list(done.reasons) == ["an argument has its own __array_function__"]


def test_a_program_s_own_domain_has_none_of_the_bundled_engines(runner):
    code = """if True:
        import coheriq
        domain = coheriq.AccelerationDomain("librosa")
        own = domain.acceleration_candidate("own")(lambda: "reference")
        domain.materialize()
        engine = coheriq.AccelerationEngine("librosa", "cpu")
        engine.override("own")(lambda: "own")
        engine.materialize()
        coheriq.enable_engine("librosa", "cpu")
        print(own(), *coheriq.available_engines("librosa"))
    """
    assert runner.call(sys.executable, "-c", code).lines == ["own reference cpu"]


def test_librosa_stays_lazy(runner, need):
    need("librosa")
    code = """
        import sys, librosa, numpy
        print("librosa.core.spectrum" in sys.modules)
        librosa.stft(numpy.ones(4096))
        print("librosa.feature.spectral" in sys.modules)
        librosa.feature.melspectrogram(y=numpy.ones(4096))
    """
    done = runner.script("librosa=cpu", code)
    assert (done.lines, done.answered) == (["False", "False"], {"stft": 1, "melspectrogram": 1})
