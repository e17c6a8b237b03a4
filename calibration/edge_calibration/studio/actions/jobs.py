"""Slow work, one piece at a time, on a thread that the page can watch and stop."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from uuid import uuid4

from edge_runtime.support.errors import GestureError

log = logging.getLogger(__name__)

CLOSING_SECONDS = 4.0


@dataclass
class Progress:
    kind: str
    id: str = field(default_factory=lambda: uuid4().hex)
    running: bool = True
    message: str = "Starting."
    share: float = 0.0
    cue: str = ""
    """What to show large over the picture: a count, or Go."""
    warning: str = ""
    error: str = ""


@dataclass(frozen=True)
class Job:
    progress: Progress
    stop: threading.Event = field(default_factory=threading.Event)

    def tell(self, message: str, share: float) -> None:
        self.progress.message, self.progress.share = message, share


Work = Callable[[Job], str]
"""Returns a sentence that says what came of it."""


class Jobs:
    def __init__(self) -> None:
        self.latest: Job | None = None
        self._thread: threading.Thread | None = None
        self._starting = threading.Lock()

    def require_idle(self) -> None:
        if self.latest and self.latest.progress.running:
            raise GestureError("The studio is still busy. Wait for it, or press Stop.")

    def start(self, kind: str, work: Work) -> None:
        with self._starting:
            self.require_idle()
            self.latest = job = Job(Progress(kind))
            self._thread = threading.Thread(target=_run, args=(work, job), name=kind, daemon=True)
            self._thread.start()

    def stop(self) -> None:
        if self.latest:
            self.latest.stop.set()

    def close(self) -> None:
        self.stop()
        if self._thread:
            self._thread.join(CLOSING_SECONDS)


def _run(work: Work, job: Job) -> None:
    progress = job.progress
    try:
        job.tell(work(job), 1.0)
    except (GestureError, OSError) as error:
        progress.error = str(error)
    except Exception:  # The page must hear of it, and recognition must carry on.
        log.exception("The studio could not %s.", progress.kind)
        progress.error = "Something went wrong. The terminal has the details."
    progress.cue, progress.running = "", False
