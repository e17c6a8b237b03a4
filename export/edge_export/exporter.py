"""`export`: convert a run, and keep the result only if it answers as the float model does.

Imports wait until they are needed, so that `--help` and refusals do not wait for TensorFlow.
"""

import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from edge_runtime.cli.options import require_extra
from edge_runtime.support.errors import GestureError
from edge_runtime.support.files import write_whole
from edge_runtime.support.native_logs import native_logs_hidden

if TYPE_CHECKING:
    from edge_runtime.model.card import ModelCard
    from edge_runtime.support.arrays import Inputs

log = logging.getLogger(__name__)

FORMATS, PRECISIONS = ("tflite", "onnx", "tensorrt"), ("int8", "float32")


@dataclass(frozen=True)
class ExportResult:
    path: Path
    size_bytes: int
    agreement: float
    """The share of training and validation windows that get the float model's label."""


def export(
    run: str | os.PathLike[str], *, format: str = "tflite", precision: str = "int8"
) -> ExportResult:
    """Write the one file that a device needs into the run's folder.

    A mistake, or a conversion that changes the answers, raises `GestureError`.
    """
    require_extra("train", "keras", "tensorflow", "onnx", "tf2onnx", "onnxruntime")
    for kind, given, known in (("format", format, FORMATS), ("precision", precision, PRECISIONS)):
        if given not in known:
            raise GestureError(f"{given} is not a {kind}. Use one of {', '.join(known)}.")
    from edge_calibration.device.parity import TOLERANCES, compare
    from edge_calibration.run_folder import RunFolder, Samples
    from edge_runtime.model.file import Model

    folder = RunFolder(Path(run))
    card, recorded = folder.summary()
    if refusal := recorded.get("refusal"):
        raise GestureError(f"{run}: {refusal}")
    if card.settings.preset == "c3d" and (format, precision) != ("onnx", "float32"):
        raise GestureError(
            f"{run}: a c3d model exports only with --format onnx --precision float32. TFLite has "
            "no 3-D pooling, and no converter makes all of its layers int8."
        )
    samples = Samples.load(folder.calibration_file)
    if not folder.network.exists():
        raise GestureError(f"{folder.network}: it is missing. Run the same `train` command again.")

    log.info("Converting the network to %s %s.", precision, format)
    # Ranges come from every other window, so the check includes some that set none.
    windows = samples.inputs[::2] if precision == "int8" else None
    with native_logs_hidden():
        data = _converted(folder.network, card, windows, format)
        model = Model.from_bytes(data)
    path = folder.export_file(format, precision)
    row = compare(path.name, model, len(data), samples, TOLERANCES[precision])
    if row.failure:
        raise GestureError(
            f"{path}: the export differs from the float model: {row.failure}. Nothing was "
            "written. Train with another --seed, or export with --precision float32."
        )
    write_whole(path, data)
    log.info(
        "The file takes %d kB. It agrees with the float model on %.1f%% of %d training and "
        "validation windows.",
        len(data) // 1000,
        100 * row.agreement,
        len(samples.labels),
    )
    return ExportResult(path, len(data), row.agreement)


def _converted(
    file: Path, card: "ModelCard", windows: Sequence["Inputs"] | None, format: str
) -> bytes:
    from edge_calibration.run_folder import reading
    from edge_train.backend import start_keras

    os.environ["KERAS_BACKEND"] = "tensorflow"
    start_keras()
    import keras

    if (backend := keras.backend.backend()) != "tensorflow":
        raise GestureError(
            f"exporting needs TensorFlow, and this program has loaded Keras with {backend}. "
            "Export from another process, or with `edge-gesture export`."
        )
    with reading(file):
        network = keras.saving.load_model(file, compile=False)
    if format == "tflite":
        from edge_export.to_tflite import to_tflite

        return to_tflite(network, card, windows)
    from edge_export.to_onnx import to_onnx

    return to_onnx(network, card, windows, format == "tensorrt")
