"""What is kept of each analysed frame, and the windows that are cut from it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edge_runtime.support.arrays import Doubles, Floats, Image, Indices

CELL = 4
"""The side of a cell of the gate and of the motion map, in flow pixels."""

FLOW_UNIT = 256
"""Stored flow counts in this many parts of a pixel."""


class FrameFeatures(NamedTuple):
    """One row for each frame that differed from the row before. Still frames leave no row."""

    times: Doubles
    """(N,)"""
    pictures: Image
    """(N, 2H, 2W), grey."""
    flows: NDArray[np.int16]
    """(N, H, W, 2): movement since the row before, right and down."""
    motion: Floats
    """(N, H / CELL, W / CELL): how much moved in each cell."""

    @classmethod
    def blank(cls, rows: int, picture: tuple[int, ...], flow: tuple[int, int]) -> "FrameFeatures":
        return cls(
            np.zeros(rows),
            np.zeros((rows, *picture), np.uint8),
            np.zeros((rows, *flow, 2), np.int16),
            np.zeros((rows, flow[0] // CELL, flow[1] // CELL), np.float32),
        )

    def window(self, start: float, end: float, order: Indices | None = None) -> "Window":
        """What happened after `start` and up to `end`.

        `order` lists the rows from oldest to newest, if they do not lie that way.
        """
        rows = np.arange(len(self.times)) if order is None else order
        first, last = self.times[rows].searchsorted((start, end), side="right")
        return Window(self, rows[max(first - 1, 0) : max(last, 1)], end)


class Window(NamedTuple):
    """A stretch of rows. The first only shows the scene before anything moved."""

    features: FrameFeatures
    rows: Indices
    end: float
    """When the window closes, which is after its last row if the scene has been still since."""
    second_mover: bool = False
    """Whether to follow the second strongest motion in the picture instead of the strongest."""
