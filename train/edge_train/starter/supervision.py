"""The losses of the shipped weights, with extra outputs for all that the renderer knows.

Those exist only in training. Without them the network would have to discover heads and fingers by
itself, and would learn no more about a hand than its own few gestures need.
"""

from collections.abc import Callable
from typing import Any

import keras
import numpy as np
from keras import layers, ops

from edge_train.edge.task import edge_loss
from edge_train.networks.edge import answers
from edge_train.starter.corpus import UNKNOWN
from edge_train.starter.plan import LABELS, QUIET, SETTINGS, TWINS, WORDS, StarterPlan
from edge_train.starter.truths import HAND_VALUES, PERSON, STROKE_VALUES

GRID = 8
"""The side of the heat maps of the head and of the hand."""
FACTS = 5
"""Whether a head is seen, its size and turn, and the hand's place below it and beside it."""
WEIGHTS = {"decision": 1.0, "word": 0.15, "person": 0.08, "hands": 0.9, "strokes": 0.3}
LABEL_WEIGHT, PART_WEIGHT = 0.3, 0.12
"""Of `edge_loss`, for the whole network and for each part that also answers alone."""

_COUNT = len(LABELS)


def supervised(network: keras.Model) -> keras.Model:
    """`network`, laid out for training, with an output for each of `WEIGHTS`."""

    def output(name: str) -> keras.KerasTensor:
        return network.get_layer(name).output

    def each_keyframe(branch: str, values: int) -> keras.KerasTensor:
        dense = layers.Dense(values, name=f"{branch}_truths", dtype="float32")
        return layers.Reshape((SETTINGS.keyframes, values), dtype="float32")(
            dense(output(f"{branch}_dense1"))
        )

    streams, grid = output("streams"), layers.ReLU()(output("scene5_norm"))
    maps = layers.Permute((3, 1, 2))(layers.Conv2D(2, 1, name="person_maps")(grid))
    facts = layers.Dense(FACTS, name="person_facts")(output("scene_dense"))
    # A user's model has no context, and starts from the two streams' own answers.
    parts = *answers(streams, _COUNT), *answers(output("context"), _COUNT, "context_")
    outputs = {
        "decision": layers.Concatenate(dtype="float32")([network.output, *parts]),
        "word": layers.Dense(len(WORDS), name="words", dtype="float32")(streams),
        "person": layers.Concatenate(dtype="float32")([layers.Flatten()(maps), facts]),
        "hands": each_keyframe("appearance", 1 + HAND_VALUES),
        "strokes": each_keyframe("motion", STROKE_VALUES),
    }
    return keras.Model(network.input, outputs)


def losses(plan: StarterPlan) -> dict[str, Callable[[Any, Any], Any]]:
    return {
        "decision": lambda targets, logits: _decision_loss(targets, logits, plan.agreement),
        "word": keras.losses.SparseCategoricalCrossentropy(from_logits=True, ignore_class=UNKNOWN),
        "person": _person_loss,
        "hands": _hand_loss,
        "strokes": _stroke_loss,
    }


def log_firing(logits: Any) -> Any:
    """The log-probability that each gesture fires, and in the place of `none` that nothing does."""
    shown, ended = ops.log_softmax(logits[:, :_COUNT]), logits[:, _COUNT : _COUNT + 1]
    fired = shown + ops.log_sigmoid(ended)
    quiet = ops.logaddexp(fired[:, QUIET : QUIET + 1], ops.log_sigmoid(-ended))
    return ops.where(np.arange(_COUNT) == QUIET, quiet, fired)


def _decision_loss(targets: Any, logits: Any, agreement: float) -> Any:
    known, allowed = targets[:, : _COUNT + 2], targets[:, _COUNT + 2 :]
    firing = log_firing(logits)
    wrong = -ops.logsumexp(firing - 50 * (1 - allowed), axis=1)
    parts = ops.split(logits[:, 3 * _COUNT + 1 :], 2, axis=1)
    alone = sum(edge_loss(known, part, 0.0) for part in parts)
    whole = edge_loss(known, logits, PART_WEIGHT / LABEL_WEIGHT / 2)
    return wrong + LABEL_WEIGHT * whole + PART_WEIGHT * alone + agreement * _disagreement(firing)


def _disagreement(firing: Any) -> Any:
    """The symmetric Kullback-Leibler divergence of each window's two copies, for each copy."""
    twins = np.array([LABELS.index(TWINS.get(label, label)) for label in LABELS])
    plain, mirrored = firing[0::2], ops.take(firing[1::2], twins, axis=1)
    divergence = ops.sum((ops.exp(plain) - ops.exp(mirrored)) * (plain - mirrored), axis=1)
    return ops.repeat(divergence / 2, 2)


def _hand_loss(targets: Any, outputs: Any) -> Any:
    seen, clear = targets[..., 0], targets[..., 1]
    found = ops.binary_crossentropy(seen, outputs[..., 0], from_logits=True)
    errors = _distance(outputs[..., 1:], targets[..., 2:])
    placed, shaped = ops.mean(errors[..., :3], axis=2), ops.mean(errors[..., 3:], axis=2)
    return ops.mean(0.2 * found + 0.4 * seen * placed + 2 * clear * shaped, axis=1)


def _stroke_loss(targets: Any, outputs: Any) -> Any:
    return ops.mean(targets[..., :1] * _distance(outputs, targets[..., 1:]), axis=(1, 2))


def _person_loss(targets: Any, logits: Any) -> Any:
    person = dict(zip(PERSON, ops.unstack(targets, axis=1), strict=True))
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
