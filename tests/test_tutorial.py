"""Follows docs/tutorial.md, with rendered videos in place of the camera."""

import re
import shlex
from itertools import combinations

import numpy as np
import pytest

from edge_runtime.outputs.clip_writer import write_clip
from edge_train.synthetic.film import Shot, film
from edge_train.synthetic.motions.vocabulary import VOCABULARY
from edge_train.synthetic.takes import stream_take
from tests.edge_calibration.studio.harness import Studio
from tests.helpers import ROOT, gestures_in, ok

MOTIONS = {"circle": "circle_a", "clap": "clap"}
SHOWN = ["clap", "circle", "circle", "clap"]
BLOCKS = [
    [shlex.split(line)[1:] for line in block.splitlines()]
    for block in re.findall(r"(?s)```sh\n(.*?)```", (ROOT / "docs/tutorial.md").read_text("utf-8"))
]
(STUDIO,), AFTER_STUDIO, TERMINAL, TRAINING = BLOCKS


def video(path, labels, seed):
    motions = [next(one for one in VOCABULARY if one.label == MOTIONS[label]) for label in labels]
    random = np.random.default_rng(seed)
    take = stream_take(motions, random, left_handed=False, distractors=0, rest_seconds=(1.6, 2))
    write_clip(path, film(take, Shot(144, 15, 1.3, plain=True), random), 15)
    return path


@pytest.fixture(scope="module")
def videos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("videos")
    takes = {label: video(folder / f"{label}.mp4", [label] * 10, 1) for label in MOTIONS}
    return takes | {"live": video(folder / "live.mp4", SHOWN, 2)}


def gestures_after(commands, videos, folder):
    """What the last of `commands`, a `run`, reports."""
    for words in commands:
        if words[0] == "record":
            words = [*words, "--source", videos[words[words.index("--gesture") + 1]]]
        if words[0] == "run":
            words = [*words, "--source", videos["live"], "--json"]
        printed = ok(*words, cwd=folder, input="")
    return gestures_in(printed)


def test_the_terminal_and_the_studio_teach_from_the_same_takes(videos, tmp_path):
    # The live video shows a stranger, of whose gestures a taught model may miss one.
    fired = gestures_after(TERMINAL, videos, tmp_path)
    assert fired in [SHOWN, *map(list, combinations(SHOWN, len(SHOWN) - 1))]
    assert STUDIO == ["studio", "--host", "0.0.0.0"]  # A test listens on loopback alone.
    with Studio(None, "--source", videos["live"], cwd=tmp_path) as studio:
        studio.post("teach")
        assert not studio.finished()["error"]
    assert gestures_after(AFTER_STUDIO, videos, tmp_path) == fired


@pytest.mark.slow
def test_the_same_takes_train_a_model(videos, tmp_path):
    records = [words for words in TERMINAL if words[0] == "record"]
    assert gestures_after([*records, *TRAINING], videos, tmp_path) == SHOWN
