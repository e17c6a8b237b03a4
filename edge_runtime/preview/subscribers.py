"""Reports as server-sent events, for the pages that subscribe to them."""

import math
import threading
import time
from collections.abc import Callable, Iterable, Iterator

from edge_runtime.outputs.backlog import Backlog
from edge_runtime.outputs.message import Message

MOST_SUBSCRIBERS = 8
"""Each holds one of the server's threads."""
HEARTBEAT_SECONDS = 15.0
_RETRY = "retry: 1000\n\n"


class Subscribers:
    def __init__(self) -> None:
        self._backlogs: set[Backlog] = set()
        self._changing, self._closed = threading.Lock(), False

    def publish(self, message: Message) -> None:
        with self._changing:
            for backlog in self._backlogs:
                backlog.put(message)

    def stream(
        self, states: Callable[[], Iterable[Message]], has_left: Callable[[], bool]
    ) -> Iterator[str]:
        """The present `states`, and then every report. One too many is told to try again."""
        backlog = Backlog(math.inf)
        with self._changing:
            if admitted := not self._closed and len(self._backlogs) < MOST_SUBSCRIBERS:
                self._backlogs.add(backlog)
        if not admitted:
            yield f": There may be {MOST_SUBSCRIBERS} subscribers.\n{_RETRY}"
            return
        try:
            yield _RETRY + "".join(map(_as_event, states()))
            yield from _follow(backlog, has_left)
        finally:
            with self._changing:
                self._backlogs.remove(backlog)

    def close(self) -> None:
        with self._changing:
            self._closed = True
            for backlog in self._backlogs:
                backlog.close()


def _follow(backlog: Backlog, has_left: Callable[[], bool]) -> Iterator[str]:
    """Only a write finds out that a page has gone without a word."""
    written = time.monotonic()
    while not has_left():
        if waiting := backlog.take(1.0):
            yield _as_event(waiting.message)
        elif backlog.closed:
            return
        elif time.monotonic() - written > HEARTBEAT_SECONDS:
            written = time.monotonic()
            yield ":\n\n"


def _as_event(message: Message) -> str:
    return f"event: {message.kind}\ndata: {message.json()}\n\n"
