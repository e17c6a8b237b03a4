"""The jobs that add takes: to a countdown, of the room's ordinary life, and from a video."""

import math
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from edge_calibration.record.recorder import COUNTDOWN_SECONDS, MOST_EMPTY_TAKES, PATIENCE_SECONDS
from edge_calibration.record.strokes import Stroke, outliers
from edge_calibration.record.take_finder import Take, next_take, pieces, stored
from edge_calibration.studio.actions.jobs import Job
from edge_calibration.studio.feed import Feed
from edge_calibration.studio.storage.takes import Takes
from edge_runtime.features.extractor import LONGEST_CLIP_SECONDS
from edge_runtime.model.card import NONE
from edge_runtime.sources import Recording
from edge_runtime.sources.files.containers import mp4_seconds
from edge_runtime.support.arrays import TimedFrame
from edge_runtime.support.errors import GestureError, error_context

STOPPED = "It ended before there was anything to save."
UNLIKE = "It moves unlike the other takes. It may be the hand's way back."
TOO_LONG = f"it is longer than {LONGEST_CLIP_SECONDS // 60} minutes. Trim it."


@dataclass(frozen=True)
class Session:
    """One person's takes of one label."""

    takes: Takes
    label: str
    person: str

    def record(self, feed: Feed, count: int, job: Job) -> str:
        return self._save_takes(_after_countdowns(feed, count, job), job)

    def record_room(self, feed: Feed, seconds: float, job: Job) -> str:
        with closing(feed.frames(job.stop)) as frames:
            told = _telling(frames, "Carry on as usual, with no gestures.", seconds, job)
            return self._save_pieces(told, seconds)

    def cut_video(self, video: Path, mirror: bool, job: Job) -> str:
        with error_context("The video"), closing(Recording(video, mirror=mirror).frames()) as read:
            if (seconds := mp4_seconds(video) or LONGEST_CLIP_SECONDS) > LONGEST_CLIP_SECONDS:
                raise GestureError(TOO_LONG)
            frames = _telling(_shrunk_and_limited(read), "Cutting it into takes.", seconds, job)
            if self.label == NONE:
                return self._save_pieces(frames, LONGEST_CLIP_SECONDS)
            return self._save_takes(iter(lambda: next_take(frames, math.inf), None), job)

    def _save_takes(self, found: Iterable[Take], job: Job) -> str:
        saved: dict[str, Stroke] = {}
        for take in found:
            if job.stop.is_set():  # It may have been cut short.
                break
            job.progress.warning = " ".join(take.warnings)
            if take.frames:
                name = self.takes.add(self.label, self.person, take.frames)
                self.takes.warnings[name], saved[name] = take.warnings, take.stroke
        if not saved:
            if job.stop.is_set():
                return STOPPED
            why = job.progress.warning or "Keep still for a second before and after each gesture."
            raise GestureError(f"No take was found. {why}")
        for number in outliers(list(saved.values()))[1]:
            self.takes.warnings[list(saved)[number]].append(UNLIKE)
        return f"Saved {len(saved)} {'take' if len(saved) == 1 else 'takes'} of {self.label}."

    def _save_pieces(self, frames: Iterator[TimedFrame], seconds: float) -> str:
        saved = [self.takes.add(NONE, self.person, piece) for piece in pieces(frames, seconds)]
        return "Saved the room. Teach, and it learns to ignore this." if saved else STOPPED


def _after_countdowns(feed: Feed, count: int, job: Job) -> Iterator[Take]:
    made = empty = 0
    while made < count and empty < MOST_EMPTY_TAKES:
        job.tell(f"Take {made + 1} of {count}", made / count)
        for left in range(COUNTDOWN_SECONDS, 0, -1):
            job.progress.cue = str(left)
            if job.stop.wait(1.0):
                return
        job.progress.cue = "Go"
        with closing(feed.frames(job.stop)) as frames:
            take = next_take(frames, PATIENCE_SECONDS)
        job.progress.cue = ""
        if not take:
            return
        made, empty = (made + 1, 0) if take.frames else (made, empty + 1)
        yield take


def _telling(
    frames: Iterable[TimedFrame], message: str, seconds: float, job: Job
) -> Iterator[TimedFrame]:
    """`frames` until the job is stopped, with their share of `seconds` as its progress."""
    start = None
    for frame, now in frames:
        if job.stop.is_set():
            return
        start = now if start is None else start
        job.tell(message, min((now - start) / seconds, 1))
        yield frame, now


def _shrunk_and_limited(frames: Iterable[TimedFrame]) -> Iterator[TimedFrame]:
    for frame, seconds in frames:
        if seconds > LONGEST_CLIP_SECONDS:
            raise GestureError(f"only its start was read, since {TOO_LONG}")
        yield stored(frame), seconds
