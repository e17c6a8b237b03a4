"""The CBAM-C3D of Liu et al.: the C3D of Tran et al., with batch normalisation and attention."""

import math
from typing import Any

import keras
from keras import KerasTensor, layers, ops

from edge_runtime.settings import C3dSettings

STAGES = ((1,), (2,), (4, 4), (8, 8), (8, 8))
"""The filters of each 3x3x3 convolution, in units of the width. Pooling ends each stage."""
DENSE = 64, 64
"""In units of the width, so 4096 at the published 64."""
REDUCTION, ATTENTION_KERNEL = 8, 7
DROPOUT = 0.5
_OPEN = keras.initializers.Constant(2.0)
"""Gates that start half shut would leave SGD too faint a signal for hundreds of steps."""


def c3d(settings: C3dSettings, classes: int, training: bool = False) -> keras.Model:
    """Stacks of keyframes to `classes` probabilities. With `training`, it is laid out for speed."""
    inputs = {name: keras.Input(shape, name=name) for name, shape in settings.input_shapes.items()}
    streams = [_stream(x, name, settings, training) for name, x in inputs.items()]
    fuse = layers.Concatenate if settings.fusion == "series" else layers.Average
    fused = fuse()(streams) if len(streams) > 1 else streams[0]
    scores = layers.Dense(classes, activation="softmax", name="classes", dtype="float32")(fused)
    return keras.Model(inputs, scores)


def _stream(x: KerasTensor, name: str, settings: C3dSettings, training: bool) -> KerasTensor:
    for stage, convolutions in enumerate(STAGES, 1):
        for number, filters in enumerate(convolutions, 1):
            own, last = f"{name}{stage}_{number}", number == len(convolutions)
            x = _convolve(x, filters * settings.width, f"{own}_conv")
            # As in `blocks.convolve`, pooling gives the same before normalisation as after it.
            x = _pool(x, in_time=stage > 1) if last and training else x
            x = layers.BatchNormalization(momentum=0.9, scale=False, name=f"{own}_norm")(x)
            x = layers.ReLU()(x)
            x = _pool(x, in_time=stage > 1) if last and not training else x
        if settings.attention == "cbam":
            x = _attend_to_places(_attend_to_channels(x, f"{name}{stage}"), f"{name}{stage}")
    x = layers.Reshape((math.prod(x.shape[1:]),))(x)
    for number, units in enumerate(DENSE, 1):
        x = layers.Dense(units * settings.width, activation="relu", name=f"{name}_dense{number}")(x)
        x = layers.Dropout(DROPOUT)(x)
    return x


def _convolve(x: KerasTensor, filters: int, name: str) -> KerasTensor:
    # If oneDNN pads a stack of two frames itself, its bfloat16 gradients are garbage.
    short = x.shape[1] < 3
    x = layers.ZeroPadding3D()(x) if short else x
    padding = "valid" if short else "same"
    return layers.Conv3D(filters, 3, padding=padding, use_bias=False, name=name)(x)


def _pool(x: KerasTensor, in_time: bool) -> KerasTensor:
    return layers.MaxPooling3D((2 if in_time else 1, 2, 2), padding="same")(x)


def _attend_to_channels(x: Any, name: str) -> Any:
    """Equation 4: one perceptron weighs each channel by its mean and by its maximum."""
    channels = x.shape[-1]
    squeeze = layers.Dense(max(channels // REDUCTION, 4), "relu", name=f"{name}_squeeze")
    excite = layers.Dense(channels, bias_initializer="ones", name=f"{name}_excite")
    mean, most = (excite(squeeze(pool(x, axis=(1, 2, 3)))) for pool in (ops.mean, ops.max))
    return x * layers.Reshape((1, 1, 1, channels))(ops.sigmoid(mean + most))


def _attend_to_places(x: Any, name: str) -> Any:
    """Equation 5: a convolution weighs each place by its channels' mean and maximum."""
    summary = ops.stack([ops.mean(x, axis=-1), ops.max(x, axis=-1)], axis=-1)
    frames = ops.reshape(summary, (-1, *summary.shape[2:]))
    weigh = layers.Conv2D(
        1, ATTENTION_KERNEL, padding="same", bias_initializer=_OPEN, name=f"{name}_places"
    )
    return x * ops.reshape(ops.sigmoid(weigh(frames)), (-1, *x.shape[1:-1], 1))
