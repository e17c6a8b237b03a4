"""Equation 11 of Yu et al. on one pyramid level: setting it up, and one sweep toward its solution.

    (Ix u + Iy v + It) Ix + lambda S u = 0
    (Ix u + Iy v + It) Iy + lambda S v = 0

S is the fractional operator D*D, summed over both axes.
"""

import math

from numpy import float32, uintp

from edge_runtime.flow.planes import ONE, TWO, Grid, extent, mirror_margin
from edge_runtime.support.arrays import Floats
from edge_runtime.support.jit import kernel


@kernel
def differentiate(first: Floats, second: Floats, grid: Grid, step: uintp, out: Floats) -> None:
    """The five-point derivative of two pictures' mean, along the axis whose pixel is `step`."""
    start, stop = extent(grid)
    leap = TWO * step
    for i in range(start, stop):
        near = first[i + step] - first[i - step] + second[i + step] - second[i - step]
        far = first[i + leap] - first[i - leap] + second[i + leap] - second[i - leap]
        out[i] = float32(1 / 3) * near - float32(1 / 24) * far


@kernel
def linearise(
    first: Floats, warped: Floats, u: Floats, v: Floats, grid: Grid, stiffness: float, terms: Floats
) -> None:
    """Fill `terms` with Ix, Iy and It about the flow so far.

    Each is divided by the root of `stiffness + Ix² + Iy²`, which saves every sweep a division.
    """
    ix, iy, it = terms[0], terms[1], terms[2]
    differentiate(first, warped, grid, ONE, ix)
    differentiate(first, warped, grid, uintp(grid.stride), iy)
    start, stop = extent(grid)
    for i in range(start, stop):
        x, y = ix[i], iy[i]
        scale = float32(1) / math.sqrt(float32(stiffness) + x * x + y * y)
        it[i] = scale * (warped[i] - first[i] - x * u[i] - y * v[i])
        ix[i], iy[i] = scale * x, scale * y


@kernel
def sweep(
    flow: Floats,
    other: Floats,
    terms: Floats,
    grid: Grid,
    taps: tuple[float32, ...],
    step: float32,
    momentum: float32,
) -> None:
    """Overwrite `other`, the flow one sweep before `flow`, with the flow one sweep after it.

    `taps` is a tuple so that its length is known to the compiler, which unrolls the stencil.
    """
    u, v, other_u, other_v = flow[0], flow[1], other[0], other[1]
    ix, iy, it = terms[0], terms[1], terms[2]
    start, stop = extent(grid)
    for i in range(start, stop):
        mean_u, mean_v = taps[0] * u[i], taps[0] * v[i]
        for k in range(1, len(taps)):
            across, down = uintp(k), uintp(k * grid.stride)
            mean_u += taps[k] * (u[i - across] + u[i + across] + u[i - down] + u[i + down])
            mean_v += taps[k] * (v[i - across] + v[i + across] + v[i - down] + v[i + down])
        error = ix[i] * mean_u + iy[i] * mean_v + it[i]
        other_u[i] = u[i] + step * (mean_u - ix[i] * error - u[i]) + momentum * (u[i] - other_u[i])
        other_v[i] = v[i] + step * (mean_v - iy[i] * error - v[i]) + momentum * (v[i] - other_v[i])
    mirror_margin(other_u, grid)
    mirror_margin(other_v, grid)
