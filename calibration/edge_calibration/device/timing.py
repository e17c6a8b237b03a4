"""How long each stage of recognition takes on this device."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any
from unittest.mock import patch

import numpy as np

from edge_calibration.device.hardware import cpu_name, peak_memory_mb
from edge_runtime.features.per_frame.gate import Gate
from edge_runtime.features.per_frame.shrink import Shrinker
from edge_runtime.flow import FlowSolver
from edge_runtime.model.file import Model
from edge_runtime.recognition import sliding_window as watcher
from edge_runtime.recognition.recognizer import Recognizer
from edge_runtime.support.arrays import Image
from edge_runtime.support.errors import GestureError


@dataclass(frozen=True)
class Stage:
    calls: int
    median_ms: float
    p99_ms: float


@dataclass(frozen=True)
class Timing:
    cpu: str
    engine: str
    frames: int
    size: str
    frames_per_second: float
    """With capture, which for a camera includes waiting for it."""
    memory_mb: float
    stages: dict[str, Stage]


def time_stages(model: Model, frames: Iterator[tuple[Image, float]], most_seconds: float) -> Timing:
    """Time the real path, with a stopwatch wrapped around each of its stages."""
    stages = {
        "gate": (Gate, "look"),
        "shrink": (Shrinker, "shrink"),
        "flow": (FlowSolver, "solve"),
        "crop": (watcher, "activity"),
        "mosaics": (watcher, "mosaics"),
        "network": (type(model.engine), "__call__"),
        "all but capture": (Recognizer, "push"),
    }
    times: dict[str, list[float]] = defaultdict(list)

    def timed(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def wrapper(*arguments: Any) -> Any:
            start = time.perf_counter()
            result = function(*arguments)
            times[name].append(time.perf_counter() - start)
            return result

        return wrapper

    recognizer, capture, size = Recognizer(model), timed("capture", next), ""
    recognizer.warm_up()
    with ExitStack() as patches:
        for name, (owner, attribute) in stages.items():
            patches.enter_context(
                patch.object(owner, attribute, timed(name, getattr(owner, attribute)))
            )
        while (timed_frame := capture(frames, None)) and timed_frame[1] < most_seconds:
            recognizer.push(*timed_frame)
            size = "{1}x{0}".format(*timed_frame[0].shape)
    # The first capture opens the source.
    captures, pushes = times["capture"][1:], times["all but capture"]
    if len(pushes) < 2:
        raise GestureError("there are too few frames to time. Give a longer recording.")
    times["capture"] = captures
    summary = {
        name: Stage(len(times[name]), *(1000 * np.percentile(times[name], (50, 99))).tolist())
        for name in ("capture", *stages)
        if times[name]
    }
    rate = len(pushes) / (sum(captures) + sum(pushes))
    return Timing(cpu_name(), model.engine.name, len(pushes), size, rate, peak_memory_mb(), summary)
