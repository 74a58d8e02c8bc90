# SPDX-License-Identifier: LGPL-2.1-or-later
"""If one of these fails after a message changed, run `./dev translate` and fill in what is new."""

import re
import shutil
import subprocess
import sys

import pytest


def list_messages(template):
    command = ["msgcat", "--sort-output", "--no-location", "--no-wrap", template]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_potfiles_and_the_template_are_whole(source_dir, tmp_path):
    subprocess.run([sys.executable, source_dir / "tools/messages.py", tmp_path], check=True)

    assert (source_dir / "po/POTFILES").read_text() == (tmp_path / "POTFILES").read_text()
    assert list_messages(source_dir / "po/coheriq-1.pot") == list_messages(
        tmp_path / "coheriq-1.pot"
    )


@pytest.mark.parametrize("language", ["de", "es"])
def test_a_translation_is_complete(source_dir, language):
    file = source_dir / f"po/{language}.po"

    subprocess.run(["msgcmp", file, source_dir / "po/coheriq-1.pot"], check=True)
    subprocess.run(["msgfmt", "--check-format", "--output-file=/dev/null", file], check=True)


@pytest.mark.parametrize(("language", "word"), [("de", "Meinten Sie"), ("es", "¿Quiso decir")])
def test_a_moved_library_finds_its_translations(build_dir, tmp_path, run_in_german, language, word):
    config = (build_dir / "coheriq/config.h").read_text()
    libdir = tmp_path / "a/b/c/lib"
    libdir.mkdir(parents=True)
    localedir = libdir / re.search(r'LOCALEDIR_FROM_LIBDIR "(.*)"', config)[1]
    shutil.copy(build_dir / "coheriq/libcoheriq-1.so.0", libdir)
    shutil.copytree(build_dir / "po" / language, localedir.resolve() / language)

    result = run_in_german(
        "coheriq",
        "list",
        "kernelz",
        status=1,
        LANGUAGE=language,
        LD_LIBRARY_PATH=str(libdir),
        COHERIQ_PLUGIN_PATH=str(build_dir / "coheriq/coheriq-1/engines"),
    )

    assert word in result.stderr
