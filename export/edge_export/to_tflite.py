"""Conversion to TFLite: float32, or integers from input to output."""

from collections.abc import Sequence
from tempfile import TemporaryDirectory

import keras
import numpy as np
import tensorflow as tf

from edge_export.graph import calibration_feeds, traced
from edge_runtime.model.card import ModelCard
from edge_runtime.model.engines import litert
from edge_runtime.model.file import with_card
from edge_runtime.support.arrays import Inputs
from edge_runtime.support.errors import GestureError


def to_tflite(network: keras.Model, card: ModelCard, windows: Sequence[Inputs] | None) -> bytes:
    return with_card(converted(network, windows), card)


def converted(network: keras.Model, windows: Sequence[Inputs] | None) -> bytes:
    """A bare network, in int8 with ranges calibrated on `windows` if there are any.

    The converter is allowed built-in operations only, so the file never needs Flex.
    """
    with TemporaryDirectory() as folder:
        # The converter freezes Keras 3 weights only when it reads them from a saved model.
        archive = keras.export.ExportArchive()
        archive.track(network)
        function = traced(network)
        archive.add_endpoint("serve", function, function.input_signature)
        archive.write_out(folder, verbose=False)
        converter = tf.lite.TFLiteConverter.from_saved_model(folder, ["serving_default"])
        if windows:
            converter.optimizations = [tf.lite.Optimize.DEFAULT]
            converter.representative_dataset = lambda: calibration_feeds(windows)
            converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
            converter.inference_input_type = converter.inference_output_type = tf.int8
        flatbuffer: bytes = converter.convert()
    if windows:
        _require_integers(flatbuffer)
    return flatbuffer


def _require_integers(network: bytes) -> None:
    """The converter can leave an operation in float without saying so."""
    tensors = litert().Interpreter(model_content=network).get_tensor_details()
    if floats := [tensor["name"] for tensor in tensors if tensor["dtype"] == np.float32]:
        raise GestureError(f"{floats[0]} cannot be made int8. Export with --precision float32.")
