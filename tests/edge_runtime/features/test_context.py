import numpy as np
import pytest

from edge_runtime.features import extract_features, mosaic_shapes, mosaics, timeline
from edge_runtime.settings import Settings
from tests.helpers import moving_square

CONTEXT = Settings(window_seconds=2.8, context=True)


def drawn(frames, later=0.0):
    features, seconds = extract_features(frames, CONTEXT)
    return mosaics(features.window(0, seconds + later), CONTEXT)


def channel(inputs, name):
    return inputs["timeline"][0, :, timeline.CHANNELS.index(name)].astype(int)


def test_only_a_model_with_context_gets_a_timeline_and_a_scene():
    shapes = {name: one.shape for name, one in drawn(moving_square()).items()}
    assert shapes == mosaic_shapes(CONTEXT)
    assert shapes.keys() - mosaic_shapes(Settings()).keys() == {"timeline", "scene"}


def test_the_timeline_keeps_a_pause_between_two_strokes():
    there = moving_square(10)
    back = [(frame, 1.6 + number / 15) for number, (frame, _) in enumerate(there[::-1])]
    right = channel(drawn(there + back, later=0.3), "right")
    assert (right[3:9] > 20).all()
    assert not right[10:17].any()
    assert (right[19:25] < -20).all()
    assert not right[26:].any()


@pytest.mark.parametrize("fps", [10, 30])
def test_the_timeline_shows_speed_at_any_frame_rate(fps):
    usual, other = (
        channel(drawn(moving_square(rate + 1, step=(0, 60 // rate), fps=rate)), "right")[-8:-1]
        for rate in (15, fps)
    )
    np.testing.assert_allclose(other, usual, atol=10)


def test_the_scene_shows_where_the_motion_was_and_where_it_is_now():
    scene = drawn(moving_square(30, step=(0, 3)))["scene"].astype(int)
    ever, lately = (np.average(np.arange(64), weights=scene[..., k].sum(axis=0)) for k in (1, 2))
    assert lately > ever + 5
