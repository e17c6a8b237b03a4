"""Jester (Materzynska et al. 2019): a numbered folder of frames for each webcam clip."""

from collections.abc import Iterator
from pathlib import Path

from edge_calibration.data.importers.layout import matched_lines, named, numbered_folders, one_each
from edge_calibration.data.importers.listing import Entry, Importer
from edge_runtime.model.card import NONE

FPS = 12
_LIST = r"(?:jester-v1-)?(train|validation|test|test-answers)\.csv"
_SPLITS = {"train": "train", "validation": "val", "test": "test"}


def _find(folder: Path) -> Iterator[Entry]:
    lists = one_each((match[1].lower(), path) for path, match in named(folder, _LIST))
    if "test-answers" in lists:
        lists["test"] = lists["test-answers"]
    clips = one_each((path.name, path) for path in numbered_folders(folder))
    for name, split in _SPLITS.items():
        if name not in lists:
            continue
        for line in matched_lines(lists[name], r"(\d+)(?:;([A-Za-z ]+))?", "1;Swiping Left"):
            number, label = line.groups("")
            path = clips.get(number) or folder / "20bn-jester-v1" / number
            yield Entry(path, label.lower().replace(" ", "_"), split=split, fps=FPS)


IMPORTER = Importer(
    _find,
    "both 20bn-jester-v1/1/00001.jpg and the lists, such as train.csv or jester-v1-train.csv",
    classes=27,
    clips={"train": 118_562, "val": 14_787, "test": 14_743},
    relabel={"no_gesture": NONE, "doing_other_things": NONE},
)
