"""A live camera, which drops frames rather than queue them when its reader falls behind."""

import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from edge_runtime.arrays import Image
from edge_runtime.errors import GestureError
from edge_runtime.sources.recordings import TimedFrames

SIZE = 640, 480
PATIENCE_SECONDS = 10.0


def read_camera(number: int) -> TimedFrames:
    linux = sys.platform == "linux"
    capture = cv2.VideoCapture(number, cv2.CAP_V4L2 if linux else cv2.CAP_ANY)
    if not capture.isOpened():
        if linux and not Path(f"/dev/video{number}").exists():
            raise GestureError(
                f"there is no /dev/video{number}. Plug it in, or try another number."
            )
        raise GestureError("it does not open. Close other programs, and check its permissions.")
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, SIZE[0])
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, SIZE[1])

    def read() -> Image | None:
        found, frame = capture.read()
        return np.asarray(frame) if found else None

    yield from newest_frames(read, capture.release)
    raise GestureError("it has stopped sending frames. Check its cable, and start again.")


def newest_frames(read: Callable[[], Image | None], close: Callable[[], None]) -> TimedFrames:
    """Call `read` on a thread, and yield only its latest frame, until it gives None or stalls."""
    changed, stopping = threading.Condition(), threading.Event()
    slot: list[tuple[Image, float]] = []

    def pump() -> None:
        try:
            while not stopping.is_set() and (frame := read()) is not None:
                with changed:
                    slot[:] = [(frame, time.monotonic())]
                    changed.notify()
        finally:
            close()
            with changed:
                stopping.set()
                changed.notify()

    thread = threading.Thread(target=pump, name="camera", daemon=True)
    thread.start()
    first = None
    try:
        while True:
            with changed:
                changed.wait_for(lambda: slot or stopping.is_set(), PATIENCE_SECONDS)
                if not slot:
                    return
                frame, clock = slot.pop()
            first = clock if first is None else first
            yield frame, clock - first
    finally:
        stopping.set()
        thread.join(1.0)
