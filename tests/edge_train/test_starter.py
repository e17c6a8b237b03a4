from dataclasses import replace

import numpy as np
import pytest

from edge_calibration.windows.cache import read_arrays
from edge_train.starter import mining, supervision
from edge_train.starter.corpus import write_shard
from edge_train.starter.plan import LABELS, QUIET, TWINS, StarterPlan
from edge_train.starter.recipe import train_starter
from edge_train.starter.rounds import Rounds
from edge_train.starter.truths import PERSON

TINY = StarterPlan(
    rounds=3,
    steps_per_round=2,
    batch_size=8,
    windows_per_shard=16,
    shards_per_round=1,
    kept_rounds=2,
)


@pytest.fixture(scope="module")
def shard(tmp_path_factory):
    file = tmp_path_factory.mktemp("shards") / "0.npy"
    write_shard(replace(TINY, windows_per_shard=300), 0, file)
    return read_arrays(file)


def test_a_windows_second_copy_is_in_a_mirror(shard):
    twins = [LABELS.index(TWINS.get(label, label)) for label in LABELS]
    plain, mirrored = shard["decision"][..., -len(LABELS) :].swapaxes(0, 1)
    assert (plain != mirrored).any()
    np.testing.assert_equal(plain[:, twins], mirrored)
    rightward, downward = shard["motion"][..., :2].mean(axis=(2, 3)).transpose(2, 1, 0)
    assert np.corrcoef(rightward)[0, 1] < -0.7 < 0.7 < np.corrcoef(downward)[0, 1]


@pytest.mark.parametrize("copy", [0, 1])
def test_the_truths_agree_with_what_the_network_is_shown(shard, copy):
    person = dict(zip(PERSON, shard["person"][:, copy].T, strict=True))
    (rows,) = np.nonzero((mining.allowed_in(shard)[:, QUIET] == 0) & (person["hand_seen"] == 1))
    x, y = ((64 * person[name][rows]).astype(int) for name in ("hand_x", "hand_y"))
    motion = shard["scene"][:, copy, ..., 1]
    assert np.median(motion[rows, y, x]) > 3 * motion[rows].mean()

    flow = shard["motion"][rows, copy, ..., 0].reshape(-1, 32, 5, 32).mean(axis=(1, 3))
    assert np.corrcoef(flow.ravel(), shard["strokes"][rows, copy, :, 3].ravel())[0, 1] > 0.5
    assert shard["hands"][rows, copy, :, 0].mean() > 0.7


def test_wrong_windows_are_drawn_most(shard):
    quiet = mining.allowed_in(shard)[:, QUIET] == 1
    wrong = quiet & (np.arange(len(quiet)) % 10 == 0)
    marked = {**shard, "word": np.column_stack([wrong, wrong])}
    pool = [(marked, mining.chances(shard, wrong.astype(float)))]
    batches = mining.Batches(replace(TINY, batch_size=256), 0, pool)
    assert batches[0][1]["word"].mean() > 3 * wrong.mean()


def test_firing_is_a_gestures_probability_times_that_of_its_end():
    logits = np.random.default_rng(0).normal(0, 2, (5, len(LABELS) + 1)).astype(np.float32)
    shown = np.exp(logits[:, :-1]) / np.exp(logits[:, :-1]).sum(axis=1, keepdims=True)
    firing = np.exp(supervision.log_firing(logits))
    scores = shown / (1 + np.exp(-logits[:, -1:]))
    np.testing.assert_allclose(np.delete(firing - scores, QUIET, axis=1), 0, atol=1e-6)
    np.testing.assert_allclose(firing.sum(axis=1), 1, atol=1e-5)


@pytest.mark.slow
def test_a_resumed_recipe_with_other_workers_gives_the_same_weights(tmp_path, monkeypatch):
    whole, resumed = tmp_path / "whole.npz", tmp_path / "resumed.npz"
    train_starter(TINY, tmp_path / "whole", whole, workers=2)
    train_one = Rounds.train_one
    with monkeypatch.context() as patch:
        patch.setattr(
            Rounds, "train_one", lambda self: 1 / 0 if self.done == 2 else train_one(self)
        )
        with pytest.raises(ZeroDivisionError):
            train_starter(TINY, tmp_path / "resumed", resumed, workers=1)
    train_starter(TINY, tmp_path / "resumed", resumed, workers=1)
    assert not (tmp_path / "resumed/shard-0.npy").exists()
    with np.load(whole) as first, np.load(resumed) as second:
        np.testing.assert_equal(dict(first), dict(second))
