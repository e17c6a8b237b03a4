"""Compiles the hot kernels, and fails unless each does arithmetic on whole vectors.

It needs an empty NUMBA_CACHE_DIR, since cached code cannot be inspected.
"""

import re
import sys

import numpy as np

from edge_runtime.features import extract_features, mosaics, tiles
from edge_runtime.features.per_frame import motion, shrink
from edge_runtime.flow import planes, relax
from edge_runtime.settings import Settings

AVX2 = r"\bv(?:p?(?:add|sub|mul|min|max)|fn?m(?:add|sub))\w*\s[^\n]*%ymm"
NEON = r"\b(?:f?(?:add|sub|mul|mla|mls|min|max)|uaddl|umlal)\w*\s+v\d+\.(?:4s|8h)"
HOT = (
    *(relax.sweep, relax.linearise, relax.differentiate),
    *(planes.load, planes.halve, planes.double_flow, planes.follow, planes.median_filter),
    *(shrink._blend, shrink._pool, motion._store, tiles._sum_span, tiles._place_points),
)

frames = np.zeros((4, 48, 64, 3), np.uint8)
for number, frame in enumerate(frames):
    frame[16:32, 8 * number : 8 * number + 16] = 255
features, seconds = extract_features(zip(frames, range(4), strict=True), Settings())
mosaics(features.window(0, seconds), Settings())
for kernel in HOT:
    for signature in kernel.callee.signatures:  # Alone, since in its caller it has no name.
        kernel.compile(signature)
counts = {
    kernel.__name__: min(
        len(re.findall(f"{AVX2}|{NEON}", code)) for code in kernel.inspect_asm().values()
    )
    for kernel in HOT
}
print(counts)
sys.exit(not all(counts.values()))
