"""The squeeze-and-excitation block of Yu et al., which `edge` and `paper` share."""

from keras import KerasTensor, layers

BLOCKS = ((32, (3, 7)), (64, (3, 5)), (128, (3, 3)))
"""Each block's filters and kernel."""
REDUCTION = 8


def convolve(
    x: KerasTensor,
    name: str,
    filters: int,
    kernel: tuple[int, int],
    stride: int,
    pool: int,
    training: bool,
    momentum: float = 0.9,
) -> KerasTensor:
    """Convolution, batch normalisation, ReLU, and max-pooling unless `pool` is 1.

    Without a learnt scale, normalisation keeps the order of values, so pooling gives the same
    result before or after it. Before is faster to train; after lets export fold it away.
    """
    x = layers.Conv2D(filters, kernel, stride, "same", use_bias=False, name=f"{name}_conv")(x)
    if pool > 1 and training:
        x = layers.MaxPooling2D(pool)(x)
    x = layers.BatchNormalization(momentum=momentum, scale=False, name=f"{name}_norm")(x)
    x = layers.ReLU()(x)
    return layers.MaxPooling2D(pool)(x) if pool > 1 and not training else x


def squeeze_and_excite(x: KerasTensor, name: str) -> KerasTensor:
    channels = x.shape[-1]
    gains = layers.GlobalAveragePooling2D()(x)
    gains = layers.Dense(channels // REDUCTION, activation="relu", name=f"{name}_squeeze")(gains)
    gains = layers.Dense(channels, activation="sigmoid", name=f"{name}_excite")(gains)
    return layers.Multiply()([x, layers.Reshape((1, 1, channels))(gains)])
