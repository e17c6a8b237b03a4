"""Any live source, kept alive: it drops frames rather than queue them, and it reconnects."""

import math
import queue
import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing, suppress

from edge_runtime.frames import AnyFrame, Frames, LazyFrames, as_frame
from edge_runtime.sources.frame_clock import FrameClock
from edge_runtime.support.errors import GestureError

StampedFrames = Generator[tuple[AnyFrame, float | None], None, None]
"""Each frame with its source's own timestamp or count, in any unit, or None if it has none."""
Connect = Callable[[], StampedFrames]
"""Opens a source. No read may block for ever: a failure ends the frames or raises GestureError."""
Report = Callable[[str | None], None]
"""Is told each trouble, and None once all is well."""

RETRY_SECONDS, REFUSED_RETRY_SECONDS = 0.5, 10.0
STALL_SECONDS = 3.0
FROZEN_SECONDS = 10.0
"""A source is reopened when neither its picture nor its timestamp has changed for this long."""
LONGEST_START_SECONDS = 130.0
"""A bound on the wait for the first frame, even from a server that trickles its answer."""


class Refusal(GestureError):
    """A failure that trying again at once cannot mend. Cameras lock out repeated wrong logins."""


class LiveFrames(Frames):
    """The frames of a camera or a stream, marked so that `Recognizer.events` knows them."""


def live_frames(connect: Connect, patience_seconds: float, report: Report) -> LazyFrames:
    """The newest frame each time, for ever, on a clock that the wall clock cannot move.

    It fails only if the source has never worked: at a `Refusal`, or at any failure that comes
    after `patience_seconds`.
    """
    capture = _CaptureThread(connect, patience_seconds)
    try:
        while not (latest := capture.take()):
            capture.check_start()
        first, said = latest[1], None
        report(None)
        while True:
            if latest:
                yield latest[0], latest[1] - first
            latest = capture.take()
            trouble = capture.frozen if latest else capture.trouble() or said
            if trouble != said:
                report(said := trouble)
    finally:
        capture.stop()


class _CaptureThread:
    """Reads on a thread, and keeps only the latest frame."""

    def __init__(self, connect: Connect, patience_seconds: float) -> None:
        self._connect, self._patience_seconds = connect, patience_seconds
        self._stopping = threading.Event()
        self._latest = queue.SimpleQueue[tuple[AnyFrame, float]]()
        self._clock, self._began, self._last_read = FrameClock(), time.monotonic(), math.inf
        self._failure: str | None = None
        self._given_up = False
        self._fingerprint, self._next_comparison = b"", -math.inf
        self.frozen: str | None = None
        """The trouble with a source whose frames still come."""
        self._thread = threading.Thread(target=self._run, name="source", daemon=True)
        self._thread.start()

    def take(self) -> tuple[AnyFrame, float] | None:
        try:
            return self._latest.get(timeout=0.25)
        except queue.Empty:
            return None

    def trouble(self) -> str | None:
        """Why no frame comes, if it is known."""
        stalled = time.monotonic() - self._last_read > STALL_SECONDS
        return self._failure or ("it has stalled. Check its connection." if stalled else None)

    def check_start(self) -> None:
        """Raise if the first frame is not worth waiting for any longer."""
        if self._given_up or time.monotonic() - self._began > LONGEST_START_SECONDS:
            raise GestureError(self._failure or "it sends no frames. Check its connection.")

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join(STALL_SECONDS + 1)

    def _run(self) -> None:
        while not self._stopping.is_set():
            refused = False
            try:
                with closing(self._connect()) as frames:
                    self._read(frames)
            except GestureError as error:
                self._failure, refused = str(error), isinstance(error, Refusal)
            except Exception as error:  # Its text may hold the address, and so a password.
                self._failure = f"reading it failed ({type(error).__name__}). Check its connection."
            late = time.monotonic() - self._began >= self._patience_seconds
            if self._last_read == math.inf and (refused or late):
                self._given_up = True
                return
            self._stopping.wait(REFUSED_RETRY_SECONDS if refused else RETRY_SECONDS)

    def _read(self, frames: StampedFrames) -> None:
        changed, last_stamp = None, None
        for frame, stamp in frames:
            if self._stopping.is_set():
                return
            self._last_read = now = time.monotonic()
            if changed is None:
                changed, last_stamp = now, stamp
            if stamp != last_stamp or self._shows_change(frame, now):
                changed, last_stamp, self.frozen = now, stamp, None
            if now - changed > FROZEN_SECONDS:
                self.frozen = "its picture has frozen. Check that it is not covered."
                raise GestureError(self.frozen)
            self._failure = None
            if not self._latest.empty():
                with suppress(queue.Empty):  # The reader may take it first.
                    self._latest.get_nowait()
            self._latest.put((frame, self._clock.taken(now)))
        raise GestureError("it sends no frames. Check its connection.")

    def _shows_change(self, frame: AnyFrame, now: float) -> bool:
        """After a picture that has changed, the next few are not compared."""
        if now < self._next_comparison:
            return False
        before, self._fingerprint = self._fingerprint, as_frame(frame).fingerprint()
        if changed := self._fingerprint != before:
            self._next_comparison = now + FROZEN_SECONDS / 10
        return changed
