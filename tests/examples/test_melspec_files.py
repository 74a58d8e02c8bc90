# SPDX-License-Identifier: LGPL-2.1-or-later
"""What melspec does with its command line, and with awkward inputs and outputs."""

import os
import resource
import signal

import pytest
from recordings import melspec, noise, write_wav

PNG = b"\x89PNG\r\n\x1a\n"


@pytest.fixture(autouse=True)
def recording(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_wav(tmp_path / "in.wav", noise(3000))


def assert_fails(done, *words, status=1):
    assert (done.returncode, done.stdout) == (status, "")
    for word in words:
        assert word in done.stderr


@pytest.mark.parametrize(
    ("arguments", "picture"),
    [([], "in.mel.png"), (["a.png"], "a.png"), (["-o", "b.png"], "b.png")],
)
def test_picture_goes_where_asked(tmp_path, arguments, picture):
    assert f"Picture:  {picture}\n" in melspec("in.wav", *arguments).stdout
    assert (tmp_path / picture).read_bytes().startswith(PNG)
    assert set(os.listdir()) == {"in.wav", picture}


@pytest.mark.parametrize("name", [b"<b>%s&amp;\n", b"caf\xe9", b"-o", b"x" * 240])
def test_odd_names_stay_text(name):
    os.rename(b"in.wav", name + b".wav")
    done = melspec("--", name + b".wav")

    assert (done.returncode, done.stderr) == (0, "")
    assert os.path.getsize(name + b".mel.png") > 0


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda path: None, "No such file"),
        (lambda path: path.touch(), "is empty"),
        (lambda path: path.mkdir(), "is a folder"),
        (lambda path: path.write_text("Not a sound.\n" * 99), "not in a known audio format"),
        (lambda path: write_wav(path, []), "no samples"),
        (lambda path: os.truncate(write_wav(path, noise(99)), 30), "WAV"),
    ],
)
def test_bad_input_is_refused(tmp_path, make, reason):
    make(tmp_path / "bad.wav")

    assert_fails(melspec("bad.wav", "out.png"), "“bad.wav”", reason)
    assert not os.path.exists("out.png")


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["in.wav", "a.png", "b.png"],
        ["in.wav", "a.png", "-o", "b.png"],
        ["in.wav", "--window=1"],
        ["in.wav", "--window=65537"],
        ["in.wav", "--hop=0"],
        ["in.wav", "--bands=-1"],
        ["in.wav", "--bands=many"],
    ],
)
def test_bad_usage(arguments):
    assert_fails(melspec(*arguments), "--help", status=2)


def test_unknown_engine():
    assert_fails(melspec("in.wav", engine="warp"), "“warp”", "reference")


@pytest.mark.parametrize(
    "arguments",
    [["./in.wav"], ["soft.png"], ["hard.png"], ["--values=in.wav"], ["a", "--values=./a"]],
)
def test_output_never_overwrites_input(recording, arguments):
    os.symlink("in.wav", "soft.png")
    os.link("in.wav", "hard.png")
    before = recording.read_bytes()

    assert_fails(melspec("in.wav", *arguments), "would overwrite")
    assert recording.read_bytes() == before


@pytest.mark.parametrize(("path", "reason"), [("no/a.png", "No such file"), (".", "directory")])
def test_unwritable_output(path, reason):
    assert_fails(melspec("in.wav", path), f"Cannot write “{path}”", reason)


def test_failed_write_keeps_the_old_picture(tmp_path):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    (tmp_path / "a.png").write_text("old")

    assert_fails(melspec("in.wav", "a.png", preexec_fn=limit_file_size), "File too large")
    assert (tmp_path / "a.png").read_text() == "old"
    assert set(os.listdir()) == {"in.wav", "a.png"}


def test_links_and_pipes_are_written_through(tmp_path):
    (tmp_path / "target").write_text("old")
    os.symlink("target", "link.png")
    os.mkfifo("pipe")

    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        assert melspec("in.wav", "link.png", "--values=pipe").returncode == 0
        assert pipe.read().startswith(b"\x93NUMPY")
    assert (tmp_path / "target").read_bytes().startswith(PNG)
