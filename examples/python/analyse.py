# SPDX-License-Identifier: LGPL-2.1-or-later
"""Describes how a recording changes over time: analyse.py FILE.

It is an ordinary SciPy and librosa script, and knows nothing of what may speed it up.
"""

import sys

import librosa
import numpy
import scipy.signal
import soundfile

SEGMENT_SECONDS = 60


def main(path: str) -> None:
    with soundfile.SoundFile(path) as file:
        rate = file.samplerate
        print("minute   strongest tone   brightness   level   rise")

        blocks = file.blocks(SEGMENT_SECONDS * rate, dtype="float32", always_2d=True)
        for minute, block in enumerate(blocks):
            samples = block.mean(axis=1)
            hertz, power = scipy.signal.welch(samples, rate, nperseg=1024, noverlap=768)
            _, _, frames = scipy.signal.spectrogram(samples, rate, nperseg=1024, noverlap=768)
            bands = librosa.feature.melspectrogram(y=samples, sr=rate, hop_length=256)

            brightness = hertz @ power / max(power.sum(), 1e-30)
            levels = 10 * numpy.log10(frames.sum(axis=0) * hertz[1] + 1e-12)
            rise = numpy.diff(10 * numpy.log10(bands.sum(axis=0) + 1e-12)).max(initial=0)
            print(
                f"{minute:6}   {hertz[power.argmax()]:11.0f} Hz   {brightness:7.0f} Hz"
                f"  {numpy.median(levels):3.0f} dB  {rise:2.0f} dB"
            )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("Usage: analyse.py FILE")
    main(sys.argv[1])
