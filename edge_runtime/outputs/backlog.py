"""The messages that wait for one reader, thinned so that a slow one keeps up."""

import threading
import time
from collections import deque
from concurrent.futures import Future
from dataclasses import dataclass, field

from edge_runtime.outputs.message import Message

MOST_WAITING = 16

Outcome = Future[str | None]
"""Comes to why a message was dropped, or else to None."""


@dataclass(frozen=True, eq=False)
class Waiting:
    message: Message
    deadline: float
    outcome: Outcome = field(default_factory=Outcome)

    @property
    def is_late(self) -> bool:
        return time.monotonic() > self.deadline

    @property
    def is_stale(self) -> bool:
        """A late gesture is of no use. A late value or state is still the latest."""
        return self.is_late and self.message.kind == "gesture"


class Backlog:
    """A control's move replaces the one that waits, and a state replaces those that are late.

    A full backlog refuses a gesture, or a control's whole hold. So whoever gets a start also gets
    its last move and its end, and a state's latest value always arrives.
    """

    def __init__(self, stale_seconds: float) -> None:
        self._stale_seconds = stale_seconds
        self._waiting: deque[Waiting] = deque()
        self._changed = threading.Condition()
        self._held: set[tuple[str | None, str]] = set()
        self.closed = False

    def put(self, message: Message) -> Outcome | None:
        """None if it is refused."""
        with self._changed:
            if not self._admits(message):
                return None
            for replaced in self._replaced_by(message):
                self._waiting.remove(replaced)
                replaced.outcome.set_result(None)
            self._waiting.append(new := Waiting(message, time.monotonic() + self._stale_seconds))
            self._changed.notify()
        return new.outcome

    def take(self, timeout_seconds: float | None = None) -> Waiting | None:
        """The oldest. None if the time runs out, or if it is closed and empty."""
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self.closed, timeout_seconds)
            return self._waiting.popleft() if self._waiting else None

    def close(self) -> None:
        with self._changed:
            self.closed = True
            self._changed.notify()

    def _admits(self, message: Message) -> bool:
        has_room, control = len(self._waiting) < MOST_WAITING, (message.camera, message.name)
        if message.kind != "control":
            return has_room or message.kind == "state"
        if message.phase == "start" and has_room:
            self._held.add(control)
        admitted = control in self._held
        if message.phase == "end":
            self._held.discard(control)
        return admitted

    def _replaced_by(self, message: Message) -> list[Waiting]:
        alike = [one for one in self._waiting if _subject(one.message) == _subject(message)]
        if message.kind == "state":
            return [one for one in alike if one.is_late or len(self._waiting) >= MOST_WAITING]
        return [one for one in alike[-1:] if one.message.phase == message.phase == "move"]


def _subject(message: Message) -> tuple[str | None, str, str]:
    return message.camera, message.kind, message.name
