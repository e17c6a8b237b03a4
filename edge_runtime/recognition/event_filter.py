"""Limits on which events get through."""

import math
from collections.abc import Collection

from edge_runtime.recognition.spotter import Event
from edge_runtime.support.errors import GestureError


def check_gestures(names: Collection[str], known: Collection[str], key: str = "gestures") -> None:
    for name in names:
        if name not in known:
            raise GestureError(f"{key}: the model has no {name!r}. Use {', '.join(known)}.")


class EventFilter:
    def __init__(
        self,
        allowed: Collection[str],
        cooldown_seconds: float,
        wake: str | None,
        awake_seconds: float,
    ) -> None:
        self._allowed, self._cooldown = allowed, cooldown_seconds
        self._wake, self._awake_seconds = wake, awake_seconds
        self.reset()

    def reset(self) -> None:
        self._cool_from = self._awake_until = -math.inf

    def is_awake(self, now: float) -> bool:
        """Without a wake gesture, it always is."""
        return not self._wake or now <= self._awake_until

    def stay_awake(self, now: float) -> None:
        self._awake_until = now + self._awake_seconds

    def sleep(self) -> None:
        self._awake_until = -math.inf

    def rejection_reason(self, event: Event) -> str | None:
        """Why `event` is held back, or None if it gets through."""
        if event.gesture == self._wake:
            self.stay_awake(event.time)
            return "it is the wake gesture"
        if event.gesture not in self._allowed:
            return "it is not among the allowed gestures"
        if not self.is_awake(event.time):
            return f"{self._wake} must come first"
        if event.time < self._cool_from:
            return "it came within the cooldown"
        self._cool_from = event.time + self._cooldown
        self.stay_awake(event.time)
        return None
