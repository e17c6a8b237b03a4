"""Keeping other libraries' start-up messages off a command's terminal."""

import io
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout


@contextmanager
def native_logs_hidden() -> Iterator[None]:
    """Hide what LiteRT, TensorFlow and the converters print. Their C++ ignores log levels.

    On Windows only Python's share is hidden. Replacing a console's descriptor there closes the
    handle that click writes to, and makes `print` fail.
    """
    hidden = _streams_hidden if sys.platform == "win32" else _descriptors_hidden
    with hidden(), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield


@contextmanager
def _streams_hidden() -> Iterator[None]:
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        yield


@contextmanager
def _descriptors_hidden() -> Iterator[None]:
    originals = {1: os.dup(1), 2: os.dup(2)}
    with open(os.devnull, "wb") as sink:  # noqa: PTH123
        try:
            sys.stdout.flush()
            for number in originals:
                os.dup2(sink.fileno(), number)
            yield
        finally:
            sys.stdout.flush()
            sys.stderr.flush()
            for number, original in originals.items():
                os.dup2(original, number)
                os.close(original)
