"""The stroke of a gesture, told apart from the lift before it and from other earlier motion."""

from typing import NamedTuple

import numpy as np

from edge_runtime.features import Window
from edge_runtime.features.activity import Activity
from edge_runtime.features.crop import find_crop, motion_inside
from edge_runtime.features.hand import hand_path, hand_size
from edge_runtime.features.keyframes import LONGEST_STEP_SECONDS
from edge_runtime.recognition.local_flow import Vectors, local_flow

LULL_SHARE, LULL_SECONDS = 0.2, 0.2
"""Motion that stays below this share of its peak for so long has paused."""
BURST_SHARE = 0.3
"""The last burst holds at least this share of the motion, so that a twitch does not count."""

UP = -1j
HEADINGS = {"swipe_left": 1 + 0j, "swipe_right": -1 + 0j, "swipe_up": UP, "swipe_down": 1j}
"""Which way the hand crosses the picture, for the gestures whose names say so."""
LEAST_COSINE, SLOWEST_SHARE = 0.6, 0.1
"""A stroke lasts while the hand keeps near its heading, at this share of its top speed."""
SHORTEST_SHARE = 0.3
"""A stroke is at least this share of the longest one that way."""
SIDEWAYS_SHARE = 0.3
"""Sideways motion of this share of the upright is the gesture, and the rest its lift and drop."""
REACH_IN_HANDS = 0.6
FLOW_GAIN, WILDEST_STEP = 1.25, 2.5
"""Flow falls short of a quick hand by this factor, and is wrong beyond so many median steps."""


class Hand(NamedTuple):
    """In flow pixels. The complex numbers point to the picture's right, and down."""

    place: complex
    stroke: complex
    size: float


def burst_start(moved: Activity, after: float) -> float:
    """When the last unbroken burst of the motion since `after` began."""
    times = moved.times[1:]
    rates = np.diff(moved.progress) / np.diff(moved.times).clip(1e-3, LONGEST_STEP_SECONDS)
    busy = times[rates >= LULL_SHARE * rates[times > after].max(initial=0)]
    within = moved.time_at(1 - BURST_SHARE * moved.share_after(after))
    starts = busy[(np.diff(busy, prepend=-np.inf) > LULL_SECONDS + 0.05) & (busy <= within)]
    return float(starts[-1] if len(starts) else moved.times[0])


def hand_in(window: Window, since: float, heading: complex | None) -> Hand:
    """The hand at the end of its stroke, which it made from `since` on."""
    features, rows = window.features, window.rows
    crop = find_crop(features.motion, rows, window.second_mover)
    size = hand_size(features.motion, rows, motion_inside(features.motion, rows, crop))
    path = hand_path(window) @ (1, 1j)
    first = max(int(features.times[rows].searchsorted(since)), 1)
    steps = np.zeros(len(rows), complex)
    for k in range(first, len(rows)):
        steps[k] = local_flow(features.flows[rows[k]], path[k], REACH_IN_HANDS * size).step
    start, stop = _last_stroke(steps, heading)
    # The path may stray to the elbow and the flow may fall short, so the stroke is their mean.
    travelled, flowed = path[stop - 1] - path[start - 1], _total_flow(steps[start:stop])
    return Hand(complex(path[stop - 1]), complex(travelled + flowed) / 2, size)


def mirrored_shares(vector: complex, window: Window) -> complex:
    """A vector in flow pixels, as shares of the picture's width and height as seen in a mirror."""
    height, width = window.features.flows.shape[1:3]
    return complex(-vector.real / width, vector.imag / height)


def _total_flow(steps: Vectors) -> complex:
    if not len(steps):
        return 0j
    lengths = np.abs(steps).clip(1e-6)
    return complex(FLOW_GAIN * steps @ np.minimum(WILDEST_STEP * np.median(lengths) / lengths, 1))


def _last_stroke(steps: Vectors, heading: complex | None) -> tuple[int, int]:
    """A range of `steps`. By the time that a gesture fires, the hand may be dropping already."""
    named = _runs(steps, heading) if heading else {}
    if named and heading != UP:  # Only an upward stroke may be outdone by the lift before it.
        return max(named, key=named.__getitem__)
    sideways, upright = (_runs(steps, way) | _runs(steps, -way) for way in (1, 1j))
    wide = max(sideways.values(), default=0) > SIDEWAYS_SHARE * max(upright.values(), default=0)
    runs = named or (sideways if wide else upright) or {(len(steps), len(steps)): 0.0}
    return max(run for run in runs if runs[run] >= SHORTEST_SHARE * max(runs.values()))


def _runs(steps: Vectors, heading: complex) -> dict[tuple[int, int], float]:
    """Each range of `steps` that goes one way, and how far it goes."""
    along = (steps / heading).real
    going = (along > LEAST_COSINE * np.abs(steps)) & (along > SLOWEST_SHARE * along.max())
    going[1:-1] |= going[:-2] & going[2:]
    edges = np.flatnonzero(np.diff(going, prepend=False, append=False)).reshape(-1, 2)
    return {(start, stop): float(along[start:stop].sum()) for start, stop in edges}
