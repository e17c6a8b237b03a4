"""The two-stream network of Yu et al., with a stride, and an output for spotting."""

import keras
from keras import KerasTensor, layers

from edge_runtime.features import mosaic_shapes
from edge_runtime.settings import Settings
from edge_train.networks.blocks import BLOCKS, convolve, squeeze_and_excite
from edge_train.networks.context import fuse

GRID, KEYFRAME_FEATURES, BRANCH_FEATURES = 2, 112, 80


def build_network(
    settings: Settings, classes: int, training: bool = False, dropout: float = 0.0
) -> keras.Model:
    """Mosaics to `classes` probabilities, then the probability that a gesture has just ended.

    With `training`, it gives logits instead, followed by each branch's own class logits, and
    it is laid out for speed.
    """
    inputs = {
        name: keras.Input(shape, name=name) for name, shape in mosaic_shapes(settings).items()
    }
    branches = {
        name: _branch(inputs[name], name, settings, training, dropout)
        for name in ("appearance", "motion")
    }
    streams = layers.Concatenate(name="streams")(list(branches.values()))
    if settings.context:
        fused = fuse(streams, inputs["timeline"], inputs["scene"], dropout)
        logits, ended = answers(fused, classes, "fused_")
    else:
        logits, ended = answers(streams, classes)
    if training:
        alone = [
            layers.Dense(classes, name=f"{name}_alone", dtype="float32")(features)
            for name, features in branches.items()
        ]
        outputs = [logits, ended, *alone]
    else:
        outputs = [layers.Softmax()(logits), layers.Activation("sigmoid")(ended)]
    return keras.Model(inputs, layers.Concatenate(name="scores", dtype="float32")(outputs))


def answers(features: KerasTensor, classes: int, prefix: str = "") -> list[KerasTensor]:
    """The logit of each label, and that of a gesture having just ended."""
    sizes = {"classes": classes, "ended": 1}
    return [
        layers.Dense(size, name=prefix + name, dtype="float32")(features)
        for name, size in sizes.items()
    ]


def _branch(
    x: KerasTensor, name: str, settings: Settings, training: bool, dropout: float
) -> KerasTensor:
    for number, (filters, kernel) in enumerate(BLOCKS, 1):
        stride = 2 if number == 1 else 1
        pool = 2 if number < len(BLOCKS) else 1
        x = convolve(x, f"{name}{number}", filters, kernel, stride, pool, training)
        x = squeeze_and_excite(x, f"{name}{number}")
    x = _describe_keyframes(x, name, settings.keyframes)
    x = layers.Dropout(dropout)(x)
    x = layers.Dense(BRANCH_FEATURES, activation="relu", name=f"{name}_dense2")(x)
    return layers.Dropout(dropout)(x)


def _describe_keyframes(x: KerasTensor, name: str, keyframes: int) -> KerasTensor:
    """One dense layer, applied to a coarse grid over each keyframe, so place and order survive."""
    x = layers.AveragePooling2D(x.shape[1] // GRID)(x)
    x = layers.Conv2D(KEYFRAME_FEATURES, GRID, GRID, activation="relu", name=f"{name}_dense1")(x)
    return layers.Reshape((keyframes * KEYFRAME_FEATURES,))(x)
