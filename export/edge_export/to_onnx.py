"""Conversion to ONNX: float32, or int8 weights in the QDQ form."""

import math
import os
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import keras
import onnx
import tf2onnx
from onnxruntime import quantization

from edge_export.graph import calibration_feeds, traced
from edge_runtime.model.card import ModelCard
from edge_runtime.model.file import with_card
from edge_runtime.support.arrays import Floats, Inputs

OPSET = 17
LARGE_WEIGHT = 1_000_000
"""tf2onnx holds about fifty copies of each constant, so a weight of more values goes around it."""

_CPU: dict[str, object] = {
    # With int8 activations, ONNX Runtime on x86 leaves the convolutions in float.
    "activation_type": quantization.QuantType.QUInt8,
    # Full 8-bit weights overflow the 16-bit sums of x86 processors that lack VNNI.
    "reduce_range": True,
}
# TensorRT takes only int8 with zero points of 0, and no int32 biases.
_TENSORRT: dict[str, object] = {
    "activation_type": quantization.QuantType.QInt8,
    "op_types_to_quantize": ["Conv"],
    "extra_options": {
        "ActivationSymmetric": True,
        "WeightSymmetric": True,
        "QuantizeBias": False,
        "AddQDQPairToWeight": True,
        "OpTypesToExcludeOutputQuantization": ["Conv"],
    },
}


def to_onnx(
    network: keras.Model, card: ModelCard, windows: Sequence[Inputs] | None, tensorrt: bool
) -> bytes:
    """A model file, in int8 with ranges calibrated on `windows` if there are any."""
    model = _converted(network)
    if windows:
        model = _quantised(model, windows, _TENSORRT if tensorrt else _CPU)
    return with_card(model.SerializeToString(), card)


def _converted(network: keras.Model) -> onnx.ModelProto:
    # To undo a failed optimisation, tf2onnx would copy every weight before each one.
    os.environ["TF2ONNX_CATCH_ERRORS"] = "FALSE"
    large = [one for one in network.weights if math.prod(one.shape) > LARGE_WEIGHT]
    function, count = traced(network, large), len(network.inputs)
    model: onnx.ModelProto
    model, _ = tf2onnx.convert.from_function(function, function.input_signature, opset=OPSET)
    for weight, fed in zip(large, model.graph.input[count:], strict=True):
        model.graph.initializer.append(onnx.numpy_helper.from_array(weight.numpy(), fed.name))
    del model.graph.input[count:]
    return model


class _Reader(quantization.CalibrationDataReader):
    def __init__(self, windows: Sequence[Inputs]) -> None:
        self._feeds = calibration_feeds(windows)

    def get_next(self) -> dict[str, Floats] | None:
        return next(self._feeds, None)


def _quantised(
    model: onnx.ModelProto, windows: Sequence[Inputs], rules: dict[str, object]
) -> onnx.ModelProto:
    with TemporaryDirectory() as folder:
        raw, folded, quantised = (Path(folder, f"{step}.onnx") for step in range(3))
        onnx.save(model, raw)
        quantization.quant_pre_process(raw, folded, skip_symbolic_shape=True)
        quantization.quantize_static(
            folded,
            quantised,
            _Reader(windows),
            quant_format=quantization.QuantFormat.QDQ,
            per_channel=True,
            weight_type=quantization.QuantType.QInt8,
            **rules,
        )
        return onnx.load(quantised)
