"""Export a run, and keep the result only if it answers as the float model does."""

import logging
from pathlib import Path

import keras

from edge_calibration.device.parity import TOLERANCES, compare
from edge_calibration.run_folder import RunFolder, Samples, reading
from edge_runtime.model.file import Model
from edge_runtime.support.errors import GestureError
from edge_runtime.support.files import write_whole
from edge_runtime.support.native_logs import native_logs_hidden

log = logging.getLogger(__name__)


def export_run(run: RunFolder, format: str, precision: str) -> Path:
    card, _ = run.summary()
    samples = Samples.load(run.calibration_file)
    path = run.export_file(format, precision)
    if not run.network.exists():
        raise GestureError(f"{run.network}: it is missing. Run the same `train` command again.")
    log.info("Converting to %s %s.", precision, format)
    with native_logs_hidden():
        with reading(run.network):
            network = keras.saving.load_model(run.network, compile=False)
        # Ranges come from every other window, so the check includes some that set none.
        windows = samples.inputs[::2] if precision == "int8" else None
        if format == "tflite":
            from edge_export.to_tflite import to_tflite

            data = to_tflite(network, card, windows)
        else:
            from edge_export.to_onnx import to_onnx

            data = to_onnx(network, card, windows, format == "tensorrt")
        model = Model.from_bytes(data)
    row = compare(path.name, model, len(data), samples, TOLERANCES[precision])
    if row.failure:
        raise GestureError(
            f"{path}: the export differs from the float model: {row.failure}. Nothing was "
            "written. Train with another --seed, or export with --precision float32."
        )
    write_whole(path, data)
    log.info(
        "%d kB. It agrees with the float model on %.1f%% of %d training and validation windows.",
        len(data) // 1000,
        100 * row.agreement,
        len(samples.labels),
    )
    return path
