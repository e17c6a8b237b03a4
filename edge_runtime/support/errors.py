"""The exceptions that a user is meant to see."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

_WRONG_PATH = {
    errno.EACCES,
    errno.EEXIST,
    errno.EISDIR,
    errno.ELOOP,
    errno.ENAMETOOLONG,
    errno.ENOENT,
    errno.ENOTDIR,
    errno.EPERM,
    errno.EROFS,
}


class GestureError(Exception):
    """A problem with the user's input or set-up. The message names the cause and the fix."""


class TransientError(GestureError):
    """A problem that may pass with no change of settings, such as a busy port or a full disk."""


@contextmanager
def error_context(subject: object) -> Iterator[None]:
    """Put the name of `subject`, usually a file, before the message of any problem inside."""
    try:
        yield
    except GestureError as error:
        kind = TransientError if isinstance(error, TransientError) else GestureError
        raise kind(f"{subject}: {error}") from error
    except OSError as error:
        kind = GestureError if error.errno in _WRONG_PATH else TransientError
        raise kind(f"{subject}: {error.strerror or error}.") from error
