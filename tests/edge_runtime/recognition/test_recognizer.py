from dataclasses import replace

import cv2
import numpy as np
import pytest

from benchmarks.distortions import at_rate, with_bands
from edge_runtime import GestureError, Recognizer
from edge_runtime.model.file import BUNDLED_MODEL, Model
from edge_runtime.sources import Source
from tests.helpers import FIRST_MODEL, SAMPLE, SAMPLE_GESTURES


def said(frames, **options):
    return [event.gesture for event in Recognizer(**options).events(frames)]


def test_each_gesture_fires_once_and_its_times_are_in_order(sample):
    events = list(Recognizer().events(sample))
    assert [event.gesture for event in events] == SAMPLE_GESTURES
    assert all(event.start <= event.end <= event.time < event.end + 1 for event in events)


def test_a_recognizer_gives_the_same_events_again_on_any_clock(sample):
    recognizer, days = Recognizer(), 90 * 86_400
    first = list(recognizer.events(sample))
    again = list(recognizer.events((frame, at + days) for frame, at in sample))
    assert [(one.gesture, one.time - days) for one in again] == [
        (one.gesture, pytest.approx(one.time, abs=0.01)) for one in first
    ]


@pytest.mark.parametrize("size", [(134, 100), (1440, 1080)])
def test_the_size_of_the_picture_does_not_matter(sample, size):
    assert (
        said((cv2.resize(frame, size, interpolation=3), at) for frame, at in sample)
        == SAMPLE_GESTURES
    )


def test_repeated_frames_at_60_a_second_do_not_matter(sample):
    assert said((frame, at + k / 60) for frame, at in sample for k in range(4)) == SAMPLE_GESTURES


@pytest.mark.parametrize("frames_late", [1, 2, 3])
def test_it_does_not_matter_on_which_frames_the_hops_fall(sample, frames_late):
    recognizer = Recognizer()
    for number in range(frames_late):  # Motion starts the count of hops.
        recognizer.push(np.roll(sample[0][0], 8 * (frames_late - number), axis=1), number / 15)
    later = ((frame, at + frames_late / 15) for frame, at in sample)
    assert [event.gesture for event in recognizer.events(later)] == SAMPLE_GESTURES


def test_flush_gives_the_event_of_a_source_that_ends_with_the_stroke(sample):
    first, recognizer = next(Recognizer().events(sample)), Recognizer()
    pushed = [recognizer.push(frame, at) for frame, at in sample if at < first.time - 0.02]
    assert not any(pushed)
    assert [event.gesture for event in recognizer.flush()] == [first.gesture]
    assert recognizer.flush() == []


def test_the_network_never_runs_in_a_still_room(sample):
    model = replace(Model.open(BUNDLED_MODEL), engine=lambda _: pytest.fail("it ran"))
    noise = np.random.default_rng(0).normal(0, 3, (20, 480, 640, 1))
    frames = (sample[0][0] + noise).clip(0, 255).astype(np.uint8)
    assert said(zip(frames, np.arange(20) / 15, strict=True), model=model) == []


def test_changes_of_size_and_jumps_of_the_clock_fire_nothing(sample):
    poses = [frame for frame, _ in sample[::23]]
    assert said((frame, 5.0 * n) for n, frame in enumerate(poses)) == []
    assert said((frame, -n / 15) for n, frame in enumerate(poses)) == []
    assert said((frame[n:], n / 15) for n, frame in enumerate(poses)) == []


@pytest.mark.parametrize("backlog", [0, 15, 45])
def test_after_an_outage_neither_half_a_motion_nor_a_backlog_is_a_gesture(sample, backlog):
    """The hand rises, swipes left and drops. A backlog arrives eight times too fast."""
    recognizer, fired = Recognizer(FIRST_MODEL, live=True), set()
    times = np.cumsum(np.where(np.arange(120) < backlog, 1 / 120, 1 / 15))
    for first in range(8, 52, 4):
        frames = (sample[8 + (first + k) % 44][0] for k in range(120))
        fired |= {event.gesture for event in recognizer.events(zip(frames, times, strict=True))}
    assert fired == {"swipe_left"}


