"""How long each stage of recognition takes on this device."""

import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from edge_calibration.device.hardware import cpu_name, peak_memory_mb
from edge_runtime.frames import LazyFrames
from edge_runtime.model.file import Model
from edge_runtime.recognition.recognizer import Recognizer
from edge_runtime.support.errors import GestureError

STAGES = (
    "capture",
    "convert",
    "gate",
    "shrink",
    "flow",
    "crop",
    "mosaics",
    "network",
    "all but capture",
)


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


def time_stages(model: Model, frames: LazyFrames, most_seconds: float) -> Timing:
    """Time the real path, with a stopwatch wrapped around each of its stages."""
    times: dict[str, list[float]] = defaultdict(list)

    def timed(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def wrapper(*arguments: Any) -> Any:
            start = time.perf_counter()
            result = function(*arguments)
            times[name].append(time.perf_counter() - start)
            return result

        return wrapper

    recognizer, size = Recognizer(model, stage_hook=timed), ""
    capture, push = timed("capture", next), timed("all but capture", recognizer.push)
    recognizer.warm_up()
    times.clear()
    while (timed_frame := capture(frames, None)) and timed_frame[1] < most_seconds:
        push(*timed_frame)
        size = "{1}x{0}".format(*timed_frame[0].shape)
    # The first capture opens the source.
    captures, pushes = times["capture"][1:], times["all but capture"]
    if len(pushes) < 2:
        raise GestureError("there are too few frames to time. Give a longer recording.")
    times["capture"] = captures
    summary = {
        name: Stage(len(times[name]), *(1000 * np.percentile(times[name], (50, 99))).tolist())
        for name in STAGES
        if times[name]
    }
    rate = len(pushes) / (sum(captures) + sum(pushes))
    return Timing(cpu_name(), model.engine.name, len(pushes), size, rate, peak_memory_mb(), summary)
