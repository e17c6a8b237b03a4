"""Adding operations to a TFLite network, with the schema that LiteRT's own wheel ships."""

from typing import Any

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from numpy.typing import ArrayLike, NDArray

from edge_runtime.model.engines import input_name

_TYPES = {"float32": schema.TensorType.FLOAT32, "int8": schema.TensorType.INT8}
_TYPES |= {"int32": schema.TensorType.INT32}


class Graph:
    """A network with one output. A tensor is its index, and new ones are rows of floats."""

    def __init__(self, network: bytes) -> None:
        self._model = schema.ModelT.InitFromPackedBuf(network, 0)
        (self._graph,) = self._model.subgraphs
        self.inputs = {
            input_name(self._graph.tensors[tensor].name.decode()): int(tensor)
            for tensor in self._graph.inputs
        }
        self.output = int(self._graph.outputs[0])

    def serialised(self, output: int) -> bytes:
        """The network, with `output` in the place of its own."""
        self._graph.outputs = [output]
        self._model.signatureDefs[0].outputs[0].tensorIndex = output
        builder = flatbuffers.Builder()
        builder.Finish(self._model.Pack(builder), b"TFL3")
        return bytes(builder.Output())

    def include(self, network: bytes) -> int:
        """Run another network on this one's inputs of the same names, and give its output."""
        other, model = Graph(network), self._model
        places = {-1: -1} | {tensor: self.inputs[name] for name, tensor in other.inputs.items()}
        for index, tensor in enumerate(other._graph.tensors):
            if index not in places:
                places[index] = len(self._graph.tensors)
                tensor.name = b"included/" + tensor.name
                tensor.buffer += len(model.buffers)
                self._graph.tensors.append(tensor)
        for operator in other._graph.operators:
            operator.opcodeIndex += len(model.operatorCodes)
            operator.inputs = [places[tensor] for tensor in operator.inputs]
            operator.outputs = [places[tensor] for tensor in operator.outputs]
            self._graph.operators.append(operator)
        model.buffers += other._model.buffers
        model.operatorCodes += other._model.operatorCodes
        return places[other.output]

    def dequantised(self, x: int) -> int:
        return self._operation("DEQUANTIZE", [x], self._shape(x), version=2)

    def quantised(self, x: int, scale: float, zero_point: int = 0) -> int:
        output = self._operation("QUANTIZE", [x], self._shape(x), version=2)
        self._make_int8(output, scale, zero_point)
        return output

    def dense(self, x: int, weights: ArrayLike, bias: ArrayLike = 0.0, clip: bool = False) -> int:
        """`x @ weights + bias`, held between 0 and 6 with `clip`."""
        return self._fully_connected(x, self._constant(np.transpose(weights)), bias, clip)

    def products(self, x: int, rows: NDArray[np.int8], scale: float, bias: float) -> int:
        """`x @ (scale * rows).T + bias`. The rows stay int8 in the file."""
        stored = self._constant(rows, np.int8)
        self._make_int8(stored, scale, 0)
        return self._fully_connected(x, self.dequantised(stored), bias, False)

    def channel_means(self, picture: int) -> int:
        inputs = [picture, self._constant([1, 2], np.int32)]
        return self._operation("MEAN", inputs, [1, self._shape(picture)[-1]], "Reducer")

    def joined(self, *rows: int) -> int:
        shape = [1, sum(self._shape(row)[1] for row in rows)]
        return self._operation("CONCATENATION", list(rows), shape, "Concatenation", axis=1)

    def multiplied(self, x: int, y: int) -> int:
        return self._operation("MUL", [x, y], self._shape(x), "Mul")

    def divided(self, x: int, y: int) -> int:
        return self._operation("DIV", [x, y], self._shape(x), "Div")

    def inverse_root(self, x: int) -> int:
        return self._operation("RSQRT", [x], self._shape(x))

    def exp(self, x: int) -> int:
        return self._operation("EXP", [x], self._shape(x))

    def softmax(self, x: int) -> int:
        return self._operation("SOFTMAX", [x], self._shape(x), "Softmax", beta=1.0)

    def _fully_connected(self, x: int, weights: int, bias: ArrayLike, clip: bool) -> int:
        width, kinds = self._shape(weights)[0], schema.ActivationFunctionType
        return self._operation(
            "FULLY_CONNECTED",
            [x, weights, self._constant(np.broadcast_to(bias, width))],
            [1, width],
            "FullyConnected",
            fusedActivationFunction=kinds.RELU6 if clip else kinds.NONE,
        )

    def _shape(self, tensor: int) -> list[int]:
        return list(self._graph.tensors[tensor].shape)

    def _constant(self, values: ArrayLike, dtype: type = np.float32) -> int:
        array: NDArray[Any] = np.ascontiguousarray(values, dtype)
        buffer = schema.BufferT()
        buffer.data = array.ravel().view(np.uint8)
        self._model.buffers.append(buffer)
        return self._tensor(list(array.shape), array.dtype.name, len(self._model.buffers) - 1)

    def _tensor(self, shape: list[int], dtype: str = "float32", buffer: int = 0) -> int:
        tensor, index = schema.TensorT(), len(self._graph.tensors)
        tensor.name, tensor.shape = f"added/{index}".encode(), shape
        tensor.type, tensor.buffer = _TYPES[dtype], buffer
        self._graph.tensors.append(tensor)
        return index

    def _make_int8(self, tensor: int, scale: float, zero_point: int) -> None:
        quantisation = schema.QuantizationParametersT()
        quantisation.scale, quantisation.zeroPoint = [scale], [zero_point]
        self._graph.tensors[tensor].type = _TYPES["int8"]
        self._graph.tensors[tensor].quantization = quantisation

    def _operation(
        self,
        name: str,
        inputs: list[int],
        shape: list[int],
        options: str = "",
        version: int = 1,
        **values: object,
    ) -> int:
        code, operator = schema.OperatorCodeT(), schema.OperatorT()
        code.builtinCode = code.deprecatedBuiltinCode = getattr(schema.BuiltinOperator, name)
        code.version = version
        operator.opcodeIndex = len(self._model.operatorCodes)
        operator.inputs, operator.outputs = inputs, [self._tensor(shape)]
        if options:
            operator.builtinOptionsType = getattr(schema.BuiltinOptions, f"{options}Options")
            operator.builtinOptions = getattr(schema, f"{options}OptionsT")()
            vars(operator.builtinOptions).update(values)
        self._model.operatorCodes.append(code)
        self._graph.operators.append(operator)
        return int(operator.outputs[0])
