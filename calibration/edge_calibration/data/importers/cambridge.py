"""Cambridge Hand Gesture (Kim, Wong and Cipolla 2007): folders of frames under five lights."""

import re
from collections.abc import Iterator
from pathlib import Path

from edge_calibration.data.importers.layout import named, numbered_folders, one_each, unexpected
from edge_calibration.data.importers.listing import Entry, Importer

CLASSES = [
    f"{shape}_{motion}"
    for shape in ("flat", "spread", "v_shape")
    for motion in ("leftward", "rightward", "contract")
]


def _find(folder: Path) -> Iterator[Entry]:
    takes = one_each(
        (_identity(take), take)
        for class_folder in numbered_folders(folder)
        for take, _ in named(class_folder, ".+", levels=1)
        if take.is_dir()
    )
    for (_, number, _), path in sorted(takes.items()):
        yield Entry(path, CLASSES[number])


def _identity(take: Path) -> tuple[int, int, int]:
    """Its lighting, its class from 0, and its number."""
    tail = "/".join(take.parts[-3:]).casefold()
    if match := re.fullmatch(r"set([1-5])/000([0-8])/(\d{4})", tail):
        return int(match[1]), int(match[2]), int(match[3])
    # Tang et al.'s copy has a folder for each class, and counts those from 1.
    if match := re.fullmatch(r".*/([1-9])/set([1-5])_\1_(\d{4})", tail):
        return int(match[2]), int(match[1]) - 1, int(match[3])
    raise unexpected(take, "Set1/0000/0000 or 1/Set1_1_0000")


IMPORTER = Importer(_find, "Set1/0000/0000/frame-0000.jpg", len(CLASSES), {"": 900})
