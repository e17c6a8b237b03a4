"""`export`."""

import os
from pathlib import Path

import click

from edge_runtime.cli.main import PATH, require_extra
from edge_runtime.support.errors import GestureError


@click.command()
@click.argument("run", type=PATH)
@click.option(
    "--format",
    type=click.Choice(["tflite", "onnx", "tensorrt"]),
    default="tflite",
    show_default=True,
)
@click.option(
    "--precision", type=click.Choice(["int8", "float32"]), default="int8", show_default=True
)
def export(run: Path, format: str, precision: str) -> None:
    """Turn a run into the one file that a device needs."""
    require_extra("train", "keras", "tensorflow", "onnx", "tf2onnx", "onnxruntime")
    from edge_calibration.run_folder import RunFolder
    from edge_train.backend import start_keras

    card, _ = RunFolder(run).summary()  # Refusals come before the wait for TensorFlow.
    if card.settings.preset == "c3d" and (format, precision) != ("onnx", "float32"):
        raise GestureError(
            f"{run}: a c3d model exports only with --format onnx --precision float32. TFLite has "
            "no 3-D pooling, and no converter makes all of its layers int8."
        )
    os.environ["KERAS_BACKEND"] = "tensorflow"
    start_keras()
    from edge_export.exporter import export_run

    click.echo(export_run(RunFolder(run), format, precision))
