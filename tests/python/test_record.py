# SPDX-License-Identifier: LGPL-2.1-or-later
"""coheriq record: what it keeps, its limits, its file, and the commands that take that."""

import hashlib
import json
import random
import signal

import pytest
from recorded import install, program, read_index

WRONG_ON_LARGE = "\ndef same(value): return value[1:] if len(value) > 5000 else value"


def record(sandbox, code, *options, **variables):
    temporary = sandbox.folder / "tmp"
    temporary.mkdir(exist_ok=True)
    command = ("coheriq", "record", "-o", "job", *options, "--", *program(sandbox, code))
    done = sandbox.run(*command, TMPDIR=temporary, **variables)

    assert list(temporary.iterdir()) == []
    done.index = read_index(sandbox.folder / "job")
    done.n_calls = sum(group["calls"] for group in done.index["groups"])
    done.n_stored = sum(call["count"] for call in done.index["calls"])
    return done


def test_verify_and_probe_take_a_recording_with_engines_installed_since(sandbox):
    install(sandbox)
    done = record(
        sandbox, "for n in 1, 1, 9: stats.apply(stats.mean, [1] * n), stats.mean([2] * n)"
    )
    job = sandbox.folder / "job"

    # The inner calls belong to the outer ones, and identical calls are stored once.
    assert (done.n_calls, done.n_stored, len(done.index["calls"])) == (6, 6, 4)
    assert job.stat().st_mode & 0o777 == 0o600

    install(sandbox, fast="\ndef mean(v): return sum(v) / len(v)\ndef same(v): return 0")
    for command in ("coheriq",), (program(sandbox, "")[0], "-m", "coheriq"):
        verify = (*command, "verify", "--recording", job, "stats", "fast", "--json")
        report = json.loads(sandbox.run(*verify).stdout)
        assert (report["answered_itself"], report["unchecked"]) == (4, ["same"])
    sandbox.run(*verify, "--strict", status=1)

    probe = ("coheriq", "probe", "stats", "--recording", job)
    report = json.loads(sandbox.run(*probe, "--json").stdout)
    ms = {row["engine"]: row["ms"] for row in report["rows"] if row["class"] == "mean"}
    assert report["chosen"] == "fast"
    assert ms["reference"] >= 20 > ms["fast"]
    assert "The best for this recording is “fast”" in sandbox.run(*probe).stdout
    assert not (sandbox.folder / "cache").exists()

    for arguments in ("verify", "kernels", "cpu"), ("probe", "kernels"):
        done = sandbox.run("coheriq", *arguments, "--recording", job, status=1)
        assert "holds no calls of domain “kernels”" in done.stderr


def test_a_late_large_call_is_sampled_among_many_tiny_ones(sandbox):
    install(sandbox, off=WRONG_ON_LARGE)
    code = "for i in range(200_000): stats.same(str(i))\nstats.same('x' * 9999)"
    done = record(sandbox, code, "--max-calls=100")

    assert done.n_calls == 200_001
    assert 100 < done.n_stored <= 201
    assert f"of which {done.n_stored} were sampled" in done.stderr
    verify = sandbox.run("coheriq", "verify", "stats", "off", "--recording=job", status=1)
    assert "same(str[9999])" in verify.stdout


@pytest.mark.parametrize("kind", ["bytes({})", "types.SimpleNamespace(data=bytes({}))"])
def test_the_size_is_bounded_whether_or_not_an_argument_shows_it(sandbox, kind):
    install(sandbox)
    code = f"""
        import types
        for i in range(100): stats.same({kind.format("300_000 + i")})
        stats.apply(id, {kind.format("9_000_000")})
    """
    done = record(sandbox, code, "--max-size=1M")

    assert (done.n_calls, done.n_stored) == (101, 6)
    assert (sandbox.folder / "job").stat().st_size < 2 << 20
    assert "1 unchecked: Its arguments do not fit in the recording" in done.stderr


def test_the_time_is_bounded(sandbox):
    install(sandbox)
    done = record(sandbox, "for i in range(12): stats.mean([i])", "--max-time=0.05")

    assert done.n_calls == 12
    assert 1 <= done.n_stored <= 5


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_and_killed_processes_give_their_calls(sandbox, method):
    install(sandbox)
    code = f"""
        import multiprocessing, os
        if __name__ == "__main__":
            with multiprocessing.get_context({method!r}).Pool(3) as pool:
                pool.map(stats.mean, [[i] for i in range(30)], 1)
            stats.apply(os.kill, os.getpid(), 9)
    """
    done = record(sandbox, code, status=-signal.SIGKILL)

    assert (done.n_calls, done.n_stored) == (31, 31)
    assert 1 < done.index["parallelism"] <= 3
    assert "killed by signal 9" in done.stderr


@pytest.mark.parametrize("number", ["SIGINT", "SIGALRM"])
def test_a_signal_that_comes_during_storing_reaches_the_program(sandbox, number):
    install(sandbox)
    sandbox.write(
        "slow.py",
        f"import signal\nclass Slow:\n  def __reduce__(self): signal.raise_signal(signal.{number})",
    )
    code = """
        import signal, slow
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGALRM, lambda *_: 1 / 0)
        try:
            stats.same(slow.Slow())
        except (KeyboardInterrupt, ZeroDivisionError):
            print("interrupted")
    """
    assert record(sandbox, code).lines == ["interrupted"]


def test_named_domains_alone_are_recorded(sandbox):
    install(sandbox)
    code = "from coheriq import kernels\nstats.apply(kernels.zeros, 3)"

    assert [d["name"] for d in record(sandbox, code, "kernels").index["domains"]] == ["kernels"]


def seal(data, index):
    text = json.dumps(index).encode()
    return data + text + b"\n%020d %s\n" % (len(data), hashlib.md5(text).hexdigest().encode())


def test_any_damage_is_a_clear_error(sandbox):
    install(sandbox, fast="")
    index = record(sandbox, "stats.same([1, 2, 3])").index
    whole = (sandbox.folder / "job").read_bytes()
    calls = whole[: index["calls"][0]["offset"] + index["calls"][0]["length"]]

    def verify(data, status=1):
        (sandbox.folder / "bad").write_bytes(data)
        return sandbox.run("coheriq", "verify", "stats", "fast", "--recording=bad", status=status)

    verify(seal(calls, index | {"later": 1}), status=0)
    assert "not a recording" in verify(b"").stderr
    assert "version" in verify(whole.replace(b" 1\n", b" 2\n", 1)).stderr

    generator = random.Random(1)
    for at in [20, len(calls) - 1, len(whole) - 1, *generator.sample(range(20, len(whole)), 12)]:
        assert "damaged" in verify(whole[:at]).stderr
        assert "damaged" in verify(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]).stderr
    for change in {"group": 1}, {"offset": -1}, {"length": 2**62}, {"count": 0}, {"md5": 5}:
        assert (
            "damaged" in verify(seal(calls, index | {"calls": [index["calls"][0] | change]})).stderr
        )


def test_a_recording_of_version_1_is_replayed(sandbox, source_dir):
    """It was made with an interpreter that is not here."""
    install(sandbox, off=WRONG_ON_LARGE)
    job = source_dir / "tests/abuse/fuzz/seeds/recording/version-1"

    for domain, engine, n_checks in ("stats", "off", 2), ("kernels", "reference", 3):
        done = sandbox.command("verify", domain, engine, "--recording", job, "--json")
        assert [check["status"] for check in json.loads(done.stdout)["checks"]] == ["ok"] * n_checks
