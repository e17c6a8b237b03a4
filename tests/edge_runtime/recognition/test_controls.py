import math
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.rendered_controls import dial_scene
from edge_runtime import Control, GestureError, Recognizer, State
from edge_runtime.model.file import Model
from edge_runtime.recognition.controls.one_euro import OneEuroFilter
from edge_runtime.sources import read_recording
from tests.edge_runtime.recognition.reports import only, outline, then
from tests.helpers import FIRST_MODEL

circling = cache(dial_scene)


def shifted(places, part):
    """A `part` of a mottled picture, moved to each of `places` at 15 frames a second."""
    mottled = cv2.resize(np.random.default_rng(0).integers(0, 255, (18, 24), np.uint8), (192, 144))
    picture = np.zeros_like(mottled)
    picture[part] = mottled[part]
    for number, place in enumerate(places):
        shift = np.c_[np.eye(2), (place.real, place.imag)]
        yield cv2.warpAffine(picture, shift, (192, 144)), number / 15


def dial(frames, **options):
    return list(Recognizer(controls=["dial"], **options).events(frames))


@pytest.mark.parametrize(("turns", "rate", "seed"), [(5, 0.5, 1), (-5, 1, 2), (5, 2, 0)])
def test_five_turns_read_as_five(turns, rate, seed):
    reports = only(Control, dial(circling((turns,), rate, seed).frames))
    assert outline(reports) == ["dial start", "dial end"]
    assert reports[0].value == 0
    assert reports[-1].value == pytest.approx(turns, abs=0.25)
    assert (np.diff([one.value for one in reports]) * np.sign(turns) > -0.1).all()


def test_a_dial_turns_back():
    values = [one.value for one in only(Control, dial(dial_scene((4, -3)).frames))]
    assert (max(values), values[-1]) == pytest.approx((4, 1), abs=0.25)


def test_swipes_a_wave_and_one_circle_start_no_dial(sample):
    assert outline(dial(sample)) == outline(Recognizer().events(sample))
    assert only(Control, dial(dial_scene((1,)).frames)) == []


def test_rough_circles_start_a_dial_after_more_turns_and_all_of_them_count():
    """A patch goes round a flat ellipse at an uneven pace."""
    angles = np.cumsum(np.random.default_rng(0).uniform(0.25, 0.6, 75))
    places = 20 * np.cos(angles) - 6j * np.sin(angles)
    start, *_, end = only(Control, dial(shifted(places, np.s_[50:90, 70:110])))
    assert angles[round(15 * start.time)] / math.tau > 2.5
    assert end.value == pytest.approx(angles[-1] / math.tau, abs=0.25)


def test_a_camera_that_shakes_in_circles_starts_no_dial():
    places = 6 * np.exp(1j * math.tau * np.arange(60) / 15)
    assert only(Control, dial(shifted(places, np.s_[50:90, 70:110])))
    assert only(Control, dial(shifted(places, np.s_[:]))) == []


def test_neither_the_network_nor_a_gesture_runs_from_a_dial_or_its_drop():
    """This model takes a lone drop for a swipe."""
    model, calls = Model.open(FIRST_MODEL), []
    counted = replace(model, engine=lambda inputs: calls.append(0) or model.engine(inputs))
    recognizer, reports, calls_by = Recognizer(counted, controls=["dial"]), [], {}
    for frame, seconds in circling((-5,), 1, 2).frames:
        reports += recognizer.push(frame, seconds)
        calls_by[seconds] = len(calls)
    start, *_, end = only(Control, reports)
    assert calls_by[start.time] == calls_by[end.time]
    assert outline(reports)[-2:] == ["dial start", "dial end"]


@pytest.mark.parametrize("told", [False, True])
def test_a_lost_camera_ends_the_dial_and_nothing_jumps_when_it_returns(told):
    scene, recognizer = circling((10,)), Recognizer(controls=["dial"], live=True)
    before = [one for frame, at in scene.frames[:75] for one in recognizer.push(frame, at)]
    before += recognizer.interrupt() if told else recognizer.push(*scene.frames[110])
    after = only(Control, recognizer.events(scene.frames[111:]))
    assert outline(only(Control, before)) == outline(after) == ["dial start", "dial end"]
    assert before[-1].value == pytest.approx(74 / 15 - scene.start, abs=0.25)
    assert after[-1].value == pytest.approx(scene.end - 111 / 15, abs=0.25)


def test_the_end_of_a_video_and_a_clock_that_runs_back_end_the_dial():
    frames = circling((10,)).frames[:75]
    assert outline(only(Control, dial(frames + frames))) == 2 * ["dial start", "dial end"]


def test_a_dial_needs_the_wake_gesture_and_keeps_the_recognizer_awake():
    frames, waking = circling((10,)).frames, {"model": FIRST_MODEL, "wake": "swipe_left"}
    sample = list(read_recording(FIRST_MODEL.with_name("sample.mp4")))
    assert dial(frames, **waking) == []
    small = [(frame[::10, ::10].repeat(3, 0).repeat(3, 1), at) for frame, at in sample[:50]]
    reports = dial(then(small, frames), **waking, awake_seconds=7, states=True)
    assert outline(reports)[-3:] == ["dial end", "motion off", "awake off"]
    assert only(Control, reports)[-1].value == pytest.approx(10, abs=0.25)


def test_waking_sleeping_and_motion_are_each_reported_once(sample):
    frames = then(sample[:60], [(sample[59][0], number / 15) for number in range(120)])
    recognizer = Recognizer(wake="swipe_left", awake_seconds=2, states=True)
    reports = [one for frame, at in frames for one in recognizer.push(frame, at)]
    assert outline(reports) == ["motion on", "awake on", "awake off", "motion off"]
    assert reports[2].time - reports[1].time == pytest.approx(2, abs=0.1)
    assert recognizer.flush() == []


def test_a_lost_camera_turns_the_states_off(sample):
    recognizer = Recognizer(wake="swipe_left", states=True)
    for frame, at in sample[:50]:
        recognizer.push(frame, at)
    assert outline(recognizer.interrupt()) == ["motion off", "awake off"]
    assert recognizer.interrupt() == []


def test_one_changed_frame_is_no_motion(sample):
    frames = [(sample[30 * (number == 10)][0], number / 15) for number in range(30)]
    assert only(State, Recognizer(states=True).events(frames)) == []


def test_a_control_that_cannot_work_is_refused():
    with pytest.raises(GestureError, match=r"no 'knob'\. Use dial or slider"):
        Recognizer(controls=["knob"])
    with pytest.raises(GestureError, match="palm, which this model lacks"):
        Recognizer(FIRST_MODEL, controls=["slider"])


@given(st.lists(st.tuples(st.floats(-9, 9), st.floats(0, 2)), min_size=1))
def test_smoothing_never_overshoots(steps):
    smoothed, seconds, seen = OneEuroFilter(5, 0), 0, [0]
    for value, step in steps:
        seconds, seen = seconds + step, [*seen, value]
        assert min(seen) - 1e-9 <= smoothed(value, seconds).real <= max(seen) + 1e-9
