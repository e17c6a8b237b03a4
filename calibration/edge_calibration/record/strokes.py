"""Which way a take moves, so that one unlike the rest can be pointed out."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_runtime.support.arrays import Floats

Stroke = Floats
"""(4,): the net shares of a motion that go right, down, outward and clockwise in the picture."""

NEVER_UNLIKE, ALWAYS_UNLIKE = 0.6, 1.1
"""Distances between strokes. Clean ones are 1.4 apart at right angles, and 2 when opposite."""
UNLIKE_SPREADS = 3
"""Between those, unlike strokes are this many times as far apart as neighbours usually are."""
LEAST_SHARE = 0.25
_WAYS = (
    ("moves to the picture's left", "moves to the picture's right"),
    ("moves up", "moves down"),
    ("shrinks", "grows"),
    ("turns anticlockwise", "turns clockwise"),
)


def stroke_of(cells: Floats, flow: NDArray[np.int16]) -> Stroke:
    """The stroke of one frame, from its flow and how much moved in each cell."""
    coarse = cv2.resize(flow.astype(np.float32), cells.shape[::-1], interpolation=cv2.INTER_AREA)
    weights = cells / cells.sum()
    rows, columns = np.indices(cells.shape)
    places = columns + 1j * rows
    outward = np.exp(1j * np.angle(places - (weights * places).sum()))
    heading = np.exp(1j * np.arctan2(coarse[..., 1], coarse[..., 0]))
    shift = (weights * heading).sum()
    swirl = (weights * (heading - shift) / outward).sum()
    return np.array([shift.real, shift.imag, swirl.real, swirl.imag], np.float32)


def main_stroke(strokes: Sequence[Stroke], motions: Sequence[float]) -> Stroke:
    """The stroke of a take's middle third. Around it, the hand may only be raised and lowered."""
    progress = np.cumsum([0, *np.sqrt(motions)])
    in_middle = np.diff(np.clip(progress / progress[-1], 1 / 3, 2 / 3))
    return np.asarray(np.average(strokes, axis=0, weights=in_middle), np.float32)


def outliers(strokes: Sequence[Stroke]) -> tuple[int, list[int]]:
    """The index of the first stroke that most are like, and of each that is unlike it."""
    stack = np.array(strokes)
    distances = np.linalg.norm(stack[:, None] - stack, axis=2)
    spread = np.median(np.sort(distances)[:, :2].max(axis=1))
    unlike = distances > np.clip(UNLIKE_SPREADS * spread, NEVER_UNLIKE, ALWAYS_UNLIKE)
    usual = int(unlike.sum(axis=1).argmin())
    return usual, [int(index) for index in np.flatnonzero(unlike[usual])]


def described(stroke: Stroke) -> str:
    main = int(np.abs(stroke).argmax())
    if abs(stroke[main]) < LEAST_SHARE:
        return "has no clear direction"
    return _WAYS[main][int(stroke[main] > 0)]
