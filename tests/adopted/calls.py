# SPDX-License-Identifier: LGPL-2.1-or-later
"""Makes seeded random calls of a library, and stores all that a caller could notice of each.

Usage: calls.py DOMAIN COUNT SCALE FILE. It knows nothing of Coheriq. SCALE multiplies the lengths.
"""

import copy
import importlib
import pickle
import random
import sys
import warnings
from pathlib import Path

import numpy as np

SOUNDS = Path("/usr/share/sounds/freedesktop/stereo")
REAL = ["f8"] * 8 + ["f4"] * 6 + ["i8", "i2", "u1", "?", "f2", "g", ">f8"]
ANY = REAL + ["c16"] * 9 + ["c8"] * 6 + [">c8"]

chance = random.Random(17)
generator = np.random.default_rng(17)


def pick(usual, odd=(), rate=0.04):
    return chance.choice(odd if odd and chance.random() < rate else usual)


def some(**choices):
    """Leaves out about half of the arguments."""
    return {name: value for name, value in choices.items() if chance.random() < 0.5}


def make_array(shape, types):
    dtype = np.dtype(pick(types))
    x = generator.standard_normal(shape) * 20 + 40
    x = np.abs(x) if dtype.kind == "u" else x
    x = (x + 20j * generator.standard_normal(shape) if dtype.kind == "c" else x).astype(dtype)
    if dtype.kind in "fc" and x.size and chance.random() < 0.04:
        x.flat[chance.randrange(x.size)] = pick([np.nan, np.inf])
    if dtype.kind == "c" and x.size and chance.random() < 0.02:
        x.imag.flat[chance.randrange(x.size)] = np.inf

    layouts = [
        np.asfortranarray,
        np.flip,
        lambda x: np.repeat(x, 2, -1)[..., ::2],
        np.ndarray.tolist,
    ]
    return pick([np.asarray] * 8 + layouts, [np.ma.masked_array])(x)


def make_shape(rank, scale):
    shape = [pick([1, 2, 3, 4, 7, 8, 12, 17], [0], 0.01) for _ in range(rank)]
    shape[chance.randrange(rank)] *= pick([scale] * 5 + [1200])
    return shape


def transform(module, scale):
    names = [
        k + r for k in ("fft", "ifft", "rfft", "irfft", "hfft", "ihfft") for r in ("", "2", "n")
    ]
    name = pick([name for name in names if hasattr(module, name)])
    rank = chance.randint(2 if name.endswith("2") else 1, 3)
    x = make_array(
        make_shape(rank, scale), pick([REAL if name[:2] in ("rf", "ih") else ANY], [ANY])
    )
    options = some(norm=pick([None, "ortho", "forward", "backward"], ["none", 1, []]))

    def length():
        return pick([1, 2, 5, 8, 31, np.int64(6)], [0, -1, 4.0, None, True])

    if name.endswith("fft"):
        options |= some(n=length(), axis=pick(range(-rank, rank), [rank, 0.0, None]))
    else:
        count = 2 if name.endswith("2") else chance.randint(1, rank)
        axes = [a - pick([0, rank]) for a in chance.sample(range(rank), count)]
        options |= some(s=[length() for _ in axes], axes=pick([tuple(axes)], [(0, 0), (), 0, (5,)]))

    if module.__name__ == "scipy.fft":
        options |= some(overwrite_x=pick([True, False]), workers=pick([1, 2, -1], [0, -999]))
    elif chance.random() < 0.2:
        dtype = pick(["c16", "c8", "f8"] + [np.asarray(x).dtype] * 4)
        options["out"] = pick([np.zeros(np.shape(x), dtype, pick("CF"))] * 3 + [x], [None])
    return name, (x,), options


def convolution(scale):
    rank = chance.randint(1, 3)
    shapes = [make_shape(rank, scale), [pick([1, 2, 3, 5, 9]) for _ in range(rank)]]
    chance.shuffle(shapes)
    axes = pick([None] * 3 + [-1, chance.sample(range(rank), chance.randint(1, rank))], [(), 7])
    options = some(mode=pick(["full", "same", "valid"], ["wrap"]), axes=axes)
    return "fftconvolve", [make_array(shape, ANY) for shape in shapes], options


