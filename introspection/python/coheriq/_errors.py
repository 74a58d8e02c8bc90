# SPDX-License-Identifier: LGPL-2.1-or-later
"""The exceptions, and their way to and from GError."""

from __future__ import annotations

import _thread
import sys

from ._core import _, native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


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


class CoheriqWarning(UserWarning):
    """The base of all Coheriq's warnings."""


class CoheriqDomainWarning(CoheriqWarning):
    """A domain is not named after a module. It is issued only if a warning filter names it."""


# Tracebacks and pickles name them as users import them.
for _class in list(vars().values()):
    if isinstance(_class, type) and issubclass(_class, CoheriqError | CoheriqWarning):
        _class.__module__ = "coheriq"


# Libraries that were written for Qiskit's package catch the second base of these.
class DomainTypeError(CoheriqTypeError, CoheriqDomainError):
    """An argument about a domain has the wrong type."""


class EngineTypeError(CoheriqTypeError, CoheriqEngineError):
    """An argument about an engine has the wrong type."""


def type_error(like: type[CoheriqError], message: str) -> CoheriqTypeError:
    """Returns the error for an argument of the wrong type, where a wrong value raises `like`."""
    is_engine = issubclass(like, CoheriqEngineError | CoheriqEngineNotFoundError)
    return EngineTypeError(message) if is_engine else DomainTypeError(message)


CORE_ERRORS = "coheriq-error-quark"
RESULT_ERRORS = "coheriq-result-error-quark"
PYTHON_ERRORS = "coheriq-python-error-quark"

_BY_CODE: dict[int, type[CoheriqError]] = {
    native.COHERIQ_ERROR_DOMAIN: CoheriqDomainError,
    native.COHERIQ_ERROR_SETTLED: CoheriqDomainError,
    native.COHERIQ_ERROR_REENTERED: CoheriqDomainError,
    native.COHERIQ_ERROR_FORKED: CoheriqDomainError,
    native.COHERIQ_ERROR_INHERITANCE: CoheriqEngineInheritanceError,
    native.COHERIQ_ERROR_DOMAIN_NOT_FOUND: CoheriqDomainNotFoundError,
    native.COHERIQ_ERROR_ENGINE_NOT_FOUND: CoheriqEngineNotFoundError,
}

# The exception that this thread last turned into a GError, and that error's message.
_crossing = _thread._local()


def printable(text: str) -> str:
    """Escapes what a C string in UTF-8 cannot hold."""
    return text.encode("utf-8", "backslashreplace").decode().replace("\0", r"\0")


class Unchecked(Exception):
    """Says why a workload's result cannot be compared."""


def to_gerror(exception: BaseException) -> tuple[str, int, str]:
    """Returns the domain, code and message of the GError that carries an exception through C.

    The exception is kept for the other side.
    """
    if isinstance(exception, getattr(sys.modules.get("gi.repository.GLib"), "Error", ())):
        error: Any = exception
        return error.domain, error.code, error.message

    if isinstance(exception, Unchecked):
        return RESULT_ERRORS, native.COHERIQ_RESULT_ERROR_UNCHECKED, printable(str(exception))

    name = type(exception).__name__
    message = printable(f"{name}: {exception}" if str(exception) else name)
    _crossing.latest = (message, exception)

    if isinstance(exception, CoheriqEngineInheritanceError):
        return CORE_ERRORS, native.COHERIQ_ERROR_INHERITANCE, printable(str(exception))
    return PYTHON_ERRORS, 0, message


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


native.configure_errors(from_gerror, to_gerror)


def note_decline(domain: str, engine: str, candidate: str, decline: native.Decline) -> None:
    """Tells the core, which counts the reason, and refuses under COHERIQ_STRICT."""
    try:
        native.decline(domain, engine, candidate, printable(str(decline)) or _("no reason given"))
    except CoheriqError as error:
        raise error from decline


def check_text(value: object, argument: str, error: type[CoheriqError]) -> str:
    """Returns a value that can go to C as a string. The core judges the rest."""
    if not isinstance(value, str):
        raise type_error(
            error,
            _("The argument “{}” must be a string, not {}").format(argument, type(value).__name__),
        )
    if printable(value) != value:
        raise error(_("“{}” is not valid text for “{}”").format(printable(value[:80]), argument))
    return value
