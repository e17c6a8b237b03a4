import json
import sys
from dataclasses import replace
from functools import cache
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2

from edge_calibration import calibrate, evaluate
from edge_calibration.data.dataset import Clip, Span
from edge_calibration.metrics import commands
from edge_calibration.metrics.event_scores import edit_distance, score_events
from edge_calibration.metrics.intervals import poisson_interval
from edge_calibration.metrics.replay import Replay, replay
from edge_calibration.metrics.thresholds import calibrated
from edge_runtime import GestureError, Recognizer
from edge_runtime.features.activity import Activity
from edge_runtime.model.card import ModelCard
from edge_runtime.model.file import BUNDLED_MODEL, Model, with_card
from edge_runtime.recognition.spotter import Prediction
from edge_runtime.settings import Settings
from tests.helpers import SAMPLE, SAMPLE_GESTURES, cli, gestures_in, ok, refused

CARD = ModelCard(("a", "b"), Settings(), {"a": 0.6, "b": 0.6})


def played(hours, spans, *peaks):
    """A replay that scores 0, but twice at each `(time, score of a, score of b)`."""
    moments = []
    for time, *scores in peaks:
        moved = Activity(np.array([time - 0.1, time]), np.array([0.0, 1.0]), 1.0)
        made = [Prediction(np.float32(scores), moved)]
        moments += [(time, made), (time + 0.01, made), (time + 0.02, [])]
    return Replay(3600 * hours, tuple(Span(*span) for span in spans), moments)


def test_hits_repeats_late_events_and_wrong_labels():
    spans = ("a", 1, 2), ("a", 5, 6), ("b", 9, 10)
    score = score_events(
        [played(0.5, spans, (2.2, 1, 0), (2.9, 1, 0), (7.1, 1, 0), (10, 1, 0))], CARD
    )
    assert (score.misses, score.repeats, score.false_events, score.false_per_hour) == (2, 1, 2, 4)
    assert score.recall_by_gesture == {"a": 0.5, "b": 0}
    assert (score.precision, score.f1) == (1 / 4, 2 / 7)
    assert (score.median_delay_seconds, score.levenshtein_accuracy) == pytest.approx((0.2, 1 / 3))


@given(st.text("abc", max_size=7), st.text("abc", max_size=7))
def test_edit_distance_is_the_textbooks(first, second):
    @cache
    def textbook(a, b):
        if not a or not b:
            return len(a + b)
        return min(
            textbook(a[1:], b) + 1, textbook(a, b[1:]) + 1, textbook(a[1:], b[1:]) + (a[0] != b[0])
        )

    assert edit_distance(list(first), list(second)) == textbook(first, second)


@given(st.integers(0, 300))
def test_the_interval_is_the_exact_one(count):
    expected = chi2.ppf(0.025, 2 * count) / 2 if count else 0, chi2.ppf(0.975, 2 * count + 2) / 2
    assert poisson_interval(count) == pytest.approx(expected, abs=1e-4)


def test_a_replay_gives_the_recognizers_events(sample):
    model = Model.open(BUNDLED_MODEL)
    unplaced = [replace(one, x=0.5, y=0.5, dx=0, dy=0) for one in Recognizer().events(sample)]
    assert replay(model, sample, ()).events(model.card) == unplaced


def test_eval_scores_an_annotated_video_and_plots_it(tmp_path):
    score = json.loads(ok("eval", SAMPLE, "--json", "--plot", tmp_path / "plot.svg"))
    assert (score["gestures"], score["f1"], score["false_events"]) == (5, 1, 0)
    line = ElementTree.parse(tmp_path / "plot.svg").find(".//*[@id='thresholds']")
    assert len(line.findall(".//{*}use")) == 13


def test_a_plot_on_a_device_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(GestureError, match="train extra"):
        commands.evaluate([str(SAMPLE), "--plot", str(tmp_path / "plot.svg")])


def test_the_python_calls_take_strings_and_return_scores(tmp_path):
    result = calibrate(str(SAMPLE), out=str(tmp_path / "new.tflite"))
    assert (result.thresholds, result.mistakes) == (result.thresholds_before, [])
    evaluation = evaluate(str(SAMPLE), str(tmp_path / "new.tflite"))
    assert (evaluation.split, evaluation.score.f1) == ("all", 1)
    assert evaluation.score == result.score


def test_calibration_raises_only_what_fires_falsely_and_lowers_only_on_enough_evidence():
    spans, peaks = (
        [("b", 19, 20), ("a", 29, 30)],
        [(5, 0.7, 0), (10, 0.8, 0), (20, 0, 0.5), (30, 1, 0)],
    )
    assert calibrated(CARD, [played(0.1, spans, *peaks)], 1).thresholds == {"a": 0.81, "b": 0.6}
    assert calibrated(CARD, [played(4, spans, *peaks)], 0.8).thresholds == {"a": 0.4, "b": 0.4}


