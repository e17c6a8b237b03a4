"""The one exception that a user is meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager


class GestureError(Exception):
    """A problem with the user's input or set-up. The message names the cause and the fix."""


@contextmanager
def about(subject: object) -> Iterator[None]:
    """Put the name of `subject`, usually a file, before the message of any problem inside."""
    try:
        yield
    except GestureError as error:
        raise GestureError(f"{subject}: {error}") from error
    except OSError as error:
        raise GestureError(f"{subject}: {error.strerror or error}.") from error
