"""A value that the recognition loop makes only while a browser is waiting for it."""

import threading
import time
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

Value = TypeVar("Value")

PATIENCE_SECONDS = 1.0


class OnDemand(Generic[Value]):
    def __init__(self) -> None:
        self._wanted, self._made = threading.Event(), threading.Event()
        self._value: Value | None = None

    def offer(self, make: Callable[[], Value]) -> None:
        """Call `make` if somebody has asked since the last time."""
        if self._wanted.is_set():
            self._wanted.clear()
            self._value = make()
            self._made.set()

    def ask(self) -> None:
        self._made.clear()
        self._wanted.set()

    def answer(self, timeout_seconds: float) -> Value | None:
        return self._value if self._made.wait(timeout_seconds) else None

    def fresh(self) -> Value | None:
        """The next value, or None if none is offered soon."""
        self.ask()
        return self.answer(PATIENCE_SECONDS)


def fresh_of_each(values: Sequence[OnDemand[Value]], timeout_seconds: float) -> list[Value | None]:
    """They are all waited for at once."""
    deadline = time.monotonic() + timeout_seconds
    for value in values:
        value.ask()
    return [value.answer(max(deadline - time.monotonic(), 0)) for value in values]
