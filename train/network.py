"""The two-stream squeeze-and-excitation network of Yu et al., in backend-neutral Keras."""

import keras
from keras import KerasTensor, layers

from edge_runtime.features import mosaic_shapes
from edge_runtime.settings import Settings

BLOCKS = ((32, (3, 7)), (64, (3, 5)), (128, (3, 3)))
REDUCTION = 8
GRID, KEYFRAME_FEATURES, STREAM_FEATURES = 2, 112, 80


def build_network(
    settings: Settings, classes: int, training: bool = False, dropout: float = 0.0
) -> keras.Model:
    """Mosaics to `classes` probabilities, then the probability that a gesture has just ended.

    With `training`, it gives logits instead, followed by each stream's own class logits, and
    it is laid out for speed. `copy_weights` moves weights between the two forms.
    """
    inputs = {
        name: keras.Input(shape, name=name) for name, shape in mosaic_shapes(settings).items()
    }
    streams = {name: _stream(x, name, settings, training, dropout) for name, x in inputs.items()}
    fused = layers.Concatenate()(list(streams.values()))
    logits = layers.Dense(classes, name="classes", dtype="float32")(fused)
    ended = layers.Dense(1, name="ended", dtype="float32")(fused)
    if training:
        alone = [
            layers.Dense(classes, name=f"{name}_alone", dtype="float32")(features)
            for name, features in streams.items()
        ]
        outputs = [logits, ended, *alone]
    else:
        outputs = [layers.Softmax()(logits), layers.Activation("sigmoid")(ended)]
    return keras.Model(inputs, layers.Concatenate(name="scores", dtype="float32")(outputs))


def copy_weights(source: keras.Model, target: keras.Model) -> None:
    for layer in target.layers:
        if layer.weights:
            layer.set_weights(source.get_layer(layer.name).get_weights())


def _stream(
    x: KerasTensor, name: str, settings: Settings, training: bool, dropout: float
) -> KerasTensor:
    edge = settings.preset == "edge"
    for number, (filters, kernel) in enumerate(BLOCKS, 1):
        stride = 2 if edge and number == 1 else 1
        pool = number < len(BLOCKS)
        x = _convolve(x, f"{name}{number}", filters, kernel, stride, pool, training)
        x = _squeeze_and_excite(x, f"{name}{number}")
    if edge:
        x = _describe_keyframes(x, name, settings.keyframes)
    else:
        x = layers.GlobalAveragePooling2D()(x)
        x = layers.Dense(256, activation="relu", name=f"{name}_dense1")(x)
    x = layers.Dropout(dropout)(x)
    x = layers.Dense(STREAM_FEATURES if edge else 256, activation="relu", name=f"{name}_dense2")(x)
    return layers.Dropout(dropout)(x)


def _convolve(
    x: KerasTensor,
    name: str,
    filters: int,
    kernel: tuple[int, int],
    stride: int,
    pool: bool,
    training: bool,
) -> KerasTensor:
    """Convolution, batch normalisation, ReLU and 2x2 max-pooling.

    Without a learnt scale, normalisation keeps the order of values, so pooling gives the same
    result before or after it. Before is faster to train; after lets export fold it away.
    """
    x = layers.Conv2D(filters, kernel, stride, "same", use_bias=False, name=f"{name}_conv")(x)
    if pool and training:
        x = layers.MaxPooling2D()(x)
    x = layers.BatchNormalization(momentum=0.9, scale=False, name=f"{name}_norm")(x)
    x = layers.ReLU()(x)
    return layers.MaxPooling2D()(x) if pool and not training else x


def _squeeze_and_excite(x: KerasTensor, name: str) -> KerasTensor:
    channels = x.shape[-1]
    gains = layers.GlobalAveragePooling2D()(x)
    gains = layers.Dense(channels // REDUCTION, activation="relu", name=f"{name}_squeeze")(gains)
    gains = layers.Dense(channels, activation="sigmoid", name=f"{name}_excite")(gains)
    return layers.Multiply()([x, layers.Reshape((1, 1, channels))(gains)])


def _describe_keyframes(x: KerasTensor, name: str, keyframes: int) -> KerasTensor:
    """One dense layer, applied to a coarse grid over each keyframe, so place and order survive."""
    x = layers.AveragePooling2D(x.shape[1] // GRID)(x)
    x = layers.Conv2D(KEYFRAME_FEATURES, GRID, GRID, activation="relu", name=f"{name}_dense1")(x)
    return layers.Reshape((keyframes * KEYFRAME_FEATURES,))(x)
