import numpy as np
import pytest

from edge_runtime.features import extract_features, mosaics
from edge_runtime.features.hand import hand_path
from edge_runtime.settings import Settings
from tests.helpers import moving_square

ON_HAND = Settings(hand_tiles=True)
FLOW_PER_PIXEL = 72 / 120


def window_of(frames):
    features, seconds = extract_features(frames, ON_HAND)
    return features.window(0, seconds)


def tiles_of(frames, settings=ON_HAND):
    pictures = mosaics(window_of(frames), settings)["appearance"][..., 0].astype(float)
    return pictures.reshape(32, 5, 32).swapaxes(0, 1)


@pytest.mark.parametrize(("start", "step"), [((45, 10), (0, 8)), ((80, 110), (-5, -6))])
def test_the_path_stays_on_what_moves(start, step):
    path = hand_path(window_of(moving_square(14, step=step, start=start))) / FLOW_PER_PIXEL
    centres = np.add(start, 15) + np.arange(14)[:, None] * step
    assert np.abs(path[:, ::-1] - centres)[2:].max() < 15


def test_each_tile_shows_the_hand_in_the_same_place():
    def likeness(settings):
        tiles = tiles_of(moving_square(14, step=(0, 8), start=(45, 10)), settings)[1:, 8:24, 8:24]
        return np.corrcoef(tiles.reshape(4, -1))[np.triu_indices(4, 1)].mean()

    assert likeness(ON_HAND) > likeness(Settings(hand_tiles=False)) + 0.3


def test_a_dimmer_picture_gives_nearly_the_same_tiles():
    frames = moving_square()
    bright, dim = tiles_of(frames), tiles_of([(frame // 2, at) for frame, at in frames])
    assert np.corrcoef(bright.ravel(), dim.ravel())[0, 1] > 0.9
    assert dim.std() > 0.8 * bright.std()
