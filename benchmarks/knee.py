"""Recognition accuracy against the flow's time, for its order, iterations, levels and size.

python -m benchmarks.knee DATA CACHE PLOT

Accuracies are kept in CACHE, so a second call only takes the times again.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from matplotlib.figure import Figure

from benchmarks.flow_pairs import moving_patches
from benchmarks.held_out import held_out_accuracy
from edge_calibration.text_table import text_table
from edge_runtime.flow import fractional_flow
from edge_runtime.settings import Settings
from edge_train.backend import start_keras

CHOICES: dict[str, dict[str, Any]] = {
    "default": {},
    "order 1": {"flow": {"order": 1.0, "smoothness": 25.0}},
    "1 iteration": {"flow": {"iterations": 1}},
    "16 iterations": {"flow": {"iterations": 16}},
    "1 level": {"flow": {"levels": 1}},
    "40 pixels": {"flow_pixels": 40},
    "120 pixels": {"flow_pixels": 120},
}
SEEDS = (0, 1)


def flow_ms(settings: Settings) -> float:
    size = settings.flow_pixels * 4 // 3, settings.flow_pixels
    first, second = (cv2.resize(one, size).astype(np.uint8) for one in moving_patches(2)[0][:2])
    seconds = []
    for _ in range(300):
        start = time.perf_counter()
        fractional_flow(first, second, settings.flow)
        seconds.append(time.perf_counter() - start)
    return 1000 * float(np.median(seconds))


def main(data: str, cache: str, plot: str) -> None:
    start_keras()
    kept = Path(cache, "knee.json")
    scores: dict[str, list[float]] = json.loads(kept.read_text()) if kept.exists() else {}
    for name in (name for name in CHOICES if name not in scores):
        scores[name] = [
            100 * held_out_accuracy(Path(data, "utd-mhad"), Path(cache), CHOICES[name], seed)
            for seed in SEEDS
        ]
        kept.write_text(json.dumps(scores))
    figure, rows = Figure(figsize=(6.5, 3.4), layout="constrained"), []
    axes = figure.subplots()
    for name, changes in CHOICES.items():
        ms, mean = flow_ms(Settings().changed(changes)), np.mean(scores[name])
        rows.append(
            [name, f"{ms:.3f}", f"{mean:.1f}", ", ".join(f"{one:.1f}" for one in scores[name])]
        )
        axes.errorbar(ms, mean, np.ptp(scores[name]) / 2, fmt="o", capsize=3, label=name)
    axes.set(xlabel="flow, ms a frame", ylabel="held-out accuracy, %", xscale="log")
    figure.legend(loc="outside right center")
    figure.savefig(plot, dpi=100)
    print(text_table(["flow", "ms", "accuracy", "by seed"], rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
