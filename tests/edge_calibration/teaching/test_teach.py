import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from ai_edge_litert.interpreter import Interpreter

from edge_calibration import calibrate, evaluate, teach
from edge_calibration.data.dataset import load_clips
from edge_calibration.metrics.replay import replay
from edge_calibration.printing import calibration_text, evaluation_text
from edge_calibration.teaching.fitting.head import Head, likeness
from edge_calibration.teaching.recordings import describe
from edge_calibration.teaching.taught_model import TaughtModel
from edge_calibration.teaching.trunk import Base
from edge_runtime import GestureError, Recognizer
from edge_runtime.model.file import BUNDLED_MODEL, Model
from edge_runtime.outputs.clip_writer import write_clip
from edge_train.synthetic.motions.gestures import EXEMPLARS
from edge_train.synthetic.motions.vocabulary import VOCABULARY
from tests.helpers import SAMPLE, SAMPLE_GESTURES, filmed, refused

MOTIONS = {one.label: one for one in VOCABULARY} | EXEMPLARS
GESTURES = "circle_a", "clap"


@pytest.fixture(scope="module")
def takes(tmp_path_factory):
    """Six takes of each gesture, of which the last is for testing, and two waves."""
    folder = tmp_path_factory.mktemp("takes")
    for name, count in {**dict.fromkeys(GESTURES, 6), "wave": 2}.items():
        for number in range(count):
            frames, (span,) = filmed(MOTIONS[name], number)
            frames = [one for one in frames if span.start - 0.3 < one[1] < span.end + 0.3]
            path = folder / f"{name}-{number}.mp4"
            write_clip(path, [(frame, at - frames[0][1]) for frame, at in frames], 15)
    return folder


def table(takes, name, rows):
    (takes / name).write_text("\n".join(["path,label,person,split", *rows]))
    return takes / name


def rows_of(gestures=GESTURES, count=6):
    return [
        f"{name}-{k}.mp4,{name},p{k},{'test' if k == 5 else 'train'}"
        for name in gestures
        for k in range(count)
    ]


@pytest.fixture(scope="module")
def data(takes):
    return table(takes, "gestures.csv", rows_of())


@pytest.fixture(scope="module")
def taught(data):
    model, shares = data.with_name("model.tflite"), []
    result = teach(data, model, progress=lambda _, share: shares.append(share))
    assert shares == sorted(shares)
    assert shares[-1] == 1
    return model, result


def fired(model, frames):
    return [event.gesture for event in Recognizer(model).events(frames)]


def test_fresh_takes_fire_and_other_motions_do_not(data, taught, sample):
    model, result = taught
    assert (result.takes, result.audience) == (10, "new people")
    assert result.right == 10 - len(result.missed) >= 8
    assert result.interval[0] < result.right / 10 <= result.interval[1]
    test = [clip for clip in load_clips(data) if clip.split == "test"]
    assert [fired(model, clip.frames()) for clip in test] == [[name] for name in GESTURES]
    assert fired(model, sample) == []


def test_a_mirror_keeps_a_clap_and_reverses_a_circle(data, taught):
    circle, clap = (
        [(frame[:, ::-1].copy(), at) for frame, at in clip.frames()]
        for clip in load_clips(data)
        if clip.split == "test"
    )
    assert (fired(taught[0], circle), fired(taught[0], clap)) == ([], ["clap"])


def test_the_file_opens_in_stock_litert_with_the_usual_output(taught):
    interpreter = Interpreter(str(taught[0]))
    inputs = interpreter.get_signature_runner().get_input_details()
    blank = {name: np.zeros(one["shape"], np.int8) for name, one in inputs.items()}
    (scores,) = interpreter.get_signature_runner()(**blank)["scores"]
    assert (scores.dtype, len(scores)) == (np.int8, len(GESTURES) + 2)
    assert (scores[:-1] + 128.0).sum() / 255 == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("keep_bundled", [False, True])
def test_the_file_gives_the_scores_that_teach_reports_on(takes, tmp_path, keep_bundled):
    clips = load_clips(table(takes, "two.csv", rows_of(("clap", "wave"), 1)))
    base = Base.load(keep_bundled)
    recordings, _ = describe(clips, base, base.kept.settings, tmp_path, lambda results, _: results)
    model = TaughtModel.of(base, base.kept.settings, recordings)
    centres = np.vstack([one.live_features[-2:] for one in recordings])
    head = Head(centres, np.random.default_rng(0).uniform(3, 7, (4, 2)).astype(np.float32))
    opened = Model.from_bytes(model.file(head))
    for one in recordings:
        expected = model.replay(one, head.scores(likeness(one.live_features, centres)))
        ours, theirs = (
            np.array([made.scores for _, hop in played.predictions for made in hop])
            for played in (expected, replay(opened, one.clip.frames(), ()))
        )
        gestures = np.array(opened.card.labels) != "none"
        assert ours.max() > 0.3
        np.testing.assert_allclose(ours[:, gestures], theirs[:, gestures], atol=0.01)


