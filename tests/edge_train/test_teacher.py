from pathlib import Path

import numpy as np
import pytest

from edge_runtime import GestureError
from edge_runtime.features import mosaics
from edge_runtime.model.file import BUNDLED_MODEL, Model
from edge_train.edge.batches import Batch
from edge_train.edge.plan import make_plan
from edge_train.edge.rendered import rendered_examples
from edge_train.edge.task import Teacher
from edge_train.hyperparameters import KEEP_BUNDLED
from edge_train.plan import TrainingPlan
from edge_train.synthetic.recipes import COMMANDS
from edge_train.task import stacked


def test_rendered_rows_get_the_bundled_models_answers_and_recorded_ones_keep_their_own():
    model = Model.open(BUNDLED_MODEL)
    settings = model.card.settings
    examples = [one for take in range(4) for one in rendered_examples(COMMANDS, settings, 0, take)]
    drawn = [mosaics(one.plain_window(settings.window_seconds), settings) for one in examples]
    own = np.tile(np.float32([1, *[0] * len(model.card.labels), 1, 1]), (len(drawn), 1))
    teacher = Teacher(TrainingPlan(settings, KEEP_BUNDLED, ("added", *model.card.labels), [], []))
    targets = teacher.soft_targets(Batch(stacked(drawn), own, 1))
    assert targets[0].tolist() == own[0].tolist()
    expected = [[0, *model.engine(one), 1] for one in drawn[1:]]
    assert targets[1:] == pytest.approx(np.array(expected), abs=0.1)


@pytest.mark.parametrize("other", [{"from_scratch": True}, {"changes": {"keyframes": 3}}])
def test_the_bundled_gestures_cannot_be_kept_with_other_weights_or_features(other):
    with pytest.raises(GestureError, match="--keep-bundled needs"):
        make_plan([], Path(), keep_bundled=True, **other)
