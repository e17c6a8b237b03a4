"""The command line's log, which shows no password and, for a service, never waits for a reader."""

import logging
import os
import queue
import sys
import threading
from contextlib import suppress

from edge_runtime.support.urls import masked

MOST_WAITING = 1000
FLUSH_SECONDS = 1.0


def log_to(handler: logging.Handler, verbose: bool = False) -> None:
    """Send it our own messages, and the warnings of libraries that have no handler."""
    handler.setFormatter(_MaskingFormatter())
    logging.lastResort = handler
    for package in ("edge_runtime", "edge_calibration", "edge_train", "edge_export"):
        logger = logging.getLogger(package)
        logger.handlers, logger.propagate = [handler], False
        logger.setLevel(logging.DEBUG if verbose else logging.INFO)


def write_line(descriptor: int, line: str) -> None:
    """Bypass Python's buffers: a thread that is stuck in one keeps the process from ending."""
    unwritten = (line + os.linesep).encode(sys.stdout.encoding, "backslashreplace")
    with open(descriptor, "wb", buffering=0, closefd=False) as file:
        while unwritten:
            if (count := file.write(unwritten)) is None:
                raise BlockingIOError("the pipe is full")
            unwritten = unwritten[count:]


class BackgroundHandler(logging.Handler):
    """Writes to stderr on a thread of its own, and drops lines while too many are waiting."""

    def __init__(self) -> None:
        super().__init__()
        self._waiting = queue.SimpleQueue[str | threading.Event]()
        self._descriptor = os.dup(sys.stderr.fileno())
        threading.Thread(target=self._write, name="log", daemon=True).start()

    def emit(self, record: logging.LogRecord) -> None:
        if self._waiting.qsize() < MOST_WAITING:
            self._waiting.put(self.format(record))

    def flush(self) -> None:
        self._waiting.put(reached := threading.Event())
        reached.wait(FLUSH_SECONDS)

    def _write(self) -> None:
        while True:
            if isinstance(item := self._waiting.get(), str):
                with suppress(OSError):
                    write_line(self._descriptor, item)
            else:
                item.set()


class _MaskingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return masked(super().format(record))
