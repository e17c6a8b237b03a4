import numpy as np
import pytest

from edge_calibration.teaching.fitting.other_hand import mosaics_to_mirror
from edge_calibration.teaching.recordings import as_features
from edge_calibration.teaching.trunk import WIDTH
from edge_calibration.windows.augmentation import in_mirror
from edge_runtime.features import extract_features, mosaics
from edge_runtime.settings import Settings
from tests.helpers import moving_square

LEFT, RIGHT, FIST = np.random.default_rng(0).normal(0, 0.03, (3, 640))
LEFTWARD, RIGHTWARD, UPWARD = np.random.default_rng(1).normal(0, 0.03, (3, WIDTH - 640))


def judged(*pairs):
    own, twins = (
        as_features(np.array([np.hstack(one) for one in side])) for side in zip(*pairs, strict=True)
    )
    return mosaics_to_mirror(own, twins, np.arange(len(pairs)))


def test_only_a_path_with_no_direction_is_mirrored():
    lift, swipe = ((LEFT, UPWARD), (RIGHT, UPWARD)), ((FIST, LEFTWARD), (FIST, RIGHTWARD))
    assert judged(lift, swipe) == [("appearance", "motion"), ("appearance",)]


def test_two_gestures_that_differ_by_the_hand_alone_are_not_mirrored():
    left, right = (LEFT, UPWARD), (RIGHT, UPWARD)
    assert judged((left, right), (right, left)) == [(), ()]


@pytest.mark.parametrize("name", ["appearance", "motion"])
def test_a_mirrored_mosaic_is_that_of_the_mirrored_video(name):
    def drawn(frames):
        features, seconds = extract_features(frames, Settings())
        return mosaics(features.window(0, seconds), Settings())

    frames = moving_square()
    plain, flipped = drawn(frames), drawn([(frame[:, ::-1].copy(), at) for frame, at in frames])
    before = plain[name].copy()
    assert np.corrcoef(in_mirror(plain)[name].ravel(), flipped[name].ravel())[0, 1] > 0.9
    np.testing.assert_equal(plain[name], before)
