"""Finding one take in a stream of frames: waiting for motion, and trimming to it."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from edge_runtime.arrays import Image
from edge_runtime.features import Analyser
from edge_runtime.light import light_problem
from edge_runtime.settings import Settings

STORED_SHORT_SIDE = 480
LEAST_SPEED = 150.0
"""Flow pixels a second, summed over the picture. A finger at arm's length is a few times this."""
MARGIN_SECONDS, REST_SECONDS, LONGEST_SECONDS = 0.3, 0.9, 8.0
SHORTEST_SECONDS = 0.1

Timed = tuple[Image, float]


@dataclass(frozen=True)
class Take:
    frames: list[Timed]
    warnings: list[str]


def stored(frame: Image) -> Image:
    """`frame` no larger than it needs to be, with the even sides that video needs."""
    scale = min(STORED_SHORT_SIDE / min(frame.shape[:2]), 1)
    size = [2 * round(scale * side / 2) for side in frame.shape[1::-1]]
    return np.asarray(cv2.resize(frame, size, interpolation=cv2.INTER_AREA))


def next_take(frames: Iterator[Timed], patience_seconds: float) -> Take | None:
    """The next burst of motion. Its frames are empty if none came in time, and None is the end."""
    kept: deque[Timed] = deque()
    analyser, speeds = None, []
    began = last = opened = None
    peak = at_edge = total = 0.0
    for frame, seconds in frames:
        if not analyser or frame.shape != analyser.frame_shape:
            analyser, began, opened = Analyser(frame.shape, Settings()), None, seconds
            kept.clear()
        assert opened is not None
        kept.append((stored(frame), seconds))
        if (row := analyser.push(frame, seconds)) is not None:
            cells = analyser.track.motion[row]
            speed = float(cells.sum()) * Settings().frames_per_second
            speeds.append((seconds, speed))
            if speed > max(LEAST_SPEED, 0.12 * peak):
                began, last, peak = seconds if began is None else began, seconds, max(peak, speed)
                at_edge += float(cells.sum() - cells[1:, 1:-1].sum())
                total += float(cells.sum())
        if began is None or last is None:
            while kept[0][1] < seconds - MARGIN_SECONDS - 0.1:
                kept.popleft()
            if seconds - opened > patience_seconds:
                return Take(
                    [], [light_problem(frame) or "Nothing moved. Make the gesture in view."]
                )
        elif seconds - last > REST_SECONDS and last - began < SHORTEST_SECONDS:
            began, peak, at_edge, total = None, 0.0, 0.0, 0.0
        elif seconds - last > REST_SECONDS or seconds - began > LONGEST_SECONDS:
            break
    if began is None or last is None or opened is None or last - began < SHORTEST_SECONDS:
        return None
    # Swaying before the gesture may have begun the take. Only now is it known to be slight.
    began = next(at for at, speed in speeds if at >= began and speed >= 0.12 * peak)
    take = [one for one in kept if began - MARGIN_SECONDS <= one[1] <= last + MARGIN_SECONDS]
    warnings = [
        light_problem(take[len(take) // 2][0]),
        began - opened < 0.15 and "Its start may be cut off. Keep still until you read Go.",
        kept[-1][1] - last < 0.15 and "Its end is cut off. Keep still after the gesture.",
        at_edge > 0.2 * total
        and "It is cut off by the picture's edge. Move back, or to the middle.",
    ]
    start = take[0][1]
    return Take([(frame, at - start) for frame, at in take], [one for one in warnings if one])


def warm_up() -> None:
    """Load the kernels now, so that the first take does not wait for them."""
    analyser, frame = Analyser((48, 64, 3), Settings()), np.zeros((48, 64, 3), np.uint8)
    analyser.push(frame, 0.0)
    frame[:16, :16] = 255
    analyser.push(frame, 1.0)
