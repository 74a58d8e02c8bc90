# SPDX-License-Identifier: LGPL-2.1-or-later
"""The viewer in a real window, driven by keys, and judged by its title and its pixels."""

import os
import subprocess
import time
import wave
from pathlib import Path

import numpy as np
import pytest

WIDTH, HEIGHT = 1280, 720
SIDEBAR = 850


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


class Desktop:
    def __init__(self, folder, display):
        self.folder = folder
        self.env = {
            **os.environ,
            "DISPLAY": display,
            "HOME": str(folder),
            "XDG_CACHE_HOME": str(folder / "cache"),
            "XDG_CONFIG_HOME": str(folder / "config"),
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
            "GDK_BACKEND": "x11",
            "GSETTINGS_BACKEND": "keyfile",
            "GSK_RENDERER": "cairo",
            "GTK_A11Y": "none",
            "G_DEBUG": "fatal-criticals",
        }
        self.viewer = None

    def xdotool(self, *arguments):
        return subprocess.run(
            ["xdotool", *arguments], env=self.env, capture_output=True, text=True
        ).stdout.strip()

    def start(self, *files, engine="reference"):
        self.viewer = subprocess.Popen(
            ["coheriq-viewer", *files], env={**self.env, "COHERIQ_KERNELS_ENGINE": engine}
        )

    def focus(self, title):
        """Waits for a window whose title matches."""

        def find():
            assert self.viewer.poll() is None
            return self.xdotool("search", "--onlyvisible", "--name", title)

        self.xdotool("windowfocus", "--sync", wait_until(find))

    def press(self, key):
        self.xdotool("key", "--delay", "300", *key.split())

    def press_until(self, key, condition):
        """With no window manager, a key that comes just as the focus moves may be lost."""
        next_press = 0

        def has_worked():
            nonlocal next_press
            if time.monotonic() > next_press and not condition():
                self.press(key)
                next_press = time.monotonic() + 10
            return condition()

        wait_until(has_worked)

    def choose_reference(self):
        """Picks the second engine of the list, which comes after `auto`."""
        settings = self.folder / "config/glib-2.0/settings/keyfile"
        self.press_until(
            "alt+e Home Down Return",
            lambda: settings.exists() and "'reference'" in settings.read_text(),
        )

    def get_pixels(self):
        dump = (self.folder / "Xvfb_screen0").read_bytes()[-WIDTH * HEIGHT * 4 :]
        return np.frombuffer(dump, np.uint8).reshape(HEIGHT, WIDTH, 4)[..., 2::-1].astype(int)

    def count_bars(self):
        """Counts the stripes of the accent colour in the sidebar."""
        pixels = self.get_pixels()[:, SIDEBAR:]
        has_blue = (pixels[..., 2] - pixels[..., 0] > 150).any(axis=1)
        return np.count_nonzero(has_blue[1:] & ~has_blue[:-1])

    def count_colourful_rows(self):
        pixels = self.get_pixels()[:, :SIDEBAR]
        return np.count_nonzero((np.ptp(pixels, axis=2) > 60).sum(axis=1) > 400)

    def list_helpers(self):
        parents = {}
        for stat in Path("/proc").glob("[0-9]*/stat"):
            try:
                parents[stat.parent.name] = stat.read_text().rpartition(")")[2].split()[1]
            except OSError:
                continue
        return [pid for pid, parent in parents.items() if parent == str(self.viewer.pid)]

    def close(self):
        self.press_until("ctrl+w", lambda: self.viewer.poll() is not None)
        assert self.viewer.returncode == 0


@pytest.fixture
def desktop(tmp_path):
    screen = ["-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-fbdir", tmp_path]
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", *screen]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        desktop = Desktop(tmp_path, ":" + server.stdout.readline().strip())
        yield desktop
        if desktop.viewer:
            desktop.viewer.kill()
            desktop.viewer.wait()
        server.terminate()


