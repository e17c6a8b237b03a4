import numpy as np
import pytest

from edge_runtime.features import extract_features
from edge_runtime.settings import Settings
from edge_train.synthetic.film import Shot, film
from edge_train.synthetic.motions.gestures import GESTURES
from edge_train.synthetic.recipes import WIDE
from edge_train.synthetic.takes import Take

WAYS = {"swipe_left": (1, 0), "swipe_right": (-1, 0), "swipe_up": (0, -1), "swipe_down": (0, 1)}


def test_a_take_repeats_for_its_seed_and_differs_for_another():
    first, again, other = ([f.tobytes() for f, _ in WIDE.clip(0, n).frames()] for n in (5, 5, 6))
    assert first == again
    assert first[0] != other[0]


@pytest.mark.parametrize("left_handed", [False, True])
@pytest.mark.parametrize("motion", [one for one in GESTURES if one.label in WAYS])
def test_every_swipe_moves_the_way_that_its_label_says_with_either_hand(motion, left_handed):
    total = np.zeros(2)
    for seed in range(2):
        random = np.random.default_rng(seed)
        take = Take.begin(random)
        take.left_handed = left_handed
        take.perform(motion, already_raised=True)
        track, _ = extract_features(
            film(take, Shot(fps=15, distance=1.2, plain=True), random), Settings()
        )
        total += track.flows.sum(axis=(0, 1, 2))
    assert total @ WAYS[take.spans[0].label] > 0.4 * np.linalg.norm(total)


def test_every_take_has_only_labels_that_its_recipe_lists():
    labels = {label for number in range(300) for label in WIDE.clip(1, number).labels()}
    assert len(labels) > 30
    assert labels <= WIDE.labels()
