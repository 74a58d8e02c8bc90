# SPDX-License-Identifier: LGPL-2.1-or-later
"""The exceptions, and their way to and from GError."""

import threading
from collections.abc import Callable
from typing import Any

from ._core import Coheriq, GLib, _


class CoheriqError(RuntimeError):
    """The base of all Coheriq's exceptions."""


class CoheriqLibraryError(CoheriqError):
    """A domain or an engine was misused, or does not work."""


class CoheriqDomainError(CoheriqLibraryError):
    """A domain was misused or badly named, or it is too late to enable that engine."""


class CoheriqEngineError(CoheriqLibraryError):
    """An engine was misused or badly named, or failed to load or to start."""


class CoheriqEngineInheritanceError(CoheriqEngineError):
    """A base of an engine is missing, or the bases have no consistent order."""


class CoheriqUserError(CoheriqError):
    """Something was asked for that does not exist."""


class CoheriqDomainNotFoundError(CoheriqUserError):
    """No domain has that name."""


class CoheriqEngineNotFoundError(CoheriqUserError):
    """The domain has no engine of that name."""


class CoheriqTypeError(CoheriqUserError, TypeError):
    """An argument has the wrong type."""


# Tracebacks and pickles name them as users import them.
for _class in list(vars().values()):
    if isinstance(_class, type) and issubclass(_class, CoheriqError):
        _class.__module__ = "coheriq"

CORE_ERRORS = "coheriq-error-quark"
PYTHON_ERRORS = "coheriq-python-error-quark"

_BY_CODE: dict[int, type[CoheriqError]] = {
    Coheriq.Error.DOMAIN: CoheriqDomainError,
    Coheriq.Error.SETTLED: CoheriqDomainError,
    Coheriq.Error.REENTERED: CoheriqDomainError,
    Coheriq.Error.INHERITANCE: CoheriqEngineInheritanceError,
    Coheriq.Error.DOMAIN_NOT_FOUND: CoheriqDomainNotFoundError,
    Coheriq.Error.ENGINE_NOT_FOUND: CoheriqEngineNotFoundError,
}

# The exception that this thread last turned into a GError, and that error's message.
_crossing = threading.local()


def printable(text: str) -> str:
    """Escapes what a C string in UTF-8 cannot hold."""
    return text.encode("utf-8", "backslashreplace").decode().replace("\0", r"\0")


def to_gerror(exception: BaseException) -> Any:
    """Returns the GError that carries an exception through C, and keeps it for the other side."""
    if isinstance(exception, GLib.Error):
        return exception

    name = type(exception).__name__
    message = printable(f"{name}: {exception}" if str(exception) else name)
    _crossing.latest = (message, exception)

    if isinstance(exception, CoheriqEngineInheritanceError):
        return GLib.Error(printable(str(exception)), CORE_ERRORS, int(Coheriq.Error.INHERITANCE))
    return GLib.Error(message, PYTHON_ERRORS, 0)


def _take_cause(message: str) -> BaseException | None:
    sent, exception = vars(_crossing).pop("latest", ("", None))
    # The core puts its own words around a message. One that it does not quote is an older one.
    gist = (str(exception) if isinstance(exception, CoheriqError) else sent).rstrip(". \t\r\n")
    return exception if printable(gist) in message else None


def from_gerror(domain: str, code: int, message: str) -> BaseException:
    """Returns the exception for a GError: the original one, if it began as an exception."""
    cause = _take_cause(message)
    if cause is not None and (domain == PYTHON_ERRORS or isinstance(cause, KeyboardInterrupt)):
        return cause

    kind = _BY_CODE.get(code, CoheriqEngineError) if domain == CORE_ERRORS else CoheriqEngineError
    exception = kind(message)
    exception.__cause__ = cause
    return exception


def call(function: Callable[..., Any], *args: object) -> Any:
    """Calls a function of the core, and raises what its GError stands for."""
    try:
        return function(*args)
    except GLib.Error as error:
        exception = from_gerror(error.domain, error.code, error.message)
    # The traceback must not keep a builder, which holds its name for as long as it lives.
    del function
    raise exception


def check_text(value: object, argument: str, error: type[CoheriqError]) -> str:
    """Returns a value that can go to C as a string. The core judges the rest."""
    if not isinstance(value, str):
        raise CoheriqTypeError(
            _("The argument “{}” must be a string, not {}").format(argument, type(value).__name__)
        )
    if printable(value) != value:
        raise error(_("“{}” is not valid text for “{}”").format(printable(value[:80]), argument))
    return value
