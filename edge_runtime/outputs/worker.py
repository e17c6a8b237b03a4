"""One output's queue, which keeps a slow output from holding up recognition or acting late."""

import json
import logging
import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import asdict

from edge_runtime.recognition.spotter import Event
from edge_runtime.support.errors import GestureError

log = logging.getLogger(__name__)

Send = Callable[[Event], None]
"""Delivers an event within a time limit, or raises GestureError."""
Outcome = Future[str | None]
"""Comes to None once an event is delivered, or else to why it was dropped."""

MOST_WAITING = 16


def event_json(event: Event, **more: str) -> str:
    fields = {k: round(v, 4) if isinstance(v, float) else v for k, v in asdict(event).items()}
    return json.dumps({**fields, **more})


class OutputWorker:
    """Sends events on a thread of its own. Without `stale_seconds` it waits, and drops none."""

    def __init__(self, name: str, send: Send, stale_seconds: float | None) -> None:
        self.name, self._send, self._stale = name, send, stale_seconds
        self.reader_gone = self.has_dropped = False
        self.trouble: str | None = None
        """Why the latest event was dropped, if it was."""
        self._queue = queue.Queue[tuple[Event, float, Outcome] | None]()
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)
        self._thread.start()

    def offer(self, event: Event) -> Outcome:
        outcome = Outcome()
        if self._stale is None:
            self._settle(event, outcome, self._deliver(event))
        elif self._queue.qsize() < MOST_WAITING:
            self._queue.put((event, time.monotonic() + self._stale, outcome))
        else:
            self._settle(event, outcome, "too many are waiting.")
        return outcome

    def close(self) -> None:
        self._queue.put(None)
        self._thread.join(1.0)

    def _run(self) -> None:
        while waiting := self._queue.get():
            event, deadline, outcome = waiting
            stale = time.monotonic() > deadline
            trouble = "it went stale while it waited." if stale else self._deliver(event)
            self._settle(event, outcome, trouble)

    def _deliver(self, event: Event) -> str | None:
        try:
            self._send(event)
        except BrokenPipeError:
            self.reader_gone = True
        except GestureError as error:
            return str(error)
        except Exception as error:  # An output must outlive any one failure.
            return f"{type(error).__name__}."
        return None

    def _settle(self, event: Event, outcome: Outcome, trouble: str | None) -> None:
        self.trouble = trouble
        if trouble:
            self.has_dropped = True
            log.warning("%s dropped %s: %s", self.name, event.gesture, trouble)
        outcome.set_result(trouble)
