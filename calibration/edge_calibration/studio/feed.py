"""The camera's frames, handed to a recorder that recognition never waits for."""

import queue
import threading
import time
from contextlib import suppress

from edge_runtime.frames import AnyFrame, in_colour
from edge_runtime.support.arrays import TimedFrames
from edge_runtime.support.errors import GestureError

MOST_WAITING = 30
PATIENCE_SECONDS = 15.0


class Feed:
    """It has one reader at a time, and keeps no frame while there is none."""

    def __init__(self) -> None:
        self._waiting: queue.Queue[tuple[AnyFrame, float]] | None = None

    def offer(self, frame: AnyFrame, seconds: float) -> None:
        if waiting := self._waiting:
            with suppress(queue.Full):
                waiting.put_nowait((frame, seconds))

    def frames(self, stop: threading.Event) -> TimedFrames:
        """Those from now until `stop` is set, or until this generator is closed."""
        self._waiting = waiting = queue.Queue[tuple[AnyFrame, float]](MOST_WAITING)
        latest = time.monotonic()
        try:
            while not stop.is_set():
                try:
                    frame, seconds = waiting.get(timeout=0.2)
                    yield in_colour(frame), seconds
                    latest = time.monotonic()
                except queue.Empty:
                    if time.monotonic() - latest > PATIENCE_SECONDS:
                        raise GestureError("No frames are arriving. Check the camera.") from None
        finally:
            self._waiting = None
