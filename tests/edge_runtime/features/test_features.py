import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_runtime.features import FeatureExtractor, extract_features, mosaic_shapes, mosaics
from edge_runtime.features.crop import find_crop
from edge_runtime.features.keyframes import equal_motion_cuts
from edge_runtime.settings import Settings
from edge_runtime.sources import read_recording
from edge_runtime.support.errors import GestureError
from edge_train.synthetic.scene import rooms
from tests.helpers import moving_square, save_folder

EDGE = Settings()


def whole(frames, settings=EDGE):
    features, seconds = extract_features(frames, settings)
    return features.window(0, seconds)


def test_mosaics_have_the_networks_shapes():
    drawn = mosaics(whole(moving_square()), EDGE)
    assert {name: one.shape for name, one in drawn.items()} == mosaic_shapes(EDGE)


@pytest.mark.parametrize(
    ("step", "start"), [((0, 6), (45, 20)), ((0, -6), (45, 110)), ((5, 0), (10, 60))]
)
def test_the_motion_mosaic_points_the_way_things_move(step, start):
    motion = mosaics(whole(moving_square(step=step, start=start)), EDGE)["motion"]
    right, down = motion[..., :2].sum(axis=(0, 1))
    assert np.dot((down, right), step) > 0.95 * np.hypot(right, down) * np.hypot(*step)


def test_live_frames_and_a_clip_give_the_same_mosaics():
    frames = moving_square(60, step=(0, 2), start=(45, 4))
    extractor = FeatureExtractor(frames[0][0].shape, EDGE)
    for frame, seconds in frames:
        extractor.push(frame, seconds)
    cut = extract_features(frames, EDGE)[0].window(seconds - EDGE.window_seconds, seconds)
    np.testing.assert_equal(mosaics(extractor.window(seconds), EDGE), mosaics(cut, EDGE))


@given(st.floats(0.5, 8), st.floats(0.8, 1.25))
def test_noise_and_a_change_of_exposure_do_not_pass_the_gate(noise, gain):
    room, random = moving_square()[0][0] * 0.7, np.random.default_rng(0)
    frames = [
        (room * gain ** (n // 5) + random.normal(0, noise, room.shape), n / 15) for n in range(10)
    ]
    assert len(whole([(one.clip(0, 255).astype(np.uint8), at) for one, at in frames]).rows) == 1


@pytest.mark.parametrize("conversion", [None, cv2.COLOR_GRAY2BGRA])
def test_grey_and_four_channel_frames_give_the_features_of_bgr(conversion):
    frames = moving_square()
    greys = [(frame[..., 0].copy(), at) for frame, at in frames]
    others = [(cv2.cvtColor(grey, conversion), at) for grey, at in greys] if conversion else greys
    np.testing.assert_equal(extract_features(others, EDGE), extract_features(frames, EDGE))


def test_a_recording_is_read_at_one_size_and_other_frames_must_keep_theirs(tmp_path):
    frames = moving_square(4) + moving_square(4, shape=(100, 120))
    folder = save_folder(tmp_path / "clip", (frame for frame, _ in frames))
    assert [frame.shape for frame, _ in read_recording(folder, fps=15)] == [(120, 160, 3)] * 8
    with pytest.raises(GestureError, match="changes size"):
        whole((frame, number / 15) for number, (frame, _) in enumerate(frames))


def test_a_cut_is_no_motion():
    random = np.random.default_rng(0)
    scenes = random.integers(0, 255, (2, 12, 16, 3), np.uint8).repeat(10, 1).repeat(10, 2)
    features = whole([(scenes[n // 3], n / 15) for n in range(6)]).features
    assert len(features.times) == 2
    assert not features.motion.any()


@pytest.mark.parametrize("mover", [rooms.fan, rooms.television])
def test_the_crop_follows_the_gesture_beside_a_steady_mover(mover):
    found = {False: 0, True: 0}
    for seed in range(10):
        draw, frames = mover((120, 320), np.random.default_rng(seed)), []
        for frame, seconds in moving_square(24, (120, 320), (0, 3), (45, 110)):
            scene = frame[..., 0] / np.float32(255)
            draw(scene, seconds)
            frames.append((np.dstack([(255 * scene).clip(0, 255).astype(np.uint8)] * 3), seconds))
        window = whole(frames)
        for second in found:
            crop = find_crop(window.features.motion, window.rows, second)
            found[second] += np.hypot(crop.x - 96, crop.y - 36) < crop.side / 4
    assert found[False] >= 8
    assert found[False] + found[True] == 10


def test_a_lone_mover_has_no_second():
    window = whole(moving_square())
    assert find_crop(window.features.motion, window.rows, True).side == 0


def test_keyframes_fall_where_the_motion_is():
    cuts = equal_motion_cuts(np.float32([0, 0, 0, 4, 4, 4, 4, 0]), np.linspace(0, 1, 5))
    np.testing.assert_allclose(cuts[1:-1], [3, 4, 5], atol=0.01)


def test_limits_are_named():
    with pytest.raises(GestureError, match="too few frames"):
        whole(moving_square(3))
    with pytest.raises(GestureError, match="longer than 600 s"):
        whole(moving_square(5, fps=0.001))
    with pytest.raises(GestureError, match="short side"):
        FeatureExtractor((4, 4000, 3), EDGE)
    with pytest.raises(GestureError, match="order must be"):
        EDGE.changed({"flow": {"order": 9}})
