"""The network of Yu et al. as published: stride 1 throughout, and 0.44M parameters."""

import math

import keras
from keras import KerasTensor, layers

from edge_runtime.settings import PaperSettings
from edge_train.networks.blocks import BLOCKS, convolve, squeeze_and_excite

POOLED_SIDE = 18
"""Pooling after the first two blocks leaves a keyframe about this wide: 3x3 twice from 180."""
DENSE = 128, 160
DROPOUT = 0.3
MOMENTUM = 0.97
"""Of batch normalisation. Batches of two need a long memory."""


def two_stream(settings: PaperSettings, classes: int, training: bool = False) -> keras.Model:
    """Mosaics to `classes` probabilities. With `training`, it is laid out for speed."""
    inputs = {name: keras.Input(shape, name=name) for name, shape in settings.input_shapes.items()}
    streams = [_stream(x, name, settings, training) for name, x in inputs.items()]
    fused = layers.Concatenate()(streams) if len(streams) > 1 else streams[0]
    scores = layers.Dense(classes, activation="softmax", name="classes", dtype="float32")(fused)
    return keras.Model(inputs, scores)


def _stream(x: KerasTensor, name: str, settings: PaperSettings, training: bool) -> KerasTensor:
    for number in range(1, settings.blocks + 1):
        filters, kernel = BLOCKS[min(number, len(BLOCKS)) - 1]
        pool = round(math.sqrt(settings.keyframe_pixels / POOLED_SIDE)) if number <= 2 else 1
        x = convolve(x, f"{name}{number}", filters, kernel, 1, pool, training, MOMENTUM)
        if settings.attention == "se":
            x = squeeze_and_excite(x, f"{name}{number}")
    # Each keyframe has its own maximum, so that their order survives.
    x = layers.MaxPooling2D((x.shape[1], x.shape[2] // settings.keyframes))(x)
    x = layers.Reshape((math.prod(x.shape[1:]),))(x)
    for number, units in enumerate(DENSE, 1):
        x = layers.Dense(units, activation="relu", name=f"{name}_dense{number}")(x)
    return layers.Dropout(DROPOUT)(x)
