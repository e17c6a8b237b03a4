"""Image operations on planes: flat float32 arrays with a mirrored margin on every side.

With the margin in place, a stencil is one loop over the whole plane with no test for edges.
"""

from typing import NamedTuple

import numpy as np
from numpy import float32, int32, uintp
from numpy.typing import NDArray

from edge_runtime.support.arrays import Floats, Image
from edge_runtime.support.jit import kernel

ONE, TWO = uintp(1), uintp(2)


class Grid(NamedTuple):
    """Where a picture's pixels lie in a plane."""

    height: int
    width: int
    margin: int
    stride: int


@kernel
def grid_at(height: int, width: int, level: int, margin: int) -> Grid:
    """The grid of a picture that has been halved `level` times, rounding up."""
    height, width = -(-height >> level), -(-width >> level)
    return Grid(height, width, margin, width + 2 * margin)


@kernel
def row_start(grid: Grid, y: int) -> uintp:
    return uintp((y + grid.margin) * grid.stride + grid.margin)


@kernel
def extent(grid: Grid) -> tuple[uintp, uintp]:
    """From the first pixel to just past the last, the side margins between them included."""
    return row_start(grid, 0), row_start(grid, grid.height - 1) + uintp(grid.width)


@kernel
def mirror_margin(plane: Floats, grid: Grid) -> None:
    width, stride = uintp(grid.width), uintp(grid.stride)
    top, bottom = uintp(grid.margin), uintp(grid.margin + grid.height)
    for k in range(uintp(grid.margin)):
        for y in range(grid.height):
            left = row_start(grid, y)
            plane[left - ONE - k] = plane[left + k]
            plane[left + width + k] = plane[left + width - ONE - k]
    for k in range(uintp(grid.margin)):
        for x in range(stride):
            plane[(top - ONE - k) * stride + x] = plane[(top + k) * stride + x]
        for x in range(stride):
            plane[(bottom + k) * stride + x] = plane[(bottom - ONE - k) * stride + x]


@kernel
def load(image: Image, top: int, left: int, gains: Floats, plane: Floats, grid: Grid) -> None:
    """Fill `plane` with the part of `image` from `top`, `left` on, each row times its gain."""
    for y in range(grid.height):
        start, gain = row_start(grid, y), gains[top + y]
        for x in range(uintp(grid.width)):
            plane[start + x] = gain * float32(image[uintp(top + y), uintp(left) + x])
    mirror_margin(plane, grid)


@kernel
def halve(fine: Floats, grid: Grid, coarse: Floats, half: Grid, row: Floats) -> None:
    """Shrink by two behind a (1, 3, 3, 1) filter. `row` is scratch space."""
    stride = uintp(grid.stride)
    for y in range(half.height):
        source, target = row_start(grid, 2 * y) - ONE, row_start(half, y)
        for x in range(uintp(2 * half.width + 2)):
            i = source + x
            inner = fine[i] + fine[i + stride]
            row[x] = fine[i - stride] + float32(3) * inner + fine[i + TWO * stride]
        for x in range(uintp(half.width)):
            i = TWO * x + ONE
            inner = row[i] + row[i + ONE]
            coarse[target + x] = (row[i - ONE] + float32(3) * inner + row[i + TWO]) / float32(64)
    mirror_margin(coarse, half)


@kernel
def double_flow(coarse: Floats, half: Grid, fine: Floats, grid: Grid, row: Floats) -> None:
    """Enlarge one component of a flow by two, in size and in value. `row` is scratch space."""
    for y in range(grid.height):
        near = row_start(half, y // 2) - ONE
        far = row_start(half, y // 2 + 2 * (y % 2) - 1) - ONE
        for x in range(uintp(half.width + 2)):
            row[x] = float32(3 / 8) * coarse[near + x] + float32(1 / 8) * coarse[far + x]
        target = row_start(grid, y)
        for x in range(uintp(half.width)):
            fine[target + TWO * x] = float32(3) * row[x + ONE] + row[x]
            fine[target + TWO * x + ONE] = float32(3) * row[x + ONE] + row[x + TWO]
    mirror_margin(fine, grid)


@kernel
def follow(
    u: Floats, v: Floats, grid: Grid, index: NDArray[np.uint32], right: Floats, down: Floats
) -> None:
    """Where the flow takes each pixel: an `index`, and fractions of a pixel `right` and `down`."""
    last_x, last_y = float32(grid.width - 1), float32(grid.height - 1)
    for y in range(grid.height):
        start = row_start(grid, y)
        for x in range(uintp(grid.width)):
            to_x = min(max(float32(int32(x)) + u[start + x], float32(0)), last_x)
            to_y = min(max(float32(y) + v[start + x], float32(0)), last_y)
            column, row = int32(to_x), int32(to_y)
            index[start + x] = (row + grid.margin) * grid.stride + column + grid.margin
            right[start + x], down[start + x] = to_x - float32(column), to_y - float32(row)


@kernel
def warp(
    image: Floats, grid: Grid, index: NDArray[np.uint32], right: Floats, down: Floats, out: Floats
) -> None:
    """Sample `image` bilinearly at the places that `follow` found."""
    stride = uintp(grid.stride)
    for y in range(grid.height):
        start = row_start(grid, y)
        for i in range(start, start + uintp(grid.width)):
            above = uintp(index[i])
            below = above + stride
            upper = image[above] + right[i] * (image[above + ONE] - image[above])
            lower = image[below] + right[i] * (image[below + ONE] - image[below])
            out[i] = upper + down[i] * (lower - upper)
    mirror_margin(out, grid)


@kernel
def _middle(a: float32, b: float32, c: float32) -> float32:
    return max(min(a, b), min(max(a, b), c))


@kernel
def median_filter(plane: Floats, grid: Grid, spacing: int, scratch: Floats) -> None:
    """The median of three pixels `spacing` apart, down the columns and then along the rows."""
    start, stop = extent(grid)
    across, down = uintp(spacing), uintp(spacing * grid.stride)
    for i in range(start - across, stop + across):
        scratch[i] = _middle(plane[i - down], plane[i], plane[i + down])
    for i in range(start, stop):
        plane[i] = _middle(scratch[i - across], scratch[i], scratch[i + across])
    mirror_margin(plane, grid)
