import subprocess
import sys

import pytest

from edge_runtime import Recognizer
from edge_runtime.model.file import BUNDLED_MODEL, Model
from edge_runtime.outputs.clip_writer import write_clip
from edge_train.synthetic.motions.gestures import EXEMPLARS
from edge_train.synthetic.motions.vocabulary import VOCABULARY
from tests.helpers import ROOT, SAMPLE_GESTURES, filmed


def example(name, *arguments):
    command = [sys.executable, ROOT / "examples" / name, *map(str, arguments)]
    return subprocess.check_output(command, text=True)


def trimmed_clip(path, motion, seed):
    frames, (span,) = filmed(motion, seed)
    frames = [one for one in frames if span.start - 0.3 < one[1] < span.end + 0.4]
    path.parent.mkdir(parents=True, exist_ok=True)
    write_clip(path, [(frame, at - frames[0][1]) for frame, at in frames], 15)
    return path


def test_train_and_export_adds_a_gesture_and_keeps_the_bundled_ones(tmp_path, sample):
    clap = next(one for one in VOCABULARY if one.label == "clap")
    for take in range(5):
        trimmed_clip(tmp_path / f"data/clap/{take}.mp4", clap, take)
    printed = example("train_and_export.py", tmp_path / "data", tmp_path / "run", 20)
    assert f"Copy {tmp_path}/run/model.int8.tflite to" in printed
    model, bundled = Model.open(tmp_path / "run/model.int8.tflite"), Model.open(BUNDLED_MODEL)
    assert set(model.card.labels) == {"clap", *bundled.card.labels}
    assert bundled.card.thresholds.items() <= model.card.thresholds.items()
    assert model.card.settings == bundled.card.settings
    # Twenty steps do not teach it to tell a clap from the sample's talk with both hands.
    heard = [event.gesture for event in Recognizer(model).events(sample)]
    assert [name for name in heard if name != "clap"] == SAMPLE_GESTURES


@pytest.mark.parametrize("gesture", ["swipe_left", "wave"])
def test_stock_litert(tmp_path, gesture):
    clip = trimmed_clip(tmp_path / "clip.mp4", EXEMPLARS[gesture], 0)
    printed = example("stock_litert.py", BUNDLED_MODEL, clip)
    outputs = len(Model.open(BUNDLED_MODEL).card.labels) + 1
    assert "appearance: int8 [1, 32, 160, 3], scale 1, zero point 0" in printed
    assert "motion: int8 [1, 32, 160, 4], scale 1, zero point 0" in printed
    assert f"scores: int8 [1, {outputs}], scale 0.0039" in printed
    assert f"The clip shows {gesture}," in printed
