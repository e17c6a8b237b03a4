"""The coarse-to-fine flow solver and the memory that it reuses."""

import threading
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from edge_runtime.flow import planes, relax, stencil
from edge_runtime.settings import FlowSettings
from edge_runtime.support.arrays import Box, Floats, Image, as_lines
from edge_runtime.support.jit import kernel

_DEFAULTS = FlowSettings()
_SMALLEST_LEVEL_PIXELS = 4


class FlowSolver:
    """Solves pairs of pictures of one size without allocating. Not to be shared by threads."""

    def __init__(self, shape: tuple[int, int], settings: FlowSettings) -> None:
        margin = max(2, settings.radius)
        if min(shape) < margin:
            raise ValueError(f"Pictures must be at least {margin} pixels a side, not {shape}.")
        size = (shape[0] + 2 * margin) * (shape[1] + 2 * margin)
        taps, bound = stencil.smoothing_taps(settings.order, settings.radius)
        self._even = np.ones(shape[0], np.float32)
        self._state = (
            self._even,
            np.zeros((settings.levels, 2, size), np.float32),
            np.zeros((2, 2, size), np.float32),
            np.zeros((4, size), np.float32),
            np.zeros(size, np.uint32),
            taps,
            stencil.chebyshev_schedule(settings.iterations),
            settings.smoothness * bound,
            (settings.warps, settings.coarse_warps, settings.median_reach),
        )

    def solve(
        self, first: Image, second: Image, box: Box, out: Floats, gains: Floats | None = None
    ) -> None:
        """Write the flow within `box` to that part of `out`, (H, W, 2).

        `gains` is how much brighter the light makes each row of `second`.
        """
        if not out.flags.c_contiguous:
            raise ValueError("The flow must be written to a contiguous array.")
        gains = self._even if gains is None else gains
        _solve(first, second, box, gains, as_lines(out), *self._state)


def fractional_flow(previous: Image, current: Image, settings: FlowSettings = _DEFAULTS) -> Floats:
    """How far each pixel of `previous` has moved in `current`: (H, W, 2), right and down.

    Both are grey uint8 pictures of one size.
    """
    grey = previous.ndim == 2 and previous.dtype == current.dtype == np.uint8
    if not grey or previous.shape != current.shape:
        raise ValueError(
            "Expected two grey uint8 pictures of one size, not "
            f"{previous.dtype} {previous.shape} and {current.dtype} {current.shape}."
        )
    height, width = previous.shape
    flow = np.empty((height, width, 2), np.float32)
    solver = _solver_for(height, width, settings, threading.get_ident())
    solver.solve(
        np.ascontiguousarray(previous), np.ascontiguousarray(current), (0, 0, height, width), flow
    )
    return flow


@lru_cache(maxsize=8)
def _solver_for(height: int, width: int, settings: FlowSettings, _thread: int) -> FlowSolver:
    return FlowSolver((height, width), settings)


@kernel
def _solve(
    first: Image,
    second: Image,
    box: Box,
    gains: Floats,
    out: Floats,
    even: Floats,
    pyramid: Floats,
    flows: Floats,
    terms: Floats,
    index: NDArray[np.uint32],
    taps: tuple[np.float32, ...],
    schedule: Floats,
    stiffness: float,
    passes: tuple[int, int, int],
) -> None:
    top, left, height, width = box
    warps, coarse_warps, median_reach = passes
    flow, other, warped = flows[0], flows[1], terms[3]
    margin = max(2, len(taps) - 1)
    coarsest = len(pyramid) - 1
    while coarsest and min(height, width) >> coarsest < max(margin, _SMALLEST_LEVEL_PIXELS):
        coarsest -= 1

    grid = planes.grid_at(height, width, 0, margin)
    planes.load(first, top, left, gains, pyramid[0, 0], grid)
    planes.load(second, top, left, even, pyramid[0, 1], grid)
    for level in range(1, coarsest + 1):
        finer, grid = grid, planes.grid_at(height, width, level, margin)
        for picture in range(2):
            planes.halve(pyramid[level - 1, picture], finer, pyramid[level, picture], grid, warped)

    for i in range(grid.stride * (grid.height + 2 * margin)):
        flow[0, i] = flow[1, i] = other[0, i] = other[1, i] = 0
    for level in range(coarsest, -1, -1):
        if level < coarsest:
            coarser, grid = grid, planes.grid_at(height, width, level, margin)
            for axis in range(2):
                planes.double_flow(flow[axis], coarser, other[axis], grid, warped)
            flow, other = other, flow
        for _ in range(coarse_warps if level else warps):
            planes.follow(flow[0], flow[1], grid, index, terms[0], terms[1])
            planes.warp(pyramid[level, 1], grid, index, terms[0], terms[1], warped)
            relax.linearise(pyramid[level, 0], warped, flow[0], flow[1], grid, stiffness, terms)
            for k in range(len(schedule)):
                relax.sweep(flow, other, terms, grid, taps, schedule[k, 0], schedule[k, 1])
                flow, other = other, flow
            for spacing in range(median_reach, 0, -1):
                for axis in range(2):
                    planes.median_filter(flow[axis], grid, spacing, warped)
    _interleave(flow[0], flow[1], grid, top, left, out)


@kernel
def _interleave(u: Floats, v: Floats, grid: planes.Grid, top: int, left: int, out: Floats) -> None:
    for y in range(grid.height):
        start = planes.row_start(grid, y)
        for x in range(np.uintp(grid.width)):
            at = planes.TWO * (np.uintp(left) + x)
            out[top + y, at], out[top + y, at + planes.ONE] = u[start + x], v[start + x]