@pytest.fixture
def recording(tmp_path):
    path = tmp_path / "noise <b>&.wav"
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, 44100, 0, "NONE", ""))
        file.writeframes(np.random.default_rng(1).integers(-9000, 9000, 88200, "<i2").tobytes())
    return path


def test_opening_a_file_from_the_dialog(desktop, recording):
    desktop.start()
    desktop.focus("^Spectrogram Viewer$")
    assert desktop.count_colourful_rows() == 0

    desktop.press_until("ctrl+o", lambda: desktop.xdotool("search", "--name", "^Open Audio"))
    desktop.focus("^Open Audio File$")
    desktop.press("ctrl+l")
    desktop.xdotool("type", str(recording))
    # A completion that comes late leaves its text behind the cursor.
    desktop.xdotool("key", "shift+End", "Delete")
    desktop.press_until("Return", lambda: desktop.xdotool("search", "--name", "^noise"))

    desktop.focus(r"^noise <b>&\.wav .* Computed by reference in")
    wait_until(lambda: desktop.count_colourful_rows() > 200)
    desktop.close()


@pytest.mark.parametrize(
    ("name", "engine"), [("missing <b>.wav", "reference"), ("noise <b>&.wav", "none")]
)
def test_a_bad_file_or_engine_is_shown_and_survived(desktop, recording, name, engine):
    desktop.start(recording.parent / name, engine=engine)

    desktop.focus("Failed$")
    desktop.close()


def test_a_probe_can_be_cancelled_and_then_gives_bars(desktop, recording):
    desktop.start(recording)
    desktop.focus("Computed by")
    assert desktop.count_bars() == 0

    desktop.press_until("ctrl+shift+r", desktop.list_helpers)
    desktop.press("Escape")
    wait_until(lambda: not desktop.list_helpers() and desktop.count_bars() == 0)
    assert not any(
        '"fft"' in file.read_text() for file in desktop.folder.glob("cache/coheriq/**/*.json")
    )

    desktop.press_until("ctrl+r", desktop.list_helpers)
    wait_until(lambda: desktop.count_bars() >= 4)
    desktop.close()


def test_auto_is_the_default_and_can_be_cancelled_and_tried_again(desktop, recording):
    desktop.start(recording, engine="")
    desktop.focus("Computing…$")
    wait_until(desktop.list_helpers)

    desktop.press_until("Escape", lambda: desktop.xdotool("search", "--name", "Cancelled$"))
    assert not desktop.list_helpers()

    desktop.press_until("alt+t", desktop.list_helpers)
    desktop.focus("Computed by")
    wait_until(lambda: desktop.count_bars() >= 4)
    desktop.close()


def test_another_engine_comes_with_a_restart_and_is_kept(desktop, recording):
    desktop.start(recording, engine="trace")
    desktop.focus("Computed by trace")

    desktop.choose_reference()
    desktop.press_until("alt+r", lambda: desktop.xdotool("search", "--name", "by reference"))
    desktop.focus(r"^noise <b>&\.wav .* Computed by reference in")
    desktop.close()

    desktop.start(recording, engine="")
    desktop.focus("Computed by reference")
    assert desktop.count_bars() == 0
    desktop.close()


def test_an_engine_that_fails_is_replaced_without_a_restart(desktop, recording):
    desktop.start(recording, engine="none")
    desktop.focus("Failed$")

    desktop.choose_reference()
    desktop.focus("Computed by reference")
    desktop.close()


def test_a_long_file_can_be_cancelled(desktop, tmp_path):
    with wave.open(str(tmp_path / "long.wav"), "wb") as file:
        file.setparams((1, 1, 44100, 0, "NONE", ""))
        file.writeframes(bytes(range(256)) * 400_000)

    desktop.start(tmp_path / "long.wav")
    desktop.focus("Computing…$")
    desktop.press_until("alt+n", lambda: desktop.xdotool("search", "--name", "Cancelled$"))
    assert desktop.count_colourful_rows() == 0
    desktop.close()
