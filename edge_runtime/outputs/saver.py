"""The seconds around each event, kept as a data set with a folder for each gesture."""

import logging
import time
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryFile
from uuid import uuid4

import cv2
import numpy as np

from edge_runtime.arrays import Image
from edge_runtime.clip_writer import write_clip
from edge_runtime.errors import GestureError, about
from edge_runtime.label_folders import folder_name
from edge_runtime.spotter import Event

log = logging.getLogger(__name__)

SHORT_SIDE, FPS = 240, 15
AFTER_SECONDS = 0.4
MOST_WAITING = 4


class Saver:
    def __init__(self, folder: Path, most_bytes: float, before_seconds: float) -> None:
        with about(f"save_events: {folder}"):
            folder.mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=folder).close()
        self._folder, self._most_bytes = folder, most_bytes
        self._kept_seconds = before_seconds + AFTER_SECONDS
        self._frames: deque[tuple[Image, float]] = deque()
        self._pending: deque[Event] = deque()
        self._writer = ThreadPoolExecutor(1, "saver")
        self._writes: list[Future[None]] = []

    def expect(self, events: list[Event]) -> None:
        """Save these once the frames that follow them are in."""
        self._pending += events

    def push(self, frame: Image, seconds: float) -> None:
        if self._frames and seconds - self._frames[-1][1] < 0.8 / FPS:
            return
        scale = min(SHORT_SIDE / min(frame.shape[:2]), 1)
        size = [2 * round(scale * side / 2) for side in frame.shape[1::-1]]
        small: Image = np.asarray(cv2.resize(frame, size))
        if self._frames and (
            self._frames[-1][0].shape != small.shape or seconds - self._frames[-1][1] > 1
        ):
            self._save_until(np.inf)
            self._frames.clear()
        self._frames.append((small, seconds))
        self._save_until(seconds - AFTER_SECONDS)
        while self._frames[0][1] < seconds - self._kept_seconds:
            self._frames.popleft()

    def close(self) -> None:
        self._save_until(np.inf)
        self._writer.shutdown()

    def _save_until(self, seconds: float) -> None:
        while self._pending and self._pending[0].time <= seconds:
            gesture, first = self._pending.popleft().gesture, self._frames[0][1]
            self._writes = [write for write in self._writes if not write.done()]
            if len(self._writes) >= MOST_WAITING:
                log.warning("Did not save %s: the disk is too slow.", gesture)
                continue
            frames = [(frame, at - first) for frame, at in self._frames]
            self._writes.append(self._writer.submit(self._write, folder_name(gesture), frames))

    def _write(self, label: str, frames: list[tuple[Image, float]]) -> None:
        name = f"event-{time.strftime('%Y%m%d-%H%M%S')}-{uuid4().hex[:4]}.{label}.mp4"
        try:
            write_clip(self._folder / label / name, frames, FPS)
            self._prune()
        except (GestureError, OSError) as error:
            log.warning("Did not save an event: %s", error)

    def _prune(self) -> None:
        """Delete the oldest clips over the cap. One that was moved or renamed is the user's."""
        clips = self._folder.glob("*/event-*.mp4")
        ours = [
            (clip.stat(), clip) for clip in clips if clip.name.endswith(f".{clip.parent.name}.mp4")
        ]
        total = 0
        for stat, clip in sorted(ours, key=lambda pair: -pair[0].st_mtime_ns):
            if (total := total + stat.st_size) > self._most_bytes:
                clip.unlink()