def spectrum(module, scale):
    name = pick(["welch", "periodogram", "spectrogram", "fftconvolve"])
    if name == "fftconvolve":
        return convolution(scale)

    rank, length = pick([1, 1, 2, 3]), pick([256, 300, 777, 1024], [0, 1, 100]) * scale
    axis = chance.randrange(rank)
    x = make_array(
        [length if a == axis else chance.randint(1, 3) for a in range(rank)], pick([REAL], [ANY])
    )
    width = length if name == "periodogram" else pick([1, 2, 16, 33, 100, 256], [0, 5000, 16.0])
    taper = np.hamming(int(width))
    windows = ["hann", "boxcar", ("kaiser", 5), taper, taper.tolist()]
    options = {"axis": axis - pick([0, rank])} | some(
        fs=pick([1, 8000, 0.25], [0, -1, "1"]),
        window=pick(
            windows, ["none", taper[1:], 0 * taper, taper.astype("f4"), 1j * taper, None], 0.1
        ),
        nfft=pick([None, 256, 301, length + 3], [0, 7]),
        detrend=pick(["constant", False], ["linear", None, "odd", np.negative], 0.1),
        return_onesided=pick([True], [False]),
        scaling=pick(["density", "spectrum"], ["loud"]),
    )
    if name != "periodogram":
        options |= some(nperseg=width, noverlap=pick([0, int(width) // 3], [-2, 999]))
    if name == "welch":
        options |= some(average=pick(["mean"], ["median", "mode"], 0.1))
    if name == "spectrogram":
        options |= some(mode=pick(["psd", "complex", "magnitude"], ["power"]))
    return name, (x,), options


def sound(module, scale):
    if chance.random() < 0.3:
        recording = pick(sorted(SOUNDS.glob("*.oga")))
        y, rate = module.load(recording, sr=None, mono=pick([True, False]), duration=1)
    else:
        shape = [*pick([(), (), (2,), (2, 3)]), pick([2048, 3001, 9000], [0, 100]) * scale]
        y, rate = make_array(shape, ["f4", "f8"] * 9 + ["f2", "i2"]), 22050

    n_fft = pick([2048, 512, 401, 255], [1, 64.0])
    options = some(
        hop_length=pick([None, 100, 199, 256, 700], [0, 1.5]),
        win_length=pick([None, 200, 255], [0, 5000]),
        window=pick(["hann", ("kaiser", 4), 3.0, np.hamming], ["none", np.ones(200), np.ones(3)]),
        center=pick([True, False]),
        pad_mode=pick(["constant", "constant", "reflect"], ["edge", "wrap", "odd"], 0.1),
    ) | pick([{}, {"n_fft": n_fft}])
    if chance.random() < 0.5:
        return "stft", (y,), options | some(dtype=pick([None, np.complex64, complex], [float, "F"]))

    return (
        "feature.melspectrogram",
        (),
        {"y": y, "sr": rate}
        | options
        | some(
            power=pick([2, 2.0], [1.0], 0.1),
            n_mels=pick([20, 40], [300]),
            fmin=pick([0.0, 80]),
            fmax=pick([None, 8000], [50_000]),
            htk=pick([True, False]),
            norm=pick(["slaney", None, 1], ["odd"]),
            dtype=pick([np.float32, np.float64], [int]),
        ),
    )


def show(value):
    if isinstance(value, np.ndarray):
        return f"{value.dtype}{value.shape}{value.strides}"
    return getattr(value, "__name__", repr(value)[:30])


def observe(module, name, args, options):
    function = module
    for part in name.split("."):
        function = getattr(function, part)

    call = f"{name} {[*map(show, args)]} { {key: show(value) for key, value in options.items()} }"
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            result = function(*args, **options)
        except Exception as error:
            result = f"{type(error).__name__}: {error}"

    parts = result if isinstance(result, tuple) else (result,)
    given = [x for x in (*args, *options.values()) if isinstance(x, np.ndarray)]
    arrays = [part for part in parts if isinstance(part, np.ndarray)]
    return {
        "call": call,
        "warnings": [(w.category, str(w.message), w.filename, w.lineno) for w in caught],
        "sharing": [np.may_share_memory(a, x) for a in arrays for x in given],
        "flags": [{f for f in "CFW" if a.flags[f]} for a in arrays],
        "is_single": any(x.dtype.char in "efF" for x in given),
        "values": copy.deepcopy([*parts, *given]),
    }


def main(domain, count, scale, path):
    module = importlib.import_module(domain)
    make = {"scipy.signal": spectrum, "librosa": sound}.get(domain, transform)
    with open(path, "wb") as file:
        for _ in range(int(count)):
            pickle.dump(observe(module, *make(module, int(scale))), file)


if __name__ == "__main__":
    main(*sys.argv[1:])
