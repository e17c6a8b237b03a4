"""Extra outputs that teach the context branch what the renderer knows about the person.

They exist only in training. Without them the branch would have to discover heads by itself.
"""

from typing import Any

import keras
import numpy as np
from keras import layers, ops

from edge_train.edge.task import edge_loss
from edge_train.starter.corpus import PERSON

CONTEXT_INPUTS = "timeline", "scene"
GRID = 8
"""The side of the heat maps of the head and of the hand."""
FACTS = 5
"""Whether a head is seen, its size and turn, and the hand's place below it and beside it."""
PERSON_WEIGHT, CONTEXT_WEIGHT, BRANCH_WEIGHT = 0.4, 0.4, 0.15


def supervised(model: keras.Model, classes: int) -> tuple[keras.Model, keras.Model]:
    """`model` with the extra outputs after its own, and the context branch with those alone."""
    grid, scene, context = (
        model.get_layer(name).output for name in ("scene5_norm", "scene_dense", "context_dense")
    )
    maps = layers.Permute((3, 1, 2))(layers.Conv2D(2, 1, name="person_maps")(layers.ReLU()(grid)))
    extra = layers.Concatenate(dtype="float32")(
        [
            layers.Dense(classes + 1, name="context_alone")(context),
            layers.Reshape((2 * GRID * GRID,))(maps),
            layers.Dense(FACTS, name="person")(scene),
        ]
    )
    whole = keras.Model(model.input, layers.Concatenate(dtype="float32")([model.output, extra]))
    return whole, keras.Model({name: model.input[name] for name in CONTEXT_INPUTS}, extra)


def share_the_decision(model: keras.Model) -> None:
    """Start the fused outputs as a blend of their own answer and the context branch's."""
    kernel, bias = model.get_layer("context_alone").get_weights()
    for name, columns in (("classes", slice(-1)), ("ended", slice(-1, None))):
        layer = model.get_layer(name)
        own, own_bias = (0.65 * array for array in layer.get_weights())
        own[-len(kernel) :] = kernel[:, columns] / 2
        layer.set_weights([own, own_bias + bias[columns] / 2])


def whole_loss(targets: Any, logits: Any) -> Any:
    classes = targets.shape[1] - len(PERSON) - 2
    loss = edge_loss(targets[:, : classes + 2], logits, BRANCH_WEIGHT)
    extra = logits[:, 3 * classes + 1 :]
    return loss + CONTEXT_WEIGHT * context_loss(targets, extra) if extra.shape[1] else loss


def context_loss(targets: Any, logits: Any) -> Any:
    classes = targets.shape[1] - len(PERSON) - 2
    person = dict(zip(PERSON, ops.unstack(targets[:, classes + 2 :], axis=1), strict=True))
    decision = edge_loss(targets[:, : classes + 2], logits, 0.0)
    return decision + PERSON_WEIGHT * _person_loss(person, logits[:, classes + 1 :])


def _person_loss(person: dict[str, Any], logits: Any) -> Any:
    head_map, hand_map, facts = ops.split(logits, [GRID * GRID, 2 * GRID * GRID], axis=1)
    seen, log_size, facing, below, beside = ops.unstack(facts, axis=1)
    size = ops.maximum(person["head_size"], 0.02)
    down, right = (
        ops.clip((person[f"hand_{axis}"] - person[f"head_{axis}"]) / size, -4, 4) / 1.5
        for axis in "yx"
    )
    of_head = (
        _heat_loss(head_map, person["head_x"], person["head_y"])
        + _distance(log_size, ops.log(size / 0.15))
        + 2 * _distance(facing, person["facing"])
    )
    between = _distance(below, down) + _distance(beside, right)
    of_hand = _heat_loss(hand_map, person["hand_x"], person["hand_y"])
    return (
        ops.binary_crossentropy(person["head_seen"], seen, from_logits=True)
        + person["head_seen"] * of_head
        + person["hand_seen"] * (of_hand + person["head_seen"] * between) / 2
    )


def _heat_loss(logits: Any, x: Any, y: Any) -> Any:
    """Cross-entropy against a Gaussian of half a cell around the true place."""
    centres = np.arange(GRID, dtype=np.float32) + 0.5
    across, down = (ops.softmax(-2 * ops.square(GRID * at[:, None] - centres)) for at in (x, y))
    heat = ops.reshape(down[:, :, None] * across[:, None, :], (-1, GRID * GRID))
    return -ops.sum(heat * ops.log_softmax(logits), axis=1)


def _distance(answer: Any, truth: Any) -> Any:
    """The Charbonnier loss, which a far miss does not dominate."""
    return ops.sqrt(ops.square(answer - truth) + 0.04)
