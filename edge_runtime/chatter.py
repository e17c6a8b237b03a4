"""Keeping other libraries' start-up messages off a command's terminal."""

import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def chatter_hidden() -> Iterator[None]:
    """Hide what LiteRT, TensorFlow and the converters print. Their C++ ignores log levels."""
    streams = {1: os.dup(1), 2: os.dup(2)}
    with open(os.devnull, "wb") as sink, warnings.catch_warnings():  # noqa: PTH123
        warnings.simplefilter("ignore")
        try:
            sys.stdout.flush()
            for number in streams:
                os.dup2(sink.fileno(), number)
            yield
        finally:
            sys.stdout.flush()
            sys.stderr.flush()
            for number, original in streams.items():
                os.dup2(original, number)
                os.close(original)
