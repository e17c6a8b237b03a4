"""A value that the recognition loop makes only while a browser is waiting for it."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

Value = TypeVar("Value")

PATIENCE_SECONDS = 1.0


class OnDemand(Generic[Value]):
    def __init__(self) -> None:
        self._wanted, self._made = threading.Event(), threading.Event()
        self._value: Value | None = None

    def offer(self, make: Callable[[], Value]) -> None:
        """Call `make` if somebody is waiting in `fresh`."""
        if self._wanted.is_set():
            self._wanted.clear()
            self._value = make()
            self._made.set()

    def fresh(self) -> Value | None:
        """The next value, or None if none is offered soon."""
        self._made.clear()
        self._wanted.set()
        return self._value if self._made.wait(PATIENCE_SECONDS) else None
