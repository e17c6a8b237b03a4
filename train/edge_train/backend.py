"""All that depends on which of Keras's backends is in use, and on the hardware under it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from llvmlite import binding

from edge_calibration.device.hardware import cpu_name
from edge_runtime.support.native_logs import native_logs_hidden


def start_keras() -> None:
    """Load Keras quietly, and make it repeatable."""
    # TensorFlow leaves oneDNN off on a CPU without AVX-512, where it still saves a quarter.
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")
    with native_logs_hidden():
        import keras

        if keras.backend.backend() == "tensorflow":
            import tensorflow as tf

            tf.config.experimental.enable_op_determinism()
        gpu_name()  # The search for a GPU is noisy too.


def device_name() -> str:
    import keras

    gpu, backend = gpu_name(), keras.backend.backend()
    return f"{'GPU ' + gpu if gpu else 'CPU ' + cpu_name()} ({backend})"


def gpu_name() -> str | None:
    import keras

    backend = keras.backend.backend()
    if backend == "jax":
        import jax

        return None if jax.default_backend() == "cpu" else str(jax.devices()[0].device_kind)
    if backend == "torch":
        import torch

        return str(torch.cuda.get_device_name()) if torch.cuda.is_available() else None
    import tensorflow as tf

    for gpu in tf.config.list_physical_devices("GPU"):
        return str(tf.config.experimental.get_device_details(gpu).get("device_name", gpu.name))
    return None


@contextmanager
def training_precision() -> Iterator[None]:
    """Layers made inside use bfloat16 where the hardware has it, which is twice as fast."""
    import keras

    keras.config.set_dtype_policy("mixed_bfloat16" if _has_bfloat16() else "float32")
    try:
        yield
    finally:
        keras.config.set_dtype_policy("float32")


def _has_bfloat16() -> bool:
    import keras

    backend = keras.backend.backend()
    if backend == "jax" and gpu_name():
        import jax

        return float(getattr(jax.devices()[0], "compute_capability", 0)) >= 8
    native = binding.get_host_cpu_features().get("avx512bf16", False)
    return backend == "tensorflow" and native and not gpu_name()
