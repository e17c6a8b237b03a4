"""The seconds around each event, kept as a data set with a folder for each gesture."""

import logging
import re
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from uuid import uuid4

from edge_runtime.outputs.clip_writer import write_clip
from edge_runtime.outputs.event_clips import FPS, EventClips, KeptFrames, shrunk
from edge_runtime.recognition.spotter import Event
from edge_runtime.support.errors import GestureError, error_context
from edge_runtime.support.files import make_folder
from edge_runtime.support.label_folders import folder_name

log = logging.getLogger(__name__)

AFTER_SECONDS = 0.4
MOST_WAITING = 4
_CLIPS = "*/event-*.mp4"


class Saver:
    """With a `live` source it never waits for the disk, and only logs a clip that is lost.

    With a recording it waits, and `close` raises if a clip could not be written.
    """

    def __init__(
        self, folder: Path, most_bytes: float, before_seconds: float, live: bool = False
    ) -> None:
        with error_context(f"save_events: {folder}"):
            make_folder(folder, private=True)
            TemporaryFile(dir=folder).close()
        self._folder, self._most_bytes, self._live = folder, most_bytes, live
        self.clips = EventClips(before_seconds, AFTER_SECONDS, self._save)
        self.expect, self.push = self.clips.expect, self.clips.push
        self._writer = ThreadPoolExecutor(1, "saver")
        self._writes: list[Future[None]] = []
        self._error: GestureError | None = None

    def close(self) -> None:
        self.clips.flush()
        self._writer.shutdown()
        if self._error and not self._live:
            raise GestureError(f"Not every event was saved. {self._error}")

    def _save(self, event: Event, frames: KeptFrames) -> None:
        self._writes = [write for write in self._writes if not write.done()]
        if len(self._writes) >= MOST_WAITING:
            if self._live:
                log.warning("Did not save %s: the disk is too slow.", event.gesture)
                return
            self._writes[0].result()
        self._writes.append(self._writer.submit(self._write, folder_name(event.gesture), frames))

    def _write(self, label: str, frames: KeptFrames) -> None:
        pictures = ((shrunk(frame), at - frames[0][1]) for frame, at in frames)
        try:
            with error_context(self._folder):
                number = 1 + max(map(_number, self._folder.glob(_CLIPS)), default=0)
            name = f"event-{number:06}-{time.strftime('%Y%m%d-%H%M%S')}-{uuid4().hex[:4]}"
            write_clip(self._folder / label / f"{name}.{label}.mp4", pictures, FPS)
        except GestureError as error:
            log.error("Did not save an event: %s", error)
            self._error = error
            return
        try:
            self._prune()
        except OSError as error:
            log.error("Could not keep the saved events under their cap: %s", error)

    def _prune(self) -> None:
        """Delete the oldest clips over the cap. One that was moved or renamed is the user's."""
        ours = []
        for clip in self._folder.glob(_CLIPS):
            if clip.name.endswith(f".{clip.parent.name}.mp4"):
                with suppress(FileNotFoundError):  # The user may be sorting them right now.
                    stat = clip.stat()
                    ours.append((_number(clip), stat.st_mtime_ns, stat.st_size, clip))
        total = sum(size for _, _, size, _ in ours)
        for _, _, size, clip in sorted(ours)[:-1]:
            if total <= self._most_bytes:
                break
            clip.unlink(missing_ok=True)
            total -= size
            log.info("Deleted %s, the oldest clip, to stay under save_megabytes.", clip)


def _number(clip: Path) -> int:
    """Its place in the order of saving, or 0. A board's clock can go back, so it cannot tell."""
    match = re.match(r"event-(\d+)-\d{8}-\d{6}-", clip.name)
    return int(match[1]) if match else 0
