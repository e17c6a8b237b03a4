"""The libraries that run a network: LiteRT for `.tflite` and ONNX Runtime for `.onnx`."""

import hashlib
import importlib
import importlib.util
import os
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from edge_runtime.support.arrays import Floats, Inputs
from edge_runtime.support.errors import GestureError, TransientError

_PROVIDERS = {
    "cpu": "CPUExecutionProvider",
    "cuda": "CUDAExecutionProvider",
    "tensorrt": "TensorrtExecutionProvider",
}
_JETSON_FIX = "Install NVIDIA's build of onnxruntime-gpu for this JetPack, and remove onnxruntime."


class Engine(Protocol):
    name: str

    def __call__(self, inputs: Inputs) -> Floats:
        """Each label's probability. `edge` adds the probability that a gesture has just ended."""


def litert() -> Any:
    """LiteRT's interpreter module, or that of tflite-runtime, which has the same interface."""
    for package in ("ai_edge_litert", "tflite_runtime"):
        if importlib.util.find_spec(package):
            return _import(f"{package}.interpreter")
    raise GestureError("running a .tflite model needs LiteRT. Run: pip install ai-edge-litert")


def _import(module: str) -> Any:
    try:
        return importlib.import_module(module)
    except Exception as error:  # A wheel built for another numpy or libc fails in many ways.
        package, cause = module.partition(".")[0], str(error).strip().partition("\n")[0]
        raise TransientError(
            f"{package} is installed, but does not load ({cause or type(error).__name__}). "
            "Reinstall it, in a build that suits this system, its Python and its numpy."
        ) from error


def input_name(tensor_name: str) -> str:
    """The name that an input had before TensorFlow's converter added to it."""
    return tensor_name.removeprefix("serving_default_").removesuffix(":0")


class LiteRtEngine:
    def __init__(self, network: bytes) -> None:
        module = litert()
        self.name = "LiteRT" if "litert" in module.__name__ else "tflite-runtime"
        # One thread: a second gains little on so small a network, and spins between calls.
        self._interpreter = module.Interpreter(model_content=network, num_threads=1)
        self._interpreter.allocate_tensors()
        # The converter reorders inputs, so they are found by name.
        self._inputs = {
            input_name(one["name"]): self._interpreter.tensor(one["index"])
            for one in self._interpreter.get_input_details()
        }
        (output,) = self._interpreter.get_output_details()
        self._output = self._interpreter.tensor(output["index"])
        scale, self._zero = output["quantization"]
        self._scale = np.float32(scale or 1)

    def __call__(self, inputs: Inputs) -> Floats:
        # Export gives int8 inputs a scale of 1, so a mosaic needs no conversion.
        for name, tensor in self._inputs.items():
            tensor()[0] = inputs[name]
        self._interpreter.invoke()
        return np.asarray((self._output()[0].astype(np.float32) - self._zero) * self._scale)


class OnnxEngine:
    def __init__(self, network: bytes, provider: str = "cpu") -> None:
        if not importlib.util.find_spec("onnxruntime"):
            raise GestureError(
                "running an .onnx model needs ONNX Runtime. Install edge-gesture's onnx extra, "
                "or run: pip install onnxruntime"
            )
        onnxruntime = _import("onnxruntime")
        self.name, wanted = f"ONNX Runtime ({provider})", _PROVIDERS[provider]
        if wanted not in onnxruntime.get_available_providers():
            raise GestureError(f"this ONNX Runtime has no {provider} engine. {_JETSON_FIX}")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        if provider != "cpu":
            # Otherwise a graph that the GPU rejects runs on the CPU under the GPU's name.
            options.add_session_config_entry("session.disable_cpu_ep_fallback", "1")
        if provider == "tensorrt":
            # Since 1.21 the optimiser turns float biases into int32, which TensorRT refuses.
            options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        settings = _tensorrt_settings(network) if provider == "tensorrt" else {}
        self._session = onnxruntime.InferenceSession(
            network, options, [(wanted, settings)], enable_fallback=0
        )
        if self._session.get_providers()[0] != wanted:
            raise TransientError(f"the {provider} engine did not start. {_JETSON_FIX}")
        self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map

    def __call__(self, inputs: Inputs) -> Floats:
        feed = {name: one[None].astype(np.float32) for name, one in inputs.items()}
        return np.asarray(self._session.run(None, feed)[0][0])


def gpu_engine(network: bytes, asked: str) -> Engine | None:
    """The engine `asked` for, or for "auto" the best on the GPU that takes this network."""
    for provider in ("tensorrt", "cuda"):
        try:
            if asked in (provider, "auto"):
                return OnnxEngine(network, provider)
        except Exception as error:  # ONNX Runtime's exceptions share no base of their own.
            if asked == provider:
                rejected = f"the {provider} engine rejects it. Export with --format tensorrt."
                raise error if isinstance(error, GestureError) else GestureError(rejected) from None
    return None


def _tensorrt_settings(network: bytes) -> dict[str, object]:
    """Building an engine takes minutes, so each network's is kept."""
    home = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    cache = Path(home, "edge-gesture", "tensorrt", hashlib.sha256(network).hexdigest()[:16])
    cache.mkdir(parents=True, exist_ok=True)
    return {
        "trt_engine_cache_enable": True,
        "trt_engine_cache_path": str(cache),
        "trt_int8_enable": b"QuantizeLinear" in network,
    }