@pytest.mark.parametrize(
    ("takes", "false", "threshold"),
    [
        ([0.7] + [0.95] * 9, [0.72], 0.6),  # One miss for one false event gains nothing.
        ([0.7] + [0.95] * 9, [0.72, 0.725], 0.73),
        ([0.7], [0.725] * 5, 0.6),  # It would lose the gesture.
        ([1.0], [0.655, 0.95], 0.66),
        ([], [0.705, 0.8], 0.71),
    ],
)
def test_calibration_weighs_misses_against_false_events(takes, false, threshold):
    spans = [("a", 10 * k + 4, 10 * k + 5) for k in range(len(takes))]
    peaks = [(10 * k + 5, score, 0) for k, score in enumerate(takes + false)]
    assert calibrated(CARD, [played(0.1, spans, *peaks)], 1).thresholds["a"] == threshold


@pytest.mark.parametrize("span", [("b", 4, 5), ("a", 40, 41)])
def test_a_faint_take_with_the_wrong_label_or_time_does_not_raise_its_threshold(span):
    assert calibrated(CARD, [played(0.1, [span], (5, 0.65, 0))], 1) == CARD


@given(st.lists(st.tuples(st.sampled_from("ab-"), st.floats(0, 1), st.floats(0, 1)), max_size=12))
def test_calibration_never_loses_a_gesture(moments):
    spans = [
        (label, 10 * k + 4, 10 * k + 5) for k, (label, *_) in enumerate(moments) if label != "-"
    ]
    peaks = [(10 * k + 5, *scores) for k, (_, *scores) in enumerate(moments)]
    for replays in ([played(hours, spans, *peaks)] for hours in (0.1, 4)):
        card = calibrated(CARD, replays, 1)
        before, after = (score_events(replays, one).recall_by_gesture for one in (CARD, card))
        assert all(after[gesture] >= 0.8 * before[gesture] - 1e-9 for gesture in before)
        assert max(card.thresholds.values()) <= 0.9


def room(folder, old="", new=""):
    """The sample video with a change in its table, and the arguments that calibrate on it."""
    (folder / "room.mp4").write_bytes(SAMPLE.read_bytes())
    (folder / "room.csv").write_text(SAMPLE.with_suffix(".csv").read_text().replace(old, new))
    return "calibrate", folder, "--model", BUNDLED_MODEL, "--out", folder / "new.tflite"


def test_calibrate_names_a_wrong_label_and_its_model_keeps_every_gesture(tmp_path):
    arguments = room(tmp_path, "swipe_left", "Swipe right")
    (tmp_path / "idle.mp4").touch()
    printed = ok(*arguments)
    assert "room.mp4 at 2.0 s is labelled swipe_right, but looks like swipe_left." in printed
    assert all(words in printed for words in ("too short to", "still above 1 an", "skipped 1 "))
    events = ok("run", "--source", SAMPLE, "--model", tmp_path / "new.tflite", "--json")
    assert gestures_in(events) == SAMPLE_GESTURES
    assert "exists already" in refused(*arguments)


def test_a_label_that_the_model_lacks_is_named(tmp_path):
    assert f"'wav' ({tmp_path}/room.mp4)" in refused(*room(tmp_path, "wave", "wav"))
    assert not (tmp_path / "new.tflite").exists()
    (tmp_path / "idle.mp4").touch()
    done = cli("eval", tmp_path, "--json")
    assert "no label 'wav'" in done.stderr
    score = json.loads(done.stdout)
    assert (score["unknown_labels"], score["misses"], len(score["skipped"])) == (["wav"], 1, 1)


def test_times_past_the_end_of_a_video_are_refused(tmp_path):
    assert "wave from 17190 to 18990" in refused(*room(tmp_path, "17.19,18.99", "17190,18990"))
    (tmp_path / "clips.csv").write_text("path,label,start,end\nroom.mp4,wave,17190,18990")
    assert "room.mp4 from 17190 s" in refused("eval", tmp_path, "--events")


def test_calibrate_never_tunes_on_a_clip_that_training_drew_for_testing(tmp_path):
    for suffix in (".mp4", ".csv"):
        (tmp_path / f"room{suffix}").write_bytes(SAMPLE.with_suffix(suffix).read_bytes())
    model, drawn = Model.open(BUNDLED_MODEL), tmp_path / "drawn.tflite"
    card = replace(model.card, test_clips=(Clip(SAMPLE, "none").digest(),))
    drawn.write_bytes(with_card(model.network, card))
    arguments = "calibrate", tmp_path, "--model", drawn, "--out", tmp_path / "new.tflite"
    assert "every clip is a test clip" in refused(*arguments)
