"""A recording session in front of the camera: prompts, takes and a minute of ordinary activity."""

import logging
import math
import queue
import sys
import threading
from collections.abc import Iterator
from pathlib import Path

from edge_calibration.record.dataset_writer import DatasetWriter
from edge_calibration.record.strokes import Stroke, described, outliers
from edge_calibration.record.take_finder import next_seconds, next_take, pieces
from edge_runtime.model.card import NONE
from edge_runtime.support.arrays import TimedFrame

log = logging.getLogger(__name__)

COUNTDOWN_SECONDS, PATIENCE_SECONDS = 3, 5.0
MOST_EMPTY_TAKES = 3


class Recorder:
    """Everything is timed by the frames' own clock. A recording needs no countdown."""

    def __init__(self, frames: Iterator[TimedFrame], live: bool, dataset: DatasetWriter) -> None:
        self._frames, self._live, self._dataset = frames, live, dataset
        self._typed = queue.SimpleQueue[str]()
        threading.Thread(target=self._listen, name="keyboard", daemon=True).start()

    def record_gesture(self, label: str, takes: int) -> int:
        """Record up to `takes` takes, and return how many were saved."""
        log.info("Make %s once after each Go, then keep still. Type r and Enter to redo.", label)
        saved: dict[Path, Stroke] = {}
        try:
            self._record_takes(label, takes, saved)
        finally:
            _warn_of_outliers(saved)
        return len(saved)

    def _record_takes(self, label: str, takes: int, saved: dict[Path, Stroke]) -> None:
        empty, redo = 0, False
        while empty < MOST_EMPTY_TAKES or not self._live:
            finished = len(saved) == takes and not redo
            self._count_down(
                "Finishing" if finished else f"Take {len(saved) + (not redo)} of {takes}"
            )
            if saved and not redo and self._wants_redo():
                redo = True
                continue
            if finished:
                break
            log.info("Go.")
            take = next_take(self._frames, PATIENCE_SECONDS if self._live else math.inf)
            if not take:
                break
            empty = 0 if take.frames else empty + 1
            if take.frames:
                path = self._dataset.add(label, take.frames, list(saved)[-1] if redo else None)
                saved[path], redo = take.stroke, False
                log.info("Saved %s (%.1f s).", path, take.frames[-1][1])
            for warning in take.warnings:
                log.warning("Warning: %s", warning)

    def record_none(self, seconds: float) -> int:
        log.info(
            "For %g s, do anything but the gestures: talk with your hands, drink, scratch, lean, "
            "stand up, walk past.",
            seconds,
        )
        self._count_down("Ordinary activity")
        saved = 0
        for piece in pieces(self._frames, seconds):
            log.info("Saved %s.", self._dataset.add(NONE, piece))
            saved += 1
        return saved

    def _count_down(self, title: str) -> None:
        for left in range(COUNTDOWN_SECONDS if self._live else 0, 0, -1):
            log.info("%s in %d", title, left)
            for _ in next_seconds(self._frames, 1.0):
                pass

    def _listen(self) -> None:
        try:
            for line in open(sys.stdin.fileno(), "rb", 0, closefd=False):  # noqa: SIM115
                self._typed.put(line.decode(errors="replace").strip().lower())
        except (OSError, ValueError):  # There is no keyboard.
            return

    def _wants_redo(self) -> bool:
        while not self._typed.empty():
            if self._typed.get() in ("r", "redo"):
                return True
        return False


def _warn_of_outliers(takes: dict[Path, Stroke]) -> None:
    if not takes:
        return
    paths, strokes = list(takes), list(takes.values())
    usual, unusual = outliers(strokes)
    for number in unusual:
        log.warning(
            "Warning: take %d is unlike take %d. It %s, and that one %s: %s",
            *(number + 1, usual + 1, described(strokes[number]), described(strokes[usual])),
            paths[number],
        )
    if unusual:
        log.warning(
            "This happens when the hand's way back is saved as a take. If these takes are not "
            "the gesture, delete them and their rows in clips.csv."
        )
