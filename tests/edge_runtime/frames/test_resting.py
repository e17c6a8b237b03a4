"""In a scene at rest most frames are never decoded, and nothing is lost by that."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from edge_runtime.features import extract_features
from edge_runtime.frames import Frame
from edge_runtime.frames.areas import part
from edge_runtime.model.file import Model
from edge_runtime.outputs.event_clips import EventClips, shrunk
from edge_runtime.recognition.sliding_window import SlidingWindow
from edge_runtime.recognition.spotter import Event
from edge_runtime.settings import Settings
from tests.helpers import FIRST_MODEL, moving_square


class Counted(Frame):
    def __init__(self, picture, nbytes=0):
        self.picture, self.shape, self.nbytes, self.reads = picture, picture.shape[:2], nbytes, 0

    def read(self, area, shape, colour):
        self.reads += 1
        return part(self.picture, area)


def counted(frames):
    return [(Counted(picture), at) for picture, at in frames]


def rest_then_motion(resting, moving=12, fps=30):
    pictures = [frame for frame, _ in moving_square(moving + 1, step=(0, 3))]
    return [(one, k / fps) for k, one in enumerate([pictures[0]] * resting + pictures[1:])]


def test_a_still_room_is_decoded_four_times_a_second_and_motion_once_a_frame():
    frames = counted(rest_then_motion(300, 30))
    extract_features(frames, Settings())
    assert 28 <= sum(frame.reads for frame, at in frames if 1.5 <= at < 9.5) <= 32
    assert sum(frame.reads for frame, at in frames if at >= 10) == 15


@pytest.mark.parametrize("resting", range(60, 68))
@pytest.mark.parametrize("moving", [2, 12])
def test_no_row_is_lost_wherever_motion_begins_even_as_the_video_ends(resting, moving):
    frames = rest_then_motion(resting, moving)
    lazy, plain = (extract_features(one, Settings())[0] for one in (counted(frames), frames))
    assert len(plain.times) > 1
    np.testing.assert_equal(lazy, plain)


def moments(frames, live):
    model = replace(Model.open(FIRST_MODEL), engine=lambda _: np.ones(7, np.float32))
    window = SlidingWindow(model, lambda _: True, live)
    made = [moment for timed in frames for moment in window.push(*timed)] + list(window.flush())
    return [(at, [(one.activity.total, one.whole_from) for one in its]) for at, its in made]


@pytest.mark.parametrize("live", [False, True])
@pytest.mark.parametrize("fps", [12, 15, 25, 30])
@pytest.mark.parametrize("gap_seconds", [0, 0.6])
def test_the_network_runs_at_the_same_times_on_the_same_windows(fps, live, gap_seconds):
    for resting in range(2 * fps, 2 * fps + 7):
        plain = rest_then_motion(resting, 20, fps)
        frames = [(one, at + gap_seconds * (k > resting)) for k, (one, at) in enumerate(plain)]
        expected = moments(frames, live)
        assert any(predictions for _, predictions in expected)
        assert moments(counted(frames), live) == expected


def test_a_clip_keeps_small_frames_compressed_until_an_event_and_is_in_colour():
    picture, clips = cv2.resize(np.uint8([[[200, 90, 10]]]), (640, 480)), []
    compressed, raw = Counted(picture, 30_000), Counted(picture, picture.nbytes)
    memory = EventClips(1, 0, lambda _, frames: clips.append(frames))
    memory.push(compressed, 0.0)
    memory.expect([Event("wave", 1, 0, 0.1, 0.1)])
    memory.push(raw, 0.1)
    assert (compressed.reads, raw.reads) == (0, 1)
    assert [shrunk(frame)[-1, 319].tolist() for frame, _ in clips[0]] == [[200, 90, 10]] * 2
