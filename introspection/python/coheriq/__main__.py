# SPDX-License-Identifier: LGPL-2.1-or-later
"""The coheriq command, in a process that knows Python's domains and entry points."""

import contextlib
import importlib
import itertools
import locale
import os
import signal
import sys

from . import _command, _source
from ._core import _
from ._domain import domains, publish_signatures
from ._lookup import import_domain, split_choice

EXIT_USAGE = 2
OPTIONS_WITH_VALUES = ("--class", "--folder", "--keep", "--language", "--recording")


def _named_domains(arguments: list[str]) -> list[str]:
    own = list(itertools.takewhile(lambda argument: argument != "--", arguments))
    words = [
        word
        for before, word in itertools.pairwise(own)
        if not word.startswith("-") and before not in OPTIONS_WITH_VALUES
    ]
    if arguments[:1] == ["run"]:
        return [split_choice(word)[0] for word in words]

    words += arguments[len(own) + 1 :]
    if arguments[:1] == ["new"] and "engine" in words:
        return words[words.index("engine") + 1 :][:1]
    return words[:1] if arguments[:1] in (["list"], ["inspect"], ["verify"], ["probe"]) else []


def _describe_domains(names: list[str]) -> None:
    """Imports the modules of declared candidates, for their signatures."""
    for name in names:
        for candidate in domains[name].candidates.values() if name in domains else ():
            # The engine may be there just because the reference's dependencies are not.
            with contextlib.suppress(Exception):
                candidate.load_reference()
    publish_signatures()


def main(arguments: list[str]) -> int:
    with contextlib.suppress(locale.Error):
        locale.setlocale(locale.LC_ALL, "")

    modules = []
    while arguments and arguments[0].partition("=")[0] == "--import":
        _option, sign, module = arguments.pop(0).partition("=")
        if not sign and arguments:
            module = arguments.pop(0)
        if not module:
            print("coheriq:", _("--import needs the name of a module"), file=sys.stderr)
            return EXIT_USAGE
        modules.append(module)

    # Standard output is for the report, whatever a module prints.
    with contextlib.redirect_stdout(sys.stderr):
        try:
            for name in modules:
                importlib.import_module(name)
            for name in _named_domains(arguments):
                import_domain(name)
        except (Exception, SystemExit) as error:
            message = _("Cannot import {}: {}: {}").format(name, type(error).__name__, error)
            print("coheriq:", message, file=sys.stderr)
            return 1

        if arguments[:1] in (["inspect"], ["new"]):
            _describe_domains(_named_domains(arguments))
        _source.source.lists_domains = arguments[:1] == ["list"] and not _named_domains(arguments)

        # As in the C program, and for the one that `run` starts.
        for number in (signal.SIGINT, signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(number, signal.SIG_DFL)
        status = _command.main([b"coheriq", *map(os.fsencode, arguments)])

    if arguments[:1] in (["--help"], ["-h"], ["help"]):
        print(_("Before COMMAND, “--import MODULE” imports a module that defines a domain."))
    return status


def run_script() -> int:
    """The `coheriq` command that pip installs."""
    return main(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(run_script())
