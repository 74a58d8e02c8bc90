# SPDX-License-Identifier: LGPL-2.1-or-later
"""coheriq compare on the domains that come with Coheriq."""

import json
import shutil
import sys

import pytest
from recorded import compare, read_index

EVERY_KERNEL = """
    import numpy
    from coheriq import kernels as k

    for real in "float32", "float64":
        x, m, cube = numpy.ones(600, real), numpy.ones((24, 24), real), numpy.ones((4, 5, 6), real)
        z, own = x + 1j, k.copy(x)
        k.gemv(m, m[0]), k.gemm(m, m), k.axpb(2, own, 1, out=own), k.axpy(2, x, own)
        k.multiply(z, z), k.abs2(z), k.log(x, 0.1), k.sum(z), k.dot(x, own), k.max(x)
        k.laplacian(m), k.potential(m[:, :3].copy()), k.cumsum(x), k.fft(z), k.ifft(z), k.rfft(x)
        k.spectrogram(x, x[:64], 16), k.ball_hits(1000), k.synchronize(), k.is_root()
        k.evaluate("floor(3 * x) + log(y) * a", {"x": x, "y": own, "a": 2})
        k.evaluate("sum(x * x, axis=1)", {"x": cube})
        k.fft(cube + 1j, axis=1), k.gemm(m, m, transpose_a=True), k.transpose(m)
        k.laplacian(m, edge="wrap"), k.short_time(x, x[:64], 16)
"""


def need(*programs):
    if not all(map(shutil.which, programs)):
        pytest.skip("It is not built")


def test_every_kernel_is_replayed_and_every_engine_right(sandbox):
    done = compare(sandbox, "--", sys.executable, sandbox.write("program.py", EVERY_KERNEL))
    known = json.loads(sandbox.run("coheriq", "inspect", "kernels", "--json").stdout)["candidates"]
    rows = [row for row in done.report["rows"] if row["status"] not in ("unavailable", "skipped")]
    if all(row["engine"] == "reference" for row in rows):
        pytest.skip("No engine is built")

    assert {row["candidate"] for row in rows} == set(known)
    assert [row for row in rows if row["status"] != "ok" or row["checked"] != row["calls"]] == []
    assert 0 < max(row["difference"] for row in rows) < 1e-5


def test_a_wrong_kernel_is_found_from_its_shapes_alone(sandbox):
    pytest.importorskip("gi")
    engine = """
        import coheriq
        from gi.repository import CoheriqKernels

        @coheriq.register_engine("kernels", "off")
        class Off(CoheriqKernels.Domain):
            def do_axpb(self, a, x, b, out):
                return self.get_next(Off).axpb(a * (1.001 if x.get_n_rows() % 2 else 1), x, b, out)
    """
    sandbox.entry_point("kernels", "off", "off", engine)
    code = """
        import numpy
        from coheriq import kernels
        for n in 100_000, 100_001, 100_000:
            kernels.axpb(2, numpy.zeros(n, "float32"), 1)
    """
    command = (sys.executable, sandbox.write("program.py", code))
    row = compare(sandbox, "kernels=off", "--keep=.", "--", *command, status=1).rows["axpb", "off"]
    (kept,) = sandbox.folder.glob("*.recording")

    assert (row["status"], row["missed"], row["checked"]) == ("wrong", 1, 3)
    assert row["arguments"] == "axpb(a=2.0, x=float32[100001], b=1.0, out=float32[100001])"
    assert read_index(kept)["calls"][0]["length"] < 300


def test_melspec(sandbox, source_dir, monkeypatch):
    need("melspec")
    monkeypatch.syspath_prepend(source_dir / "tests/examples")
    from recordings import noise, write_wav

    command = ("melspec", write_wav(sandbox.folder / "in.wav", noise(441_000)))
    done = compare(sandbox, "--", *command, "recorded.png")
    sandbox.run(*command, "plain.png")
    rows = [row for row in done.report["rows"] if row["status"] not in ("unavailable", "skipped")]

    assert {row["status"] for row in rows} <= {"ok", "unchecked"}
    assert done.report["candidates"][0]["candidate"] == "spectrogram"
    assert len({(sandbox.folder / f"{n}.png").read_bytes() for n in ("recorded", "plain")}) == 1
    if ("spectrogram", "cpu") in done.rows:
        assert done.rows["spectrogram", "cpu"]["answered_by"].keys() == {"fftw"}
        assert 0 < done.rows["spectrogram", "cpu"]["difference"] < 1e-5


def test_a_typed_domain_without_a_hook_gets_its_calls_and_a_reason(sandbox):
    need("hello")
    done = compare(sandbox, "--", "hello", "a", "b")

    assert done.lines == ["Hello, a", "Hello, b", "2 + 3 = 5"]
    assert {key[0]: (row["calls"], row["status"]) for key, row in done.rows.items()} == {
        "greet": (2, "unchecked"),
        "add": (1, "unchecked"),
    }
    assert all(candidate["seconds"] > 0 for candidate in done.report["candidates"])
    assert done.stderr.count("has no recording hook") == 1
