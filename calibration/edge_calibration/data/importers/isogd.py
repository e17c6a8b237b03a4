"""ChaLearn LAP IsoGD (Wan et al. 2016): a colour video, M, and a depth video, K, a gesture."""

from collections.abc import Iterator
from pathlib import Path

from edge_calibration.data.importers.layout import matched_lines, named, numbered_folders, one_each
from edge_calibration.data.importers.listing import Entry, Importer
from edge_runtime.support.errors import GestureError

_SPLITS = {"train": "train", "valid": "val", "test": "test"}
_LINE = r"(train|valid|test)/(\d+)/M_(\d+\.avi)\s+\1/\2/K_\3(?:\s+([1-9]\d*))?"
_EXAMPLE = "train/001/M_00001.avi train/001/K_00001.avi 7"


def _find(folder: Path) -> Iterator[Entry]:
    batches = one_each(
        ((path.parent.name, path.name), path)
        for path in numbered_folders(folder)
        if path.parent.name in _SPLITS
    )
    for (split, batch, name), label in _labels(folder).items():
        place = batches.get((split, batch), folder / split / batch)
        yield Entry(place / f"M_{name}", label, split=_SPLITS[split], depth=place / f"K_{name}")


def _labels(folder: Path) -> dict[tuple[str, str, str], str]:
    """Each pair's label. The challenge's lists withhold some that the later lists give."""
    labels: dict[tuple[str, str, str], str] = {}
    for path, _ in named(folder, r"(train|valid|test)(_list)?\.txt"):
        for line in matched_lines(path, _LINE, _EXAMPLE):
            split, batch, name, label = line.groups("")
            known = labels.get((split, batch, name))
            if known and label and known != label:
                raise GestureError(
                    f"{path}: {split}/{batch}/M_{name} has the label {label} here and {known} "
                    "before. Keep only the publisher's own lists."
                )
            labels[split, batch, name] = known or label
    return labels


IMPORTER = Importer(
    _find,
    "both train/001/M_00001.avi and train_list.txt",
    classes=249,
    clips={"train": 35_878, "val": 5_784, "test": 6_271},
)
