"""The slider, the palm and the circles, with the bundled model."""

import json
from functools import cache

import numpy as np
import pytest

from benchmarks.controls import TOUR, lag_and_drift
from benchmarks.rendered_controls import dial_scene, slider_scene
from edge_runtime import Control, Event, Recognizer
from edge_runtime.outputs.clip_writer import write_clip
from edge_runtime.sources import read_recording
from tests.edge_runtime.recognition.reports import only, outline, then
from tests.helpers import ok

sliding = cache(slider_scene)


def slider(frames, **options):
    return list(Recognizer(controls=["slider"], **options).events(frames))


@pytest.mark.parametrize("seed", [0, 1])
def test_it_follows_the_hand_promptly_and_comes_back_to_zero(seed):
    scene = sliding(TOUR, seed)
    reports = slider(scene.frames)
    assert outline(reports) == ["slider start", "slider end"]
    assert reports[0].value == (0, 0)
    assert scene.end < reports[-1].time < scene.end + 1.5
    truth = scene.hand[round(15 * scene.start) : round(15 * scene.end)]
    assert np.ptp([one.value for one in reports], axis=0)[0] == pytest.approx(
        np.ptp(truth[:, 0]), 0.15
    )
    lag, drift = lag_and_drift(scene, reports)
    assert lag < 0.15
    assert drift < 0.03


def test_right_and_up_are_the_performers_and_the_drop_is_left_out():
    scene = sliding(((0.15, -0.1),), 1)
    moved = scene.hand[round(15 * scene.end)] - scene.hand[round(15 * scene.start)]
    assert np.sign(moved).tolist() == [1, -1]
    assert slider(scene.frames)[-1].value == pytest.approx(moved, abs=0.03)


def test_a_hand_that_stays_still_lets_go():
    scene = sliding(TOUR, 0)
    shown = scene.frames[: round(15 * scene.start)]
    recognizer = Recognizer(controls=["slider"])
    frames = then(shown, [(shown[-1][0], number / 15) for number in range(90)])
    start, *_, end = (one for frame, at in frames for one in recognizer.push(frame, at))
    assert end.phase == "end"
    assert start.time + 4 <= end.time < scene.start + 4.2


@pytest.mark.parametrize("pause", [30, 31, 32])
def test_no_frame_waits_undecoded_while_it_is_held(tmp_path, pause):
    scene, video = sliding(((-0.2, 0),), 1, step_seconds=(0.5, 0.5)), tmp_path / "paused.mp4"
    shown, moved = np.split([frame for frame, _ in scene.frames], [round(15 * scene.start)])
    frames = [*shown, *pause * [moved[0]], *moved]
    write_clip(video, [(frame, number / 15) for number, frame in enumerate(frames)], 15)
    lazy, decoded = slider(read_recording(video)), slider(list(read_recording(video)))
    assert len(lazy) > 5
    assert [one.time for one in lazy[:-1]] == [one.time for one in decoded[:-1]]


def test_a_lost_camera_ends_it_where_the_hand_was():
    scene = sliding(TOUR, 0)
    cut = round(15 * (scene.start + 1.2))
    reports = only(Control, slider(scene.frames[:cut] + scene.frames[cut + 20 :], live=True))
    end = next(one for one in reports if one.phase == "end")
    assert end.time == scene.frames[cut + 20][1]
    moved = scene.hand[cut] - scene.hand[round(15 * reports[0].time)]
    assert end.value == pytest.approx(moved, abs=0.03)


def test_a_palm_wakes_it_for_a_swipe_straight_from_the_raised_hand():
    frames = sliding(((-0.42, 0),), 4, step_seconds=(0.3, 0.4)).frames
    reports = Recognizer(wake="palm", states=True).events(frames)
    assert outline(reports)[:3] == ["motion on", "awake on", "swipe_left"]


def test_run_prints_it_and_classify_names_the_palm_when_asked(tmp_path):
    scene, video, palm = sliding(((0.15, -0.1),), 1), tmp_path / "all.mp4", tmp_path / "palm.mp4"
    write_clip(video, scene.frames, 15)
    printed = ok("run", "--source", video, "--control", "slider", "--json").splitlines()
    start, *moves, end = map(json.loads, printed)
    assert start == {"control": "slider", "phase": "start", "value": [0, 0], "time": start["time"]}
    assert {one["phase"] for one in moves} == {"move"}
    assert end["value"] == pytest.approx(slider(scene.frames)[-1].value, abs=0.02)
    write_clip(palm, scene.frames[: round(15 * scene.start)], 15)
    assert json.loads(ok("classify", palm, "--gesture", "palm", "--json"))["label"] == "palm"


def test_the_palm_is_an_event_only_if_it_is_named_and_has_a_place_but_no_stroke():
    scene = sliding(TOUR, 0)
    (palm,) = only(Event, slider(scene.frames, gestures=["palm"]))
    assert (palm.x, palm.y) == pytest.approx(scene.hand[round(15 * scene.start)], abs=0.08)
    assert (palm.gesture, palm.dx, palm.dy) == ("palm", 0, 0)


def test_a_circle_fires_unless_it_becomes_a_dial():
    def said(turns, **options):
        recognizer = Recognizer(gestures=["circle_clockwise"], **options)
        return outline(recognizer.events(dial_scene((turns,), seed=2).frames))

    assert said(1) == said(1, controls=["dial"]) == ["circle_clockwise"]
    assert said(4, controls=["dial"]) == ["dial start", "dial end"]


def test_circles_take_over_from_a_slider_which_goes_back_to_where_they_began():
    frames = dial_scene((4,), seed=4, pause=1.2).frames
    reports = list(Recognizer(controls=["dial", "slider"]).events(frames))
    assert outline(reports) == ["slider start", "slider end", "dial start", "dial end"]
    slid, turned = (one.value for one in reports if one.phase == "end")
    assert (*slid, turned) == pytest.approx((0, 0, 4), abs=0.15)
    assert np.abs([one.value for one in reports if one.control == "slider"]).max() > 0.15
