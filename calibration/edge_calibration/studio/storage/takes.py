"""The data set as the page sees it: takes that can be listed, added, replayed and deleted."""

import hashlib
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import cv2

from edge_calibration.data.dataset import Clip, find_clips
from edge_calibration.data.names import spellings
from edge_calibration.record.dataset_writer import DatasetWriter
from edge_calibration.record.removal import remove_clip
from edge_calibration.record.take_finder import NONE_PIECE_SECONDS
from edge_runtime.model.card import NONE
from edge_runtime.outputs.event_clips import FPS, shrunk
from edge_runtime.preview.snapshot import data_uri
from edge_runtime.support.arrays import TimedFrame
from edge_runtime.support.errors import GestureError, error_context
from edge_runtime.support.files import make_folder, sync_folder

POSTER_SECONDS = 0.7


class Takes:
    """One job may add takes while requests add and delete others."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.revision = 0
        self.warnings: dict[str, list[str]] = {}
        """By id, for the takes that were made since the start."""
        self._writing = threading.Lock()
        with error_context(folder):
            make_folder(folder, private=True)
        self._clips = self.listed()

    def listed(self) -> dict[str, Clip]:
        """By id. An annotated video is no take, though it is taught from."""
        clips = [clip for clip in find_clips(self.folder) if clip.spans is None]
        labels = spellings((clip.label for clip in clips), [NONE])
        self._clips = {self.id_of(one): replace(one, label=labels[one.label]) for one in clips}
        return self._clips

    def id_of(self, clip: Clip) -> str:
        """It stays the same when the data set is moved."""
        inside = clip.path.is_relative_to(self.folder)
        place = (clip.path.relative_to(self.folder) if inside else clip.path).as_posix()
        return hashlib.sha256(repr((place, clip.start, clip.end)).encode()).hexdigest()[:16]

    def find(self, take: str) -> Clip:
        if not (clip := self._clips.get(take) or self.listed().get(take)):
            raise GestureError("That take is no longer there.")
        return clip

    def add(self, label: str, person: str, frames: Iterable[TimedFrame]) -> str:
        with self._writing:
            path = DatasetWriter(self.folder, person).add(label, frames)
            self._changed()
        return self.id_of(Clip(path, label))

    def delete(self, takes: Iterable[str]) -> None:
        with self._writing:
            try:
                for clip in [self.find(take) for take in takes]:
                    remove_clip(self.folder, clip)
            finally:
                _poster.cache_clear()
                self._changed()

    def poster(self, take: str) -> bytes:
        with error_context(clip := self.find(take)):
            return _poster(clip, clip.path.stat().st_mtime_ns)

    def replay(self, take: str) -> list[tuple[str, float]]:
        with error_context(clip := self.find(take)), closing(clip.frames()) as frames:
            return list(flip_book(frames))

    def _changed(self) -> None:
        sync_folder(self.folder)
        self.listed()
        self.revision += 1


def flip_book(frames: Iterable[TimedFrame]) -> Iterator[tuple[str, float]]:
    """Small pictures with their times. No browser plays the MPEG-4 that OpenCV can write."""
    due = 0.0
    for frame, seconds in frames:
        if seconds > NONE_PIECE_SECONDS:
            return
        if seconds >= due:
            due = seconds + 0.8 / FPS
            yield data_uri(shrunk(frame)), seconds


@lru_cache(maxsize=256)
def _poster(clip: Clip, _modified: int) -> bytes:
    with closing(replace(clip, end=min(clip.end, clip.start + POSTER_SECONDS)).frames()) as frames:
        *_, picture = (shrunk(frame) for frame, _ in frames)
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 70])[1].tobytes()
