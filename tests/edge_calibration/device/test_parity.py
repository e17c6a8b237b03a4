from types import SimpleNamespace

import numpy as np
import pytest

from edge_calibration.device.parity import TOLERANCES, compare
from edge_calibration.run_folder import Samples
from edge_runtime.model.card import ModelCard
from edge_runtime.settings import PaperSettings, Settings


def failure(expected, exported, threshold=0.5, settings=None):
    """What the int8 check says of an export that gives `exported` in place of `expected`."""

    def engine(_):
        return exported

    engine.name = "fixed"
    card = ModelCard(("a", "none"), settings or Settings(), {"a": threshold})
    samples = Samples([{}], np.array([0]), np.float32([expected]))
    model = SimpleNamespace(card=card, engine=engine)
    return compare("", model, 0, samples, TOLERANCES["int8"]).failure or "passes"


@pytest.mark.parametrize(
    ("expected", "exported", "threshold", "words"),
    [
        ([0.8, 0.2, 0.78], [0.7, 0.3, 0.7], 0.5, "across its threshold"),
        ([1, 0, 0.38], [1, 0, 0.51], 0.5, "across its threshold"),
        ([1, 0, 0.92], [1, 0, 0.79], 0.8, "across its threshold"),
        ([1, 0, 0.92], [1, 0, 0.79], 0.5, "passes"),
        ([1, 0, 0.52], [1, 0, 0.48], 0.5, "passes"),
        ([1, 0, 1], [0.88, 0.12, 0.88], 0.5, "score is off by 0.226"),
        ([0, 1, 0.6], [0, 1, 0.4], 0.5, "passes"),
        ([1, 0, 1], [np.nan] * 3, 0.5, "across its threshold"),
    ],
)
def test_int8_is_judged_on_the_score_that_fires(expected, exported, threshold, words):
    assert words in failure(expected, exported, threshold)


def test_a_model_that_only_classifies_is_judged_on_its_answers():
    assert failure([0.9, 0.1], [0.7, 0.3], settings=PaperSettings()) == "passes"
    assert "clear answers" in failure([0.6, 0.4], [0.45, 0.55], settings=PaperSettings())
