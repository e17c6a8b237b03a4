"""Drawing shaded, textured capsules into a grey picture with a depth buffer."""

import numpy as np
from numpy import float32, int32, uintp

from edge_runtime.support.arrays import Floats
from edge_runtime.support.jit import kernel

TEXTURE_SIDE = 64
FAR = 100.0


def draw_capsules(
    capsules: Floats,
    focal: float,
    materials: Floats,
    texture: Floats,
    light: Floats,
    picture: Floats,
    depth: Floats,
) -> None:
    """Draw (N, 9) capsules, whose ends are in pixels and metres away, from the farthest.

    A material is its brightness, the strength and the fineness of its pattern, and how round it
    looks. `light` is the ambient level, then the lamp's direction scaled by its strength.
    """
    order = np.argsort(-(capsules[:, 2] + capsules[:, 5]), kind="stable")
    _draw_in_order(capsules[order], focal, materials, texture, light, picture, depth)


@kernel
def _draw_in_order(
    capsules: Floats,
    focal: float,
    materials: Floats,
    texture: Floats,
    light: Floats,
    picture: Floats,
    depth: Floats,
) -> None:
    height, width = picture.shape
    for index in range(len(capsules)):
        ax, ay, az, bx, by, bz, a_metres, b_metres, kind = capsules[index]
        if min(az, bz) < 0.08:
            continue
        shade, contrast, fineness, roundness = materials[int(kind)]
        a_radius, b_radius = float32(focal * a_metres / az), float32(focal * b_metres / bz)
        dx, dy, widest = bx - ax, by - ay, max(a_radius, b_radius) + 1
        per_square = float32(1) / (dx * dx + dy * dy + float32(1e-3))
        metres = float32((az + bz) / (2 * focal))
        grain = fineness * metres
        for y in range(
            max(int(min(ay, by) - widest), 0), min(int(max(ay, by) + widest) + 1, height)
        ):
            left, right = _row_extent(ax, ay, bx, by, float(widest), y, width)
            line, depths, py = picture[y, left:right], depth[y, left:right], float32(y) - ay
            for x in range(uintp(len(line))):
                px = float32(int32(x) + int32(left)) - ax
                t = min(max((px * dx + py * dy) * per_square, float32(0)), float32(1))
                ox, oy, radius = px - t * dx, py - t * dy, a_radius + t * (b_radius - a_radius)
                square = ox * ox + oy * oy
                cover = min(max(radius + float32(0.5) - np.sqrt(square), float32(0)), float32(1))
                bulge = np.sqrt(max(radius * radius - square, float32(0)))
                z = az + t * (bz - az) - bulge * metres
                cover = cover if z < depths[x] else float32(0)
                lamp = (ox * light[1] + oy * light[2] + bulge * light[3]) / (radius + float32(0.3))
                lit = light[0] + max(light[3] + roundness * (lamp - light[3]), float32(0))
                u = int32(grain * (px - float32(0.5) * t * dx) + float32(4096)) & (TEXTURE_SIDE - 1)
                v = int32(grain * (py - float32(0.5) * t * dy) + float32(4096)) & (TEXTURE_SIDE - 1)
                pattern = float32(1) + contrast * texture[uintp(v * TEXTURE_SIDE + u)]
                line[x] += cover * (shade * lit * pattern - line[x])
                depths[x] = z if cover > 0.5 else depths[x]


@kernel
def _row_extent(
    ax: float, ay: float, bx: float, by: float, radius: float, y: int, width: int
) -> tuple[int, int]:
    """The columns of row `y` that lie within `radius` of a segment, or a few more."""
    first, last = ax, bx
    if abs(by - ay) > 1:
        first = ax + (bx - ax) * min(max((y - radius - ay) / (by - ay), 0), 1)
        last = ax + (bx - ax) * min(max((y + radius - ay) / (by - ay), 0), 1)
    left = min(max(int(min(first, last) - radius), 0), width)
    return left, min(max(int(max(first, last) + radius) + 1, left), width)
