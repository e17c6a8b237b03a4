"""A Keras network as the TensorFlow graph that both converters start from."""

from collections.abc import Iterator, Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from edge_runtime.support.arrays import Floats, Inputs


def traced(network: keras.Model, fed: Sequence[keras.Variable] = ()) -> Any:
    """The network as a `tf.function` on one window, and then on the values of the `fed` weights.

    With a batch of any size, the converter adds shape operations that XNNPACK does not take.
    """
    inputs = [tf.TensorSpec((1, *one.shape[1:]), name=one.name) for one in network.inputs]
    weights = [tf.TensorSpec(one.shape, name=f"weight{k}") for k, one in enumerate(fed)]

    def scores(*tensors: Any) -> Any:
        named = {spec.name: tensor for spec, tensor in zip(inputs, tensors, strict=False)}
        with keras.StatelessScope(list(zip(fed, tensors[len(inputs) :], strict=True))):
            return {"scores": network(named, training=False)}

    return tf.function(scores, input_signature=inputs + weights, autograph=False)


def calibration_feeds(windows: Sequence[Inputs]) -> Iterator[dict[str, Floats]]:
    """Windows as inputs by name, since the converter reorders those given by position.

    The first has two pixels set to the extremes of int8. That makes each input's scale exactly
    1, so a mosaic goes into the quantised network as it is.
    """
    for number, window in enumerate(windows):
        feed = {name: one[None].astype(np.float32) for name, one in window.items()}
        if number == 0:
            for mosaic in feed.values():
                mosaic[0, 0, :2, 0] = -128, 127
        yield feed
