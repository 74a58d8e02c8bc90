# SPDX-License-Identifier: LGPL-2.1-or-later
"""melspec reads all of an ordinary file, and says why when it reads less."""

import functools
import os
import shutil
import struct
import subprocess

import numpy as np
import pytest
from recordings import levels_of, melspec, noise, tone, write_wav

pytestmark = pytest.mark.skipif(
    not shutil.which("sndfile-convert") or not shutil.which("flac"),
    reason="needs sndfile-convert and flac",
)

RATE = 48000
LENGTH = 8 * RATE
# One band, with a frame for every 100 samples, is quick and shows a loss of 2 ms.
OPTIONS = ("--window=100", "--hop=100", "--bands=1")
N_FRAMES = LENGTH // 100
ID3V1 = b"TAG" + b"Title".ljust(125, b"\0")
ID3V2 = b"ID3\x03\0\0\0\0\x10\0" + bytes(2048)


@pytest.fixture(scope="module")
def encode(tmp_path_factory):
    """Returns a file's bytes. Its start is noise, so that an MP3's first frames are its largest."""
    folder = tmp_path_factory.mktemp("encoded")

    @functools.cache
    def encode(suffix, rate=RATE, channels=1):
        samples = tone(1000, LENGTH, rate)
        samples[: LENGTH // 8] = noise(LENGTH // 8)
        source = write_wav(folder / "source.wav", np.tile(samples, (channels, 1)).T, rate)
        encoding = {"ogg": [], "mp3": [], "opus": ["-opus"]}.get(suffix, ["-pcm16"])
        target = folder / f"target.{suffix}"
        subprocess.run(["sndfile-convert", *encoding, source, target], check=True)
        return target.read_bytes()

    return encode


@pytest.fixture
def read(tmp_path):
    """Returns the levels of a file, or with `piped` those of a pipe, and the warnings."""

    def read(data, piped=False):
        path = tmp_path / "recording"
        path.write_bytes(data)
        if piped:
            path = tmp_path / "pipe"
            path.symlink_to("/dev/stdin")
            with subprocess.Popen(["cat", tmp_path / "recording"], stdout=subprocess.PIPE) as cat:
                levels, done = levels_of(path, *OPTIONS, stdin=cat.stdout)
        else:
            levels, done = levels_of(path, *OPTIONS)
        return levels[:, 0], done.stderr

    return read


def run_flac(samples, bits, *options):
    """Encodes from a pipe to a pipe, so that the file does not know its length."""
    whole = np.round(samples * 2 ** (bits - 1)).astype("<i4") << (32 - bits)
    width = (bits + 7) // 8
    data = whole.view("u1").reshape(-1, 4)[:, 4 - width :].tobytes()
    form = struct.pack("<HHIIHHHHI", 0xFFFE, 1, RATE, RATE * width, width, 8 * width, 22, bits, 4)
    form += bytes.fromhex("0100000000001000800000aa00389b71")
    wav = b"RIFF\xff\xff\xff\xffWAVEfmt (\0\0\0" + form + b"data\xff\xff\xff\xff" + data
    command = ["flac", "-0", "--silent", "--ignore-chunk-sizes", "--stdout", *options, "-"]
    return subprocess.run(command, input=wav, capture_output=True, check=True).stdout


def replace_after(data, marker, offset, new):
    at = data.index(marker) + offset
    return data[:at] + new + data[at + len(new) :]


def without_xing_frame(data):
    at = data.index(b"\xff\xfb", data.index(b"LAME"))
    assert b"Xing" in data[:at]
    return data[at:]


def damage(data):
    at = len(data) // 2
    return data[:at] + b"\x55" * 700 + data[at + 700 :]


CONTAINERS = ["wav", "aiff", "au", "w64", "rf64", "caf", "flac", "ogg", "opus", "mp3"]


@pytest.mark.parametrize("suffix", CONTAINERS)
def test_whole_from_a_pipe_and_cut(encode, read, suffix):
    data = encode(suffix)
    whole, warning = read(data, piped=True)
    assert (len(whole), warning) == (N_FRAMES, "")

    part, warning = read(data[: len(data) * 4 // 5])
    assert N_FRAMES / 2 < len(part) < N_FRAMES
    assert part == pytest.approx(whole[: len(part)], abs=0.01)
    assert "cut short" in warning


def test_mp3_without_a_stated_length(encode, read):
    data = without_xing_frame(encode("mp3"))
    levels, warning = read(data)
    # Nothing says how much the encoder added at the ends.
    assert (len(levels), warning) == (pytest.approx(N_FRAMES + 20, abs=20), "")

    assert "cut short" in read(data[:-20])[1]


def test_mp3_that_starts_inside_a_frame(encode, read):
    levels, warning = read(without_xing_frame(encode("mp3"))[100:])
    assert (len(levels), warning) == (pytest.approx(N_FRAMES, abs=40), "")


@pytest.mark.parametrize("suffix", ["mp3", "flac", "wav", "aiff"])
def test_tags_are_no_damage(encode, read, suffix):
    levels, warning = read(ID3V2 + encode(suffix) + ID3V1)
    assert (len(levels), warning) == (N_FRAMES, "")


@pytest.mark.parametrize(
    "suffixes", [("ogg", "ogg"), ("opus", "ogg", "opus"), ("flac", "flac"), ("mp3", "mp3")]
)
def test_chained_streams(encode, read, suffixes):
    levels, warning = read(b"".join(encode(s, RATE, 1 + i % 2) for i, s in enumerate(suffixes)))
    padding = 60 if "mp3" in suffixes else 0
    assert (len(levels), warning) == (pytest.approx(len(suffixes) * N_FRAMES, abs=padding), "")


@pytest.mark.parametrize("suffix", ["ogg", "flac"])
def test_chain_that_changes_its_rate(encode, read, suffix):
    levels, warning = read(encode(suffix) + encode(suffix, RATE // 2) + encode(suffix))
    assert (len(levels), warning) == (4 * N_FRAMES, "")
    # The second stream's tone keeps its pitch and its level, up to its end.
    for frame in 2 * N_FRAMES, 3 * N_FRAMES - 20:
        tones = levels[frame - 120 : frame].mean(), levels[N_FRAMES - 200 : N_FRAMES - 80].mean()
        assert tones[0] == pytest.approx(tones[1], abs=0.3)

    levels, warning = read(encode(suffix, RATE // 2) + encode(suffix))
    assert len(levels) == pytest.approx(1.5 * N_FRAMES, abs=1)
    assert "from 24000 Hz to 48000 Hz, and what is above 12000 Hz is left out" in warning


@pytest.mark.parametrize("suffix", ["ogg", "opus", "flac", "mp3"])
def test_what_follows_damage_is_read(encode, read, suffix):
    levels, warning = read(damage(encode(suffix)))
    assert len(levels) > N_FRAMES / 2
    assert levels[-50] == pytest.approx(read(encode(suffix))[0][-50], abs=1)
    assert "cannot be decoded" in warning


@pytest.mark.parametrize(("bits", "options"), [(12, []), (20, []), (16, ["--ogg"])])
def test_flac_of_any_depth_and_unknown_length(tmp_path, read, bits, options):
    samples = np.round(noise(LENGTH // 8) * 2048) / 2048
    data = run_flac(samples, bits, *options)
    expected = read(write_wav(tmp_path / "same.wav", samples, RATE).read_bytes())[0]

    levels, warning = read(data)
    assert (list(levels), warning) == (list(expected), "")
    assert "cut short" in read(data[:-500])[1]


@pytest.mark.parametrize(
    ("suffix", "marker", "offset", "size"),
    [
        ("wav", b"data", 4, b"\xff\xff\xff\xff"),
        ("wav", b"data", 4, b"\x00\xf0\xff\x7f"),
        ("wav", b"data", 4, bytes(4)),
        ("aiff", b"SSND", 4, b"\x7f\x00\x00\x08"),
        ("au", b".snd", 8, b"\xff\xff\xff\xff"),
        ("au", b".snd", 8, bytes(4)),
    ],
)
def test_unknown_length(encode, read, suffix, marker, offset, size):
    levels, warning = read(replace_after(encode(suffix), marker, offset, size))
    assert (list(levels), warning) == (list(read(encode(suffix))[0]), "")


@pytest.mark.parametrize(
    ("suffix", "marker", "offset", "order"), [("wav", b"data", 4, "<I"), ("au", b".snd", 8, ">I")]
)
def test_header_that_gives_too_little(encode, read, suffix, marker, offset, order):
    levels, warning = read(replace_after(encode(suffix), marker, offset, struct.pack(order, 20000)))
    assert len(levels) == 100
    assert "past the length" in warning


def test_cut_behind_many_tags(encode, read):
    wav = encode("wav")
    at = wav.index(b"data")
    tags = (b"JUNK" + struct.pack("<I", 4) + bytes(4)) * 400
    assert "cut short" in read(wav[:at] + tags + wav[at:-9000])[1]


def test_endless_pipe_is_refused(tmp_path):
    done = melspec("/dev/zero", tmp_path / "out.png")
    assert (done.returncode, os.listdir(tmp_path)) == (1, [])
    assert "not in a known audio format" in done.stderr
