from dataclasses import replace

import numpy as np

from edge_runtime.features.activity import Activity
from edge_runtime.model.card import ModelCard
from edge_runtime.recognition.spotter import Prediction, Spotter
from edge_runtime.settings import Settings

CARD = ModelCard(("a", "b", "none"), Settings(), {"a": 0.6, "b": 0.8})


def fired(*scores, moving_seconds=0.3, card=CARD):
    """The events for a prediction every 0.2 s, in which the motion is that of the last moments."""
    spotter, events = Spotter(card), []
    for number, row in enumerate(scores):
        now = 0.2 * number
        moved = Activity(np.linspace(now - moving_seconds, now, 9), np.linspace(0, 1, 9), 1.0)
        events.append(spotter.update([Prediction(np.float32(row), moved)], now))
    return [event.gesture for event in events if event]


def test_a_gesture_that_stays_in_view_fires_once():
    assert fired((0.9, 0, 0), (0.4, 0, 0), (0.9, 0, 0), (0.9, 0, 0)) == ["a"]


def test_a_model_that_looks_twice_lets_a_sure_swipe_turn_into_a_wave():
    scores = (0, 0, 0), (0.95, 0, 0), (0.1, 0.9, 0), (0, 0.9, 0)
    hasty = ModelCard(("swipe_up", "wave", "none"), Settings(), {"swipe_up": 0.6, "wave": 0.6})
    patient = replace(hasty, settings=Settings(looks_twice=True))
    assert fired(*scores, moving_seconds=1.5, card=hasty) == ["swipe_up"]
    assert fired(*scores, moving_seconds=1.5, card=patient) == ["wave"]


def test_the_drop_after_a_swipe_that_was_seen_only_once_is_no_swipe_down():
    labels = "swipe_down", "swipe_left"
    card = ModelCard(labels, Settings(looks_twice=True), dict.fromkeys(labels, 0.6))
    down = (0.9, 0), (0.9, 0)
    assert fired((0, 0.95), *down, card=card) == []
    assert fired((0, 0.95), *5 * [(0, 0)], *down, card=card) == ["swipe_down"]


def test_it_fires_again_for_new_motion_but_not_for_the_same():
    scores = (0.9, 0, 0), (0, 0, 0), (0.9, 0, 0)
    assert fired(*scores) == ["a", "a"]
    assert fired(*scores, moving_seconds=1.5) == ["a"]


def test_each_gesture_has_its_own_threshold_and_none_never_fires():
    assert fired(*2 * [(0.7, 0, 0)]) == ["a"]
    assert fired(*2 * [(0, 0.7, 0)], *2 * [(0, 0, 1)]) == []
    assert fired((0, 0.85, 0)) == ["b"]


def test_a_doubtful_score_must_hold_for_two_predictions():
    assert fired((0.75, 0, 0), (0.1, 0, 0), (0, 0.9, 0)) == ["b"]
    assert fired((0.75, 0, 0), (0.5, 0, 0)) == ["a"]


def test_the_score_on_show_passes_its_threshold_only_as_the_gesture_fires():
    spotter, moved = Spotter(CARD), Activity(np.linspace(0, 1, 9), np.linspace(0, 1, 9), 1.0)
    shown = [
        (
            bool(spotter.update([Prediction(np.float32([0.75, 0, 0]), moved)], 1.0)),
            spotter.scores[0],
        )
        for _ in range(2)
    ]
    assert shown == [(False, 0.375), (True, 0.75)]