def test_the_command_needs_no_desktop_library_and_reads_no_take_twice(data, taught):
    cache = data.with_name(".teach-cache")
    stamps = {file: file.stat().st_mtime_ns for file in cache.iterdir()}
    code = (
        "import sys; sys.modules.update(dict.fromkeys(['keras', 'tensorflow', 'scipy', 'tqdm']));"
        "from edge_runtime.cli.main import main; main()"
    )
    arguments = "teach", data, "--out", data.with_name("again.tflite"), "--json"
    printed = json.loads(subprocess.check_output([sys.executable, "-c", code, *arguments]))
    assert printed["right"] == taught[1].right
    assert stamps == {file: file.stat().st_mtime_ns for file in cache.iterdir()}
    assert not any(path.stat().st_mode & 0o077 for path in (cache, *stamps))


def test_the_bundled_gestures_are_kept_and_a_collision_is_named(takes, tmp_path, sample):
    rows = [*rows_of(["clap"], 5), "wave-0.mp4,hello,,", "wave-1.mp4,hello,,"]
    model = tmp_path / "both.tflite"
    result = teach(table(takes, "kept.csv", rows), model, keep_bundled=True)
    assert fired(model, sample) == SAMPLE_GESTURES
    assert fired(model, load_clips(table(takes, "c.csv", rows_of()))[-1].frames()) == ["clap"]
    kept, own = (Model.open(one).card.thresholds for one in (BUNDLED_MODEL, model))
    assert kept.items() <= own.items()
    waves = [one for one in result.collisions if one.gesture == "hello"]
    assert {one.bundled for one in waves} == {"wave"}
    assert any(waves[0].path in line for line in result.advice)


def test_a_held_out_take_has_no_say_in_its_own_score(takes, taught):
    """A head can learn a wrong label by heart, so only a true hold-out misses that take."""
    rows = [*rows_of(count=5), "circle_a-5.mp4,clap,p5,train"]
    result = teach(table(takes, "wrong.csv", rows), takes / "wrong.tflite")
    assert str(takes / "circle_a-5.mp4") in [one.path for one in result.missed]


def test_one_annotated_video_is_enough(tmp_path):
    for suffix in (".mp4", ".csv"):
        shutil.copy(SAMPLE.with_suffix(suffix), tmp_path)
    spans = (tmp_path / "sample.csv").read_text()
    for old, new in zip(SAMPLE_GESTURES, "aabbb", strict=True):
        spans = spans.replace(old, new)
    (tmp_path / "sample.csv").write_text(spans)
    result = teach(tmp_path, tmp_path / "model.tflite")
    assert {name: one.takes for name, one in result.gestures.items()} == {"a": 2, "b": 3}
    assert result.gestures["a"].needs_more_takes
    assert result.none_minutes > 0
    assert evaluate(tmp_path, tmp_path / "model.tflite").score.misses <= 1


def test_a_model_that_misses_its_own_takes_is_refused_and_the_old_one_stays(takes, taught):
    rows = [f"clap-{k}.mp4,{name},," for k in range(3) for name in "abc"]
    copies = [row.replace(",", f"{number}.mp4,", 1) for number, row in enumerate(rows)]
    for row, copy in zip(rows, copies, strict=True):
        os.link(takes / row.partition(",")[0], takes / copy.partition(",")[0])
    before = taught[0].read_bytes()
    with pytest.raises(GestureError, match=r"recognises only \d of 9 takes that it learnt from"):
        teach(table(takes, "same.csv", copies), taught[0])
    assert taught[0].read_bytes() == before


@pytest.mark.parametrize(
    ("rows", "out", "words"),
    [
        (rows_of(count=1), "a.tflite", "circle_a has one usable take"),
        (["clap-0.mp4,none,,"], "a.tflite", "Record some takes"),
        (rows_of(), "clap-0.mp4", "end its name in .tflite"),
    ],
)
def test_a_mistake_is_named(takes, rows, out, words):
    assert words in refused("teach", table(takes, "bad.csv", rows), "--out", takes / out)


def test_scores_on_clips_that_the_model_has_seen_say_so(data, taught, tmp_path):
    mixed = evaluate(data, taught[0], split="all")
    assert (mixed.seen_clips, mixed.unseen_takes.takes) == (10, 2)
    assert "has seen 10 of these clips" in evaluation_text(mixed)
    assert "has seen" not in evaluation_text(replace(mixed, seen_clips=0))
    tuned = calibrate(data, taught[0], out=tmp_path / "tuned.tflite")
    assert (tuned.seen_clips, tuned.unseen_takes) == (10, None)
    assert "has seen 10 of these clips" in calibration_text(tuned, 1)
