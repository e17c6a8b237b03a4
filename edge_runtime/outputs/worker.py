"""One output's queue, which keeps a slow output from holding up recognition or acting late."""

import json
import logging
import queue
import threading
import time
from collections.abc import Callable, Collection
from dataclasses import asdict

from edge_runtime.recognition.spotter import Event
from edge_runtime.support.errors import GestureError

log = logging.getLogger(__name__)

Send = Callable[[Event], None]
"""Delivers an event within a time limit, or raises GestureError."""

MOST_WAITING = 16


def event_json(event: Event, **more: str) -> str:
    fields = {k: round(v, 4) if isinstance(v, float) else v for k, v in asdict(event).items()}
    return json.dumps({**fields, **more})


class OutputWorker:
    """Sends events on a thread of its own. Without `stale_seconds` it waits, and drops none."""

    def __init__(
        self, name: str, send: Send, stale_seconds: float | None, gestures: Collection[str] = ()
    ) -> None:
        self._name, self._send, self._stale, self._gestures = name, send, stale_seconds, gestures
        self.reader_gone = self.has_dropped = False
        self._queue = queue.Queue[tuple[Event, float] | None]()
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)
        self._thread.start()

    def offer(self, event: Event) -> None:
        if self._gestures and event.gesture not in self._gestures:
            return
        if self._stale is None:
            self._deliver(event)
        elif self._queue.qsize() < MOST_WAITING:
            self._queue.put((event, time.monotonic() + self._stale))
        else:
            self._dropped(event, "too many are waiting.")

    def close(self) -> None:
        self._queue.put(None)
        self._thread.join(1.0)

    def _run(self) -> None:
        while waiting := self._queue.get():
            event, deadline = waiting
            if time.monotonic() > deadline:
                self._dropped(event, "it went stale while it waited.")
            else:
                self._deliver(event)

    def _deliver(self, event: Event) -> None:
        try:
            self._send(event)
        except BrokenPipeError:
            self.reader_gone = True
        except GestureError as error:
            self._dropped(event, str(error))
        except Exception as error:  # An output must outlive any one failure.
            self._dropped(event, f"{type(error).__name__}.")

    def _dropped(self, event: Event, why: str) -> None:
        self.has_dropped = True
        log.warning("%s dropped %s: %s", self._name, event.gesture, why)
