import shutil
from dataclasses import replace

import cv2
import numpy as np
import pytest

from edge_calibration.windows.cache import read_arrays
from edge_runtime.features import extract_features, mosaics
from edge_train.starter import mining
from edge_train.starter.corpus import PERSON, write_shard
from edge_train.starter.recipe import train_stage
from edge_train.starter.stages import BUNDLED
from edge_train.synthetic.motions.gestures import EXEMPLARS
from tests.helpers import filmed

TINY = replace(
    BUNDLED, rounds=2, steps_per_round=2, takes_per_shard=6, first_shards=1, context_steps=2
)


@pytest.fixture(scope="module")
def shard(tmp_path_factory):
    file = tmp_path_factory.mktemp("shards") / "0.npy"
    write_shard(replace(TINY, takes_per_shard=20), 0, file)
    return read_arrays(file)


def test_mirrored_inputs_are_those_of_the_mirrored_video():
    frames, (span,) = filmed(EXEMPLARS["swipe_left"], 0)
    plain, flipped = (
        mosaics(extract_features(one, TINY.settings)[0].window(0, span.end + 0.3), TINY.settings)
        for one in (frames, [(cv2.flip(frame, 1), at) for frame, at in frames])
    )
    for name, mirrored in mining.mirrored(plain).items():
        error, change = (np.abs(one.astype(int) - flipped[name]) for one in (mirrored, plain[name]))
        assert error.mean() < 0.25 * change.mean(), name


def test_a_gestures_hand_is_marked_where_the_scene_shows_motion(shard):
    person = dict(zip(PERSON, shard["person"].T, strict=True))
    (rows,) = np.nonzero((shard["ended"] == 1) & (person["hand_seen"] == 1))
    x, y = ((64 * person[name][rows]).astype(int) for name in ("hand_x", "hand_y"))
    motion = shard["scene"][..., 1]
    assert np.median(motion[rows, y, x]) > 3 * motion[rows].mean()


def test_wrong_windows_are_drawn_most_and_a_mirror_swaps_left_and_right(shard):
    left, right = (TINY.labels.index(name) for name in ("swipe_left", "swipe_right"))
    wrong = (shard["label"] == left) & (shard["ended"] == 1)
    pool = mining.Pool(TINY, [shard], mining.chances([shard], [wrong * 0.5]), ["timeline", "scene"])
    targets = np.concatenate([pool.batch(np.random.default_rng(seed))[1] for seed in range(8)])
    shares = targets[:, [left, right]].mean(axis=0)
    assert shares.min() > 1.5 * wrong.mean() > 0


@pytest.mark.slow
def test_a_resumed_recipe_with_other_workers_gives_the_same_weights(tmp_path, monkeypatch):
    whole, resumed = (replace(TINY, output=tmp_path / f"{name}.npz") for name in "ab")
    train_stage(whole, tmp_path / "stage", workers=2)
    shutil.rmtree(tmp_path / "stage")
    from edge_train.starter.rounds import Rounds

    train_round = Rounds._train_round
    with monkeypatch.context() as patch:
        patch.setattr(
            Rounds, "_train_round", lambda self, n: train_round(self, n) if n < 1 else 1 / 0
        )
        with pytest.raises(ZeroDivisionError):
            train_stage(resumed, tmp_path / "stage", workers=1)
    train_stage(resumed, tmp_path / "stage", workers=1)
    with np.load(whole.output) as first, np.load(resumed.output) as second:
        np.testing.assert_equal(dict(first), dict(second))