def test_the_half_of_a_motion_that_follows_a_change_of_size_is_no_gesture(sample):
    dropping = sample[34:58]
    assert said(dropping, model=FIRST_MODEL) == ["swipe_down"]
    assert (
        said([*((frame[8:], at) for frame, at in sample[:34]), *dropping], model=FIRST_MODEL) == []
    )


def test_the_event_filter(sample):
    assert said(sample, gestures=["wave", "swipe_up"]) == ["swipe_up", "wave"]
    assert said(sample, cooldown_seconds=1000) == ["swipe_left"]
    assert said(sample, wake="swipe_up", awake_seconds=60) == ["swipe_down", "wave"]
    assert said(sample, wake="swipe_up", awake_seconds=0.1) == []
    with pytest.raises(GestureError, match="no 'flap'"):
        Recognizer(wake="flap")


@pytest.mark.parametrize("live", [False, True])
@pytest.mark.parametrize("lost", [5, 12, 27])
def test_lost_frames_never_make_a_wrong_event(sample, lost, live):
    """The hand rises, swipes left and drops, and the gap falls on each part in turn."""
    heard = [
        said([*sample[:first], *sample[first + lost : 56]], live=live) for first in range(4, 44, 2)
    ]
    assert all(one in ([], ["swipe_left"]) for one in heard)
    assert [] in heard


def test_a_recording_that_skips_still_frames_keeps_its_gestures(sample):
    """The figure holds still for 2 s between its gestures, and those frames are left out."""
    stops = np.array([3.2, 8.8, 13.5, 16.3])
    assert said((frame, at + 2 * (at > stops).sum()) for frame, at in sample) == SAMPLE_GESTURES


def test_a_gesture_may_begin_with_the_first_frame_after_skipped_ones(sample):
    frames = [(sample[29][0], number / 15) for number in range(10)] + sample[29:56]
    assert said(frames, model=FIRST_MODEL) == ["swipe_left"]
    assert said(frames, live=True, model=FIRST_MODEL) == []


def test_events_knows_that_a_sources_camera_is_live(sample, monkeypatch):
    frames = [(sample[29][0], number / 15) for number in range(10)] + sample[29:56]
    monkeypatch.setattr(Source, "_raw_frames", lambda *_: (one for one in frames))
    assert said(Source(SAMPLE).frames(), model=FIRST_MODEL) == ["swipe_left"]
    assert said(Source(0).frames(), model=FIRST_MODEL) == []


def test_no_event_from_before_an_outage_fires_after_it(sample):
    first = next(Recognizer().events(sample))
    before = [one for one in sample if one[1] < first.time - 0.02]
    assert said([*before, (before[-1][0], 60.0)], live=True) == []


def test_times_in_milliseconds_are_named(sample):
    with pytest.raises(GestureError, match="milliseconds"):
        said((frame, 1000 * at) for frame, at in sample)


@pytest.mark.parametrize("conversion", [cv2.COLOR_BGR2GRAY, cv2.COLOR_BGR2BGRA])
def test_grey_and_four_channel_frames_give_the_same_gestures(sample, conversion):
    assert said((cv2.cvtColor(frame, conversion), at) for frame, at in sample) == SAMPLE_GESTURES


@pytest.mark.parametrize(
    "frame",
    [None, np.zeros((48, 64, 2), np.uint8), np.zeros((48, 64, 3)), np.zeros((0, 0), np.uint8)],
)
def test_a_wrong_frame_is_explained(frame):
    with pytest.raises(GestureError, match="BGR uint8"):
        Recognizer().push(frame, 0)


@pytest.mark.parametrize("seconds", [None, "1.5", np.nan])
def test_a_wrong_time_is_explained(sample, seconds):
    with pytest.raises(GestureError, match="time in seconds"):
        Recognizer().push(sample[0][0], seconds)


def test_frames_repeated_to_a_faster_rate_do_not_matter(sample):
    assert said(at_rate(25)(sample)) == SAMPLE_GESTURES


@pytest.mark.parametrize("depth", [0.05, 0.1])
def test_rolling_bands_of_light_do_not_matter(sample, depth):
    assert said(with_bands(depth)(sample)) == SAMPLE_GESTURES
