"""Whether an exported model still gives the trainer's answers."""

import logging
import time
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from edge_calibration.run_folder import FORMATS, PRECISIONS, RunFolder, Samples
from edge_runtime.model.card import ModelCard
from edge_runtime.model.file import Model
from edge_runtime.settings import Settings
from edge_runtime.support.arrays import Floats
from edge_runtime.support.errors import GestureError
from edge_runtime.support.native_logs import native_logs_hidden

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Tolerance:
    near_tie: float
    """Another answer is forgiven if the trainer's model put it within this of its own."""
    changed_share: float
    """The share of windows that may get an answer that is not forgiven."""
    error: float
    """The most that any probability may differ."""
    score_error: float
    """The most that a score which fires events may differ."""
    near_threshold: float
    """A score may cross its threshold if the trainer's model put it within this of it."""


TOLERANCES = {
    "int8": Tolerance(0.15, changed_share=0.01, error=0.3, score_error=0.15, near_threshold=0.1),
    # A GPU rounds float32 products to 10 bits, so even float32 exports differ a little.
    "float32": Tolerance(0.02, changed_share=0, error=0.02, score_error=0.02, near_threshold=0.02),
}


@dataclass(frozen=True)
class Comparison:
    """One model file, against the trainer's model."""

    name: str
    engine: str
    accuracy: float
    agreement: float
    largest_error: float
    bytes: int | None
    latency_ms: float | None
    largest_score_error: float | None = None
    """Of the scores that fire events. A model that only classifies clips has none."""
    failure: str | None = None


@dataclass(frozen=True)
class Parity:
    checked_on: str
    models: list[Comparison]
    """The trainer's model, and then each export. One that differs too much has a `failure`."""


def compare(
    name: str, model: Model, size_bytes: int, samples: Samples, tolerance: Tolerance
) -> Comparison:
    """Run `model` on `samples`, and set its outputs against the trainer's."""
    engine, classes = model.engine, len(model.card.labels)
    outputs, seconds = np.empty_like(samples.outputs), []
    for output, inputs in zip(outputs, samples.inputs, strict=True):
        start = time.perf_counter()
        output[:] = engine(inputs)
        seconds.append(time.perf_counter() - start)
    answers, expected = outputs[:, :classes].argmax(axis=1), samples.outputs[:, :classes]
    margins = expected.max(axis=1) - expected[np.arange(len(answers)), answers]
    changed = int((margins > tolerance.near_tie).sum())
    error = float(np.abs(outputs - samples.outputs).max())
    score_error, crossed = _compare_firing(model.card, outputs, samples.outputs, tolerance)
    failure = None
    if crossed > tolerance.changed_share * len(answers):
        failure = (
            f"it moves a clear score across its threshold in {crossed} of {len(answers)} windows, "
            f"where {tolerance.changed_share:.0%} may cross"
        )
    elif score_error is not None and not score_error <= tolerance.score_error:
        failure = (
            f"a gesture's score is off by {score_error:.3f}, "
            f"where {tolerance.score_error} is allowed"
        )
    elif changed > tolerance.changed_share * len(answers):
        failure = (
            f"it changes {changed} of {len(answers)} clear answers, "
            f"where {tolerance.changed_share:.0%} may change"
        )
    elif not error <= tolerance.error:
        failure = f"a probability is off by {error:.3f}, where {tolerance.error} is allowed"
    accuracy, agreement = float((answers == samples.labels).mean()), float((margins == 0).mean())
    latency_ms = 1000 * float(np.median(seconds))
    return Comparison(
        name, engine.name, accuracy, agreement, error, size_bytes, latency_ms, score_error, failure
    )


def _compare_firing(
    card: ModelCard, outputs: Floats, expected: Floats, tolerance: Tolerance
) -> tuple[float | None, int]:
    """The largest error of a gesture's score, and the windows in which a clear one changes sides.

    A score is the gesture's probability times the probability that a gesture has just ended.
    """
    if not isinstance(card.settings, Settings):
        return None, 0
    gestures = [card.labels.index(gesture) for gesture in card.thresholds]
    thresholds = np.array(list(card.thresholds.values()))
    scores, wanted = (one[:, gestures] * one[:, -1:] for one in (outputs, expected))
    clear = np.abs(wanted - thresholds) > tolerance.near_threshold
    crossed = clear & ((scores >= thresholds) != (wanted >= thresholds))
    return float(np.abs(scores - wanted).max()), int(crossed.any(axis=1).sum())


def parity(run: str | Path) -> Parity:
    """Compare each export in a run's folder with the outputs that the trainer recorded."""
    folder = RunFolder(Path(run))
    card, summary = folder.summary()
    samples = Samples.load(folder.reference_file)
    answers = samples.outputs[:, : len(card.labels)].argmax(axis=1)
    accuracy = float((answers == samples.labels).mean())
    size = folder.network.stat().st_size if folder.network.exists() else None
    rows = [
        Comparison(
            folder.network.name, summary["device"], accuracy, 1.0, 0.0, size, summary["latency_ms"]
        )
    ]
    for format in FORMATS:
        for precision in PRECISIONS:
            path = folder.export_file(format, precision)
            if not path.exists():
                continue
            if format != "tflite" and not find_spec("onnxruntime"):
                log.warning("Skipped %s, which needs the onnx extra.", path)
                continue
            with native_logs_hidden():
                model = Model.open(path)
            if (model.card.labels, model.card.settings) != (card.labels, card.settings):
                raise GestureError(f"{path}: it comes from another run. Export it again.")
            size = path.stat().st_size
            rows.append(compare(path.name, model, size, samples, TOLERANCES[precision]))
    if len(rows) == 1:
        raise GestureError(f"{folder.path}: it has no export to check. Run `edge-gesture export`.")
    clips = f"{len(samples.labels)} {summary['reference']} clips"
    division = summary.get("scores", {}).get(summary["reference"], {}).get("division")
    return Parity(f"{clips} ({division})" if division else clips, rows)
