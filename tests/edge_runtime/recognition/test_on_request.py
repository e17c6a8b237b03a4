"""Gestures that a model keeps on request, here made from a released model's."""

from dataclasses import replace

import numpy as np
import pytest

from edge_calibration.data.clips import Span
from edge_calibration.metrics.event_scores import score_events
from edge_calibration.metrics.replay import replay
from edge_calibration.metrics.thresholds import calibrated
from edge_runtime import Recognizer
from edge_runtime.features.activity import Activity
from edge_runtime.model.card import ModelCard
from edge_runtime.model.file import Model
from edge_runtime.recognition.classifier import classify
from edge_runtime.recognition.spotter import Prediction, Spotter, switched_on
from edge_runtime.settings import Settings
from edge_runtime.sources import Recording
from tests.helpers import ROOT, SAMPLE


@pytest.fixture(scope="module")
def model():
    model = Model.open(ROOT / "tests/format_2/starter.int8.tflite")
    return replace(model, card=replace(model.card, on_request=("swipe_left",)))


def test_it_fires_or_wakes_only_when_it_is_named(model, sample):
    def said(**options):
        return [event.gesture for event in Recognizer(model, **options).events(sample[:100])]

    assert said() == said(thresholds={"swipe_left": 0.5}) == ["swipe_right"]
    assert said(gestures=["swipe_left"]) == ["swipe_left"]
    assert said(wake="swipe_left") == ["swipe_right"]
    assert Recognizer(model, wake="wave").gestures == ["swipe_down", "swipe_right", "swipe_up"]


def test_one_that_is_off_neither_uses_up_motion_nor_holds_the_spotter():
    spotter = Spotter(ModelCard(("a", "b"), Settings(), {"a": 0.6, "b": 0.6}, on_request=("a",)))
    moved = Activity(np.linspace(0, 1, 9), np.linspace(0, 1, 9), 1.0)
    assert spotter.update([Prediction(np.float32([1, 0]), moved)], 1.0) is None
    assert spotter.update([Prediction(np.float32([0.9, 0.8]), moved)], 1.2).gesture == "b"


@pytest.mark.parametrize(
    ("on_request", "later", "expected"),
    [
        (("palm",), [0.7, 0], ("swipe_up", 1.0)),
        ((), [0.7, 0], ("palm", 1.4)),
        ((), [0, 0.9], ("swipe_up", 1.6)),
        ((), None, ("swipe_up", 1.2)),
    ],
)
def test_a_lift_waits_for_a_pose_that_is_on(on_request, later, expected):
    thresholds = {"palm": 0.6, "swipe_up": 0.6}
    card = ModelCard(tuple(thresholds), Settings(settle_seconds=0.7), thresholds)
    spotter = Spotter(replace(card, on_request=on_request))
    moved = Activity(np.linspace(0, 1, 9), np.linspace(0, 1, 9), 1.0)
    events = [
        spotter.update([Prediction(np.float32(scores), moved)] if scores else [], now)
        for now, scores in zip((1.0, 1.2, 1.4, 1.6, 1.8), [[0, 0.9], *4 * [later]], strict=True)
    ]
    assert [(event.gesture, event.time) for event in events if event] == [expected]


def test_classify_calls_it_none_unless_it_is_asked_for(model):
    clip = Recording(SAMPLE, 0, 2.7)
    assert classify(model, clip)[0] == "none"
    assert classify(model, clip, ["swipe_left"])[0] == "swipe_left"


def test_scoring_and_calibrating_switch_it_on_for_data_with_its_label(model, sample):
    idle = replay(model, sample[:55], ())
    labelled = replace(idle, spans=(Span("swipe_left", 1, 3),))
    asked = switched_on(model.card, ["swipe_left"])
    assert [event.gesture for event in idle.events(asked)] == ["swipe_left"]
    assert score_events([idle], model.card).events == 0
    assert score_events([labelled], model.card).recall == 1
    for played, threshold in ((idle, 0.6), (labelled, 0.4)):
        card = calibrated(model.card, [replace(played, seconds=20_000)], 1)
        assert (card.on_request, card.thresholds["swipe_left"]) == (("swipe_left",), threshold)
