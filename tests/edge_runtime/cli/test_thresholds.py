"""One mechanism, whether a threshold comes from Python, a flag or the settings file."""

import pytest

from edge_runtime import GestureError, Recognizer
from edge_runtime.cli.service import recognizer_for
from edge_runtime.config import Command, Config, load_config
from tests.helpers import SAMPLE, SAMPLE_GESTURES, gestures_in, ok, refused


def test_a_threshold_replaces_the_models_own_for_that_gesture_alone(sample):
    usual = Recognizer()
    strict = Recognizer(usual.model, thresholds={"swipe_left": 1})
    assert strict.thresholds == usual.thresholds | {"swipe_left": 1}
    assert [event.gesture for event in usual.events(sample[:55])] == ["swipe_left"]
    assert list(strict.events(sample[:55])) == []


def test_a_flag_overrides_the_file_gesture_by_gesture(tmp_path):
    (tmp_path / "run.toml").write_text("[thresholds]\nswipe_left = 1\nwave = 1")
    flags = "--config", tmp_path / "run.toml", "--source", SAMPLE, "--threshold", "wave=0.5"
    assert gestures_in(ok("run", "--json", *flags)) == SAMPLE_GESTURES[1:]


@pytest.mark.parametrize("threshold", [0, 1.5, 70, float("nan"), "0.5"])
def test_a_threshold_lies_between_0_and_1(threshold):
    with pytest.raises(GestureError, match="'wave' a number above 0 and at most 1"):
        Recognizer(thresholds={"wave": threshold})


@pytest.mark.parametrize(
    ("text", "message"),
    [("thresholds = 0.5", "is a section"), ("thresholds.wave = '0.5'", "wave must be a number")],
)
def test_a_mistake_in_the_file_is_named(tmp_path, text, message):
    (tmp_path / "run.toml").write_text(text)
    with pytest.raises(GestureError, match=message):
        load_config(tmp_path / "run.toml", {})


def test_a_mistake_in_the_flag_is_named():
    assert "wave=0.7" in refused("run", "--source", SAMPLE, "--threshold", "0.7")
    assert "two scores" in refused("run", "--threshold", "wave=1", "--threshold", "wave=0.5")


def test_only_a_dormant_gesture_may_be_missing_from_the_model():
    model = Recognizer().model
    for named in (
        {"thresholds": {"push": 0.5}},
        {"gestures": ("wave", "push")},
        {"command": (Command(("true",), gestures=("push",)),)},
    ):
        with pytest.raises(GestureError, match="has no 'push'"):
            recognizer_for(Config(**named), model, live=False)
        recognizer_for(Config(**named, dormant_gestures=("push",)), model, live=False)
    with pytest.raises(GestureError, match="has no 'push'"):
        recognizer_for(Config(gestures=("push",), dormant_gestures=("push",)), model, live=False)
