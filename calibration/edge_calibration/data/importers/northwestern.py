"""Northwestern University Hand Gesture (Shen et al. 2012): ten motions in seven postures."""

import re
from collections.abc import Iterator
from pathlib import Path

from edge_calibration.data.importers.layout import named, numbered_folders, one_each, unexpected
from edge_calibration.data.importers.listing import Entry, Importer
from edge_runtime.sources.files.recordings import VIDEO_SUFFIXES

CLASSES = [
    "move_right",
    "move_left",
    "rotate_up",
    "rotate_down",
    "move_down_right",
    "move_right_down",
    "clockwise_circle",
    "counterclockwise_circle",
    "z",
    "cross",
]
_NAME = "(0[1-9]|10)_(fist|hand|hold|index|sidehand|sideindex|thumb)_(0[1-9]|1[0-5])"
_EXAMPLE = "01/01_Fist_01.avi"


def _find(folder: Path) -> Iterator[Entry]:
    videos = one_each(
        (_identity(video), video)
        for class_folder in numbered_folders(folder)
        for video, _ in named(class_folder, ".+", levels=1)
        if video.suffix.lower() in VIDEO_SUFFIXES
    )
    for (number, _, person), path in videos.items():
        yield Entry(path, CLASSES[number - 1], f"person{person}")


def _identity(video: Path) -> tuple[int, str, str]:
    """Its class from 1, its posture and its person."""
    match = re.fullmatch(_NAME, video.stem.casefold())
    if not match or int(match[1]) != int(video.parent.name):
        raise unexpected(video, f"{_EXAMPLE} (class/class_posture_person)")
    return int(match[1]), match[2], match[3]


IMPORTER = Importer(_find, _EXAMPLE, len(CLASSES), {"": 1050})
