"""How much brighter one picture is than another: as a whole, and in each row.

An LED lamp flickers, and a rolling shutter turns that into bands that travel over the picture.
"""

import numpy as np
from numpy import float32, uintp
from numpy.typing import NDArray

from edge_runtime.support.arrays import Floats
from edge_runtime.support.jit import kernel, scratch

DARKEST, BRIGHTEST = 12, 240
"""Outside these grey levels, a ratio says nothing about the light."""
FAINTEST_BANDS, STRONGEST_BANDS = 0.006, 0.35
"""Bands reach every row, so the typical row must differ from the whole by the first share."""


@kernel
def exposure_gain(now: Floats, before: Floats, ratios: Floats, counts: NDArray[np.int32]) -> float:
    """The median ratio of the well-exposed cells, or 1 if they are too few to be the room."""
    found = _ratios(now, before, ratios)
    return binned_median(ratios, found, 256.0, counts) if 3 * found > len(now) else 1.0


@kernel
def find_bands(now: Floats, before: Floats, gain: float, gains: Floats) -> bool:
    """Whether the light changed in bands. If it did, `gains` takes each row's own gain."""
    rows, ratios = scratch(len(now)), scratch(now.shape[1])
    banded = known = 0
    for y in range(len(now)):
        found = _ratios(now[y], before[y], ratios)
        rows[y] = _median(ratios, found) if 3 * found > len(ratios) else gain
        known += 3 * found > len(ratios)
        if abs(rows[y] / gain - 1) > STRONGEST_BANDS:
            rows[y] = gain
    smooth = scratch(len(rows))
    smooth[0], smooth[-1] = rows[0], rows[-1]
    for y in range(1, len(rows) - 1):
        smooth[y] = (rows[y - 1] + 2 * rows[y] + rows[y + 1]) / 4
        banded += abs(smooth[y] / gain - 1) > FAINTEST_BANDS
    if 2 * banded <= known:
        return False
    for y in range(len(rows)):
        gains[y] = smooth[y]
    return True


@kernel
def binned_median(
    values: Floats, count: int, bins_per_unit: float, counts: NDArray[np.int32]
) -> float:
    """The median of the first `count` values, which are not negative, to the nearest bin."""
    for i in range(len(counts)):
        counts[i] = 0
    for i in range(count):
        counts[min(int(values[i] * bins_per_unit + 0.5), len(counts) - 1)] += 1
    seen, bin = counts[0], 0
    while 2 * seen < count:
        bin += 1
        seen += counts[bin]
    return bin / bins_per_unit


@kernel
def _ratios(now: Floats, before: Floats, out: Floats) -> int:
    """Put the ratio of each well-exposed pair at the front of `out`, and count them."""
    found = 0
    for i in range(len(now)):
        if min(now[i], before[i]) > DARKEST and max(now[i], before[i]) < BRIGHTEST:
            out[found] = now[i] / before[i]
            found += 1
    return found


@kernel
def _median(values: Floats, count: int) -> float32:
    """For a few dozen values, counting ranks is quicker than sorting."""
    for k in range(count):
        value, below, level = values[k], np.int32(0), np.int32(0)
        for i in range(uintp(count)):
            below += np.int32(values[i] < value)
            level += np.int32(values[i] <= value)
        if 2 * below <= count <= 2 * level:
            return float32(value)
    return float32(values[0])
