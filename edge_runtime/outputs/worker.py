"""One output's thread, which keeps a slow output from holding up recognition or acting late."""

import logging
import threading
import time
from collections.abc import Callable

from edge_runtime.outputs.backlog import Backlog, Outcome
from edge_runtime.outputs.message import Message
from edge_runtime.support.errors import GestureError

log = logging.getLogger(__name__)

Send = Callable[[Message], None]
"""Delivers a message within a time limit, or raises GestureError."""


class OutputWorker:
    """Sends messages on a thread of its own, and a control's moves at most every `move_seconds`.

    Without `stale_seconds` it waits for the output, and sends every one.
    """

    def __init__(
        self, name: str, send: Send, stale_seconds: float | None, move_seconds: float = 0.0
    ) -> None:
        self.name, self._send, self._move_seconds = name, send, move_seconds
        self.reader_gone = self.has_dropped = False
        self.trouble: str | None = None
        """Why the latest message was dropped, if it was."""
        self._backlog = None if stale_seconds is None else Backlog(stale_seconds)
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)
        self._thread.start()

    def offer(self, message: Message) -> Outcome:
        if self._backlog is None:
            return self._settle(message, Outcome(), self._deliver(message))
        outcome = self._backlog.put(message)
        return outcome or self._settle(message, Outcome(), "too many are waiting.")

    def close(self) -> None:
        if self._backlog:
            self._backlog.close()
        self._thread.join(1.0)

    def _run(self) -> None:
        while self._backlog and (waiting := self._backlog.take()):
            message, next_move = waiting.message, time.monotonic() + self._move_seconds
            stale = waiting.is_stale and "it went stale while it waited."
            self._settle(message, waiting.outcome, stale or self._deliver(message))
            if message.phase == "move":
                time.sleep(max(next_move - time.monotonic(), 0))

    def _deliver(self, message: Message) -> str | None:
        try:
            self._send(message)
        except BrokenPipeError:
            self.reader_gone = True
        except GestureError as error:
            return str(error)
        except Exception as error:  # An output must outlive any one failure.
            return f"{type(error).__name__}."
        return None

    def _settle(self, message: Message, outcome: Outcome, trouble: str | None) -> Outcome:
        repeated = message.phase == "move" and trouble == self.trouble
        self.trouble = trouble
        self.has_dropped |= bool(trouble)
        if trouble and not repeated:
            what = " ".join(filter(None, (message.name, message.phase)))
            where = f" from {message.camera}" if message.camera else ""
            log.warning("%s dropped %s%s: %s", self.name, what, where, trouble)
        outcome.set_result(trouble)
        return outcome
