"""Follows docs/tutorial.md, with rendered videos in place of the camera."""

import re
import shlex

import numpy as np

from edge_runtime.outputs.clip_writer import write_clip
from edge_train.synthetic.film import Shot, film
from edge_train.synthetic.motions.vocabulary import VOCABULARY
from edge_train.synthetic.takes import stream_take
from tests.helpers import ROOT, gestures_in, ok

MOTIONS = {"circle": "circle_a", "clap": "clap"}


def video(path, labels, seed):
    motions = [next(one for one in VOCABULARY if one.label == MOTIONS[label]) for label in labels]
    random = np.random.default_rng(seed)
    take = stream_take(motions, random, left_handed=False, distractors=0, rest_seconds=(1.6, 2))
    write_clip(path, film(take, Shot(144, 15, 1.3, plain=True), random), 15)
    return path


def test_the_tutorial_goes_from_record_to_run(tmp_path):
    text = (ROOT / "docs/tutorial.md").read_text().partition("\n## Next")[0]
    commands = [shlex.split(line) for line in re.findall(r"(?m)^edge-gesture (.+)", text)]
    assert [words[0] for words in commands] == [
        "record",
        "record",
        "train",
        "export",
        "calibrate",
        "run",
    ]
    shown = ["clap", "circle", "circle", "clap"]
    for words in commands:
        if words[0] == "record":
            label = words[words.index("--gesture") + 1]
            words += ["--source", video(tmp_path / f"{label}.mp4", [label] * 10, 1)]
        if words[0] == "run":
            words += ["--source", video(tmp_path / "live.mp4", shown, 2), "--json"]
        printed = ok(*words, cwd=tmp_path, input="")
    assert gestures_in(printed) == shown
