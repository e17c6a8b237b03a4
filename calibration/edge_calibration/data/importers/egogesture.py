"""EgoGesture (Zhang et al. 2018): sessions in colour and depth from a camera on the head."""

import logging
from collections.abc import Iterator
from pathlib import Path

import cv2

from edge_calibration.data.importers.egogesture_classes import CLASSES, STATIC
from edge_calibration.data.importers.layout import matched_lines, named, one_each
from edge_calibration.data.importers.listing import Entry, Importer
from edge_runtime.support.errors import GestureError

log = logging.getLogger(__name__)

FPS = 30
VAL_SUBJECTS = {1, 7, 12, 13, 24, 29, 33, 34, 35, 37}
TEST_SUBJECTS = {2, 9, 11, 14, 18, 19, 28, 31, 41, 47}

Session = tuple[int, int, int]
"""Subject, scene and group."""


def _find(folder: Path) -> Iterator[Entry]:
    tables = one_each(_sessions(folder, r"group(\d+)\.csv"))
    # Where both were downloaded, the frames win: they need no seeking.
    recordings = one_each(_sessions(folder, r"rgb(\d+)\.avi"))
    recordings |= one_each(_sessions(folder, r"rgb(\d+)"))
    for (subject, scene, group), table in sorted(tables.items()):
        absent = folder / f"Subject{subject:02}/Scene{scene}/Color/rgb{group}"
        colour = recordings.get((subject, scene, group), absent)
        depth = colour.parent.with_name("Depth") / f"depth{group}{colour.suffix}"
        video_fps = _video_fps(colour, depth) if colour.is_file() and depth.is_file() else None
        fps, person = video_fps or FPS, f"subject{subject:02}"
        split = (
            "val" if subject in VAL_SUBJECTS else "test" if subject in TEST_SUBJECTS else "train"
        )
        for label, first, last in _gestures(table):
            seconds = (first - 1) / fps, (last - 1) / fps
            yield Entry(colour, label, person, split, seconds, None if video_fps else FPS, depth)


def _sessions(folder: Path, pattern: str) -> Iterator[tuple[Session, Path]]:
    """What fits `pattern` in each scene of each subject, among the labels or the recordings."""
    for subject_folder, subject in named(folder, "subject(0[1-9]|[1-4][0-9]|50)"):
        for scene_folder, scene in named(subject_folder, "scene([1-6])", levels=1):
            for path, group in named(scene_folder, pattern, levels=2):
                yield (int(subject[1]), int(scene[1]), int(group[1])), path


def _gestures(table: Path) -> Iterator[tuple[str, int, int]]:
    """Each gesture's class, first frame and last frame, counting from 1."""
    for line in matched_lines(table, r"(\d+) *, *(\d*) *, *(\d*)[, ]*", "1,20,60"):
        number, first, last = (int(cell or 0) for cell in line.groups())
        if number not in CLASSES:
            raise GestureError(
                f"{table}: there is no class {number}. Use the publisher's own file."
            )
        if line[2] and last > max(first, 1):
            yield CLASSES[number], max(first, 1), last
        else:
            log.warning("Skipped %s in %s, which spans no frames.", line[0], table)


def _video_fps(colour: Path, depth: Path) -> float:
    """The rate that the files state, since that is what times their frames when they are read."""
    rates = []
    for video in (colour, depth):
        capture = cv2.VideoCapture(str(video), cv2.CAP_FFMPEG)
        rates.append(capture.get(cv2.CAP_PROP_FPS))
        capture.release()
        if not 0 < rates[-1] <= 1000:
            raise GestureError(f"{video}: this is not a video, or it is damaged. Unpack it again.")
    if abs(rates[0] - rates[1]) > 0.01:
        raise GestureError(
            f"{depth}: it plays at {rates[1]:g} fps and its colour at {rates[0]:g}, so one start "
            "and end cannot fit both. Use the data set's folders of frames."
        )
    return rates[0]


IMPORTER = Importer(
    _find,
    "both the labels, like subject01/Scene1/Group1.csv, and the frames or videos, like "
    "Subject01/Scene1/Color/rgb1 with Depth/depth1",
    classes=len(CLASSES),
    clips={"train": 14_416, "val": 4_768, "test": 4_977},
    relabel={CLASSES[number]: "" for number in STATIC},
)
