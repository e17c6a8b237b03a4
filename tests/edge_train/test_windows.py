from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_calibration.data.dataset import Clip, Span
from edge_calibration.metrics.clip_scores import score_clips
from edge_calibration.windows.augmentation import augmented
from edge_calibration.windows.examples import CachedClip, examples_of
from edge_runtime.features import extract_features
from edge_runtime.settings import Settings
from edge_train.edge.batches import balanced_chances
from edge_train.edge.resemblance import resemblance
from edge_train.hyperparameters import EDGE
from edge_train.plan import TrainingPlan
from edge_train.report.advice import advise
from tests.helpers import moving_square

FEATURES, SECONDS = extract_features(moving_square(), Settings())


def examples(*clips):
    return examples_of([CachedClip(clip, SECONDS, "", lambda: FEATURES) for clip in clips])


@given(st.integers(0, 10**6))
def test_augmentation_keeps_a_swipes_direction(seed):
    inputs = augmented(FEATURES.window(0, SECONDS), Settings(), np.random.default_rng(seed))
    right, down = inputs["motion"][..., :2].sum(axis=(0, 1))
    assert right > 2 * abs(down)


def test_labels_are_drawn_equally_often_and_none_at_most_four_times_as_often():
    pool = examples(*(Clip(Path(), label) for label in ["a"] * 2 + ["b"] * 18 + ["none"] * 200))
    shares = Counter()
    for example, chance in zip(pool, balanced_chances(pool, 2.0), strict=True):
        shares[example.label] += chance
    assert dict(shares) == pytest.approx({"a": 1 / 6, "b": 1 / 6, "none": 4 / 6})


def test_a_stream_teaches_firing_only_just_after_a_gesture():
    _, gesture = examples(Clip(Path(), "none", spans=(Span("a", 2, 3),)))
    random = np.random.default_rng(0)
    windows = [gesture.random_window(2.0, random) for _ in range(500)]
    fire, wait = ([one.end for one in windows if one.ended is answer] for answer in (True, False))
    assert 3 < min(fire) < max(fire) < 3.6
    assert min(wait) < 2.5 < 4 < max(wait)
    assert {one.label for one in windows if one.ended} == {"a"}


def test_a_rendered_take_that_looks_like_a_gesture_is_told_from_one_that_does_not():
    others = np.random.default_rng(0).normal(size=(30, 100))
    own = others[[3, 3, 7, 7]] + np.random.default_rng(1).normal(size=(4, 100))
    assert np.flatnonzero(resemblance(own, list("aabb"), others, others) > 0).tolist() == [3, 7]


def test_advice_names_the_doubtful_clip_the_confusion_and_what_is_missing():
    clips = [
        Clip(Path(f"{n}.mp4"), "ab"[n > 11], f"p{n % 3}" if n < 12 else "p0") for n in range(15)
    ]
    plan = TrainingPlan(Settings(), EDGE, ("a", "b"), examples(*clips[:14]), examples(clips[14]))
    early = np.eye(2)[[1] + [0] * 11 + [1] * 3]
    advice = "\n".join(advise(plan, score_clips("aab", "bba"), "known people", early))
    for words in (
        "0.mp4 is labelled a but looks like b",
        "a and b were confused 3 times",
        "b has 3 takes",
        "Only 1 of the 3 people made b",
        "strangers will do worse",
    ):
        assert words in advice
    assert advice.count("is labelled") == 1
    assert "strangers" not in "".join(advise(plan, score_clips("a", "a"), "new people", early))
