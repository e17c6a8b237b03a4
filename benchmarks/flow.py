"""The flow's error and time beside OpenCV's, on one thread and in turns.

python -m benchmarks.flow DATA PLOT
"""

import os
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from matplotlib.figure import Figure

from benchmarks.flow_pairs import Pair, middlebury, moving_patches
from edge_calibration.text_table import text_table
from edge_runtime.flow import ACCURATE_FLOW, FlowSettings, fractional_flow

ROUNDS = 25
Method = Callable[..., Any]


def methods() -> dict[str, Method]:
    def dis(preset: int) -> Method:
        return partial(cv2.DISOpticalFlow.create(preset).calc, flow=None)

    farneback: Method = cv2.calcOpticalFlowFarneback
    return {
        "fractional, default": fractional_flow,
        "fractional, accurate": partial(fractional_flow, settings=ACCURATE_FLOW),
        "order 1": partial(fractional_flow, settings=FlowSettings(order=1.0, smoothness=25.0)),
        "DIS fast": dis(cv2.DISOPTICAL_FLOW_PRESET_FAST),
        "DIS medium": dis(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM),
        "Farnebäck": lambda a, b: farneback(a, b, None, 0.5, 3, 9, 3, 5, 1.2, 0),
    }


def measure(pairs: list[Pair]) -> dict[str, tuple[float, float]]:
    """Each method's mean error, and its median CPU milliseconds a pair."""
    solvers = methods()
    errors = {
        name: np.mean([one.error(solve(*one[:2])) for one in pairs])
        for name, solve in solvers.items()
    }
    seconds: dict[str, list[float]] = {name: [] for name in solvers}
    for _ in range(ROUNDS):
        for name, solve in solvers.items():
            start = time.process_time()
            for first, second, _truth in pairs:
                solve(first, second)
            seconds[name].append((time.process_time() - start) / len(pairs))
    return {name: (float(errors[name]), 1000 * float(np.median(seconds[name]))) for name in solvers}


def main(data: str, plot: str) -> None:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    cv2.setNumThreads(1)
    sets = {"Middlebury": middlebury(Path(data, "middlebury")), "Moving patch": moving_patches()}
    results = {name: measure(pairs) for name, pairs in sets.items() if pairs}
    figure = Figure(figsize=(9, 3.4), layout="constrained")
    for axes, (name, result) in zip(
        figure.subplots(1, len(results), squeeze=False)[0], results.items(), strict=True
    ):
        rows = [[method, f"{error:.3f}", f"{ms:.3f}"] for method, (error, ms) in result.items()]
        print(text_table([name, "error, px", "ms"], rows), end="\n\n")
        for (method, (error, ms)), marker in zip(result.items(), "ooosss", strict=True):
            axes.plot(ms, error, marker, label=method)
        axes.set(title=name, xlabel="CPU ms a pair", ylabel="mean endpoint error, px")
        axes.set_xlim(left=0)
        axes.set_ylim(0, 1.15 * max(error for error, _ in result.values()))
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center")
    Path(plot).parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(plot, dpi=100)


if __name__ == "__main__":
    main(*sys.argv[1:])
