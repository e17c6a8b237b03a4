"""How feature extraction, an epoch and memory grow, from `utd-mhad` to ten copies of it.

python -m benchmarks.scale DATA       needs about 20 GB of temporary disk
"""

import csv
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.command import edge_gesture
from edge_calibration.data.dataset import load_clips
from edge_calibration.text_table import text_table
from edge_train.hyperparameters import EDGE


def measure(original: Path, copies: int, folder: Path) -> list[str]:
    clips = load_clips(original)
    rows = [
        (f"{copy}/{clip.path.relative_to(original)}", clip.label, clip.person, clip.split)
        for copy in range(copies)
        for clip in clips
    ]
    for copy in range(copies):
        shutil.copytree(original, folder / str(copy))
    with (folder / "clips.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("path", "label", "person", "split"), *rows])
    epoch = copies * sum(clip.split == "train" for clip in clips) // EDGE.batch_size
    done = edge_gesture(
        "train", folder, "--out", folder / "run", "--from-scratch", "--steps", epoch
    )
    extracting, training = done.said_at("Extracting"), done.said_at("Training")
    figures = training - extracting, done.said_at("Step") - training, done.megabytes
    return [str(len(rows)), *(f"{figure:.0f}" for figure in figures)]


def main(data: str) -> None:
    rows = []
    for copies in (1, 10):
        with TemporaryDirectory() as folder:
            rows.append(measure(Path(data, "utd-mhad"), copies, Path(folder)))
    print(text_table(["clips", "features, s", "an epoch, s", "MB"], rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
