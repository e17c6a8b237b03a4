"""The files of a training run, which `train` writes and `export` and `parity` read."""

import json
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from edge_runtime.model.card import ModelCard
from edge_runtime.sources.files.recordings import visible_entries
from edge_runtime.support.arrays import Floats, Indices, Inputs
from edge_runtime.support.errors import GestureError, error_context
from edge_runtime.support.files import atomic_path

FORMATS, PRECISIONS = ("tflite", "onnx", "tensorrt"), ("int8", "float32")


class Samples(NamedTuple):
    """A network's inputs, with their true labels and the trainer's own outputs for them."""

    inputs: Sequence[Inputs]
    labels: Indices
    outputs: Floats

    def save(self, path: Path) -> None:
        stacked: dict[str, Any] = {
            name: [one[name] for one in self.inputs] for name in self.inputs[0]
        }
        with atomic_path(path, private=True) as draft:
            np.savez_compressed(draft, labels=self.labels, outputs=self.outputs, **stacked)

    @classmethod
    def load(cls, path: Path) -> "Samples":
        with reading(path), np.load(path) as saved:
            stacked = dict(saved)
            labels, outputs = stacked.pop("labels"), stacked.pop("outputs")
            rows = zip(*stacked.values(), strict=True)
            return cls([dict(zip(stacked, row, strict=True)) for row in rows], labels, outputs)


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @property
    def network(self) -> Path:
        """Written last, so a run is finished exactly when it exists."""
        return self.path / "model.keras"

    @property
    def summary_file(self) -> Path:
        return self.path / "run.json"

    @property
    def report_file(self) -> Path:
        return self.path / "report.html"

    @property
    def checkpoint_file(self) -> Path:
        """Exists only while the run is unfinished."""
        return self.path / "checkpoint.npz"

    @property
    def calibration_file(self) -> Path:
        """Training and validation windows, for `export`. Never a test clip."""
        return self.path / "calibration.npz"

    @property
    def reference_file(self) -> Path:
        """The test clips, or else the validation clips, for `parity`."""
        return self.path / "reference.npz"

    def export_file(self, format: str, precision: str) -> Path:
        suffix = "tensorrt.onnx" if format == "tensorrt" else format
        return self.path / f"model.{precision}.{suffix}"

    def require_unused(self) -> None:
        """Refuse a folder in which training would overwrite something."""
        if self.network.exists():
            raise GestureError(f"{self.path}: it holds a finished run. Choose another --out.")
        with error_context(self.path):
            if (
                self.path.exists()
                and not self.checkpoint_file.exists()
                and visible_entries(self.path)
            ):
                raise GestureError("the folder is not empty. Choose a new one for --out.")
            self.path.mkdir(parents=True, exist_ok=True)

    def summary(self) -> tuple[ModelCard, dict[str, Any]]:
        """The model's card, and all that the trainer recorded with it."""
        if not self.summary_file.exists():
            raise GestureError(
                f"{self.path}: this is not a finished run. Make one with `edge-gesture train`."
            )
        with reading(self.summary_file):
            fields = json.loads(self.summary_file.read_text(encoding="utf-8"))
            return ModelCard.from_fields(fields), fields


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn any sign that one of a run's files is damaged into a message that names it."""
    with error_context(path):
        try:
            yield
        except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            raise GestureError("the file is damaged. Copy it again, or train again.") from error
